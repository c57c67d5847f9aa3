//! Mini-batch gradient descent. It works on the threads of the rayon pool that it is called from.

mod backprop;
pub mod calibrate;
mod checkpoint;
mod layers;
mod optimiser;
#[cfg(test)]
mod tests;

use std::io;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::data::Dataset;
use super::data::tape::{Label, Run};
use crate::model::WdlModel;
use crate::model::{Features, Notation, Random, mix};
use crate::network::{BLOCK, Network, Shape};
use crate::runtime::cpu;
use backprop::{Backprop, GROUP};
use layers::{Floats, Layers};
pub use optimiser::Decay;
use optimiser::Optimiser;

/// Positions in a batch, on average.
const BATCH: usize = 8192;
/// The share of a run in which the rate rises, while Adam's averages are still poor.
const WARM_UP: f64 = 0.003;
/// Runs that the odds are fitted to.
const CALIBRATION_RUNS: usize = 8000;

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: u16,
    /// The highest learning rate. After the warm-up it falls evenly to nothing.
    pub rate: f32,
    pub decay: Decay,
    /// A greater error pulls no harder than this one (Huber, 1964).
    pub huber: Option<f32>,
    pub seed: u64,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// Runs learned from, over all epochs. Every shuffle follows from the seed, so this tells where to go on.
    runs: u64,
    /// Summed over the current epoch.
    loss: f64,
}

/// One thread's share of a batch.
struct Worker {
    gradient: Layers,
    loss: f64,
    positions: usize,
}

pub struct Trainer<G> {
    schedule: Schedule,
    layers: Layers,
    optimiser: Optimiser,
    workers: Vec<Worker>,
    /// For each image, what each input becomes.
    images: Vec<Vec<u16>>,
    progress: Progress,
    epoch_runs: u64,
    /// Of the data, the schedule and the starting weights.
    fingerprint: u64,
    game: PhantomData<G>,
}

impl<G: Features + Notation> Trainer<G> {
    /// Starts from random weights, or from `start`, which is widened if it has fewer `neurons`.
    pub fn new(data: &Dataset, schedule: Schedule, start: Option<&Network>, neurons: usize) -> Self {
        let Schedule { epochs, rate, decay, huber, seed } = schedule;
        let (mut random, blocks) = (Random::new(seed), neurons / BLOCK);
        let layers = match start {
            Some(start) => Layers::from(start).widened(blocks.max(start.blocks), &mut random),
            None => Layers::random(Shape::of::<G>(), blocks, &mut random),
        };
        let start_checksum = start.map_or(0, Network::checksum);
        let settings =
            [epochs.into(), rate.to_bits(), decay.to_zero.to_bits(), decay.to_start.to_bits(), start_checksum];
        let settings = settings.into_iter().chain(huber.map(f32::to_bits));
        let worker = |_| Worker { gradient: layers.zeroed_like(), loss: 0.0, positions: 0 };
        Self {
            schedule,
            optimiser: Optimiser::new(&layers, decay),
            workers: (0..rayon::current_num_threads()).map(worker).collect(),
            layers,
            images: (0..G::SYMMETRIES)
                .map(|image| (0..G::INPUTS as u16).map(|at| G::image(at, image)).collect())
                .collect(),
            progress: Progress::default(),
            epoch_runs: data.runs().max(1) as u64,
            fingerprint: settings.fold(data.fingerprint() ^ seed, |hash, word| mix(hash ^ u64::from(word))),
            game: PhantomData,
        }
    }

    /// The share of the whole run that is done.
    pub fn fraction_done(&self) -> f64 {
        self.progress.runs as f64 / (self.epoch_runs * u64::from(self.schedule.epochs)) as f64
    }

    /// The epoch to do next, counted from 1, unless all are done.
    pub fn next_epoch(&self) -> Option<u64> {
        Some(self.progress.runs / self.epoch_runs + 1).filter(|&epoch| epoch <= self.schedule.epochs.into())
    }

