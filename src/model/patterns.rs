//! How pattern tables see a position.

/// The tables that are looked up for a position: three AVX2 vectors of 16-bit indices.
pub const LOOKUPS: usize = 48;

/// The mover's pieces and the opponent's.
pub type Sides = [u64; 2];

/// A position's score is the sum of one weight for each pattern, a fixed group of squares. Stored
/// tables rely on the numbering, so it must not change between releases.
pub struct Patterns<G> {
    /// The distinct weights of a stage.
    pub weights: usize,
    pub sides: fn(&G) -> Sides,
    /// The weights to add up.
    pub lookups: fn(Sides) -> [u32; LOOKUPS],
}
