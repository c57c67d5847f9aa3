//! What the tournament search needs to know about Othello.

use super::{DISC, Othello, Placement, solver};
use crate::model::{Equipped, Evaluator, MoveOrder, Quiescence, Scale, Score, Selectivity, Tuning, use_defaults};
use crate::solver::{Endgame, Probed, Solver, Tools, Unproven};

/// A square's standing worth: corners are safe for ever,
/// and their neighbours give them away.
#[inline(always)]
pub(super) fn square_worth(square: usize) -> i32 {
    const HALF: [[u8; 8]; 4] =
        [[9, 2, 7, 6, 6, 7, 2, 9], [2, 0, 3, 4, 4, 3, 0, 2], [7, 3, 6, 5, 5, 6, 3, 7], [6, 4, 5, 5, 5, 5, 4, 6]];
    HALF.as_flattened()[square.min(square ^ 63) % 32].into()
}

impl MoveOrder for Othello {
    #[inline]
    fn move_score(&self, mv: Placement) -> i32 {
        600 * square_worth(mv.0.into())
    }
}

impl Selectivity for Othello {
    const TUNING: Tuning =
        Tuning { aspiration: DISC, reductions: true, probable_cutoff: Some(4 * DISC), ..Tuning::SOUND };
}

impl Solver for Othello {
    fn endgame(&self) -> Option<Endgame> {
        let empties = self.empties();
        Some(Endgame { plies: empties as usize, nodes: (1.1 * f64::from(empties)).exp2() })
    }

    fn probe<E: Evaluator<Self>>(&self, beta: Score, tools: Tools<E>) -> Result<Probed<Self>, Unproven> {
        Ok(solver::probe(self, beta, tools)?)
    }
}

impl Scale for Othello {
    fn expected_moves(&self) -> u32 {
        // The last moves are solved and cost nothing.
        self.empties().saturating_sub(12) / 2 + 2
    }
}

use_defaults!(Othello: Quiescence, Equipped);
