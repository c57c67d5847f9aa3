//! The walls and numbers of a puzzle.

use std::fmt;
use std::iter::successors;

pub const LONGEST_SIDE: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    White,
    Wall,
    Number(u8),
}

/// A move. Lamps sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lamp {
    pub y: u16,
    pub x: u16,
}

impl fmt::Display for Lamp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{},{}", self.x, self.y)
    }
}

pub struct Layout {
    pub width: usize,
    pub height: usize,
    /// A wall follows each row, and a row of walls lies above and below, so every ray meets one.
    pub squares: Vec<Square>,
}

impl Layout {
    /// `inside` holds the squares in reading order.
    pub fn new(width: usize, inside: &[Square]) -> Self {
        let border = || std::iter::repeat_n(Square::Wall, width + 1);
        let rows = inside.chunks(width).flat_map(|row| row.iter().copied().chain([Square::Wall]));
        Self { width, height: inside.len() / width, squares: border().chain(rows).chain(border()).collect() }
    }

    pub fn stride(&self) -> usize {
        self.width + 1
    }

    pub fn cell(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() + x
    }

    pub fn lamp(&self, cell: usize) -> Lamp {
        Lamp { y: (cell / self.stride() - 1) as u16, x: (cell % self.stride()) as u16 }
    }

    /// The cells inside the border, in reading order.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.height).flat_map(|y| self.cell(0, y)..self.cell(self.width, y))
    }

    pub fn is_white(&self, cell: usize) -> bool {
        self.squares[cell] == Square::White
    }

    pub fn number(&self, cell: usize) -> Option<usize> {
        if let Square::Number(lamps) = self.squares[cell] { Some(lamps.into()) } else { None }
    }

    pub fn beside(&self, cell: usize) -> [usize; 4] {
        [cell - self.stride(), cell - 1, cell + 1, cell + self.stride()]
    }

    /// The other cells that a lamp in `cell` would light.
    pub fn seen_from(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.beside(cell).into_iter().flat_map(move |first| {
            let step = first.wrapping_sub(cell);
            successors(Some(first), move |at| Some(at.wrapping_add(step))).take_while(|&at| self.is_white(at))
        })
    }
}
