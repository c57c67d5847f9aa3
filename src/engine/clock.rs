//! How much of the clock one move may take: a pure function of the limits.

use std::time::Duration;

use super::limits::Limits;
use crate::model::Player;
use crate::model::parameters::Time;

/// No clock is taken to be longer, which keeps the arithmetic far from overflow.
const LONGEST: Duration = Duration::from_secs(1 << 32);
const CUSHION_MOVES: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeBudget {
    /// The soft limit is what an ordinary move deserves. The search stretches or shrinks it.
    pub soft: Option<Duration>,
    /// The search stops at the hard limit, wherever it is.
    pub hard: Option<Duration>,
}

pub fn budget(limits: &Limits, mover: Player, expected_moves: u32, overhead: Duration, time: Time) -> TimeBudget {
    let fixed = limits.move_time.map(|time| time.saturating_sub(overhead));
    // If only the opponent's clock is given, ours is most likely about the same.
    let Some(clock) = limits.clocks[mover.index()].or(limits.clocks[(!mover).index()]) else {
        return TimeBudget { soft: None, hard: fixed };
    };
    let usable = clock.min(LONGEST).saturating_sub(overhead);
    let increment = limits.increments[mover.index()].min(LONGEST);
    let moves = match limits.moves_to_go {
        Some(moves) => moves.min(2 * expected_moves),
        // With nothing more to come, the clock must outlast a longer game than expected.
        None if increment.is_zero() => expected_moves + expected_moves / 2,
        None => expected_moves,
    };
    // Later moves pay the overhead too. Saving for a few also leaves a cushion for a stalled machine.
    let spare = usable.saturating_sub(overhead * moves.saturating_sub(1).min(CUSHION_MOVES)).max(usable / 4);
    // The increment arrives only after the move, so a low clock must not spend it in advance.
    let share = spare / moves.max(1) + (increment * time.increment as u32 / 100).min(spare / 12);
    let hard = share * time.hard_limit as u32 / 100;
    let hard = hard.min(if moves <= 1 { usable * 8 / 10 } else { usable / 2 });
    TimeBudget { soft: Some(share.min(hard * 2 / 3)), hard: Some(fixed.map_or(hard, |fixed| fixed.min(hard))) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::Parameters;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn on_clock(clock: u64, increment: u64, moves_to_go: Option<u32>) -> TimeBudget {
        let (clocks, increments) = ([Some(Duration::from_millis(clock)), None], [Duration::from_millis(increment); 2]);
        budget(
            &Limits { clocks, increments, moves_to_go, ..Limits::default() },
            Player::First,
            22,
            OVERHEAD,
            Parameters::PLAIN.time,
        )
    }

    #[test]
    fn a_fixed_time_is_used_in_full_less_the_overhead() {
        let limits = Limits { move_time: Some(Duration::from_millis(300)), ..Limits::default() };
        let expected = TimeBudget { soft: None, hard: Some(Duration::from_millis(290)) };
        assert_eq!(budget(&limits, Player::Second, 22, OVERHEAD, Parameters::PLAIN.time), expected);
    }

    #[test]
    fn an_increment_or_a_near_refill_gives_more_time() {
        let plain = on_clock(60_000, 0, None).soft;
        assert!(on_clock(60_000, 1000, None).soft > plain);
        assert!(on_clock(60_000, 0, Some(5)).soft > plain);
    }

    #[test]
    fn living_on_the_increment_leaves_a_cushion() {
        // Every move takes twice its target, and 4 ms on the way.
        let after_move = |clock: &u64| Some(clock - 2 * on_clock(*clock, 10, None).soft?.as_millis() as u64 - 4 + 10);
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
            let TimeBudget { soft, hard } = on_clock(clock, increment, moves_to_go);
            prop_assert!(soft.unwrap() <= hard.unwrap());
            prop_assert!(hard.unwrap() <= Duration::from_millis(clock).saturating_sub(OVERHEAD));
        }
    }
}
