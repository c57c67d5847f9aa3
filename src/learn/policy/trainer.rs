//! The gradient steps of a planar policy, on the caller's rayon pool.

use rayon::prelude::*;

use super::backprop::{Losses, Reversed, Worker};
use super::games::Games;
use super::optimiser::{self, Optimiser};
use super::{BATCH, Corpus, Done, Event, PolicySchedule, Training, playout_patterns, train_in_stages};
use crate::model::{Notation, NotationError, Planar, Random};
use crate::network::planar::{Pass, Policy, PolicyWeights};
use crate::records::suite::Case;

/// The learning rate rises over this many steps, while the optimiser's moment estimates settle.
const WARM_UP: u64 = 100;

pub struct PlanarCorpus<G: Notation> {
    pub games: Games<G>,
    pub start: Option<Policy>,
}

impl<G: Planar + Notation> Corpus for PlanarCorpus<G> {
    /// A game with nothing but passes is left out.
    fn add(&mut self, case: Case) -> Result<(), NotationError> {
        self.games.add(case, |position, mv| position.cell(mv).is_some())
    }

    fn counts(&self) -> [usize; 3] {
        self.games.counts()
    }

    fn start_blocks(&self) -> Option<usize> {
        self.start.as_ref().map(|start| start.weights.blocks.len())
    }

    /// The starting policy must have no more blocks than the schedule.
    fn train(&self, schedule: PolicySchedule, report: &dyn Fn(Event) -> Done) -> Done {
        let (games, start, random) = (&self.games, self.start.as_ref(), &mut Random::new(schedule.seed));
        let weights = optimiser::initial(start.map(|start| &start.weights), G::PLANES, schedule.blocks, random);
        let workers = (0..rayon::current_num_threads().min(BATCH as usize)).map(|_| Worker::new(&weights)).collect();
        let patterns = playout_patterns::fit(games, start.map(|start| &start.patterns[..]));
        let optimiser = Optimiser::new(&weights);
        let mut trainer = PolicyTrainer { games, weights, patterns, schedule, steps: 0, optimiser, workers };
        train_in_stages(&mut trainer, schedule.steps, report)
    }
}

struct PolicyTrainer<'a, G: Notation> {
    games: &'a Games<G>,
    weights: PolicyWeights,
    patterns: Vec<u8>,
    schedule: PolicySchedule,
    steps: u64,
    optimiser: Optimiser,
    /// Each thread of the pool has one worker.
    workers: Vec<Worker>,
}

impl<G: Planar + Notation> Training for PolicyTrainer<'_, G> {
    fn step(&mut self) -> Losses {
        let (weights, reversed, threads) = (&self.weights, Reversed::of(&self.weights), self.workers.len());
        let (first, PolicySchedule { seed, steps, rate, .. }) = (self.steps * BATCH, self.schedule);
        let learn = |(thread, worker): (usize, &mut Worker)| {
            let examples = (first..first + BATCH).skip(thread).step_by(threads);
            let examples = examples.map(|number| self.games.draw(&mut Random::stream(seed, number)));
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

    fn to_bytes(&self) -> Result<Vec<u8>, &'static str> {
        let bytes = Policy { game: G::NAME, weights: self.weights.clone(), patterns: self.patterns.clone() }.to_bytes();
        Policy::from_bytes::<G>(&bytes).map_err(|_| "the weights have run away: try a lower --rate")?;
        Ok(bytes)
    }

    fn held_out_losses(&self, most: usize) -> Losses {
        let moves = self.games.held_out_moves(most);
        let examples = moves.par_iter().filter_map(|&(game, ply)| game.example(ply, 0, true));
        let losses = examples.map_init(Pass::default, |pass, example| {
            let outputs = pass.run(&self.weights, &example.planes, false);
            Losses::of(&example, outputs, &mut outputs.to_vec())
        });
        losses.reduce(Losses::default, Losses::plus)
    }
}