    /// Finishes the current pass over the data, and gives its mean loss. `pause` is called before
    /// each batch: it may take a checkpoint, or break off.
    pub fn epoch<B>(
        &mut self,
        data: &Dataset,
        mut pause: impl FnMut(&mut Self) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B, f64>> {
        let seed = Random::stream(self.schedule.seed, self.progress.runs / self.epoch_runs).word();
        let batch_runs = (BATCH * self.epoch_runs as usize).div_ceil(data.census.positions.max(1));
        let mut done = (self.progress.runs % self.epoch_runs) as usize;
        for (window, number) in data.deal(&mut Random::new(seed)).iter().zip(1..) {
            if done < window.runs {
                // Equal batches, so that no step rests on a few leftover runs.
                let size = window.runs.div_ceil(window.runs.div_ceil(batch_runs));
                let flow = data.shuffled(window, &mut Random::stream(seed, number), |runs| {
                    runs[done..].chunks(size).try_for_each(|batch| pause(self).map_continue(|()| self.learn(batch)))
                })?;
                if let ControlFlow::Break(reason) = flow {
                    return Ok(ControlFlow::Break(reason));
                }
            }
            done = done.saturating_sub(window.runs);
        }
        Ok(ControlFlow::Continue(std::mem::take(&mut self.progress.loss) / data.census.positions as f64))
    }

    fn learn(&mut self, batch: &[Run]) {
        let size = batch.len().div_ceil(self.workers.len());
        let (shares, seed) = (batch.len().div_ceil(size), mix(self.schedule.seed) ^ self.optimiser.steps);
        let huber = self.schedule.huber.unwrap_or(1.0);
        self.workers.par_iter_mut().zip(batch.par_chunks(size)).enumerate().for_each(|(number, (worker, share))| {
            cpu::dispatch_wide(
                #[inline(always)]
                || {
                    worker.accumulate::<G>(
                        &self.layers,
                        share,
                        &self.images,
                        huber,
                        Random::stream(seed, number as u64),
                    )
                },
            );
        });
        let workers = &self.workers[..shares];
        let gradients: Vec<_> = workers.iter().map(|worker| &worker.gradient).collect();
        let remaining = 1.0 - self.fraction_done();
        self.progress.runs += batch.len() as u64;
        let rate = self.schedule.rate * remaining.min(self.fraction_done() / WARM_UP) as f32;
        let positions = workers.iter().map(|worker| worker.positions).sum();
        self.optimiser.step(&mut self.layers, &gradients, positions, rate);
        self.progress.loss += workers.iter().map(|worker| worker.loss).sum::<f64>();
    }

    /// Each position's label, and the log-odds that the network gives it.
    fn outputs(&self, runs: &[Run]) -> Vec<(Label, f32)> {
        let of_some = |runs: &[Run]| {
            let (mut backprop, mut outputs) = (Backprop::new(&self.layers), Vec::new());
            cpu::dispatch_wide(
                #[inline(always)]
                || {
                    for group in runs.chunks(GROUP) {
                        backprop.load(group, || 0);
                        backprop.forward(&self.layers, |input, _| input.into());
                        outputs
                            .extend(backprop.steps.iter().map(|step| step.label).zip(backprop.outputs.iter().copied()));
                    }
                },
            );
            outputs
        };
        runs.par_chunks(1024).flat_map_iter(of_some).collect()
    }

    /// On the games that training never sees.
    pub fn held_out_losses(&self, data: &Dataset) -> Option<[f64; 2]> {
        calibrate::losses(&self.outputs(&data.held_out()))
    }

    pub fn network(&self, data: &Dataset) -> io::Result<Network> {
        let sample = |runs: &[Run]| {
            let finished = runs.iter().copied().filter(|run| run.has_result());
            let stride = finished.clone().count().div_ceil(CALIBRATION_RUNS).max(1);
            self.outputs(&finished.step_by(stride).collect::<Vec<_>>())
        };
        let (held_out, mut random) = (data.held_out(), Random::new(self.schedule.seed));
        let are_few = held_out.iter().filter(|run| run.has_result()).count() < CALIBRATION_RUNS;
        let outputs = match data.deal(&mut random).first() {
            Some(window) if are_few => data.shuffled(window, &mut random, sample)?,
            _ => sample(&held_out),
        };
        Ok(self.layers.quantised(G::SCALE, calibrate::odds_by_bucket(&outputs, G::SCALE, G::BUCKETS)))
    }
}

/// Where a game with no network begins: one that knows nothing.
pub fn blank<G: Features + Notation>() -> Network {
    let odds = WdlModel { even: G::SCALE as f32, spread: G::SCALE as f32 };
    Layers::random(Shape::of::<G>(), 1, &mut Random::new(1)).quantised(G::SCALE, vec![odds; G::BUCKETS])
}

impl Worker {
    #[inline(always)]
    fn accumulate<G: Features>(
        &mut self,
        layers: &Layers,
        runs: &[Run],
        images: &[Vec<u16>],
        huber: f32,
        mut random: Random,
    ) {
        self.gradient.rows.fill(Floats::zeroed());
        let (mut backprop, mut loss, mut positions) = (Backprop::new(layers), 0.0, 0);
        let image = |input: u16, image: u8| {
            usize::from(if G::SYMMETRIES == 1 { input } else { images[usize::from(image)][usize::from(input)] })
        };
        for group in runs.chunks(GROUP) {
            backprop.load(group, || random.below(G::SYMMETRIES) as u8);
            loss += f64::from(backprop.backward(layers, image, huber, &mut self.gradient));
            positions += backprop.steps.len();
        }
        (self.loss, self.positions) = (loss, positions);
    }
}
