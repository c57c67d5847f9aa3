//! How long a game is and how hard to search, which sets the clock's pace and the tools' defaults.

use super::{Depth, Game};

/// A rating, with its nodes a move and its misjudgement in aspiration margins.
pub type Level = (u64, f32, f32);

pub trait Scale: Game {
    /// The depth at which `bench` takes seconds, not minutes.
    const BENCH_DEPTH: Depth = 10;
    /// The depth for `compare`, and the random plies that lead to each of its positions.
    const COMPARISON: (Depth, u16) = (5, 4);
    /// Whether `solve` should try to prove a position when it is given no limit.
    const IS_SOLVABLE: bool = true;
    /// What `UCI_Elo` means, in rising order over its whole range. These only put the levels in order.
    const LEVELS: &[Level] =
        &[(800, 10.0, 16.0), (1300, 500.0, 4.0), (1600, 2500.0, 2.0), (1850, 12_000.0, 0.7), (2200, 100_000.0, 0.1)];

    /// The plies to the farthest end, if the position spells out its whole game, as a written tree
    /// does. The tools then search all of it.
    fn height(&self) -> Option<Depth> {
        None
    }

    /// Over how many more of its moves the mover should spread its clock.
    fn expected_moves(&self) -> u32 {
        22
    }
}
