//! The network's weights as floats. Training keeps its gradients and the optimiser's moments in the same shape.

use super::filter::TAPS;
use super::pooling::POOLS;
use super::tensor::Tensor;
use super::vector::LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PolicyShape {
    pub planes: usize,
    /// The width of the trunk, which is a multiple of [`LANES`].
    pub channels: usize,
    pub blocks: usize,
}

impl PolicyShape {
    pub const MOST_BLOCKS: usize = 64;
    pub const MOST_CHANNELS: usize = 256;
}

/// Two dense layers with a ReLU between them, which are applied to each cell. Each has a row of weights for each input.
#[derive(Clone, Debug, PartialEq)]
pub struct Perceptron {
    pub biases: Tensor,
    pub hidden: Tensor,
    pub output: Tensor,
}

impl Perceptron {
    fn zeros(inputs: usize, hidden: usize, outputs: usize) -> Self {
        Self {
            biases: Tensor::zeros(1, hidden),
            hidden: Tensor::zeros(inputs, hidden),
            output: Tensor::zeros(hidden, outputs),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub taps: Tensor,
    pub pooling: Tensor,
    pub perceptron: Perceptron,
}

/// What a tensor is for, which decides how it is stored and how it is trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Stem,
    Taps,
    Pooling,
    Biases,
    /// A dense layer, other than the last one.
    Dense,
    Output,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PolicyWeights {
    /// A filter for each plane.
    pub stem: Tensor,
    pub blocks: Vec<Block>,
    pub head: Perceptron,
    /// Whether each perceptron's input is normalised. Only a network that began in format version 1 goes without.
    pub is_normalised: bool,
}

/// Lists the tensors with their roles, in the order of the file. It serves for either kind of reference.
macro_rules! tensors {
    ($weights:expr) => {{
        let PolicyWeights { stem, blocks, head, .. } = $weights;
        let mut all = vec![(Role::Stem, stem)];
        for Block { taps, pooling, perceptron: Perceptron { biases, hidden, output } } in blocks {
            all.extend([(Role::Taps, taps), (Role::Pooling, pooling)]);
            all.extend([(Role::Biases, biases), (Role::Dense, hidden), (Role::Dense, output)]);
        }
        let Perceptron { biases, hidden, output } = head;
        all.extend([(Role::Biases, biases), (Role::Dense, hidden), (Role::Output, output)]);
        all.into_iter()
    }};
}

impl PolicyWeights {
    pub fn zeros(PolicyShape { planes, channels, blocks }: PolicyShape) -> Self {
        let block = Block {
            taps: Tensor::zeros(TAPS, channels),
            pooling: Tensor::zeros(POOLS, channels),
            perceptron: Perceptron::zeros(channels, 2 * channels, channels),
        };
        let (stem, head) = (Tensor::zeros(planes * TAPS, channels), Perceptron::zeros(channels, channels, LANES));
        Self { stem, blocks: vec![block; blocks], head, is_normalised: true }
    }

    pub fn shape(&self) -> PolicyShape {
        PolicyShape { planes: self.stem.height() / TAPS, channels: self.stem.columns(), blocks: self.blocks.len() }
    }

    pub fn tensors(&self) -> impl Iterator<Item = (Role, &Tensor)> {
        tensors!(self)
    }

    pub fn tensors_mut(&mut self) -> impl Iterator<Item = (Role, &mut Tensor)> {
        tensors!(self)
    }

    /// The perceptron of each block, and then that of the head.
    pub fn perceptrons(&self) -> impl Iterator<Item = &Perceptron> {
        self.blocks.iter().map(|block| &block.perceptron).chain([&self.head])
    }
}
