//! The fifty dark squares as bits.
//!
//! One unused bit follows every two rows. Each diagonal step is then the same shift everywhere, and
//! a step over the edge lands on a bit that is never empty and never holds a piece.

use crate::games::bits::bit;
use crate::model::Player;

pub const SQUARES: usize = 50;
/// A cell is the number of a bit. This count includes the unused bits between the squares.
pub const CELLS: usize = 54;
pub const BOARD: u64 = (bit(CELLS) - 1) & !(bit(10) | bit(21) | bit(32) | bit(43));
/// Where each side's men are crowned.
pub const FAR_ROWS: [u64; 2] = [0b11111, 0b11111 << (CELLS - 5)];

/// The cell of a square. Squares are numbered from 1, as in the notation.
pub const fn cell(square: usize) -> usize {
    square - 1 + (square - 1) / 10
}

/// The inverse of [`cell`].
#[inline(always)]
pub const fn square(cell: usize) -> usize {
    cell + 1 - cell / 11
}

/// Reads a square's number, which must be plain digits from 1 to 50.
pub fn parse_square(word: &str) -> Option<usize> {
    word.parse().ok().filter(|square| (1..=SQUARES).contains(square) && !word.starts_with('+'))
}

/// A diagonal direction, as the rotation of a set that makes one step.
#[derive(Clone, Copy, Debug)]
pub struct Direction(u32);

impl Direction {
    pub const ALL: [Self; 4] = [Self(64 - 6), Self(64 - 5), Self(5), Self(6)];

    #[inline(always)]
    pub const fn forward(side: Player) -> [Self; 2] {
        [Self::ALL[2 * side.index()], Self::ALL[2 * side.index() + 1]]
    }

    #[inline(always)]
    pub const fn step(self, set: u64) -> u64 {
        set.rotate_left(self.0)
    }

    #[inline(always)]
    pub const fn step_back(self, set: u64) -> u64 {
        set.rotate_right(self.0)
    }

    /// The cell from which one step leads to `cell`.
    #[inline(always)]
    pub const fn before(self, cell: usize) -> usize {
        (cell + 64 - self.0 as usize) % 64
    }

    /// The unbroken runs of `empty` cells that begin one step from `set`.
    #[inline(always)]
    pub const fn slide(self, set: u64, empty: u64) -> u64 {
        let (mut reached, mut front) = (0, self.step(set) & empty);
        while front != 0 {
            reached |= front;
            front = self.step(front) & empty;
        }
        reached
    }

    /// The first cell beyond each of `set` that is not `empty`.
    #[inline(always)]
    pub const fn obstacles(self, set: u64, empty: u64) -> u64 {
        self.step(set | self.slide(set, empty)) & !empty
    }
}
