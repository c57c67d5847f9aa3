//! A policy has two parts. A small convolutional network predicts a strong player's move and the final owner of each
//! cell. A table of patterns is a cheap stand-in for the network in playouts.
//!
//! The residual blocks are those of Liu and others, "A ConvNet for the 2020s" (2022): a depthwise filter and then two
//! dense layers. They give a wide receptive field for few multiplications.

mod file;
pub mod filter;
pub mod matrix;
#[cfg(test)]
mod tests;
mod vector;

use bytemuck::{Pod, Zeroable};

pub use vector::{Floats, LANES};

use crate::model::Planes;
use filter::{Frame, TAPS};
use matrix::{Left, Store, multiply};

/// The width of the trunk, in vectors.
pub const WIDTH: usize = 3;
/// The width of a block's hidden layer, in vectors.
pub const HIDDEN: usize = 2 * WIDTH;
pub const CHANNELS: usize = WIDTH * LANES;

/// The trunk at one cell.
pub type Channels = [Floats; WIDTH];

/// The lanes of a cell's output: the logits of a move there, of the reply, and of the mover's owning it.
pub const MOVE: usize = 0;
pub const REPLY: usize = 1;
pub const OWNER: usize = 2;

/// A dense layer has a row of weights for each input.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    pub taps: [Channels; TAPS],
    /// Each channel's weight for the value that is pooled over a stone's chain.
    pub chain: Channels,
    pub biases: [Floats; HIDDEN],
    pub widen: [Floats; CHANNELS * HIDDEN],
    pub narrow: [Floats; HIDDEN * LANES * WIDTH],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    pub biases: Channels,
    pub hidden: [Floats; CHANNELS * WIDTH],
    pub output: [Floats; CHANNELS],
}

/// The network's weights. Training keeps its gradients and the optimiser's moments in the same shape.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyWeights {
    /// A filter for each plane.
    pub stem: Vec<Channels>,
    pub blocks: Vec<Block>,
    pub head: Box<Head>,
}

impl PolicyWeights {
    pub const MOST_BLOCKS: usize = 64;

    pub fn zeros(planes: usize, blocks: usize) -> Self {
        Self {
            stem: bytemuck::zeroed_vec(planes * TAPS),
            blocks: bytemuck::zeroed_vec(blocks),
            head: bytemuck::zeroed_box(),
        }
    }

    pub fn planes(&self) -> usize {
        self.stem.len() / TAPS
    }

    pub fn values(&self) -> impl Iterator<Item = &f32> {
        let head = std::slice::from_ref(&*self.head);
        bytemuck::cast_slice(&self.stem)
            .iter()
            .chain(bytemuck::cast_slice(&self.blocks))
            .chain(bytemuck::cast_slice(head))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let (stem, blocks) = (bytemuck::cast_slice_mut(&mut self.stem), bytemuck::cast_slice_mut(&mut self.blocks));
        stem.iter_mut().chain(blocks).chain(bytemuck::cast_slice_mut(std::slice::from_mut(&mut *self.head)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub game: &'static str,
    pub weights: PolicyWeights,
    /// For each pattern, the square root of its odds against a move elsewhere, in units of [`Policy::EVEN_ROOT`].
    pub patterns: Vec<u8>,
}

impl Policy {
    pub const EVEN_ROOT: u32 = 32;
}

/// The intermediate results of one block.
pub struct Activations {
    /// The block's input, padded with zeros.
    pub framed: Vec<Channels>,
    pub pooled: Vec<Channels>,
    pub filtered: Vec<Channels>,
    pub hidden: Vec<Floats>,
}

/// The buffers of a forward pass.
#[derive(Default)]
pub struct Pass {
    pub frame: Frame,
    /// Training keeps every block's activations. Inference reuses one set, which stays in the cache.
    pub activations: Vec<Activations>,
    scratch: Vec<Channels>,
    pub trunk: Vec<Channels>,
    pub hidden: Vec<Channels>,
    outputs: Vec<Floats>,
}

impl Pass {
    fn new(side: usize, activations: usize) -> Self {
        let frame = Frame::new(side);
        let rows = frame.cells().len();
        let stage = |_| Activations {
            framed: frame.framed(),
            pooled: Vec::new(),
            filtered: frame.cells(),
            hidden: bytemuck::zeroed_vec(rows * HIDDEN),
        };
        let (activations, outputs) = ((0..activations).map(stage).collect(), bytemuck::zeroed_vec(rows));
        Self { activations, scratch: frame.framed(), trunk: frame.cells(), hidden: frame.cells(), outputs, frame }
    }

    /// Runs the network, and returns its output at each cell.
    pub fn run(&mut self, weights: &PolicyWeights, planes: &Planes, is_training: bool) -> &[Floats] {
        let activations = if is_training { weights.blocks.len() } else { 1 };
        if (self.frame.side(), self.activations.len()) != (planes.side, activations) {
            *self = Self::new(planes.side, activations);
        }
        let Self { frame, trunk, .. } = self;
        // The spare rows would otherwise grow from one position to the next.
        trunk[planes.side.pow(2)..].fill(Channels::zeroed());
        frame.spread(trunk, &mut self.scratch, planes, &weights.stem);
        for (index, block) in weights.blocks.iter().enumerate() {
            let Activations { framed, pooled, filtered, hidden } = &mut self.activations[index % activations];
            frame.enclose(framed, trunk);
            frame.convolve(filtered, framed, &block.taps);
            filter::pool(pooled, trunk, planes);
            filter::share(filtered, pooled, &block.chain, planes);
            let input = Left::rows(filtered.as_flattened(), WIDTH);
            multiply(hidden, input, &block.widen, HIDDEN, Store::Rectified(&block.biases));
            multiply(trunk.as_flattened_mut(), Left::rows(hidden, HIDDEN), &block.narrow, WIDTH, Store::Added);
        }
        let (head, hidden) = (&weights.head, self.hidden.as_flattened_mut());
        multiply(hidden, Left::rows(trunk.as_flattened(), WIDTH), &head.hidden, WIDTH, Store::Rectified(&head.biases));
        multiply(&mut self.outputs, Left::rows(hidden, WIDTH), &head.output, 1, Store::Plain);
        &self.outputs[..planes.side.pow(2)]
    }
}
