//! The epoch loop of mini-batch gradient descent, for any [`Trainer`]. It runs on the caller's rayon pool.

pub mod calibrate;
pub mod checkpoint;

use std::io;
use std::ops::{ControlFlow, Range};

use super::data::Dataset;
use super::data::tape::{Label, Run};
use crate::model::Random;
use crate::network::Weights;

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: u16,
    /// The peak learning rate. It falls to zero by the end of the training.
    pub rate: f32,
    pub decay: Decay,
    /// The threshold of the Huber loss (1964): a larger error has the same gradient as this one.
    pub huber: Option<f32>,
    pub seed: u64,
}

/// Decoupled weight decay, as fractions of the learning rate.
#[derive(Clone, Copy, Debug)]
pub struct Decay {
    pub to_zero: f32,
    /// Decay towards the starting network keeps what that network learned from games that are no longer available.
    pub to_start: f32,
}

/// A model in floating point, together with its optimiser.
pub trait Trainer {
    /// The mean number of positions in a batch.
    fn batch_size(&self) -> usize;

    /// The number of runs that suffices to fit the WDL model.
    fn calibration_runs(&self) -> usize;

    /// Learns from one batch, and returns its summed squared error. `done` is the fraction of the whole training that
    /// is finished before and after this batch.
    fn learn(&mut self, batch: &[Run], schedule: &Schedule, done: Range<f64>) -> f64;

    /// Pairs each position's label with the log-odds that the model gives the position.
    fn outputs(&self, runs: &[Run]) -> Vec<(Label, f32)>;

    /// Rounds the model to integers, and fits its WDL model to `outputs`.
    fn quantised(&self, outputs: &[(Label, f32)]) -> Weights;

    /// A trainer that is quick enough to start again has no state, and so writes no checkpoint.
    fn state(&mut self) -> Option<checkpoint::TrainerState<'_>> {
        None
    }
}

/// One trainer's passes over one data set.
pub struct Training<'a> {
    trainer: Box<dyn Trainer>,
    data: &'a Dataset,
    schedule: Schedule,
    epoch_runs: u64,
    /// The runs learned from so far, over all epochs. Every shuffle follows from the seed, so this is enough to resume.
    runs: u64,
    /// The loss summed over the current epoch.
    loss: f64,
}

type BeforeBatch<'f, 'a> = &'f mut dyn FnMut(&mut Training<'a>) -> ControlFlow<()>;

impl<'a> Training<'a> {
    pub fn new(trainer: Box<dyn Trainer>, data: &'a Dataset, schedule: Schedule) -> Self {
        Self { trainer, data, schedule, epoch_runs: data.runs().max(1) as u64, runs: 0, loss: 0.0 }
    }

    pub fn fraction_done(&self) -> f64 {
        self.runs as f64 / (self.epoch_runs * u64::from(self.schedule.epochs)) as f64
    }

    /// Trains to the end of the schedule, and returns the weights unless `before_batch` has stopped it. `after_epoch`
    /// receives the number of the epoch, counted from 1, and its mean loss. Either function may save a checkpoint.
    pub fn run(
        &mut self,
        before_batch: BeforeBatch<'_, 'a>,
        after_epoch: &dyn Fn(&mut Self, u64, f64),
    ) -> io::Result<Option<Weights>> {
        for epoch in self.runs / self.epoch_runs..self.schedule.epochs.into() {
            if self.finish_epoch(Random::stream(self.schedule.seed, epoch).word(), before_batch)?.is_break() {
                return Ok(None);
            }
            let loss = std::mem::take(&mut self.loss) / self.data.census.positions as f64;
            after_epoch(self, epoch + 1, loss);
        }
        self.weights().map(Some)
    }

    fn finish_epoch(&mut self, seed: u64, before_batch: BeforeBatch<'_, 'a>) -> io::Result<ControlFlow<()>> {
        let (data, mut done) = (self.data, (self.runs % self.epoch_runs) as usize);
        let batch_runs = (self.trainer.batch_size() * self.epoch_runs as usize).div_ceil(data.census.positions.max(1));
        for (window, number) in data.deal(&mut Random::new(seed)).iter().zip(1..) {
            // The batches are of equal size, so that no step rests on a few leftover runs.
            let size = window.runs.div_ceil(window.runs.div_ceil(batch_runs));
            let learn = |runs: &[Run]| {
                runs[done..].chunks(size).try_for_each(|batch| before_batch(self).map_continue(|()| self.learn(batch)))
            };
            if done < window.runs && data.shuffled(window, &mut Random::stream(seed, number), learn)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            done = done.saturating_sub(window.runs);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn learn(&mut self, batch: &[Run]) {
        let before = self.fraction_done();
        self.runs += batch.len() as u64;
        let done = before..self.fraction_done();
        self.loss += self.trainer.learn(batch, &self.schedule, done);
    }

    pub fn held_out_losses(&self) -> Option<[f64; 2]> {
        calibrate::losses(&self.trainer.outputs(&self.data.held_out()))
    }

    /// The WDL model is fitted to the held-out games, or to training games if too few held-out games have a result.
    pub fn weights(&self) -> io::Result<Weights> {
        let (data, wanted) = (self.data, self.trainer.calibration_runs());
        let sample = |runs: &[Run]| {
            let finished = runs.iter().copied().filter(|run| run.has_result());
            let stride = finished.clone().count().div_ceil(wanted).max(1);
            self.trainer.quantised(&self.trainer.outputs(&finished.step_by(stride).collect::<Vec<_>>()))
        };
        let (held_out, mut random) = (data.held_out(), Random::new(self.schedule.seed));
        let are_few = held_out.iter().filter(|run| run.has_result()).count() < wanted;
        match data.deal(&mut random).first() {
            Some(window) if are_few => data.shuffled(window, &mut random, sample),
            _ => Ok(sample(&held_out)),
        }
    }
}
