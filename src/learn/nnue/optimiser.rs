//! AdamW (Loshchilov and Hutter, 2019), on every thread.
//!
//! An input's weights are the sum of its own weights and of weights that it shares with its copies in the other king
//! buckets (feature factorisation), so a rare bucket learns from the common ones. The finished network holds only the
//! sums. Nothing broader is shared: weights for a piece on any square would move a neuron's whole sum at once, which
//! drives many neurons below zero permanently.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::layers::{Floats, Layers, WEIGHT_LIMIT, slab_rows};
use crate::learn::adam::update_moments;
use crate::learn::training::Decay;
use crate::network::{BLOCK, Shape};
use crate::runtime::cpu;

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;
/// The output weights and the biases learn this many times as fast. If the outputs stay small, the hidden
/// weights grow in their place, until the neurons clip.
const OUTPUT_RATE_FACTOR: f32 = 4.0;

/// A row of weights, with Adam's two moment estimates for each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    weights: Floats,
    means: Floats,
    variances: Floats,
}

/// What one step does to every weight.
#[derive(Clone, Copy)]
struct Update {
    per_position: f32,
    step_size: f32,
    kept: f32,
    restored: f32,
}

impl Update {
    #[inline(always)]
    fn apply(self, row: &mut Parameters, gradient: &Floats, start: &Floats) {
        for lane in 0..BLOCK {
            // The offset keeps the averages of unused inputs from decaying into slow subnormals.
            let gradient = gradient.0[lane] * self.per_position + 1e-15;
            let (mean, variance) = (&mut row.means.0[lane], &mut row.variances.0[lane]);
            update_moments(mean, variance, gradient, [BETA1, BETA2]);
            let decayed = row.weights.0[lane] * self.kept + start.0[lane] * self.restored;
            row.weights.0[lane] = decayed - self.step_size * *mean / (variance.sqrt() + 1e-8);
        }
    }
}

pub struct Optimiser {
    /// Each row's own parameters, in the order of [`Layers::rows`].
    pub own: Vec<Parameters>,
    pub shared: Vec<Parameters>,
    pub steps: u64,
    /// The number of inputs in a king bucket, or 0 if there is only one bucket and so nothing to share.
    per_bucket: usize,
    start: Layers,
    decay: Decay,
}

/// Gives each thread one contiguous range of the rows.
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
fn summed(gradients: &[Layers], rows: impl IntoIterator<Item = usize>) -> Floats {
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
        let Shape { inputs, king_buckets, .. } = start.shape;
        let per_bucket = if king_buckets > 1 { inputs / king_buckets } else { 0 };
        Self {
            own: start.rows.iter().map(|&weights| Parameters { weights, ..Parameters::zeroed() }).collect(),
            shared: vec![Parameters::zeroed(); per_bucket * start.blocks()],
            steps: 0,
            per_bucket,
            start: start.clone(),
            decay,
        }
    }

    /// Moves `layers` against the mean gradient of a batch, of which each thread summed a share.
    pub fn step(&mut self, layers: &mut Layers, gradients: &[Layers], positions: usize, rate: f32) {
        self.steps += 1;
        // Both moment estimates start at zero, which biases them in the first steps.
        let bias_correction = |beta: f32| 1.0 - beta.powf(self.steps as f32);
        let hidden = Update {
            per_position: (positions as f32).recip(),
            step_size: rate * bias_correction(BETA2).sqrt() / bias_correction(BETA1),
            kept: (1.0 - rate * (self.decay.to_zero + self.decay.to_start)).max(0.0),
            restored: (rate * self.decay.to_start).min(1.0),
        };
        let output = Update { step_size: OUTPUT_RATE_FACTOR * hidden.step_size, ..hidden };
        let (Shape { inputs, king_buckets, .. }, slab, per_bucket) =
            (layers.shape, slab_rows(layers.shape), self.per_bucket);
        let last = layers.rows.len() - 1;
        each_row(
            self.shared.par_iter_mut(),
            #[inline(always)]
            |at, row| {
                let copies =
                    (0..king_buckets).map(|bucket| at / per_bucket * slab + bucket * per_bucket + at % per_bucket);
                hidden.apply(row, &summed(gradients, copies), &Floats::zeroed());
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
                if is_input && per_bucket > 0 {
                    sums.add(&self.shared[at / slab * per_bucket + at % slab % per_bucket].weights);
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
