//! Sets of cells on a board of up to 20×20, and the lines through a cell.

use super::shapes::REACH;
use crate::games::bits::Bits;

pub const LONGEST_SIDE: usize = 20;
pub const CELLS: usize = LONGEST_SIDE * LONGEST_SIDE;
/// A cell that is further from the edge than this counts as being this far.
pub const AMPLE_ROOM: usize = 6;
const DIAGONALS: usize = 2 * LONGEST_SIDE - 1;
/// The rows, the columns, and the diagonals of both kinds.
pub const LINES: usize = 2 * LONGEST_SIDE + 2 * DIAGONALS;
const WORDS: usize = CELLS.div_ceil(64);

/// One of the four lines through a cell.
#[derive(Clone, Copy)]
pub struct Line {
    pub number: usize,
    /// The cell's bit in the line. Spare bits come first, so that a window round any cell fits.
    pub place: usize,
    /// The distance between neighbouring cells of the line.
    step: isize,
}

impl Line {
    #[inline(always)]
    pub fn through(cell: usize) -> [Self; 4] {
        const SIDE: usize = LONGEST_SIDE;
        let (column, row) = (cell % SIDE, cell / SIDE);
        let line = |number, place, step| Self { number, place: place + REACH, step };
        [
            line(row, column, 1),
            line(SIDE + column, row, SIDE as isize),
            line(3 * SIDE - 1 + column - row, column, SIDE as isize + 1),
            line(2 * SIDE + DIAGONALS + column + row, column, 1 - SIDE as isize),
        ]
    }

    /// The cell at another `place` of this line through `cell`.
    #[inline(always)]
    pub fn cell_at(self, cell: usize, place: usize) -> usize {
        cell.wrapping_add_signed((place as isize - self.place as isize) * self.step)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells([u64; WORDS]);

/// The cells that lie within two steps of each cell, or three along a line.
pub static NEIGHBOURHOODS: [Cells; CELLS] = {
    let (mut sets, mut pair) = ([Cells([0; WORDS]); CELLS], 0);
    while pair < CELLS * 49 {
        let (cell, across, up) = (pair / 49, (pair % 7) as isize - 3, (pair / 7 % 7) as isize - 3);
        let (column, row) =
            ((cell % LONGEST_SIDE).wrapping_add_signed(across), (cell / LONGEST_SIDE).wrapping_add_signed(up));
        let is_near = across.abs() < 3 && up.abs() < 3 || across * up % 9 == 0;
        if is_near && column < LONGEST_SIDE && row < LONGEST_SIDE {
            sets[cell].toggle(row * LONGEST_SIDE + column);
        }
        pair += 1;
    }
    sets
};

impl Cells {
    #[inline(always)]
    pub const fn toggle(&mut self, cell: usize) {
        self.0[cell / 64] ^= 1 << (cell % 64);
    }

    /// Accepts any number, and is false for one that is off the board.
    #[inline(always)]
    pub fn contains(&self, cell: usize) -> bool {
        self.0.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.into_iter().enumerate() {
            Bits(word).for_each(|bit| visit(64 * index + bit));
        }
    }
}
