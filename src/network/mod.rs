//! Inference for the learned evaluations: the NNUE here, pattern tables in `patterns`, the network on patterns in
//! `pattern_network`, Go's policy in `planar`, and the model of people's moves in `move_model`.
//!
//! The NNUE is quantised, and is updated move by move. Each player's view of a position sums its active inputs into one
//! accumulator. Both accumulators, with the side to move first, pass through a squared clipped ReLU (SCReLU) into one
//! output. The stage of the game selects the output bucket.

mod accumulators;
mod file;
mod kernels;
pub mod move_model;
mod nnue_or_patterns;
pub mod pattern_network;
pub mod patterns;
pub mod planar;
mod sparse;
mod weights;

pub use accumulators::Accumulators;
pub use file::{Envelope, NetworkError};
pub use kernels::{BLOCK, Block};
pub use nnue_or_patterns::{NnueOrPatterns, PatternEvaluator};
pub use weights::{Kind, Weights};

use crate::model::patterns::Patterns;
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
    pub king_buckets: usize,
    pub buckets: usize,
    /// The numbers of weights in pattern tables and of rows in a pattern network, if the game also accepts those.
    pub pattern_weights: Option<usize>,
    pub pattern_rows: Option<usize>,
}

impl Shape {
    pub const fn of<G: Features + Notation>() -> Self {
        let (pattern_weights, pattern_rows) = match &G::PATTERNS {
            Some(Patterns { tables: Some(tables), network, .. }) => (Some(tables.weights), Some(network.rows)),
            Some(Patterns { network, .. }) => (None, Some(network.rows)),
            None => (None, None),
        };
        let (inputs, king_buckets, buckets) = (G::INPUTS, G::KING_BUCKETS, G::BUCKETS);
        Self { game: G::NAME, inputs, king_buckets, buckets, pattern_weights, pattern_rows }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub shape: Shape,
    /// The width of the hidden layer, in blocks.
    pub blocks: usize,
    /// The score that an output of 1.0 stands for.
    pub scale: i32,
    /// The WDL model of each bucket, since the same lead wins more often with some material than with other material.
    pub wdl: Vec<WdlModel>,
    /// A row for each input, then the biases.
    pub hidden: Vec<Block>,
    /// For each bucket, a row for the mover and a row for the opponent.
    pub output: Vec<Block>,
    /// Each bucket's bias, in units of `1 / (HIDDEN_ONE * OUTPUT_ONE)`.
    pub output_biases: Vec<i32>,
}

impl Network {
    /// The network that scores every position as level. It stands in until a game has learned one.
    pub fn zeroed(shape: Shape, scale: i32) -> Self {
        let wdl = vec![WdlModel { even: scale as f32, spread: scale as f32 }; shape.buckets];
        let [hidden, output] = [shape.inputs + 1, 2 * shape.buckets].map(bytemuck::zeroed_vec);
        Self { shape, blocks: 1, scale, wdl, hidden, output, output_biases: vec![0; shape.buckets] }
    }
}

/// An evaluator that the engine can create, perhaps from a user's network.
pub trait FromWeights: Sized {
    /// The shape of the networks that the evaluator accepts, if it accepts any.
    const SHAPE: Option<Shape> = None;

    /// `custom` must have the shape [`FromWeights::SHAPE`].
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
