//! The selective rungs of the ladder: ProbCut, where the deep search is the one to the end.

use super::Solver;
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, DISC, Othello, spread};
use crate::model::{Depth, Evaluator, Score, Window};
use crate::runtime::Stopped;

/// For each rung above the exact one, its margin in hundredths of a standard deviation.
const CONFIDENCE: [i32; 3] = [220, 150, 100];
/// Nearer the end than this, a proof is as cheap as a guess.
const GUESSED_EMPTIES: u32 = 12;
/// From this many empty squares, the ladder saves the exact search more than it costs.
const LADDER_EMPTIES: u32 = 18;

pub fn rungs(empties: u32) -> u8 {
    if empties < LADDER_EMPTIES { 0 } else { CONFIDENCE.len() as u8 }
}

impl<K: Kernels, E: Evaluator<Othello>> Solver<'_, K, E> {
    /// A bound that answers `beta`, if a shallow search lands far enough from it.
    #[inline(always)]
    pub(super) fn probable_cutoff(&mut self, board: Board, open: u64, beta: i32) -> Result<Option<i32>, Stopped> {
        let empties = board.empty().count_ones();
        if empties < GUESSED_EMPTIES {
            return Ok(None);
        }
        // Final leads are even, so the question is which side of the odd one between them the value lies.
        let divide = (beta - 1) | 1;
        let lead = self.estimate(board, open).0 - DISC * divide;
        let (side, confidence) = (if lead > 0 { 1 } else { -1 }, CONFIDENCE[usize::from(self.rung - 1)]);
        let margin = |depth| spread::to_the_end(empties, depth) * confidence / 100;
        let answer = Some(divide + side).filter(|value| value.abs() <= 64);
        if lead.abs() > margin(0) * 5 / 4 {
            return Ok(answer);
        }
        let depth = ((empties - 8) / 8 * 2 + empties % 2) as Depth;
        if depth == 0 || lead.abs() < margin(depth) / 3 {
            return Ok(None);
        }
        let bar = Score(DISC * divide + side * margin(depth));
        let reaches = self.look(board, open, Window::below(bar), depth)? >= bar;
        Ok(answer.filter(|_| reaches == (side > 0)))
    }
}
