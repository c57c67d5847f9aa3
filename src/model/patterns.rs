//! How pattern tables see a position.

/// The number of table look-ups for one position. They fill three AVX2 vectors of 16-bit indices.
pub const LOOKUPS: usize = 48;

/// The mover's pieces and the opponent's.
pub type Sides = [u64; 2];

/// Gives the index of each weight that counts towards a position's score.
pub type Lookups = fn(Sides) -> [u32; LOOKUPS];

/// A position's score is the sum of one weight for each pattern, a fixed group of squares. Stored
/// tables rely on the numbering, so it must not change between releases.
pub struct Patterns<G> {
    /// The number of distinct weights in one stage of the game.
    pub weights: usize,
    pub sides: fn(&G) -> Sides,
    pub lookups: Lookups,
}
