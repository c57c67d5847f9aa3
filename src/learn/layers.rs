//! The network in floating point: its output, its gradient, and the way to and from integers.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::dataset::{Example, logistic};
use crate::model::{Features, Random};
use crate::network::{BLOCK, Block, HIDDEN_ONE, Network, OUTPUT_LIMIT, OUTPUT_ONE, Odds, Shape};

/// No weight may leave this range, or it could not be quantised.
pub const WEIGHT_LIMIT: f32 = OUTPUT_LIMIT as f32 / OUTPUT_ONE as f32;

const MOST_BLOCKS: usize = Network::MOST_NEURONS / BLOCK;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Floats([f32; BLOCK]);

impl Floats {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term);
    }

    /// Halves the block again and again: unlike a running sum, that uses vector instructions.
    #[inline(always)]
    fn sum(mut self) -> f32 {
        for half in [32, 16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }
}

/// All the parameters, or one number for each of them. The rows are those of [`Network`]: the
/// hidden ones, then the output ones, then a block for the output biases.
#[derive(Clone)]
pub struct Layers {
    shape: Shape,
    blocks: usize,
    rows: Vec<Floats>,
}

/// What the forward pass leaves for the backward one. Index 0 is the mover's view.
#[derive(Default)]
pub struct Activations {
    inputs: [ArrayVec<u16, 128>; 2],
    clipped: [ArrayVec<Floats, MOST_BLOCKS>; 2],
}

impl Layers {
    pub fn zeroed(shape: Shape, blocks: usize) -> Self {
        Self { shape, blocks, rows: vec![Floats::zeroed(); (shape.inputs + 1 + 2 * shape.buckets) * blocks + 1] }
    }

    pub fn zeroed_like(&self) -> Self {
        Self::zeroed(self.shape, self.blocks)
    }

    /// Every bucket starts alike, so that a rare one still benefits from the hidden layer.
    pub fn random(shape: Shape, blocks: usize, random: &mut Random) -> Self {
        let mut layers = Self::zeroed(shape, blocks);
        let (first, pair) = (layers.output_row(0, 0), 2 * blocks);
        for weight in layers.rows[..first + pair].iter_mut().flat_map(|row| &mut row.0) {
            *weight = (random.fraction() - 0.5) * 0.1;
        }
        layers.rows[shape.inputs * blocks..first].fill(Floats([0.2; BLOCK]));
        for bucket in 1..shape.buckets {
            layers.rows.copy_within(first..first + pair, first + bucket * pair);
        }
        layers
    }

    pub fn neurons(&self) -> usize {
        self.blocks * BLOCK
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::must_cast_slice_mut(&mut self.rows)
    }

    #[inline(always)]
    fn output_row(&self, bucket: usize, side: usize) -> usize {
        (self.shape.inputs + 1 + 2 * bucket + side) * self.blocks
    }

    #[inline(always)]
    fn biases_row(&self) -> usize {
        self.rows.len() - 1
    }

    /// The log-odds that the mover wins.
    #[inline(always)]
    pub fn forward<G: Features>(&self, example: &Example<G>, image: usize, state: &mut Activations) -> f32 {
        let bucket = usize::from(example.bucket);
        let mut terms = Floats::zeroed();
        for (side, view) in [example.mover, !example.mover].into_iter().enumerate() {
            let (inputs, clipped) = (&mut state.inputs[side], &mut state.clipped[side]);
            inputs.clear();
            clipped.clear();
            G::each_input(&example.sample, image, view, |input| inputs.push(input));
            // The biases are the row of an input that is always on.
            inputs.push(G::INPUTS as u16);
            for block in 0..self.blocks {
                let mut neurons = Floats::zeroed();
                for &input in inputs.iter() {
                    neurons.add(&self.rows[usize::from(input) * self.blocks + block]);
                }
                let weights = &self.rows[self.output_row(bucket, side) + block];
                for ((neuron, weight), term) in neurons.0.iter_mut().zip(&weights.0).zip(&mut terms.0) {
                    *neuron = neuron.clamp(0.0, 1.0);
                    *term += *neuron * *neuron * weight;
                }
                clipped.push(neurons);
            }
        }
        terms.sum() + self.rows[self.biases_row()].0[bucket]
    }

    /// Adds the gradient of one example's squared error to `gradient`, and returns that error.
    #[inline(always)]
    pub fn backward<G: Features>(
        &self,
        example: &Example<G>,
        image: usize,
        target: f32,
        state: &mut Activations,
        gradient: &mut Self,
    ) -> f32 {
        let chance = logistic(self.forward(example, image, state));
        let slope = 2.0 * (chance - target) * chance * (1.0 - chance);
        let bucket = usize::from(example.bucket);
        gradient.rows[self.biases_row()].0[bucket] += slope;
        for side in 0..2 {
            for (block, neurons) in state.clipped[side].iter().enumerate() {
                let row = self.output_row(bucket, side) + block;
                let (mut by_weight, mut by_neuron) = (Floats::zeroed(), Floats::zeroed());
                for (lane, (&neuron, weight)) in neurons.0.iter().zip(&self.rows[row].0).enumerate() {
                    by_weight.0[lane] = slope * neuron * neuron;
                    by_neuron.0[lane] = if neuron < 1.0 { 2.0 * slope * neuron * weight } else { 0.0 };
                }
                gradient.rows[row].add(&by_weight);
                for &input in &state.inputs[side] {
                    gradient.rows[usize::from(input) * self.blocks + block].add(&by_neuron);
                }
            }
        }
        (chance - target).powi(2)
    }

    pub fn quantised(&self, scale: i32, odds: Odds) -> Network {
        let round = |rows: &[Floats], one: i32| {
            rows.iter().map(|row| Block(row.0.map(|weight| (weight * one as f32).round() as i16))).collect()
        };
        let (hidden, output) = self.rows[..self.biases_row()].split_at(self.output_row(0, 0));
        let biases = &self.rows[self.biases_row()].0[..self.shape.buckets];
        Network {
            shape: self.shape,
            blocks: self.blocks,
            scale,
            odds,
            hidden: round(hidden, HIDDEN_ONE),
            output: round(output, OUTPUT_ONE),
            output_biases: biases.iter().map(|bias| (bias * (HIDDEN_ONE * OUTPUT_ONE) as f32).round() as i32).collect(),
        }
    }
}

impl From<&Network> for Layers {
    fn from(network: &Network) -> Self {
        let scaled = |one: i32| move |block: &Block| Floats(block.0.map(|weight| f32::from(weight) / one as f32));
        let mut biases = Floats::zeroed();
        for (bias, &quantised) in biases.0.iter_mut().zip(&network.output_biases) {
            *bias = quantised as f32 / (HIDDEN_ONE * OUTPUT_ONE) as f32;
        }
        let (hidden, output) =
            (network.hidden.iter().map(scaled(HIDDEN_ONE)), network.output.iter().map(scaled(OUTPUT_ONE)));
        Self { shape: network.shape, blocks: network.blocks, rows: hidden.chain(output).chain([biases]).collect() }
    }
}
