//! Games of stones on a square board, as a convolutional network sees them.

use super::{Game, Random};

/// A position from the side to move's point of view. Cells are numbered along the rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Planes {
    pub side: usize,
    /// The inputs that are on, each as a cell and a plane.
    pub marks: Vec<(u16, u8)>,
    /// The cells of each chain. The network pools over the stones of a chain.
    pub chains: Vec<Vec<u16>>,
}

impl Planes {
    pub const SYMMETRIES: usize = 8;

    /// Where a rotation or reflection takes a cell.
    pub fn image(&self, cell: usize, symmetry: usize) -> usize {
        let flip = |place: usize, bit: usize| if symmetry & bit == 0 { place } else { self.side - 1 - place };
        let (column, row) = (flip(cell % self.side, 1), flip(cell / self.side, 2));
        if symmetry & 4 == 0 { row * self.side + column } else { column * self.side + row }
    }

    /// The symmetry that undoes another. A transposition exchanges the two reflections.
    pub fn inverse(symmetry: usize) -> usize {
        [0, 1, 2, 3, 4, 6, 5, 7][symmetry]
    }

    pub fn turned(&self, symmetry: usize) -> Self {
        let image = |&cell: &u16| self.image(cell.into(), symmetry) as u16;
        Self {
            side: self.side,
            marks: self.marks.iter().map(|(cell, plane)| (image(cell), *plane)).collect(),
            chains: self.chains.iter().map(|chain| chain.iter().map(image).collect()).collect(),
        }
    }
}

/// A game for which a policy can be learned.
pub trait Planar: Game {
    /// The file of the policy that the game ships with.
    const POLICY: &'static [u8];
    const PLANES: usize;
    /// The size of the table that guides the playouts.
    const PATTERNS: usize;

    /// The number of cells along a side of the board.
    fn side(&self) -> usize;

    fn planes(&self) -> Planes;

    /// The lead in cells at which the game would be a draw for the mover.
    fn komi(&self) -> f32;

    /// The same position, counted by cells alone, in which the mover draws with a lead of `komi`.
    fn with_komi(&self, komi: f32) -> Self;

    /// Draws the first position of a self-play game.
    fn self_play_start(random: &mut Random) -> Self;

    /// Returns the cell of a move, or `None` for a pass.
    fn cell(&self, mv: Self::Move) -> Option<usize>;

    /// Visits the local answers that a playout would weigh here, each with its pattern.
    fn each_answer(&self, visit: impl FnMut(Self::Move, usize));

    /// The same position, as if it had been set up and not played.
    fn without_history(&self) -> Self;

    /// Estimates who owns each cell if the game stops here, from 1 for the first player to -1 for the second.
    fn final_owners(&self, random: &mut Random) -> Vec<f32>;
}
