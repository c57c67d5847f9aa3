//! The shallow search that serves the solver's move ordering and ProbCut: plain alpha-beta, with no table.

use super::Search;
use super::ordering::{self, Children};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, DISC, Othello};
use crate::model::{Depth, Evaluator, Player, Score, Window};
use crate::runtime::Stopped;

/// From this depth the children are sorted by their static scores too.
const EVALUATED_DEPTH: Depth = 3;

impl<K: Kernels, E: Evaluator<Othello>> Search<'_, K, E> {
    #[inline(always)]
    pub(super) fn static_eval(&mut self, board: Board, legal: u64) -> Score {
        self.evaluator.reset();
        self.evaluator.evaluate(&Othello { board, legal, mover: Player::First })
    }

    pub(super) fn shallow_search(
        &mut self,
        board: Board,
        legal: u64,
        mut window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        self.kernels.enter(
            #[inline(always)]
            || {
                self.meter.tick()?;
                if legal == 0 {
                    let replies = self.kernels.mobility(board.other, board.own);
                    return if replies == 0 {
                        Ok(Score(DISC * board.final_lead()))
                    } else {
                        Ok(-self.shallow_search(board.passed(), replies, -window, depth)?)
                    };
                } else if depth == 0 {
                    return Ok(self.static_eval(board, legal));
                }
                let mut children = Children::new();
                self.list_children(board, legal, 0, &mut children);
                if depth >= EVALUATED_DEPTH {
                    for child in &mut children {
                        child.add_score(-self.static_eval(child.board, child.legal));
                    }
                }
                while let Some(child) = ordering::take_best(&mut children).filter(|_| window.alpha < window.beta) {
                    window = window.raised_to(-self.shallow_search(child.board, child.legal, -window, depth - 1)?);
                }
                Ok(window.alpha)
            },
        )
    }
}
