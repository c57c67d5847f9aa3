//! The gradient steps of a planar policy, on the caller's rayon pool.

use rayon::prelude::*;

use super::BATCH;
use super::backprop::{Reversible, Worker};
use super::episode::Episode;
use super::losses::Losses;
use super::optimiser::Optimiser;
use crate::model::Random;
use crate::network::planar::{Policy, PolicyNetwork, PolicyWeights};

/// The learning rate rises over this many steps, while the optimiser's moment estimates settle.
const WARM_UP: u64 = 100;

/// Draws an episode from a random game.
pub type Draw<'a> = &'a (dyn Fn(&mut Random) -> Episode + Sync);

/// One thread's share of the work. An episode may run on from one batch into the next.
struct Share {
    worker: Worker,
    random: Random,
    episode: Option<Episode>,
    /// The examples that it has learned from, and their cells.
    examples: u64,
    cells: u64,
}

impl Share {
    /// Learns from as many cells as `count` examples have on average. Boards differ in size, so with equal numbers of
    /// examples one thread would wait for another.
    fn learn(&mut self, count: u64, network: &Reversible, draw: Draw) -> Losses {
        let (mut losses, earlier) = (Losses::default(), self.cells);
        while losses.examples == 0 || (self.cells - earlier) * self.examples < count * self.cells {
            let episode = self.episode.get_or_insert_with(|| draw(&mut self.random));
            let Some(example) = episode.next_example() else {
                self.episode = None;
                continue;
            };
            let targets = &mut |prediction: &_| episode.targets(&example, prediction);
            losses = losses.plus(self.worker.learn(network, &example.planes, targets));
            self.examples += 1;
            self.cells += example.planes.side.pow(2) as u64;
        }
        losses
    }
}

pub struct Descent {
    pub weights: PolicyWeights,
    steps: u64,
    optimiser: Optimiser,
    shares: Vec<Share>,
}

impl Descent {
    pub fn new(weights: PolicyWeights, seed: u64) -> Self {
        let share = |thread| Share {
            worker: Worker::new(weights.shape()),
            random: Random::stream(seed, thread),
            episode: None,
            examples: 0,
            cells: 0,
        };
        let shares = (0..BATCH.min(rayon::current_num_threads() as u64)).map(share).collect();
        Self { steps: 0, optimiser: Optimiser::new(weights.shape()), shares, weights }
    }

    /// Learns from the batch that follows the first `done` of a run's `steps`. Over that run, the learning rate falls
    /// linearly from `rate` to zero.
    pub fn step(&mut self, rate: f32, done: u64, steps: u64, draw: Draw) -> Losses {
        let (network, threads) = (Reversible::new(&self.weights), self.shares.len());
        let learn = |(thread, share): (usize, &mut Share)| {
            share.learn((BATCH - thread as u64).div_ceil(threads as u64), &network, draw)
        };
        let losses = self.shares.par_iter_mut().enumerate().map(learn).reduce(Losses::default, Losses::plus);
        let (Share { worker: total, .. }, others) = self.shares.split_first_mut().expect("a pool has a thread");
        for other in others {
            for ((_, sums), (_, terms)) in total.gradients.tensors_mut().zip(other.worker.gradients.tensors_mut()) {
                sums.add(terms);
                terms.values_mut().fill(0.0);
            }
        }
        self.steps += 1;
        let warm_up = self.steps as f32 / WARM_UP.min(steps / 4 + 1) as f32;
        let rate = rate * warm_up.min(1.0 - done as f32 / steps as f32);
        // Both optimisers normalise their steps, so the sum serves as well as the mean.
        self.optimiser.step(&mut self.weights, &mut total.gradients, rate, self.steps);
        losses
    }

    /// The policy file of the weights as they stand, or `None` if they have diverged.
    pub fn to_bytes(&self, game: &'static str, patterns: &[u8]) -> Option<Vec<u8>> {
        let policy = || Policy { game, network: PolicyNetwork::new(self.weights.clone()), patterns: patterns.into() };
        (!self.weights.has_diverged()).then(|| policy().to_bytes())
    }
}
