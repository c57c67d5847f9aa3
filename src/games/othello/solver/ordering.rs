//! The solver's move order. Leaving the opponent few replies keeps a proof small, and a look with
//! the evaluator finds the moves that give a proof at all.

use arrayvec::ArrayVec;

use super::{Solver, last_empties};
use crate::games::bits::{Bits, bit};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::tactics::square_worth;
use crate::games::othello::{Board, DISC, Othello, Placement};
use crate::model::{Depth, Evaluator, Score, Window};
use crate::runtime::Stopped;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const HINTED: i32 = 1 << 24;
/// From this many empty squares the evaluator judges each move, and a ply deeper for every few more.
const JUDGED_EMPTIES: u32 = 12;
const EMPTIES_A_PLY: u32 = 4;
/// What a move's rank is made of. Each reply costs 32.
const RANK_A_WORTH: i32 = 3;
const RANK_OF_PARITY: i32 = 8;
const RANK_A_DISC: i32 = 24;
/// In discs. Far above the bound every move will do, and the one with the fewest replies is cheapest.
const AMPLE_LEAD: i32 = 12;
const HOPELESS_DEFICIT: i32 = 16;
/// Where the static score is so many discs short, all moves must be searched, in whatever order.
const UNSORTED_DEFICIT: i32 = 6;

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

impl Child {
    /// `score` is for the parent.
    #[inline(always)]
    pub fn credit(&mut self, score: Score) {
        self.rank += score.0 * RANK_A_DISC / DISC;
    }
}

#[inline(always)]
pub fn take_best(children: &mut Children) -> Option<Child> {
    let ticket = children.iter().zip(0..).map(|(child, index)| child.rank * 64 + index).max()?;
    Some(children.swap_remove((ticket & 63) as usize))
}

impl<K: Kernels, E: Evaluator<Othello>> Solver<'_, K, E> {
    /// `hint` is the code of the table's move.
    #[inline(always)]
    pub(super) fn list_children(&self, parent: Board, open: u64, hint: u16, children: &mut Children) {
        let odd_regions = last_empties::odd_quadrants(parent.empty());
        for square in Bits(open) {
            let board = parent.after(square, self.kernels.flips(parent.own, parent.other, square));
            let open = self.kernels.mobility(board.own, board.other);
            let replies = (open.count_ones() + (open & CORNERS).count_ones()) as i32;
            let rank = RANK_A_WORTH * square_worth(square) + RANK_OF_PARITY * i32::from(odd_regions & bit(square) != 0)
                - 32 * replies
                + if usize::from(hint) == square + 1 { HINTED } else { 0 };
            children.push(Child { board, open, mv: Placement(square as u8), rank });
        }
    }

    #[inline(always)]
    pub(super) fn rank_by_search(
        &mut self,
        board: Board,
        open: u64,
        beta: i32,
        children: &mut Children,
    ) -> Result<(), Stopped> {
        let Some(excess) = board.empty().count_ones().checked_sub(JUDGED_EMPTIES).filter(|_| children.len() > 1) else {
            return Ok(());
        };
        if self.estimate(board, open).0 < DISC * (beta - UNSORTED_DEFICIT) {
            return Ok(());
        }
        let depth = (excess.saturating_sub(1) / EMPTIES_A_PLY) as Depth;
        let window = Window { alpha: Score(DISC * (beta - HOPELESS_DEFICIT)), beta: Score(DISC * (beta + AMPLE_LEAD)) };
        for child in children {
            let score = -self.look(child.board, child.open, -window, depth)?;
            child.credit(score.clamp(window.alpha, window.beta));
        }
        Ok(())
    }
}
