//! The last few empty squares hold nearly all the nodes, so they are searched with no table, move list or sorting.
//!
//! Moves are ordered by parity. The last move in a region is usually the best, so a region with an odd number of
//! empty squares is played first.

use super::{last_flips, stability};
use crate::games::bits::{Bits, bit};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, CORNERS};

/// A sentinel below every real value.
const NO_MOVE: i32 = -65;

/// The squares of the quadrants that have an odd number of `empty` ones.
#[inline(always)]
pub fn odd_quadrants(empty: u64) -> u64 {
    let mut folded = empty ^ empty >> 1;
    folded ^= folded >> 2;
    folded ^= folded >> 8;
    folded ^= folded >> 16;
    (folded & 0x0000_0011_0000_0011) * 0x0f0f_0f0f
}

pub fn search<K: Kernels>(kernels: K, board: Board, legal: u64, beta: i32) -> i32 {
    kernels.enter(
        #[inline(always)]
        || {
            if legal == 0 {
                let replies = kernels.mobility(board.other, board.own);
                return if replies == 0 {
                    board.final_lead()
                } else {
                    -search(kernels, board.passed(), replies, 1 - beta)
                };
            }
            if let Some(upper) = stability::upper_bound(board, beta) {
                return upper;
            }
            let (odd, empties) = (odd_quadrants(board.empty()), board.empty().count_ones());
            let mut best = NO_MOVE;
            for group in [odd & CORNERS, odd & !CORNERS, !odd & CORNERS, !odd & !CORNERS] {
                for square in Bits(legal & group) {
                    let child = board.after(square, kernels.flips(board.own, board.other, square));
                    let value = match empties {
                        5 => -four(kernels, child, 1 - beta),
                        _ => -search(kernels, child, kernels.mobility(child.own, child.other), 1 - beta),
                    };
                    if value >= beta {
                        return value;
                    }
                    best = best.max(value);
                }
            }
            best
        },
    )
}

/// Tries each square, which is listed with the squares that it leaves empty, and passes if none is legal. With
/// so few squares, trying them is quicker than generating moves.
macro_rules! try_squares {
    ($kernels:ident, $board:ident, $beta:ident, $rest:ident: $($square:ident => $left:expr),+) => {{
        let (mut board, mut beta, mut sign) = ($board, $beta, 1);
        loop {
            let mut best = NO_MOVE;
            $(
                let flips = $kernels.flips(board.own, board.other, $square);
                if flips != 0 {
                    best = best.max(-$rest($kernels, board.after($square, flips), $left, 1 - beta));
                    if best >= beta {
                        break sign * best;
                    }
                }
            )+
            if best > NO_MOVE {
                break sign * best;
            } else if sign < 0 {
                break $board.final_lead();
            }
            (board, beta, sign) = (board.passed(), 1 - beta, -1);
        }
    }};
}

#[inline(always)]
fn four<K: Kernels>(kernels: K, board: Board, beta: i32) -> i32 {
    let (mut odd, mut even) = (board.empty() & odd_quadrants(board.empty()), board.empty());
    let mut next = || {
        let square = if odd == 0 { even } else { odd }.trailing_zeros() as usize % 64;
        (odd, even) = (odd & !bit(square), even & !bit(square));
        square
    };
    let (a, b, c, d) = (next(), next(), next(), next());
    try_squares!(kernels, board, beta, three: a => [b, c, d], b => [a, c, d], c => [d, a, b], d => [c, a, b])
}

fn three<K: Kernels>(kernels: K, board: Board, [a, b, c]: [usize; 3], beta: i32) -> i32 {
    kernels.enter(
        #[inline(always)]
        || try_squares!(kernels, board, beta, two: a => [b, c], b => [a, c], c => [a, b]),
    )
}

#[inline(always)]
fn two<K: Kernels>(kernels: K, board: Board, [a, b]: [usize; 2], beta: i32) -> i32 {
    try_squares!(kernels, board, beta, one: a => b, b => a)
}

#[inline(always)]
fn one<K>(_: K, board: Board, square: usize, beta: i32) -> i32 {
    let lead = 2 * board.own.count_ones() as i32 - 63;
    let gained = last_flips::count(board.own, square);
    if gained > 0 {
        return lead + 2 * gained + 1;
    }
    // The opponent's move could only lower this.
    let unplayed = lead + lead.signum();
    if unplayed < beta {
        return unplayed;
    }
    let lost = last_flips::count(board.other, square);
    if lost > 0 { lead - 2 * lost - 1 } else { unplayed }
}
