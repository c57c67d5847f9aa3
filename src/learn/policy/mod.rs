//! Learning a policy from recorded games: which move was played, and who owned each cell at the end.

mod backprop;
mod examples;
mod optimiser;
mod playout_patterns;
#[cfg(test)]
mod tests;
mod trainer;

use std::error::Error;
use std::path::Path;

use crate::model::{Notation, NotationError, Planar};
use crate::network::NetworkError;
use crate::network::planar::Policy;
use crate::records::suite::Case;
pub use backprop::Losses;
use examples::Games;
use trainer::PolicyTrainer;

pub const BATCH: u64 = 128;
/// A training reports its losses and hands over its policy this many times.
const STAGES: u64 = 20;
/// The number of held-out moves that are tested after a stage, and after the last stage.
const HELD_OUT_MOVES: [usize; 2] = [4000, 50_000];

#[derive(Clone, Copy, Debug)]
pub struct PolicySchedule {
    pub blocks: usize,
    pub steps: u64,
    /// The peak learning rate. It falls linearly to zero.
    pub rate: f32,
    pub seed: u64,
}

pub enum Event<'a> {
    Batch,
    /// A stage has ended, and these are the bytes of its policy file.
    Trained {
        bytes: &'a [u8],
        is_last: bool,
    },
    Tested {
        training: Losses,
        held_out: Losses,
    },
}

type Done = Result<(), Box<dyn Error>>;

/// What `imitate` needs from a game, as plain values.
#[derive(Clone, Copy)]
pub struct PolicyLearner {
    pub load: fn(&Path) -> Result<Policy, NetworkError>,
    pub corpus: fn() -> Box<dyn Corpus>,
}

impl PolicyLearner {
    pub fn of<G: Planar + Notation>() -> Self {
        Self { load: Policy::load::<G>, corpus: || Box::new(Games::<G>::new()) }
    }
}

/// The recorded games that a policy learns from, with the type of the game erased.
pub trait Corpus {
    fn add(&mut self, case: Case) -> Result<(), NotationError>;

    /// Counts the training games, their moves, and the held-out games.
    fn counts(&self) -> [usize; 3];

    /// Trains a policy. An error from `report` ends the training.
    fn train(&self, schedule: PolicySchedule, start: Option<&Policy>, report: &dyn Fn(Event) -> Done) -> Done;
}

impl<G: Planar + Notation> Corpus for Games<G> {
    fn add(&mut self, case: Case) -> Result<(), NotationError> {
        Games::add(self, case)
    }

    fn counts(&self) -> [usize; 3] {
        [self.training.len(), self.moves(), self.held_out.len()]
    }

    fn train(&self, schedule: PolicySchedule, start: Option<&Policy>, report: &dyn Fn(Event) -> Done) -> Done {
        let mut trainer = PolicyTrainer::new::<G>(schedule, start.map(|start| &start.weights));
        let patterns = playout_patterns::fit(self, start.map(|start| &start.patterns[..]));
        let stages = STAGES.min(schedule.steps);
        for stage in 1..=stages {
            let (mut training, is_last) = (Losses::default(), stage == stages);
            while trainer.steps < schedule.steps * stage / stages {
                training = training.plus(trainer.step(self));
                report(Event::Batch)?;
            }
            let bytes =
                &Policy { game: G::NAME, weights: trainer.weights.clone(), patterns: patterns.clone() }.to_bytes();
            Policy::from_bytes::<G>(bytes).map_err(|_| "the weights have run away: try a lower --rate")?;
            report(Event::Trained { bytes, is_last })?;
            let held_out = trainer.held_out_losses(self, HELD_OUT_MOVES[usize::from(is_last)]);
            report(Event::Tested { training, held_out })?;
        }
        Ok(())
    }
}
