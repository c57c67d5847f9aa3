//! The solver's move ordering. Leaving the opponent few replies (fastest first) keeps a proof small, and a
//! shallow search finds the moves that are likely to cut off at all.

use arrayvec::ArrayVec;

use super::{Search, last_empties};
use crate::games::bits::{Bits, bit};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::tactics::square_value;
use crate::games::othello::{Board, CORNERS, DISC, Othello, Placement};
use crate::model::{Depth, Evaluator, Score, Window};
use crate::runtime::Stopped;

/// The bonus that puts the hash move first.
const RANK_OF_TT_MOVE: i32 = 1 << 24;
/// From this many empty squares each move is evaluated, one ply deeper for every [`EMPTIES_PER_PLY`] more.
const EVALUATED_EMPTIES: u32 = 12;
const EMPTIES_PER_PLY: u32 = 4;
/// The weights in a move's rank. Each reply costs 32, and a reply in a corner costs double.
const RANK_PER_SQUARE_VALUE: i32 = 3;
const RANK_OF_PARITY: i32 = 8;
const RANK_PER_DISC: i32 = 24;
/// Scores are capped at this many discs above beta. Any such move cuts off, so the fewest replies should decide.
const AMPLE_LEAD: i32 = 12;
/// Scores further below beta than this many discs are not told apart.
const HOPELESS_DEFICIT: i32 = 16;
/// When the static evaluation is this many discs below beta, all moves will be searched, so their order hardly matters.
const UNSORTED_DEFICIT: i32 = 6;

/// Composed positions can have more moves than any game does.
pub const MOST_CHILDREN: usize = 62;

#[derive(Clone, Copy)]
pub struct Child {
    pub board: Board,
    pub legal: u64,
    pub mv: Placement,
    rank: i32,
}

pub type Children = ArrayVec<Child, MOST_CHILDREN>;

impl Child {
    /// Adds a score, from the parent's point of view, to the rank.
    #[inline(always)]
    pub fn add_score(&mut self, score: Score) {
        self.rank += score.0 * RANK_PER_DISC / DISC;
    }
}

#[inline(always)]
pub fn take_best(children: &mut Children) -> Option<Child> {
    let packed = children.iter().zip(0..).map(|(child, index)| child.rank * 64 + index).max()?;
    Some(children.swap_remove((packed & 63) as usize))
}

impl<K: Kernels, E: Evaluator<Othello>> Search<'_, K, E> {
    /// Lists and ranks the children. `tt_move` is the code of the hash move, or 0.
    #[inline(always)]
    pub(super) fn list_children(&self, parent: Board, legal: u64, tt_move: u16, children: &mut Children) {
        let odd_regions = last_empties::odd_quadrants(parent.empty());
        for square in Bits(legal) {
            let board = parent.after(square, self.kernels.flips(parent.own, parent.other, square));
            let legal = self.kernels.mobility(board.own, board.other);
            let replies = (legal.count_ones() + (legal & CORNERS).count_ones()) as i32;
            let rank = RANK_PER_SQUARE_VALUE * square_value(square)
                + RANK_OF_PARITY * i32::from(odd_regions & bit(square) != 0)
                - 32 * replies
                + if usize::from(tt_move) == square + 1 { RANK_OF_TT_MOVE } else { 0 };
            children.push(Child { board, legal, mv: Placement(square as u8), rank });
        }
    }

    #[inline(always)]
    pub(super) fn rank_by_search(
        &mut self,
        board: Board,
        legal: u64,
        beta: i32,
        children: &mut Children,
    ) -> Result<(), Stopped> {
        let Some(excess) = board.empty().count_ones().checked_sub(EVALUATED_EMPTIES).filter(|_| children.len() > 1)
        else {
            return Ok(());
        };
        if self.static_eval(board, legal).0 < DISC * (beta - UNSORTED_DEFICIT) {
            return Ok(());
        }
        let depth = (excess.saturating_sub(1) / EMPTIES_PER_PLY) as Depth;
        let window = Window { alpha: Score(DISC * (beta - HOPELESS_DEFICIT)), beta: Score(DISC * (beta + AMPLE_LEAD)) };
        for child in children {
            let score = -self.shallow_search(child.board, child.legal, -window, depth)?;
            child.add_score(score.clamp(window.alpha, window.beta));
        }
        Ok(())
    }
}
