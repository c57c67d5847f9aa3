//! The gradient steps of a policy, on the caller's rayon pool.

use rayon::prelude::*;

use super::backprop::{Losses, Reversed, Worker};
use super::examples::Games;
use super::optimiser::{self, Optimiser};
use super::{BATCH, PolicySchedule};
use crate::model::{Notation, Planar, Random};
use crate::network::planar::{Pass, PolicyWeights};

/// The learning rate rises over this many steps, while the optimiser's moment estimates settle.
const WARM_UP: u64 = 100;

pub struct PolicyTrainer {
    pub weights: PolicyWeights,
    schedule: PolicySchedule,
    pub steps: u64,
    optimiser: Optimiser,
    /// Each thread of the pool has one worker.
    workers: Vec<Worker>,
}

impl PolicyTrainer {
    /// `start` must have no more blocks than the schedule.
    pub fn new<G: Planar>(schedule: PolicySchedule, start: Option<&PolicyWeights>) -> Self {
        let weights = optimiser::initial(start, G::PLANES, schedule.blocks, &mut Random::new(schedule.seed));
        let workers = (0..rayon::current_num_threads().min(BATCH as usize)).map(|_| Worker::new(&weights)).collect();
        Self { optimiser: Optimiser::new(&weights), workers, weights, schedule, steps: 0 }
    }

    /// Learns from one batch.
    pub fn step<G: Planar + Notation>(&mut self, games: &Games<G>) -> Losses {
        let (weights, reversed, threads) = (&self.weights, Reversed::of(&self.weights), self.workers.len());
        let (first, PolicySchedule { seed, steps, rate, .. }) = (self.steps * BATCH, self.schedule);
        let learn = |(thread, worker): (usize, &mut Worker)| {
            let examples = (first..first + BATCH).skip(thread).step_by(threads);
            let examples = examples.map(|number| games.draw(&mut Random::stream(seed, number)));
            examples.map(|example| worker.learn(weights, &reversed, &example)).fold(Losses::default(), Losses::plus)
        };
        let losses = self.workers.par_iter_mut().enumerate().map(learn).reduce(Losses::default, Losses::plus);

        let mut gradients = PolicyWeights::zeros(weights.planes(), weights.blocks.len());
        for worker in &mut self.workers {
            let terms = worker.gradients.values_mut().map(std::mem::take);
            gradients.values_mut().zip(terms).for_each(|(mean, term)| *mean += term / BATCH as f32);
        }
        let remaining = 1.0 - self.steps as f32 / steps as f32;
        self.steps += 1;
        let warm_up = self.steps as f32 / WARM_UP.min(steps / 4 + 1) as f32;
        self.optimiser.step(&mut self.weights, gradients, rate * warm_up.min(remaining), self.steps);
        losses
    }

    /// Sums the losses on about `most` moves, spread evenly over the held-out games.
    pub fn held_out_losses<G: Planar + Notation>(&self, games: &Games<G>, most: usize) -> Losses {
        let all = games.held_out.iter().flat_map(|game| (0..game.moves.len()).map(move |ply| (game, ply)));
        let moves: Vec<_> = all.clone().step_by(all.count().div_ceil(most).max(1)).collect();
        let examples = moves.par_iter().filter_map(|&(game, ply)| game.example(ply, 0, true));
        let losses = examples.map_init(Pass::default, |pass, example| {
            let outputs = pass.run(&self.weights, &example.planes, false);
            Losses::of(&example, outputs, &mut outputs.to_vec())
        });
        losses.reduce(Losses::default, Losses::plus)
    }
}
