//! The NNUE in floating point, and its conversions to and from integers.

use bytemuck::{Pod, Zeroable};

use crate::model::Random;
use crate::model::WdlModel;
use crate::network::{BLOCK, Block, HIDDEN_ONE, Network, OUTPUT_LIMIT, OUTPUT_ONE, Shape};

/// No weight may leave this range, or it could not be quantised.
pub const WEIGHT_LIMIT: f32 = OUTPUT_LIMIT as f32 / OUTPUT_ONE as f32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(pub [f32; BLOCK]);

impl Floats {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] += other.0[lane];
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] -= other.0[lane];
        }
    }
}

/// Holds the network's weights, or a gradient of the same shape.
///
/// Each block of neurons has a slab of rows to itself, since it is worked on alone: a row for each
/// input, the biases, then the mover's and the opponent's output weights for each bucket. One more
/// row, after the slabs, holds the output biases.
#[derive(Clone)]
pub struct Layers {
    pub shape: Shape,
    pub rows: Vec<Floats>,
}

/// The number of rows in a slab.
pub const fn slab_rows(shape: Shape) -> usize {
    output_row(shape, shape.buckets, 0)
}

/// `side` is 0 for the mover's view.
#[inline(always)]
pub const fn output_row(shape: Shape, bucket: usize, side: usize) -> usize {
    shape.inputs + 1 + 2 * bucket + side
}

impl Layers {
    pub fn zeroed(shape: Shape, blocks: usize) -> Self {
        Self { shape, rows: vec![Floats::zeroed(); slab_rows(shape) * blocks + 1] }
    }

    pub fn zeroed_like(&self) -> Self {
        Self::zeroed(self.shape, self.blocks())
    }

    /// Every bucket starts alike, so that a rare one still benefits from the hidden layer.
    pub fn random(shape: Shape, blocks: usize, random: &mut Random) -> Self {
        let mut layers = Self::zeroed(shape, blocks);
        let first = output_row(shape, 0, 0);
        for slab in layers.rows.chunks_exact_mut(slab_rows(shape)) {
            for weight in slab[..first + 2].iter_mut().flat_map(|row| &mut row.0) {
                *weight = (random.fraction() - 0.5) * 0.1;
            }
            slab[shape.inputs] = Floats([0.2; BLOCK]);
            (1..shape.buckets).for_each(|bucket| slab.copy_within(first..first + 2, output_row(shape, bucket, 0)));
        }
        layers
    }

    /// Adds neurons whose output weights are zero, so that the network still computes the same function.
    pub fn widened(&self, blocks: usize, random: &mut Random) -> Self {
        let mut wide = Self::random(self.shape, blocks, random);
        for slab in wide.rows.chunks_exact_mut(slab_rows(self.shape)) {
            slab[output_row(self.shape, 0, 0)..].fill(Floats::zeroed());
        }
        let (old, new) = (self.rows.len() - 1, wide.rows.len() - 1);
        wide.rows[..old].copy_from_slice(&self.rows[..old]);
        wide.rows[new] = self.rows[old];
        wide
    }

    pub fn blocks(&self) -> usize {
        self.rows.len() / slab_rows(self.shape)
    }

    /// Gives the row here of each block of a [`Network`]: first its hidden blocks, and then its output blocks.
    fn network_order(&self) -> impl Iterator<Item = usize> + use<> {
        let (rows, blocks) = (slab_rows(self.shape), self.blocks());
        (0..rows).flat_map(move |row| (0..blocks).map(move |block| block * rows + row))
    }

    pub fn quantised(&self, scale: i32, wdl: Vec<WdlModel>) -> Network {
        let round =
            |one: i32| move |at: usize| Block(self.rows[at].0.map(|weight| (weight * one as f32).round() as i16));
        let hidden_blocks = (self.shape.inputs + 1) * self.blocks();
        let biases = &self.rows[self.rows.len() - 1].0[..self.shape.buckets];
        Network {
            shape: self.shape,
            blocks: self.blocks(),
            scale,
            wdl,
            hidden: self.network_order().take(hidden_blocks).map(round(HIDDEN_ONE)).collect(),
            output: self.network_order().skip(hidden_blocks).map(round(OUTPUT_ONE)).collect(),
            output_biases: biases.iter().map(|bias| (bias * (HIDDEN_ONE * OUTPUT_ONE) as f32).round() as i32).collect(),
        }
    }
}

impl From<&Network> for Layers {
    fn from(network: &Network) -> Self {
        let scaled = |one: i32| move |block: &Block| Floats(block.0.map(|weight| f32::from(weight) / one as f32));
        let rows = network.hidden.iter().map(scaled(HIDDEN_ONE)).chain(network.output.iter().map(scaled(OUTPUT_ONE)));
        let mut layers = Self::zeroed(network.shape, network.blocks);
        layers.network_order().zip(rows).for_each(|(at, row)| layers.rows[at] = row);
        let last = layers.rows.len() - 1;
        for (bias, &quantised) in layers.rows[last].0.iter_mut().zip(&network.output_biases) {
            *bias = quantised as f32 / (HIDDEN_ONE * OUTPUT_ONE) as f32;
        }
        layers
    }
}
