//! What the selective search needs to know about Othello.

use super::evaluation::Evaluation;
use super::{DISC, Othello, Placement, solver, spread};
use crate::model::{Depth, Game, Parameters, Score, Tactics};
use crate::solver::{Endgame, Probed, Solver, SolverContext, Unproven};

/// What a move's score is made of, on the scale of the history tables.
const SCORE_A_WORTH: i32 = 600;
const SCORE_A_REPLY: i32 = 2000;
/// The logarithm of the first rung's nodes, less the part that grows with the empty squares.
const FIRST_RUNG_COST: f64 = 5.0;

/// A square's standing worth: corners are safe for ever,
/// and their neighbours give them away.
#[inline(always)]
pub(super) fn square_worth(square: usize) -> i32 {
    const HALF: [[u8; 8]; 4] =
        [[9, 2, 7, 6, 6, 7, 2, 9], [2, 0, 3, 4, 4, 3, 0, 2], [7, 3, 6, 5, 5, 6, 3, 7], [6, 4, 5, 5, 5, 5, 4, 6]];
    HALF.as_flattened()[square.min(square ^ 63) % 32].into()
}

impl Tactics for Othello {
    const PARAMETERS: Parameters = super::parameters::PARAMETERS;
    const SMALL_LEAD: i32 = DISC;
    type Evaluator = Evaluation;

    #[inline]
    fn probcut_sigma(&self, shallow: Depth, deep: Depth) -> i32 {
        spread::between(self.empties(), shallow, deep)
    }

    fn expected_moves(&self) -> u32 {
        // The last moves are solved and cost nothing.
        self.empties().saturating_sub(12) / 2 + 2
    }

    #[inline]
    fn move_score(&self, mv: Placement) -> i32 {
        SCORE_A_WORTH * square_worth(mv.0.into()) - SCORE_A_REPLY * self.after(mv).open.count_ones() as i32
    }
}

impl Solver for Othello {
    fn endgame(&self) -> Option<Endgame> {
        let empties = self.empties();
        let nodes = (1.1 * f64::from(empties)).exp2();
        let rungs = solver::rungs(empties);
        let first_nodes = if rungs == 0 { nodes } else { (0.6 * f64::from(empties) + FIRST_RUNG_COST).exp2() };
        Some(Endgame { plies: empties as usize, nodes, rungs, first_nodes })
    }

    fn probe(&self, beta: Score, context: SolverContext<Self::Evaluator>) -> Result<Probed<Self>, Unproven> {
        Ok(solver::probe(self, beta, context)?)
    }
}
