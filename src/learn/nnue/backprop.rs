//! The network's outputs for runs of positions, and the gradient of their error.
//!
//! In the forward pass, the accumulators are updated from one position to the next, as in a search. In the
//! backward pass, the gradients are summed from the run's end: a change of input at one position reaches that
//! position and all those after it.

use bytemuck::Zeroable;

use super::layers::{Floats, Layers, output_row, slab_rows};
use crate::learn::data::tape::{RUN, Run, Step};
use crate::model::maths::logistic;
use crate::network::BLOCK;
use crate::runtime::cpu;

/// This many runs pass through one slab of weights together, while the slab is in the cache.
pub const GROUP: usize = 16;
/// This many partial sums are kept apart, so that vector instructions can add them.
const LANES: usize = 16;

/// One thread's buffers for the forward and backward passes over a group of runs.
pub struct Backprop<'a> {
    pub steps: Vec<Step<'a>>,
    /// The clipped hidden neurons, indexed by block, view and position.
    clipped: Vec<[[Floats; GROUP * RUN]; 2]>,
    terms: Vec<[f32; LANES]>,
    /// The log-odds that each position's mover wins.
    pub outputs: Vec<f32>,
}

#[inline(always)]
fn total(mut lanes: [f32; LANES]) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}

/// The row of output weights for `view` of a position.
#[inline(always)]
fn weights_row(layers: &Layers, step: &Step, view: usize) -> usize {
    output_row(layers.shape, step.label.bucket.into(), view ^ usize::from(step.label.mover))
}

impl<'a> Backprop<'a> {
    pub fn new(layers: &Layers) -> Self {
        let clipped = bytemuck::zeroed_vec(layers.blocks());
        Self { steps: Vec::new(), clipped, terms: Vec::new(), outputs: Vec::new() }
    }

    /// Takes up to [`GROUP`] runs, each with the number of the image in which it is seen.
    #[inline(always)]
    pub fn load(&mut self, runs: &[Run<'a>], mut image: impl FnMut() -> u8) {
        // Shuffled runs lie all over the memory, and it is quicker to wait for them all at once.
        for Run(words) in runs {
            words.iter().step_by(32).for_each(cpu::prefetch);
        }
        self.steps.clear();
        for run in runs {
            run.unpack(image(), &mut self.steps);
        }
    }

    /// Computes the outputs. `image` gives an input's number in an image.
    #[inline(always)]
    pub fn forward(&mut self, layers: &Layers, image: impl Fn(u16, u8) -> usize) {
        self.terms.clear();
        self.terms.resize(self.steps.len(), [0.0; LANES]);
        for (slab, clipped) in layers.rows.chunks_exact(slab_rows(layers.shape)).zip(&mut self.clipped) {
            for (view, clipped) in clipped.iter_mut().enumerate() {
                let mut sums = Floats::zeroed();
                for ((step, clipped), terms) in self.steps.iter().zip(clipped).zip(&mut self.terms) {
                    if step.is_first {
                        sums = slab[layers.shape.inputs];
                    }
                    let [added, removed] = step.changes[view];
                    for &input in added {
                        sums.add(&slab[image(input, step.image)]);
                    }
                    for &input in removed {
                        sums.subtract(&slab[image(input, step.image)]);
                    }
                    let weights = &slab[weights_row(layers, step, view)];
                    let (mut neurons, mut sum) = (sums, *terms);
                    for part in 0..BLOCK / LANES {
                        for (lane, sum) in sum.iter_mut().enumerate() {
                            let at = part * LANES + lane;
                            neurons.0[at] = neurons.0[at].clamp(0.0, 1.0);
                            *sum += neurons.0[at] * neurons.0[at] * weights.0[at];
                        }
                    }
                    (*clipped, *terms) = (neurons, sum);
                }
            }
        }
        let biases = &layers.rows[layers.rows.len() - 1];
        self.outputs.clear();
        for (step, &terms) in self.steps.iter().zip(&self.terms) {
            self.outputs.push(total(terms) + biases.0[usize::from(step.label.bucket)]);
        }
    }

    /// Adds the gradient of the summed loss to `gradient`, and returns the summed squared error. The
    /// loss is an error's square up to `huber`, and goes on from there in a straight line.
    #[inline(always)]
    pub fn backward(
        &mut self,
        layers: &Layers,
        image: impl Fn(u16, u8) -> usize + Copy,
        huber: f32,
        gradient: &mut Layers,
    ) -> f32 {
        self.forward(layers, image);
        // Each output is replaced by the derivative of the loss with respect to it.
        let (deltas, mut loss) = (&mut self.outputs, 0.0);
        let (rows, last) = (slab_rows(layers.shape), layers.rows.len() - 1);
        for (delta, step) in deltas.iter_mut().zip(&self.steps) {
            let chance = logistic(*delta);
            let error = chance - step.label.target();
            loss += error * error;
            *delta = 2.0 * error.clamp(-huber, huber) * chance * (1.0 - chance);
            gradient.rows[last].0[usize::from(step.label.bucket)] += *delta;
        }
        let slabs = layers.rows.chunks_exact(rows).zip(gradient.rows.chunks_exact_mut(rows));
        for ((slab, gradient), clipped) in slabs.zip(&self.clipped) {
            for (view, clipped) in clipped.iter().enumerate() {
                let mut sums = Floats::zeroed();
                for at in (0..self.steps.len()).rev() {
                    let (step, neurons, delta) = (&self.steps[at], clipped[at], deltas[at]);
                    let row = weights_row(layers, step, view);
                    let (weights, by_weight) = (slab[row], &mut gradient[row]);
                    for lane in 0..BLOCK {
                        let share = delta * neurons.0[lane];
                        by_weight.0[lane] += share * neurons.0[lane];
                        sums.0[lane] += if neurons.0[lane] < 1.0 { 2.0 * share * weights.0[lane] } else { 0.0 };
                    }
                    let [added, removed] = step.changes[view];
                    for &input in added {
                        gradient[image(input, step.image)].add(&sums);
                    }
                    for &input in removed {
                        gradient[image(input, step.image)].subtract(&sums);
                    }
                    if step.is_first {
                        gradient[layers.shape.inputs].add(&sums);
                        sums = Floats::zeroed();
                    }
                }
            }
        }
        loss
    }
}
