//! Learning a policy from recorded games: which move was played, and who ended up with each cell.

mod backprop;
mod examples;
mod optimiser;
pub mod patterns;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use backprop::Losses;
pub use examples::Games;

use crate::model::{Notation, Planar, Random};
use crate::network::planar::{Pass, Weights};
use backprop::{Learner, Reversed};
use optimiser::Optimiser;

pub const BATCH: u64 = 128;
/// Steps over which the rate rises, while the optimiser's moments settle.
const WARM_UP: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    pub blocks: usize,
    pub steps: u64,
    /// It falls from this to nothing.
    pub rate: f32,
    pub seed: u64,
}

pub struct Imitator {
    pub weights: Weights,
    lesson: Lesson,
    pub steps: u64,
    optimiser: Optimiser,
    /// One for each thread of the current pool.
    learners: Vec<Learner>,
}

impl Imitator {
    /// `start` has no more blocks than the lesson.
    pub fn new<G: Planar>(lesson: Lesson, start: Option<&Weights>) -> Self {
        let weights = optimiser::initial(start, G::PLANES, lesson.blocks, &mut Random::new(lesson.seed));
        let learners = (0..rayon::current_num_threads().min(BATCH as usize)).map(|_| Learner::new(&weights)).collect();
        Self { optimiser: Optimiser::new(&weights), learners, weights, lesson, steps: 0 }
    }

    /// Learns from one batch.
    pub fn step<G: Planar + Notation>(&mut self, games: &Games<G>) -> Losses {
        let (weights, reversed, threads) = (&self.weights, Reversed::of(&self.weights), self.learners.len());
        let (first, Lesson { seed, steps, rate, .. }) = (self.steps * BATCH, self.lesson);
        let learn = |(thread, learner): (usize, &mut Learner)| {
            let examples = (first..first + BATCH).skip(thread).step_by(threads);
            let examples = examples.map(|number| games.draw(&mut Random::stream(seed, number)));
            examples.map(|example| learner.learn(weights, &reversed, &example)).fold(Losses::default(), Losses::plus)
        };
        let losses = self.learners.par_iter_mut().enumerate().map(learn).reduce(Losses::default, Losses::plus);

        let mut slopes = Weights::zeros(weights.planes(), weights.blocks.len());
        for learner in &mut self.learners {
            let terms = learner.slopes.values_mut().map(std::mem::take);
            slopes.values_mut().zip(terms).for_each(|(mean, term)| *mean += term / BATCH as f32);
        }
        let share =
            ((self.steps + 1) as f32 / WARM_UP.min(steps / 4 + 1) as f32).min(1.0 - self.steps as f32 / steps as f32);
        self.optimiser.step(&mut self.weights, slopes, rate * share);
        self.steps += 1;
        losses
    }

    /// The losses on about `most` moves, spread evenly over the held-out games.
    pub fn examine<G: Planar + Notation>(&self, games: &Games<G>, most: usize) -> Losses {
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
