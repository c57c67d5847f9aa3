//! Small quantised networks that score positions, updated move by move.
//!
//! Each player's view of a position sums its active inputs into one hidden layer. Both layers, the
//! mover's first, pass through a squared clipped ReLU into one output, chosen by the game's stage.

mod accumulators;
mod file;
mod kernels;
pub mod patterns;
pub mod planar;
mod weights;

pub use accumulators::Accumulators;
pub use file::{Envelope, NetworkError};
pub use kernels::{BLOCK, Block};
pub use weights::Weights;

use crate::model::{Features, Notation, Stateless, WdlModel};

/// A hidden weight of 1.0, and the level at which a neuron clips.
pub const HIDDEN_ONE: i32 = 255;
/// An output weight of 1.0.
pub const OUTPUT_ONE: i32 = 64;
/// The largest output weight: its product with a neuron must fit 16 bits.
pub const OUTPUT_LIMIT: i32 = 127;

/// What a game requires of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub game: &'static str,
    pub inputs: usize,
    pub zones: usize,
    pub buckets: usize,
    /// In a game that takes pattern tables too.
    pub pattern_weights: Option<usize>,
}

impl Shape {
    pub const fn of<G: Features + Notation>() -> Self {
        let pattern_weights = if let Some(patterns) = &G::PATTERNS { Some(patterns.weights) } else { None };
        Self { game: G::NAME, inputs: G::INPUTS, zones: G::KING_BUCKETS, buckets: G::BUCKETS, pattern_weights }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub shape: Shape,
    /// The width of the hidden layer, in blocks.
    pub blocks: usize,
    /// The score that an output of 1.0 stands for.
    pub scale: i32,
    /// How scores turned into results in the training games, for each bucket: the same lead wins more often with some material than with other.
    pub odds: Vec<WdlModel>,
    /// A row for each input, then the biases.
    pub hidden: Vec<Block>,
    /// For each bucket, a row for the mover and a row for the opponent.
    pub output: Vec<Block>,
    /// For each bucket, in units of `1 / (HIDDEN_ONE * OUTPUT_ONE)`.
    pub output_biases: Vec<i32>,
}

/// An evaluator that the engine can create, perhaps from a user's network.
pub trait FromWeights: Sized {
    /// The networks that it takes, if any.
    const SHAPE: Option<Shape> = None;

    /// `custom` has [`FromWeights::SHAPE`].
    fn create(custom: Option<Weights>) -> Self;

    fn weights(&self) -> Option<Weights> {
        None
    }
}

impl FromWeights for Stateless {
    fn create(_: Option<Weights>) -> Self {
        Self
    }
}
