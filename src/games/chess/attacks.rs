//! The squares that each piece attacks. Square 0 is a1 and square 63 is h8.

pub use super::magics::{bishop, rook};
use crate::model::Player;

pub const FILE_A: u64 = 0x0101_0101_0101_0101;
pub const FILE_H: u64 = FILE_A << 7;
pub const RANK_1: u64 = 0xff;
pub const RANK_8: u64 = RANK_1 << 56;

#[inline(always)]
pub fn knight(square: usize) -> u64 {
    static LEAPS: [u64; 64] = leaps([5, 5]);
    LEAPS[square % 64]
}

#[inline(always)]
pub fn king(square: usize) -> u64 {
    static LEAPS: [u64; 64] = leaps([1, 2]);
    LEAPS[square % 64]
}

/// A set of squares moved one rank towards the opponent of `side`.
#[inline(always)]
pub fn forward(side: Player, squares: u64) -> u64 {
    if side == Player::First { squares << 8 } else { squares >> 8 }
}

#[inline(always)]
pub fn pawns(side: Player, pawns: u64) -> u64 {
    let ahead = forward(side, pawns);
    (ahead & !FILE_A) >> 1 | (ahead & !FILE_H) << 1
}

/// The squares strictly between two on a line; none if they are not on one.
#[inline(always)]
pub fn between(from: usize, to: usize) -> u64 {
    static BETWEEN: [[u64; 64]; 64] = rays(false);
    BETWEEN[from % 64][to % 64]
}

/// The squares from `from`, exclusive, through `through` to the edge.
#[inline(always)]
pub fn ray(from: usize, through: usize) -> u64 {
    static RAYS: [[u64; 64]; 64] = rays(true);
    RAYS[from % 64][through % 64]
}

/// For each square, those at either of two squared distances.
const fn leaps(distances: [i32; 2]) -> [u64; 64] {
    let mut table = [0; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let distance = (to % 8 - from % 8) * (to % 8 - from % 8) + (to / 8 - from / 8) * (to / 8 - from / 8);
        if distance == distances[0] || distance == distances[1] {
            table[from as usize] |= 1 << to;
        }
        pair += 1;
    }
    table
}

const fn rays(to_the_edge: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut pair: i32 = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (east, north) = (to % 8 - from % 8, to / 8 - from / 8);
        if from != to && (east == 0 || north == 0 || east.abs() == north.abs()) {
            let (mut file, mut rank) = (from % 8 + east.signum(), from / 8 + north.signum());
            while file >= 0 && file < 8 && rank >= 0 && rank < 8 && (to_the_edge || 8 * rank + file != to) {
                table[from as usize][to as usize] |= 1 << (8 * rank + file);
                file += east.signum();
                rank += north.signum();
            }
        }
        pair += 1;
    }
    table
}
