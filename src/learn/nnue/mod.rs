//! The NNUE trainer. Each thread of the caller's rayon pool computes the gradient of a share of each batch.

mod backprop;
mod layers;
mod optimiser;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bytemuck::{Zeroable, must_cast_slice_mut};
use rayon::prelude::*;

use super::Learner;
use super::data::tape::{Label, Run};
use super::training::checkpoint::TrainerState;
use super::training::{Schedule, Trainer, calibrate};
use crate::model::{Random, WdlModel, mix};
use crate::network::{BLOCK, Network, Weights};
use crate::runtime::cpu;
use backprop::{Backprop, GROUP};
use layers::{Floats, Layers};
use optimiser::Optimiser;

/// The learning rate rises over this fraction of the training, while Adam's moment estimates are still poor.
const WARM_UP: f64 = 0.003;

pub struct NnueTrainer {
    layers: Layers,
    optimiser: Optimiser,
    /// Each thread sums the gradient of its share of a batch into one of these.
    gradients: Vec<Layers>,
    /// For each symmetry, the input that each input maps to.
    images: Vec<Vec<u16>>,
    scale: i32,
    start_checksum: u32,
}

impl NnueTrainer {
    /// Starts from random weights, or from `start`, which is widened if it has fewer `neurons`.
    pub fn new(learner: &Learner, schedule: Schedule, start: Option<&Network>, neurons: Option<usize>) -> Self {
        let (mut random, blocks) = (Random::new(schedule.seed), neurons.unwrap_or(BLOCK) / BLOCK);
        let layers = match start {
            Some(start) => Layers::from(start).widened(blocks.max(start.blocks), &mut random),
            None => Layers::random(learner.shape, blocks, &mut random),
        };
        let image = |symmetry| (0..learner.shape.inputs as u16).map(|input| (learner.image)(input, symmetry)).collect();
        Self {
            optimiser: Optimiser::new(&layers, schedule.decay),
            gradients: vec![layers.zeroed_like(); rayon::current_num_threads()],
            layers,
            images: (0..learner.symmetries).map(image).collect(),
            scale: learner.scale,
            start_checksum: start.map_or(0, Network::checksum),
        }
    }
}

impl Trainer for NnueTrainer {
    fn batch_size(&self) -> usize {
        8192
    }

    fn calibration_runs(&self) -> usize {
        8000
    }

    fn learn(&mut self, batch: &[Run], schedule: &Schedule, done: Range<f64>) -> f64 {
        let (size, seed) = (batch.len().div_ceil(self.gradients.len()), mix(schedule.seed) ^ self.optimiser.steps);
        let learn_share = |(number, (gradient, share)): (usize, (&mut Layers, &[Run]))| {
            let (huber, random) = (schedule.huber.unwrap_or(1.0), Random::stream(seed, number as u64));
            cpu::dispatch_wide(
                #[inline(always)]
                || accumulate(gradient, &self.layers, share, &self.images, huber, random),
            )
        };
        let shares = self.gradients.par_iter_mut().zip(batch.par_chunks(size));
        let sums: Vec<_> = shares.enumerate().map(learn_share).collect();
        let rate = schedule.rate * (1.0 - done.start).min(done.end / WARM_UP) as f32;
        let positions = sums.iter().map(|(_, positions)| positions).sum();
        self.optimiser.step(&mut self.layers, &self.gradients[..sums.len()], positions, rate);
        sums.iter().map(|(loss, _)| loss).sum()
    }

    fn outputs(&self, runs: &[Run]) -> Vec<(Label, f32)> {
        let of_some = |runs: &[Run]| {
            let (mut backprop, mut outputs) = (Backprop::new(&self.layers), Vec::new());
            for group in runs.chunks(GROUP) {
                backprop.load(group, || 0);
                cpu::dispatch_wide(
                    #[inline(always)]
                    || backprop.forward(&self.layers, |input, _| input.into()),
                );
                outputs.extend(backprop.steps.iter().map(|step| step.label).zip(backprop.outputs.iter().copied()));
            }
            outputs
        };
        runs.par_chunks(1024).flat_map_iter(of_some).collect()
    }

    fn quantised(&self, outputs: &[(Label, f32)]) -> Weights {
        let wdl = calibrate::wdl_by_bucket(outputs, self.scale, self.layers.shape.buckets);
        Weights::Network(self.layers.quantised(self.scale, wdl).into())
    }

    fn state(&mut self) -> Option<TrainerState<'_>> {
        let Optimiser { own, shared, steps, .. } = &mut self.optimiser;
        let parameters =
            [must_cast_slice_mut(&mut self.layers.rows), must_cast_slice_mut(own), must_cast_slice_mut(shared)];
        Some(TrainerState { start_checksum: self.start_checksum, steps, parameters })
    }
}

/// Makes the small random network that a game starts from if it has no network of its own.
pub fn blank(&Learner { shape, scale, .. }: &Learner) -> Network {
    let wdl = WdlModel { even: scale as f32, spread: scale as f32 };
    Layers::random(shape, 1, &mut Random::new(1)).quantised(scale, vec![wdl; shape.buckets])
}

/// Sets `gradient` to the sum over `runs`, each in a random symmetry. Returns the summed loss and the number of positions.
#[inline(always)]
fn accumulate(
    gradient: &mut Layers,
    layers: &Layers,
    runs: &[Run],
    images: &[Vec<u16>],
    huber: f32,
    mut random: Random,
) -> (f64, usize) {
    gradient.rows.fill(Floats::zeroed());
    let (mut backprop, mut loss, mut positions) = (Backprop::new(layers), 0.0, 0);
    // Image 0 is the position itself, and in most games it is the only one.
    let image = |input: u16, image: u8| {
        usize::from(if image == 0 { input } else { images[usize::from(image)][usize::from(input)] })
    };
    for group in runs.chunks(GROUP) {
        backprop.load(group, || random.below(images.len()) as u8);
        loss += f64::from(backprop.backward(layers, image, huber, gradient));
        positions += backprop.steps.len();
    }
    (loss, positions)
}
