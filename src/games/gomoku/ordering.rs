//! The static rank of a move, which is a small learned policy.
//!
//! A rank is a logit, in hundredths. It sums a weight for each pair of the four shapes that the stone makes, one for each
//! pair of those that it denies the opponent, and one for its room. `tests/peers/gomoku_order.py` fits the weights to
//! the moves of self-play games.

use super::Gomoku;
use super::cells::AMPLE_ROOM;
use super::shapes::{Shape, Threat};

const SHAPES: usize = Shape::Five as usize;
/// For a mover who is free and then for one who faces an open three: the weights of its own shapes and the opponent's.
/// The pairs come in order of the higher shape, and then of the lower.
#[rustfmt::skip]
const PAIRS: [[[i16; SHAPES * (SHAPES + 1) / 2]; 2]; 2] = [
    [[
        -31, -32, -33, -9, 5, 35, 17, 20, 51, 64, 11, 18, 58, 72, 55,
        52, 63, 85, 121, 89, 90, 97, 79, 127, 136, 100, 36, 47,
        55, 40, 105, 140, 97, 58, 70, -14, -14, -14, -14, -14, -14, -14, -14, -14, -14,
    ], [
        -25, -38, -50, -22, -18, 4, -4, 0, 29, 40, -1, 4, 25, 54, 38,
        42, 52, 81, 107, 89, 180, 78, 92, 131, 120, 105, 146, 82,
        63, 89, 139, 150, 106, 274, 204, -14, -14, -14, -14, -14, -14, -14, -14, -14, -14,
    ]],
    [[
        -8, -11, -3, -8, -19, 3, -8, 1, -2, 18, 3, 1, 28, -4, 2,
        26, 9, 4, -2, 7, -18, 35, 24, 1, 78, -5, -24, -19,
        55, 44, 57, 91, 151, 6, -11, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3,
    ], [
        -55, -57, -53, -39, -54, -48, -32, -46, -35, -32, -34, -51, -27, -13, -2,
        8, -27, -3, 30, 37, 8, 26, 18, 46, 25, 17, -8, -3,
        3, 0, 12, 22, 11, 43, 32, 134, 105, 104, 127, 123, 113, 92, 75, 66, -22,
    ]],
];
const ROOM: [i16; AMPLE_ROOM + 1] = [-162, -71, -24, 20, 57, 46, 35];
/// These outrank any sum of the weights.
const WIN: i16 = 4000;
const BLOCK_OF_FIVE: i16 = 3000;
const OPEN_FOUR: i16 = 2000;

/// What a cell's four shapes add to the rank, indexed as [`PAIRS`] is.
pub type Ranks = [[i16; 2]; 2];

/// `shapes` must be in rising order.
pub fn ranks_of(shapes: [usize; 4], threat: Threat) -> Ranks {
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].map(|(low, high)| (shapes[low], shapes[high]));
    let sum = |weights: &[i16]| pairs.iter().map(|(low, high)| weights[high * (high + 1) / 2 + low]).sum();
    PAIRS.each_ref().map(|[own, other]| match threat {
        Threat::Five => [WIN, BLOCK_OF_FIVE],
        Threat::OpenFour => [OPEN_FOUR, sum(other)],
        _ => [sum(own), sum(other)],
    })
}

impl Gomoku {
    #[inline(always)]
    pub(super) fn rank(&self, cell: usize) -> i32 {
        let ranks = |side: usize| {
            self.tables.ranks(self.shapes[cell][self.mover.index() ^ side])[usize::from(self.faces_open_three())][side]
        };
        i32::from(ranks(0) + ranks(1) + ROOM[self.room(cell)])
    }
}
