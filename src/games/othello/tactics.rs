//! What the tournament search needs to know about Othello.

use super::{DISC, Othello, Placement};
use crate::model::{Tactics, Tuning};

/// A square's standing worth, by its distances from the nearest edges: corners are safe for ever,
/// and their neighbours give them away.
pub(super) fn square_worth(square: usize) -> i32 {
    const QUARTER: [[i32; 4]; 4] = [[9, 2, 7, 6], [2, 0, 3, 4], [7, 3, 6, 5], [6, 4, 5, 5]];
    let inward = |line: usize| line.min(7 - line);
    QUARTER[inward(square / 8 % 8)][inward(square % 8)]
}

impl Tactics for Othello {
    const TUNING: Tuning =
        Tuning { aspiration: DISC, reductions: true, probable_cutoff: Some(4 * DISC), ..Tuning::SOUND };

    fn expected_moves(&self) -> u32 {
        // The last moves are solved and cost nothing.
        self.empties().saturating_sub(12) / 2 + 2
    }

    #[inline]
    fn promise(&self, mv: Placement) -> i32 {
        600 * square_worth(mv.0.into())
    }
}
