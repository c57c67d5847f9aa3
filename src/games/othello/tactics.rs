//! What the selective search needs to know about Othello.

use super::evaluation::Evaluation;
use super::{DISC, Othello, Placement, sigma};
use crate::model::{Depth, Game, Parameters, Tactics};
use crate::network::NnueOrPatterns;

/// The weights in a move's score, on the scale of the history tables.
const SCORE_PER_SQUARE_VALUE: i32 = 600;
const SCORE_PER_REPLY: i32 = 2000;

/// The static value of a square. Corners can never be flipped, and their neighbours give them away.
#[inline(always)]
pub(super) fn square_value(square: usize) -> i32 {
    const HALF: [[u8; 8]; 4] =
        [[9, 2, 7, 6, 6, 7, 2, 9], [2, 0, 3, 4, 4, 3, 0, 2], [7, 3, 6, 5, 5, 6, 3, 7], [6, 4, 5, 5, 5, 5, 4, 6]];
    HALF.as_flattened()[square.min(square ^ 63) % 32].into()
}

impl Tactics for Othello {
    type Evaluator = NnueOrPatterns<Self, Evaluation>;

    const PARAMETERS: Parameters = super::parameters::PARAMETERS;
    const SMALL_LEAD: i32 = DISC;

    #[inline]
    fn move_score(&self, mv: Placement) -> i32 {
        SCORE_PER_SQUARE_VALUE * square_value(mv.0.into()) - SCORE_PER_REPLY * self.after(mv).legal.count_ones() as i32
    }

    #[inline]
    fn probcut_sigma(&self, shallow: Depth, deep: Depth) -> i32 {
        sigma::between(self.empties(), shallow, deep)
    }

    fn expected_moves(&self) -> u32 {
        // The last moves are solved and cost nothing.
        self.empties().saturating_sub(12) / 2 + 2
    }
}
