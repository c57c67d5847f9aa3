//! A policy has two parts. A convolutional network predicts the move, the final owner of each cell, the score and the
//! winner. A table of patterns is a cheap stand-in for the network in playouts.
//!
//! The residual blocks are those of Liu and others, "A ConvNet for the 2020s" (2022): a depthwise filter and then two
//! dense layers. They give a wide receptive field for few multiplications. The dense layers work in bytes, in training too.

mod file;
pub mod filter;
pub mod heads;
pub mod matrix;
pub mod pooling;
pub mod quantised;
pub mod tensor;
#[cfg(test)]
pub mod tests;
pub mod vector;
pub mod weights;
#[cfg(target_arch = "x86_64")]
pub mod x86;

pub use heads::Prediction;
pub use weights::{PolicyShape, PolicyWeights};

use crate::model::Planes;
use filter::Filter;
use matrix::{Store, multiply};
use pooling::Global;
use quantised::{Columns, Rows};
use tensor::Tensor;
use vector::Floats;

#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub game: &'static str,
    pub network: PolicyNetwork,
    /// For each pattern, the square root of its odds against a move elsewhere, in units of [`Policy::EVEN_ROOT`].
    pub patterns: Vec<u8>,
}

impl Policy {
    pub const EVEN_ROOT: u32 = 32;
}

/// Weights that are ready to run.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyNetwork {
    weights: PolicyWeights,
    filters: Vec<Vec<Filter>>,
    /// The two dense layers of each perceptron, as bytes.
    dense: Vec<[Columns; 2]>,
}

impl PolicyNetwork {
    pub fn new(weights: PolicyWeights) -> Self {
        let dense =
            weights.perceptrons().map(|layers| [&layers.hidden, &layers.output].map(Columns::quantised)).collect();
        Self { filters: weights.blocks.iter().map(|block| filter::filters(&block.taps)).collect(), weights, dense }
    }

    pub fn weights(&self) -> &PolicyWeights {
        &self.weights
    }
}

/// The intermediate results of a block, or of the head.
#[derive(Default)]
pub struct Activations {
    /// The block's input, which only training keeps.
    pub input: Tensor,
    pub global: Global,
    /// The factor by which each cell was normalised, if it was.
    pub norms: Vec<f32>,
    /// The inputs of the two dense layers.
    pub filtered: Rows,
    pub hidden: Rows,
}

/// The buffers of a forward pass.
#[derive(Default)]
pub struct Pass {
    /// Training keeps the activations of every block, and of the head. Inference reuses one set, which stays in the cache.
    pub activations: Vec<Activations>,
    trunk: Tensor,
    filtered: Tensor,
    /// After a pass, this holds the head's hidden layer.
    pub hidden: Tensor,
    outputs: Tensor,
}

impl Pass {
    /// Runs the network, and returns its output at each cell.
    pub fn run(&mut self, network: &PolicyNetwork, planes: &Planes, is_training: bool) -> &[Floats] {
        let (Self { activations, trunk, filtered, hidden, outputs }, weights) = (self, &network.weights);
        let kept = if is_training { network.dense.len() } else { 1 };
        activations.resize_with(kept, Activations::default);
        filter::spread(trunk, planes, &weights.stem);
        for (index, (perceptron, [first, second])) in weights.perceptrons().zip(&network.dense).enumerate() {
            let activations = &mut activations[index % kept];
            let (out, store) = if let Some(block) = weights.blocks.get(index) {
                if is_training {
                    activations.input.width = trunk.width;
                    activations.input.vectors.clone_from(&trunk.vectors);
                }
                activations.global.pool(trunk, &block.pooling);
                filter::convolve(filtered, trunk, planes.side, &network.filters[index], &activations.global.terms);
                pooling::pool_chains(filtered, trunk, planes, &block.pooling);
                activations.filtered.quantise(filtered);
                if weights.is_normalised {
                    activations.filtered.normalise(filtered, &mut activations.norms);
                }
                (&mut *trunk, Store::Added)
            } else {
                activations.filtered.quantise(trunk);
                if weights.is_normalised {
                    activations.filtered.normalise(trunk, &mut activations.norms);
                }
                (&mut *outputs, Store::Plain)
            };
            multiply(hidden, &activations.filtered, first, Store::Rectified(&perceptron.biases));
            activations.hidden.quantise(hidden);
            multiply(out, &activations.hidden, second, store);
        }
        &outputs.vectors
    }
}
