//! Whether another iteration is worth its time. It reads no clock, so it is tested without one.

use std::time::Duration;

use super::parameters::{self as p, hundredths};
use crate::model::Score;

/// What the iteration just finished has shown.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    /// Since the search began.
    pub elapsed: Duration,
    pub score: Score,
    pub changed_move: bool,
    /// The share of all nodes that went into the best move.
    pub effort: f64,
}

#[derive(Clone, Debug)]
pub struct Pace {
    target: Duration,
    /// Recent changes of the best move, the older ones counting less.
    instability: f64,
    /// A running mean of the iterations' scores.
    usual_score: Option<f64>,
    previous_end: Duration,
}

impl Pace {
    pub fn new(target: Duration) -> Self {
        Self { target, instability: 0.0, usual_score: None, previous_end: Duration::ZERO }
    }

    /// `time_left` is the time until the hard limit; there is none while pondering.
    pub fn allows_another(&mut self, last: Iteration, time_left: Option<Duration>) -> bool {
        let cost = last.elapsed.saturating_sub(std::mem::replace(&mut self.previous_end, last.elapsed));
        let score = f64::from(last.score.0);
        let usual = self.usual_score.unwrap_or(score);
        self.usual_score = Some((2.0 * usual + score) / 3.0);
        self.instability =
            hundredths(p::pace_instability_decay()) * self.instability + f64::from(u8::from(last.changed_move));

        let doubt = hundredths(p::pace_stable_time()) + hundredths(p::pace_instability_time()) * self.instability;
        let worry = (1.0 + (usual - score) / f64::from(p::pace_score_fall())).clamp(0.9, 1.5);
        // A move that took nearly all the nodes had rivals that were easy to refute.
        let rivalry =
            hundredths(p::pace_effort_time()) - hundredths(p::pace_effort_slope()) * last.effort.clamp(0.0, 1.0);
        time_left.is_none_or(|left| {
            last.elapsed < self.target.mul_f64(doubt * worry * rivalry)
                && cost.mul_f64(hundredths(p::pace_growth())) < left
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a search with a target of 100 ms and an iteration every 5 ms ends.
    fn milliseconds_used(changed_move: bool, fall: i32) -> u64 {
        let mut pace = Pace::new(Duration::from_millis(100));
        let ends = |&time: &u64| {
            let score = Score(-fall * time as i32);
            let last = Iteration { elapsed: Duration::from_millis(time), score, changed_move, effort: 0.6 };
            !pace.allows_another(last, Some(Duration::MAX))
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
            Pace::new(Duration::from_millis(100)).allows_another(last, left.map(Duration::from_millis))
        };
        assert_eq!([Some(50), Some(70), None].map(allows), [false, true, true]);
    }
}
