//! Trains a pattern network by AdaGrad, with one step for each position and one step size for each row.
//!
//! The row of a common pattern soon takes small steps, while that of a rare one keeps taking large ones.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Learner;
use super::data::tape::{Label, Run};
use super::training::{Schedule, Trainer, calibrate};
use crate::model::Random;
use crate::model::maths::logistic;
use crate::model::patterns::{Input, Inputs, NetworkLayout, STAGES, Symmetry};
use crate::network::pattern_network::{self as stored, CHANNELS, NEURONS, PatternNetwork};
use crate::network::{Shape, Weights};
use crate::runtime::cpu;

const ONE: f32 = stored::HIDDEN_ONE as f32;
const CLIP: f32 = stored::CLIP as f32 / ONE;
const LARGEST_WEIGHT: f32 = i8::MAX as f32 / ONE;
/// A squared gradient adds this much of itself to a row's sum, which starts at 1.
const SQUARES_SHARE: f32 = 0.1;
/// The output layer takes plain gradient steps, at this share of the rate.
const OUTPUT_RATE_SHARE: f32 = 0.005;

type Channels = [f32; CHANNELS];

/// A number for each neuron.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Layer([Channels; Symmetry::COUNT]);

impl Layer {
    #[inline(always)]
    fn neurons(&mut self) -> &mut [f32; NEURONS] {
        bytemuck::must_cast_mut(self)
    }

    #[inline(always)]
    fn add(&mut self, mut other: Self) {
        self.neurons().iter_mut().zip(other.neurons()).for_each(|(sum, term)| *sum += *term);
    }
}

/// Rounds a row to the integers of a file. `importance` is the row's sum of squared gradients, divided by the mean of all
/// rows, and a rounding error costs in proportion to it. Most rows matter so little that they can be rounded more coarsely,
/// which makes the file compress better. A row that took no step stays as it was.
fn rounded(mut row: Layer, importance: f32) -> stored::Row {
    let is_harmless = |step: &f32| importance > 0.0 && importance * step * step <= 1.0;
    let step = [8.0, 4.0, 2.0].into_iter().find(is_harmless).unwrap_or(1.0);
    stored::Row(row.neurons().map(|weight| ((weight * ONE / step).round() * step) as i8))
}

/// The output weights and the offset are in log-odds.
#[derive(Clone, Copy)]
struct Stage {
    biases: Channels,
    weights: Channels,
    offset: f32,
}

pub struct PatternNetworkTrainer {
    shape: Shape,
    scale: i32,
    layout: NetworkLayout,
    rows: Vec<Layer>,
    /// AdaGrad's sum of squared gradients for each row.
    squares: Vec<f32>,
    stages: Vec<Stage>,
}

impl PatternNetworkTrainer {
    pub fn new(
        &Learner { shape, scale, .. }: &Learner,
        layout: NetworkLayout,
        start: Option<&PatternNetwork>,
        seed: u64,
    ) -> Self {
        let (mut rows, mut random) = (vec![Layer::zeroed(); layout.rows], Random::new(seed));
        // Random rows make the symmetries of a channel differ. They round to zero, so that a row which is never seen takes
        // no room in the file.
        rows.iter_mut().flat_map(Layer::neurons).for_each(|weight| *weight = 0.99 * (random.fraction() - 0.5) / ONE);
        let weight =
            |channel: usize| (0.2 + 0.4 * random.fraction()) * if channel.is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut stages =
            vec![Stage { biases: [0.3; CHANNELS], weights: std::array::from_fn(weight), offset: 0.0 }; STAGES];
        if let Some(start) = start {
            let log_odds = |score: i16| f32::from(score) / scale as f32;
            for (row, stored) in rows.iter_mut().zip(&start.rows) {
                *row.neurons() = stored.0.map(|weight| f32::from(weight) / ONE);
            }
            for (stage, stored) in stages.iter_mut().zip(&start.stages) {
                let biases = stored.biases.map(|bias| f32::from(bias) / ONE);
                *stage = Stage { biases, weights: stored.weights.map(log_odds), offset: log_odds(stored.offset) };
            }
        }
        Self { shape, scale, layout, rows, squares: vec![1.0; layout.rows], stages }
    }

    /// Gives the clipped neurons, and the output.
    #[inline(always)]
    fn forward(&self, stage: usize, inputs: &[Input]) -> (Layer, f32) {
        // Rows with the same symmetry are summed first, and then permuted together.
        let mut sums = [Layer::zeroed(); Symmetry::COUNT];
        for input in inputs {
            sums[input.symmetry.index()].add(self.rows[usize::from(input.row)]);
        }
        let Stage { biases, weights, offset } = self.stages[stage];
        let (mut hidden, mut terms) = (Layer([biases; Symmetry::COUNT]), [0.0; CHANNELS]);
        for symmetry in Symmetry::ALL {
            hidden.add(Layer(symmetry.permute(&sums[symmetry.index()].0)));
        }
        for neurons in &mut hidden.0 {
            for channel in 0..CHANNELS {
                neurons[channel] = neurons[channel].clamp(0.0, CLIP);
                terms[channel] += neurons[channel] * neurons[channel] * weights[channel];
            }
        }
        (hidden, offset + terms.iter().sum::<f32>())
    }

