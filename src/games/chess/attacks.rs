//! The squares that each piece attacks.

use super::bitboard::{Bitboard, Square};
pub use super::magics::{bishop, rook};
use crate::model::Player;

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    static LEAPS: [Bitboard; 64] = leaps([5, 5]);
    LEAPS[square.index()]
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    static LEAPS: [Bitboard; 64] = leaps([1, 2]);
    LEAPS[square.index()]
}

#[inline(always)]
pub fn pawns(side: Player, pawns: Bitboard) -> Bitboard {
    let (west, east) = pawns.forward(side).sideways();
    west | east
}

/// The squares strictly between two squares. The set is empty if they share no rank, file or diagonal.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    static BETWEEN: [[Bitboard; 64]; 64] = rays(false);
    BETWEEN[from.index()][to.index()]
}

/// The ray that starts next to `from`, passes `through`, and ends at the edge of the board.
#[inline(always)]
pub fn ray(from: Square, through: Square) -> Bitboard {
    static RAYS: [[Bitboard; 64]; 64] = rays(true);
    RAYS[from.index()][through.index()]
}

/// For each square, the squares whose squared Euclidean distance from it is one of `distances`.
const fn leaps(distances: [i32; 2]) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut pair: i32 = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let distance = (to % 8 - from % 8).pow(2) + (to / 8 - from / 8).pow(2);
        if distance == distances[0] || distance == distances[1] {
            table[from as usize].0 |= 1 << to;
        }
        pair += 1;
    }
    table
}

const fn rays(to_the_edge: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut pair: i32 = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (east, north) = (to % 8 - from % 8, to / 8 - from / 8);
        if from != to && (east == 0 || north == 0 || east.abs() == north.abs()) {
            let (mut file, mut rank) = (from % 8 + east.signum(), from / 8 + north.signum());
            while file >= 0 && file < 8 && rank >= 0 && rank < 8 && (to_the_edge || 8 * rank + file != to) {
                table[from as usize][to as usize].0 |= 1 << (8 * rank + file);
                file += east.signum();
                rank += north.signum();
            }
        }
        pair += 1;
    }
    table
}
