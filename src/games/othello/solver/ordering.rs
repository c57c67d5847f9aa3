//! The solver's move order. Leaving the opponent few replies keeps a proof small, and a look with
//! the network finds the moves that give a proof at all.

use arrayvec::ArrayVec;

use super::{SORTED_EMPTIES, Solver, last_empties};
use crate::games::bits::{Bits, bit};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::tactics::square_worth;
use crate::games::othello::{Board, DISC, Othello, Placement};
use crate::model::{Evaluator, Game, Player, Score, Window, best_first};
use crate::runtime::Stopped;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const HINTED: i32 = 1 << 24;
/// From this many empty squares the network judges each move, looking deeper as they grow.
const JUDGED_EMPTIES: u32 = 12;

/// Composed positions can have more moves than any game does.
pub const MOST_CHILDREN: usize = 62;

#[derive(Clone, Copy)]
pub struct Child {
    pub board: Board,
    pub open: u64,
    pub mv: Placement,
    rank: i32,
}

pub type Children = ArrayVec<Child, MOST_CHILDREN>;

#[inline(always)]
pub fn take_best(children: &mut Children) -> Option<Child> {
    let ticket = children.iter().zip(0..).map(|(child, index)| child.rank * 64 + index).max()?;
    Some(children.swap_remove((ticket & 63) as usize))
}

impl<K: Kernels, E: Evaluator<Othello>> Solver<'_, K, E> {
    /// `hint` is the code of the table's move.
    #[inline(always)]
    pub(super) fn list_children(&self, parent: Board, open: u64, hint: u16, children: &mut Children) {
        let (odd_regions, is_remembered) =
            (last_empties::odd_quadrants(parent.empty()), parent.empty().count_ones() > SORTED_EMPTIES);
        for square in Bits(open) {
            let board = parent.after(square, self.kernels.flips(parent.own, parent.other, square));
            if is_remembered {
                self.table.prefetch(board.key());
            }
            let open = self.kernels.mobility(board.own, board.other);
            let replies = (open.count_ones() + (open & CORNERS).count_ones()) as i32;
            let rank = 4 * square_worth(square) + 12 * i32::from(odd_regions & bit(square) != 0) - 32 * replies
                + if usize::from(hint) == square + 1 { HINTED } else { 0 };
            children.push(Child { board, open, mv: Placement(square as u8), rank });
        }
    }

    #[inline(always)]
    pub(super) fn rank_by_search(&mut self, board: Board, beta: i32, children: &mut Children) -> Result<(), Stopped> {
        let Some(excess) = board.empty().count_ones().checked_sub(JUDGED_EMPTIES).filter(|_| children.len() > 1) else {
            return Ok(());
        };
        let depth = excess.saturating_sub(1) / 3;
        // Far above the bound every move will do, and the one with the fewest replies is cheapest.
        let window = Window { alpha: Score(DISC * (beta - 16)), beta: Score(DISC * (beta + 12)) };
        let parent = Othello::new(board, Player::First);
        self.evaluator.reset();
        // With the parent's layers in place, each child costs only its changes.
        self.evaluator.evaluate(&parent);
        for child in children {
            let score = -self.look(&parent, child.mv, -window, depth)?;
            child.rank += score.clamp(window.alpha, window.beta).0 * 20 / DISC;
        }
        Ok(())
    }

    /// A plain alpha-beta search of the position after `mv`.
    fn look(&mut self, parent: &Othello, mv: Placement, mut window: Window, depth: u32) -> Result<Score, Stopped> {
        self.meter.tick()?;
        let position = parent.after(mv);
        if let Some(outcome) = position.outcome() {
            return Ok(Score::of(outcome, 0));
        }
        self.evaluator.push(parent, Some(mv), &position);
        if depth == 0 {
            window.alpha = self.evaluator.evaluate(&position);
        } else {
            let mut moves = position.moves();
            if depth > 1 {
                best_first(&mut moves, |&mv| {
                    square_worth(mv.0.into()) - 8 * position.after(mv).open.count_ones() as i32
                });
            }
            for mv in moves {
                window = window.raised_to(-self.look(&position, mv, -window, depth - 1)?);
                if window.alpha >= window.beta {
                    break;
                }
            }
        }
        self.evaluator.pop();
        Ok(window.alpha)
    }
}
