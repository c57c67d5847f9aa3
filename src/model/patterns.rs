//! How pattern tables and a pattern network see a position.

use arrayvec::ArrayVec;

/// The number of table look-ups for one position. They fill three AVX2 vectors of 16-bit indices.
pub const LOOKUPS: usize = 48;
/// A pattern network has its own biases and output weights for each of so many stages of the game.
pub const STAGES: usize = 50;

/// The mover's pieces, the opponent's, and those of them that are kings.
pub type Pieces = [u64; 3];
/// The inputs that a pattern network has in one position.
pub type Inputs = ArrayVec<Input, 80>;

/// A pattern is a fixed group of squares. Stored files rely on the numbering of the weights and rows, so it must not
/// change between releases.
pub struct Patterns<G> {
    pub pieces: fn(&G) -> Pieces,
    pub tables: Option<TableLayout>,
    pub network: NetworkLayout,
}

#[derive(Clone, Copy)]
pub struct TableLayout {
    /// The number of distinct weights that the tables have in one stage of the game.
    pub weights: usize,
    /// Gives the index of each weight that counts towards a position's score.
    pub lookups: fn(Pieces) -> [u32; LOOKUPS],
}

#[derive(Clone, Copy)]
pub struct NetworkLayout {
    /// The number of distinct rows in the network's hidden layer.
    pub rows: usize,
    /// The learning rate that suits a new network. It is lower where each row is read more often.
    pub rate: f32,
    /// Gives a position's stage, and its inputs to the network.
    pub inputs: fn(Pieces) -> (usize, Inputs),
}

/// The pieces on one pattern. All images of them share a row of weights, which `symmetry` permutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub row: u16,
    pub symmetry: Symmetry,
}

/// One of the eight symmetries of a square: a reflection or none, and then some quarter turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const COUNT: usize = 8;
    pub const ALL: [Self; Self::COUNT] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    #[inline(always)]
    pub const fn rotation(turns: usize) -> Self {
        Self(turns as u8 % 4 * 2)
    }

    /// The index is twice the number of turns, plus one for a reflection.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    /// The symmetry that does `first`, and then this one. A reflection reverses the turns that come before it.
    #[inline(always)]
    pub const fn after(self, first: Self) -> Self {
        let turns = if self.0 % 2 == 1 { 8 - (first.0 & 6) } else { first.0 & 6 };
        Self(((self.0 + turns) % 8) ^ (first.0 % 2))
    }

    /// The image of a square of an 8×8 board.
    pub fn of_square(self, square: u8) -> u8 {
        (0..self.0 / 2).fold(square ^ (self.0 % 2 * 7), |square, _| square % 8 * 8 + 7 - square / 8)
    }

    /// Moves the item of each symmetry to the place of this symmetry after that one.
    #[inline(always)]
    pub fn permute<T: Copy>(self, items: &[T; Self::COUNT]) -> [T; Self::COUNT] {
        let mut moved = *items;
        for first in Self::ALL {
            moved[self.after(first).index()] = items[first.index()];
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symmetries_compose_as_their_images_of_a_square_do() {
        for (first, second) in Symmetry::ALL.into_iter().flat_map(|first| Symmetry::ALL.map(|second| (first, second))) {
            assert_eq!(second.after(first).of_square(1), second.of_square(first.of_square(1)));
            assert_eq!(first == second, first.of_square(1) == second.of_square(1));
        }
    }
}
