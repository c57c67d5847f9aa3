//! ProbCut for the solver's selectivity levels. The deep search that it predicts is the one to the end of the game.

use super::Search;
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, DISC, Othello, sigma};
use crate::model::{Depth, Evaluator, Score, Window};
use crate::runtime::Stopped;

/// The margin of each selectivity level from 1 up, in hundredths of a standard deviation.
const SIGMA_PERCENTS: [i32; 3] = [220, 150, 100];
/// With fewer empty squares than this, a proof is as cheap as a ProbCut.
const PROBCUT_EMPTIES: u32 = 12;
/// From this many empty squares, the selective levels save the exact search more than they cost.
const SELECTIVE_EMPTIES: u32 = 18;

pub fn selectivity_levels(empties: u32) -> u8 {
    if empties < SELECTIVE_EMPTIES { 0 } else { SIGMA_PERCENTS.len() as u8 }
}

impl<K: Kernels, E: Evaluator<Othello>> Search<'_, K, E> {
    /// Returns a bound that cuts off, if the static evaluation or a shallow search lands far enough from `beta`.
    #[inline(always)]
    pub(super) fn probcut(&mut self, board: Board, legal: u64, beta: i32) -> Result<Option<i32>, Stopped> {
        let empties = board.empty().count_ones();
        if empties < PROBCUT_EMPTIES {
            return Ok(None);
        }
        // Final leads are even, so the test is against the odd number just below beta.
        let threshold = (beta - 1) | 1;
        let lead = self.static_eval(board, legal).0 - DISC * threshold;
        let (side, percent) = (if lead > 0 { 1 } else { -1 }, SIGMA_PERCENTS[usize::from(self.level - 1)]);
        let margin = |depth| sigma::to_the_end(empties, depth) * percent / 100;
        let answer = Some(threshold + side).filter(|value| value.abs() <= 64);
        if lead.abs() > margin(0) * 5 / 4 {
            return Ok(answer);
        }
        let depth = ((empties - 8) / 8 * 2 + empties % 2) as Depth;
        if depth == 0 || lead.abs() < margin(depth) / 3 {
            return Ok(None);
        }
        let bound = Score(DISC * threshold + side * margin(depth));
        let reaches = self.shallow_search(board, legal, Window::below(bound), depth)? >= bound;
        Ok(answer.filter(|_| reaches == (side > 0)))
    }
}
