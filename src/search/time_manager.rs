//! The time manager, which decides whether to start another iteration. It reads no clock, so it is tested without one.

use std::time::Duration;

use crate::model::Score;
use crate::model::parameters::Time;

/// What the iteration just finished has shown.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    /// The time since the search began.
    pub elapsed: Duration,
    pub score: Score,
    pub changed_move: bool,
    /// The share of all nodes that went into the best move.
    pub effort: f64,
}

#[derive(Clone, Debug)]
pub struct TimeManager {
    soft_limit: Duration,
    parameters: Time,
    /// Recent changes of the best move, the older ones counting less.
    instability: f64,
    /// A running mean of the iterations' scores.
    mean_score: Option<f64>,
    previous_end: Duration,
}

impl TimeManager {
    pub fn new(soft_limit: Duration, parameters: Time) -> Self {
        Self { soft_limit, parameters, instability: 0.0, mean_score: None, previous_end: Duration::ZERO }
    }

    /// `time_left` is the time until the hard limit; there is none while pondering.
    pub fn allows_another(&mut self, last: Iteration, time_left: Option<Duration>) -> bool {
        let cost = last.elapsed.saturating_sub(std::mem::replace(&mut self.previous_end, last.elapsed));
        let score = f64::from(last.score.0);
        let mean = self.mean_score.unwrap_or(score);
        self.mean_score = Some((2.0 * mean + score) / 3.0);
        let (time, share) = (self.parameters, |percent: i32| f64::from(percent) / 100.0);
        self.instability = share(time.instability_decay) * self.instability + f64::from(u8::from(last.changed_move));

        let instability_factor = share(time.stable) + share(time.instability) * self.instability;
        let falling_score_factor = (1.0 + (mean - score) / f64::from(time.score_fall)).clamp(0.9, 1.5);
        // A move that took nearly all the nodes had rivals that were easy to refute.
        let effort_factor = (share(time.effort) - share(time.effort_slope) * last.effort.clamp(0.0, 1.0)).max(0.1);
        time_left.is_none_or(|left| {
            last.elapsed < self.soft_limit.mul_f64(instability_factor * falling_score_factor * effort_factor)
                && cost.mul_f64(share(time.growth)) < left
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Parameters;

    /// When a search with a target of 100 ms and an iteration every 5 ms ends.
    fn milliseconds_used(changed_move: bool, fall: i32) -> u64 {
        let mut manager = TimeManager::new(Duration::from_millis(100), Parameters::PLAIN.time);
        let ends = |&time: &u64| {
            let score = Score(-fall * time as i32);
            let last = Iteration { elapsed: Duration::from_millis(time), score, changed_move, effort: 0.6 };
            !manager.allows_another(last, Some(Duration::MAX))
        };
        (5..).step_by(5).find(ends).unwrap()
    }

    #[test]
    fn an_unstable_move_or_a_falling_score_gets_more_time() {
        let ordinary = milliseconds_used(false, 0);
        assert!((90..=110).contains(&ordinary), "an ordinary move takes about its target");
        assert!(milliseconds_used(true, 0) > 2 * ordinary);
        assert!(milliseconds_used(false, 2) > ordinary * 6 / 5);
    }

    #[test]
    fn an_iteration_that_cannot_fit_is_not_started() {
        let last = Iteration { elapsed: Duration::from_millis(40), score: Score(0), changed_move: true, effort: 0.1 };
        let allows = |left: Option<u64>| {
            TimeManager::new(Duration::from_millis(100), Parameters::PLAIN.time)
                .allows_another(last, left.map(Duration::from_millis))
        };
        assert_eq!([Some(50), Some(70), None].map(allows), [false, true, true]);
    }
}
