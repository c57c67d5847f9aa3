//! AdamW (Loshchilov and Hutter, 2019), on every thread.
//!
//! An input's weights are the sum of its own and of those that it shares with its twins in the other
//! zones (feature factorisation). So a rare zone learns from the common ones. The finished network
//! holds only the sums. Nothing wider is shared: weights for a piece on any square move all of a
//! neuron's sum at once, which drives many neurons below zero for good.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::layers::{Floats, Layers, WEIGHT_LIMIT, slab_rows};
use crate::network::{BLOCK, Shape};
use crate::runtime::cpu;

const MEAN_MEMORY: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// How much faster the output weights and the biases learn. If the outputs stay small, the hidden
/// weights grow in their place, until the neurons clip.
const OUTPUT_PACE: f32 = 4.0;

/// A row of weights, with running averages of their slopes and of the slopes' squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    weights: Floats,
    means: Floats,
    variances: Floats,
}

/// The pulls on the weights, besides the gradient's.
#[derive(Clone, Copy, Debug)]
pub struct Decay {
    pub to_zero: f32,
    /// To the starting network, which stands for games that are no longer at hand.
    pub to_start: f32,
}

/// What one step does to every weight.
#[derive(Clone, Copy)]
struct Update {
    per_position: f32,
    stride: f32,
    kept: f32,
    restored: f32,
}

impl Update {
    #[inline(always)]
    fn apply(self, row: &mut Parameters, gradient: &Floats, start: &Floats) {
        for lane in 0..BLOCK {
            // The offset keeps the averages of unused inputs from decaying into slow subnormals.
            let slope = gradient.0[lane] * self.per_position + 1e-15;
            let mean = MEAN_MEMORY * row.means.0[lane] + (1.0 - MEAN_MEMORY) * slope;
            let variance = VARIANCE_MEMORY * row.variances.0[lane] + (1.0 - VARIANCE_MEMORY) * slope * slope;
            let decayed = row.weights.0[lane] * self.kept + start.0[lane] * self.restored;
            row.weights.0[lane] = decayed - self.stride * mean / (variance.sqrt() + 1e-8);
            (row.means.0[lane], row.variances.0[lane]) = (mean, variance);
        }
    }
}

pub struct Optimiser {
    /// In the order of [`Layers::rows`].
    pub own: Vec<Parameters>,
    pub shared: Vec<Parameters>,
    pub steps: u64,
    /// The shared rows of a slab.
    per_zone: usize,
    start: Layers,
    decay: Decay,
}

/// Gives each thread a stretch of the rows.
fn each_row<T>(rows: impl IndexedParallelIterator<Item = T>, work: impl Fn(usize, T) + Sync) {
    let stretch = rows.len() / rayon::current_num_threads();
    rows.with_min_len(stretch).enumerate().for_each(|(at, row)| {
        cpu::dispatch_wide(
            #[inline(always)]
            || work(at, row),
        );
    });
}

/// Adds up some rows of every thread's gradient.
#[inline(always)]
fn summed(gradients: &[&Layers], rows: impl IntoIterator<Item = usize>) -> Floats {
    let mut sums = Floats::zeroed();
    for at in rows {
        for gradient in gradients {
            sums.add(&gradient.rows[at]);
        }
    }
    sums
}

impl Optimiser {
    pub fn new(start: &Layers, decay: Decay) -> Self {
        let Shape { inputs, zones, .. } = start.shape;
        let per_zone = if zones > 1 { inputs / zones } else { 0 };
        Self {
            own: start.rows.iter().map(|&weights| Parameters { weights, ..Parameters::zeroed() }).collect(),
            shared: vec![Parameters::zeroed(); per_zone * start.blocks()],
            steps: 0,
            per_zone,
            start: start.clone(),
            decay,
        }
    }

    /// Moves `layers` against the mean gradient of a batch, of which each thread summed a share.
    pub fn step(&mut self, layers: &mut Layers, gradients: &[&Layers], positions: usize, rate: f32) {
        self.steps += 1;
        // Both averages start at zero, which biases them for the first steps.
        let warmth = |memory: f32| 1.0 - memory.powf(self.steps as f32);
        let hidden = Update {
            per_position: (positions as f32).recip(),
            stride: rate * warmth(VARIANCE_MEMORY).sqrt() / warmth(MEAN_MEMORY),
            kept: (1.0 - rate * (self.decay.to_zero + self.decay.to_start)).max(0.0),
            restored: (rate * self.decay.to_start).min(1.0),
        };
        let output = Update { stride: OUTPUT_PACE * hidden.stride, ..hidden };
        let (Shape { inputs, zones, .. }, slab, per_zone) = (layers.shape, slab_rows(layers.shape), self.per_zone);
        let last = layers.rows.len() - 1;
        each_row(
            self.shared.par_iter_mut(),
            #[inline(always)]
            |at, row| {
                let twins = (0..zones).map(|zone| at / per_zone * slab + zone * per_zone + at % per_zone);
                hidden.apply(row, &summed(gradients, twins), &Floats::zeroed());
            },
        );
        each_row(
            self.own.par_iter_mut().zip(&mut layers.rows),
            #[inline(always)]
            |at, (own, published)| {
                let is_input = at % slab < inputs && at < last;
                let update = if is_input { hidden } else { output };
                update.apply(own, &summed(gradients, [at]), &self.start.rows[at]);
                let mut sums = own.weights;
                if is_input && per_zone > 0 {
                    sums.add(&self.shared[at / slab * per_zone + at % slab % per_zone].weights);
                }
                for lane in 0..BLOCK {
                    let weight = sums.0[lane].clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
                    own.weights.0[lane] += weight - sums.0[lane];
                    published.0[lane] = weight;
                }
            },
        );
    }
}
