//! Go's time systems, as limits for one move. Nothing here reads the system clock, so the tests need no waiting.

use std::time::Duration;

use crate::engine::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overtime {
    /// So many stones must be played within each period.
    Canadian { period: Duration, stones: u32 },
    /// Each move must be played within one period. The spare periods are left as a guard against lag.
    Japanese { period: Duration },
}

impl Overtime {
    /// Returns the time that a fresh period has, and the moves that it must hold.
    fn fresh(self) -> (Duration, u32) {
        match self {
            Self::Canadian { period, stones } => (period, stones),
            Self::Japanese { period } => (period, 1),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    pub main: Duration,
    pub overtime: Option<Overtime>,
}

/// One player's clock. It runs by itself, for controllers that never send `time_left`.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    overtime: Option<Overtime>,
    left: Duration,
    /// So many moves must be made in the time that is left. In main time this is 0.
    stones: u32,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        Self { overtime: control.overtime, left: control.main, stones: 0 }
    }

    /// In Japanese overtime the controller counts periods, not stones.
    pub fn set(&mut self, left: Duration, stones: u32) {
        let is_japanese = matches!(self.overtime, Some(Overtime::Japanese { .. }));
        (self.left, self.stones) = (left, if is_japanese { stones.min(1) } else { stones });
    }

    /// Charges the time of one move.
    pub fn spend(&mut self, mut time: Duration) {
        if let Some(overtime) = self.overtime.filter(|_| self.stones == 0 && time >= self.left) {
            time -= self.left;
            (self.left, self.stones) = overtime.fresh();
        }
        self.left = self.left.saturating_sub(time);
        match self.overtime {
            Some(overtime) if self.stones == 1 => (self.left, self.stones) = overtime.fresh(),
            _ => self.stones = self.stones.saturating_sub(1),
        }
    }

    /// Returns the limits for a move that has already taken `spent`.
    pub fn limits(&self, expected_moves: u32, spent: Duration) -> Limits {
        let (time, moves_to_go) = match (self.stones, self.overtime.map(Overtime::fresh)) {
            (0, None) => (self.left, None),
            // Main time may safely run out, so a move has its share of overtime and more. The engine
            // aims at about half of the time that it is given for a last move.
            (0, Some((period, stones))) => (period / stones + self.left * 2 / expected_moves.max(2), Some(1)),
            (stones, _) => (self.left, Some(stones)),
        };
        Limits { clocks: [Some(time.saturating_sub(spent)); 2], moves_to_go, ..Limits::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_secs(30);

    fn offer(clock: &Clock) -> (u64, Option<u32>) {
        let limits = clock.limits(20, Duration::ZERO);
        (limits.clocks[0].unwrap().as_secs(), limits.moves_to_go)
    }

    /// What a clock with 100 s of main time offers after each of these moves.
    fn offers<const N: usize>(overtime: Option<Overtime>, seconds: [u64; N]) -> [(u64, Option<u32>); N] {
        let mut clock = Clock::new(TimeControl { main: Duration::from_secs(100), overtime });
        seconds.map(|seconds| {
            clock.spend(Duration::from_secs(seconds));
            offer(&clock)
        })
    }

    #[test]
    fn absolute_time_only_runs_down() {
        assert_eq!(offers(None, [40, 70]), [(60, None), (0, None)]);
    }

    #[test]
    fn a_canadian_period_is_refilled_after_its_last_stone() {
        let overtime = Overtime::Canadian { period: PERIOD, stones: 3 };
        assert_eq!(
            offers(Some(overtime), [50, 55, 5, 5]),
            [(15, Some(1)), (25, Some(2)), (20, Some(1)), (30, Some(3))]
        );
    }

    #[test]
    fn a_japanese_period_holds_one_move_however_many_periods_remain() {
        let overtime = Some(Overtime::Japanese { period: PERIOD });
        assert_eq!(offers(overtime, [110, 20]), [(30, Some(1)); 2]);
        let mut clock = Clock::new(TimeControl { main: Duration::ZERO, overtime });
        clock.set(PERIOD, 5);
        assert_eq!(offer(&clock), (30, Some(1)));
    }
}
