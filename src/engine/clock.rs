//! How much of the clock one move may take: a pure function of the limits.

use std::time::Duration;

use super::limits::Limits;
use crate::model::Player;
use crate::search::parameters as p;

/// No clock is taken to be longer, which keeps the arithmetic far from overflow.
const LONGEST: Duration = Duration::from_secs(1 << 32);
const CUSHION_MOVES: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// The soft limit: what an ordinary move deserves. The search stretches or shrinks it.
    pub target: Option<Duration>,
    /// The hard limit.
    pub most: Option<Duration>,
}

pub fn budget(limits: &Limits, mover: Player, expected_moves: u32, overhead: Duration) -> Budget {
    let fixed = limits.move_time.map(|time| time.saturating_sub(overhead));
    // If only the opponent's clock is given, ours is most likely about the same.
    let Some(clock) = limits.clocks[mover.index()].or(limits.clocks[(!mover).index()]) else {
        return Budget { target: None, most: fixed };
    };
    let usable = clock.min(LONGEST).saturating_sub(overhead);
    let increment = limits.increments[mover.index()].min(LONGEST);
    let expected_moves = expected_moves * p::clock_moves_percent() as u32 / 100;
    let moves = match limits.moves_to_go {
        Some(moves) => moves.min(2 * expected_moves),
        // With nothing more to come, the clock must outlast a longer game than expected.
        None if increment.is_zero() => expected_moves + expected_moves / 2,
        None => expected_moves,
    };
    // Later moves pay the overhead too. Saving for a few also leaves a cushion for a stalled machine.
    let spare = usable.saturating_sub(overhead * moves.saturating_sub(1).min(CUSHION_MOVES)).max(usable / 4);
    // The increment arrives only after the move, so a low clock must not spend it in advance.
    let share = spare / moves.max(1) + (increment * p::clock_increment_percent() as u32 / 100).min(spare / 12);
    let most = share * p::clock_hard_limit_percent() as u32 / 100;
    let most = most.min(if moves <= 1 { usable * 8 / 10 } else { usable / 2 });
    Budget { target: Some(share.min(most * 2 / 3)), most: Some(fixed.map_or(most, |fixed| fixed.min(most))) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn on_clock(clock: u64, increment: u64, moves_to_go: Option<u32>) -> Budget {
        let (clocks, increments) = ([Some(Duration::from_millis(clock)), None], [Duration::from_millis(increment); 2]);
        budget(&Limits { clocks, increments, moves_to_go, ..Limits::default() }, Player::First, 22, OVERHEAD)
    }

    #[test]
    fn a_fixed_time_is_used_in_full_less_the_overhead() {
        let limits = Limits { move_time: Some(Duration::from_millis(300)), ..Limits::default() };
        let expected = Budget { target: None, most: Some(Duration::from_millis(290)) };
        assert_eq!(budget(&limits, Player::Second, 22, OVERHEAD), expected);
    }

    #[test]
    fn an_increment_or_a_near_refill_gives_more_time() {
        let plain = on_clock(60_000, 0, None).target;
        assert!(on_clock(60_000, 1000, None).target > plain);
        assert!(on_clock(60_000, 0, Some(5)).target > plain);
    }

    #[test]
    fn living_on_the_increment_leaves_a_cushion() {
        // Every move takes twice its target, and 4 ms on the way.
        let after_move = |clock: &u64| Some(clock - 2 * on_clock(*clock, 10, None).target?.as_millis() as u64 - 4 + 10);
        assert!(std::iter::successors(Some(1000), after_move).take(500).all(|clock| clock > 80));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_budget_reaches_into_the_overhead(
            clock in prop_oneof![0..2000u64, any::<u64>()],
            increment in prop_oneof![0..20_000u64, any::<u64>()],
            moves_to_go in proptest::option::of(prop_oneof![0..4u32, any::<u32>()]),
        ) {
            let Budget { target, most } = on_clock(clock, increment, moves_to_go);
            prop_assert!(target.unwrap() <= most.unwrap());
            prop_assert!(most.unwrap() <= Duration::from_millis(clock).saturating_sub(OVERHEAD));
        }
    }
}
