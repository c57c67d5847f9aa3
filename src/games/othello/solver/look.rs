//! The solver's shallow search with the evaluator: plain alpha-beta, with no table.

use super::Solver;
use super::ordering::{self, Children};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, DISC, Othello};
use crate::model::{Depth, Evaluator, Player, Score, Window};
use crate::runtime::Stopped;

/// From this depth the children are sorted by their static scores too.
const JUDGED_DEPTH: Depth = 3;

impl<K: Kernels, E: Evaluator<Othello>> Solver<'_, K, E> {
    #[inline(always)]
    pub(super) fn estimate(&mut self, board: Board, open: u64) -> Score {
        self.evaluator.reset();
        self.evaluator.evaluate(&Othello { board, open, mover: Player::First })
    }

    pub(super) fn look(&mut self, board: Board, open: u64, mut window: Window, depth: Depth) -> Result<Score, Stopped> {
        self.kernels.enter(
            #[inline(always)]
            || {
                self.meter.tick()?;
                if open == 0 {
                    let replies = self.kernels.mobility(board.other, board.own);
                    return if replies == 0 {
                        Ok(Score(DISC * board.final_lead()))
                    } else {
                        Ok(-self.look(board.passed(), replies, -window, depth)?)
                    };
                } else if depth == 0 {
                    return Ok(self.estimate(board, open));
                }
                let mut children = Children::new();
                self.list_children(board, open, 0, &mut children);
                if depth >= JUDGED_DEPTH {
                    for child in &mut children {
                        child.credit(-self.estimate(child.board, child.open));
                    }
                }
                while let Some(child) = ordering::take_best(&mut children).filter(|_| window.alpha < window.beta) {
                    window = window.raised_to(-self.look(child.board, child.open, -window, depth - 1)?);
                }
                Ok(window.alpha)
            },
        )
    }
}
