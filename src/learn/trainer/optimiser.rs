//! AdamW (Loshchilov and Hutter, 2019), on every thread.
//!
//! An input's weights are the sum of its own and its factors'. So what a knight on one square
//! teaches also counts for its neighbours, which matters when games are few. The finished network
//! holds only the sums.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::layers::{Floats, Layers, WEIGHT_LIMIT, slab_rows};
use crate::model::Features;
use crate::network::BLOCK;
use crate::runtime::cpu;

const MEAN_MEMORY: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;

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
    /// For each own row its shared ones, and the reverse.
    factors: Vec<Vec<usize>>,
    members: Vec<Vec<usize>>,
    start: Layers,
    decay: Decay,
    /// The threads' gradients, summed.
    gradient: Vec<Floats>,
}

/// Gives each thread a stretch of the rows of two lists.
fn each_row<A: Send, B: Send>(first: &mut [A], second: &mut [B], work: impl Fn(usize, &mut A, &mut B) + Sync) {
    let stretch = first.len().div_ceil(rayon::current_num_threads()).max(1);
    first.par_chunks_mut(stretch).zip(second.par_chunks_mut(stretch)).enumerate().for_each(
        |(part, (first, second))| {
            cpu::dispatch_wide(
                #[inline(always)]
                || {
                    for (at, (first, second)) in first.iter_mut().zip(second).enumerate() {
                        work(part * stretch + at, first, second);
                    }
                },
            );
        },
    );
}

impl Optimiser {
    pub fn new<G: Features>(start: &Layers, decay: Decay) -> Self {
        let of_inputs: Vec<_> = (0..G::INPUTS).map(G::factors).collect();
        let count = of_inputs.iter().flatten().max().map_or(0, |last| last + 1);
        let mut factors = vec![Vec::new(); start.rows.len()];
        let mut members = vec![Vec::new(); count * start.blocks()];
        for block in 0..start.blocks() {
            for (input, of_input) in of_inputs.iter().enumerate() {
                let row = block * slab_rows(start.shape) + input;
                factors[row] = of_input.iter().map(|factor| block * count + factor).collect();
                factors[row].iter().for_each(|&factor| members[factor].push(row));
            }
        }
        Self {
            own: start.rows.iter().map(|&weights| Parameters { weights, ..Parameters::zeroed() }).collect(),
            shared: vec![Parameters::zeroed(); members.len()],
            steps: 0,
            factors,
            members,
            start: start.clone(),
            decay,
            gradient: start.zeroed_like().rows,
        }
    }

    /// Moves the weights against the mean gradient of a batch, of which each thread summed a share.
    pub fn step(&mut self, gradients: &[&Layers], positions: usize, rate: f32) {
        self.steps += 1;
        // Both averages start at zero, which biases them for the first steps.
        let warmth = |memory: f32| 1.0 - memory.powf(self.steps as f32);
        let update = Update {
            per_position: (positions as f32).recip(),
            stride: rate * warmth(VARIANCE_MEMORY).sqrt() / warmth(MEAN_MEMORY),
            kept: (1.0 - rate * (self.decay.to_zero + self.decay.to_start)).max(0.0),
            restored: (rate * self.decay.to_start).min(1.0),
        };
        each_row(
            &mut self.own,
            &mut self.gradient,
            #[inline(always)]
            |at, row, total| {
                let mut sums = Floats::zeroed();
                for gradient in gradients {
                    sums.add(&gradient.rows[at]);
                }
                update.apply(row, &sums, &self.start.rows[at]);
                *total = sums;
            },
        );
        each_row(
            &mut self.shared,
            &mut self.members,
            #[inline(always)]
            |_, row, members| {
                let mut sums = Floats::zeroed();
                for &member in members.iter() {
                    sums.add(&self.gradient[member]);
                }
                update.apply(row, &sums, &Floats::zeroed());
            },
        );
    }

    /// Sets each weight of `layers` to its own part and its factors'.
    pub fn publish(&mut self, layers: &mut Layers) {
        each_row(
            &mut self.own,
            &mut layers.rows,
            #[inline(always)]
            |at, own, published| {
                let mut sums = own.weights;
                for &factor in &self.factors[at] {
                    sums.add(&self.shared[factor].weights);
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