    /// Takes one gradient step, and returns the squared error.
    #[inline(always)]
    fn descend(&mut self, label: Label, stage: usize, inputs: &[Input], rate: f32, decay: f32) -> f32 {
        let (hidden, output) = self.forward(stage, inputs);
        let chance = logistic(output);
        let error = label.target() - chance;
        // In a level position, this is the error in log-odds.
        let delta = 16.0 * error * chance * (1.0 - chance);
        let (stage, output_rate) = (&mut self.stages[stage], OUTPUT_RATE_SHARE * rate);
        let (mut gradient, mut squares, weights) = (Layer::zeroed(), [0.0; CHANNELS], stage.weights);
        for (neurons, gradient) in hidden.0.iter().zip(&mut gradient.0) {
            for channel in 0..CHANNELS {
                let share = delta * neurons[channel];
                gradient[channel] = if neurons[channel] < CLIP { 2.0 * share * weights[channel] } else { 0.0 };
                squares[channel] += gradient[channel] * gradient[channel];
                stage.weights[channel] += output_rate * share * neurons[channel];
                stage.biases[channel] += output_rate * gradient[channel];
            }
        }
        stage.offset += output_rate * delta;
        let square = SQUARES_SHARE * squares.iter().sum::<f32>();
        let mut gradients = [Layer::zeroed(); Symmetry::COUNT];
        for symmetry in Symmetry::ALL {
            for first in Symmetry::ALL {
                gradients[symmetry.index()].0[first.index()] = gradient.0[symmetry.after(first).index()];
            }
        }
        for input in inputs {
            let row = usize::from(input.row);
            self.squares[row] += square;
            let step = rate / self.squares[row].sqrt();
            let (kept, mut gradient) = (1.0 - step * decay, gradients[input.symmetry.index()]);
            for (weight, gradient) in self.rows[row].neurons().iter_mut().zip(gradient.neurons()) {
                *weight = (*weight * kept + step * *gradient).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            }
        }
        error * error
    }

    #[inline(always)]
    fn example(&self, run: Run) -> (Label, usize, Inputs) {
        let (label, pieces) = run.alone();
        let (stage, inputs) = (self.layout.inputs)(pieces);
        (label, stage, inputs)
    }

    #[inline(always)]
    fn descend_all(&mut self, runs: &[Run], rate: f32, decay: f32) -> f32 {
        let mut loss = 0.0;
        for (number, &run) in runs.iter().enumerate() {
            // Shuffled positions lie all over the memory.
            if let Some(Run([first, .., last])) = runs.get(number + 4) {
                [first, last].into_iter().for_each(cpu::prefetch);
            }
            let (label, stage, inputs) = self.example(run);
            loss += self.descend(label, stage, &inputs, rate, decay);
        }
        loss
    }
}

impl Trainer for PatternNetworkTrainer {
    /// Every position takes a step of its own, so a batch is only the interval at which the learning rate changes.
    fn batch_size(&self) -> usize {
        1 << 14
    }

    fn calibration_runs(&self) -> usize {
        100_000
    }

    fn learn(&mut self, batch: &[Run], schedule: &Schedule, done: Range<f64>) -> f64 {
        f64::from(cpu::dispatch_wide(
            #[inline(always)]
            || self.descend_all(batch, schedule.rate * (1.0 - done.start as f32), schedule.decay.to_zero),
        ))
    }

    fn outputs(&self, runs: &[Run]) -> Vec<(Label, f32)> {
        let examples = runs.iter().map(|&run| self.example(run));
        examples.map(|(label, stage, inputs)| (label, self.forward(stage, &inputs).1)).collect()
    }

    fn quantised(&self, outputs: &[(Label, f32)]) -> Weights {
        let score = |log_odds: f32| (log_odds * self.scale as f32).round() as i16;
        let stage = |stage: &Stage| stored::Stage {
            biases: stage.biases.map(|bias| (bias * ONE).round() as i16),
            weights: stage.weights.map(score),
            offset: score(stage.offset),
        };
        let mean = self.squares.iter().map(|&sum| f64::from(sum - 1.0)).sum::<f64>() as f32 / self.rows.len() as f32;
        let row = |(&row, &squares): (&Layer, &f32)| rounded(row, (squares - 1.0) / mean);
        let (stages, rows) =
            (self.stages.iter().map(stage).collect(), self.rows.iter().zip(&self.squares).map(row).collect());
        let wdl = calibrate::wdl_by_bucket(outputs, self.scale, self.shape.buckets);
        Weights::PatternNetwork(PatternNetwork { shape: self.shape, wdl, stages, rows }.into())
    }
}
