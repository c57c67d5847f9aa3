//! Learning from recorded games which move is played. A planar policy also learns who owns each cell at the end, and
//! guides Monte Carlo tree search. A move model guides the strength levels.

mod backprop;
mod examples;
mod games;
mod move_model;
mod optimiser;
mod playout_patterns;
#[cfg(test)]
mod tests;
mod trainer;

use std::error::Error;
use std::path::Path;

use crate::model::{Imitable, Notation, NotationError, Planar};
use crate::network::NetworkError;
use crate::network::move_model::MoveModel;
use crate::network::planar::Policy;
use crate::records::suite::Case;
pub use backprop::Losses;
use games::Games;
use move_model::MoveCorpus;
use trainer::PlanarCorpus;

pub const BATCH: u64 = 128;
/// A training reports its losses and hands over its policy this many times.
const STAGES: u64 = 20;
/// The number of held-out moves that are tested after a stage, and after the last stage.
const HELD_OUT_MOVES: [usize; 2] = [4000, 50_000];

#[derive(Clone, Copy, Debug)]
pub struct PolicySchedule {
    /// The depth of a planar policy.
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

type Opened = Result<Box<dyn Corpus>, NetworkError>;

/// What `imitate` needs from a game, as plain values.
#[derive(Clone, Copy)]
pub struct PolicyLearner {
    /// Makes an empty corpus, whose training will start from the weights in a file, or else from random ones.
    pub corpus: fn(Option<&Path>) -> Opened,
    /// Whether the network's depth can be chosen.
    pub has_blocks: bool,
    pub usual_rate: f32,
}

impl PolicyLearner {
    pub fn planar<G: Planar + Notation>() -> Self {
        let corpus = |from: Option<&Path>| -> Opened {
            Ok(Box::new(PlanarCorpus { games: Games::<G>::new(), start: from.map(Policy::load::<G>).transpose()? }))
        };
        Self { corpus, has_blocks: true, usual_rate: 0.02 }
    }

    pub fn move_model<G: Imitable + Notation>() -> Self {
        let corpus = |from: Option<&Path>| -> Opened {
            Ok(Box::new(MoveCorpus { games: Games::<G>::new(), start: from.map(MoveModel::load::<G>).transpose()? }))
        };
        Self { corpus, has_blocks: false, usual_rate: 0.15 }
    }
}

/// The recorded games that a policy learns from and the weights that it starts from, with the type of the game erased.
pub trait Corpus {
    fn add(&mut self, case: Case) -> Result<(), NotationError>;

    /// Counts the training games, their moves, and the held-out games.
    fn counts(&self) -> [usize; 3];

    /// The depth of the planar policy that the training starts from.
    fn start_blocks(&self) -> Option<usize> {
        None
    }

    /// Trains a policy. An error from `report` ends the training.
    fn train(&self, schedule: PolicySchedule, report: &dyn Fn(Event) -> Done) -> Done;
}

/// A training in progress.
trait Training {
    /// Learns from the next batch.
    fn step(&mut self) -> Losses;

    /// The file of the weights as they stand.
    fn to_bytes(&self) -> Result<Vec<u8>, &'static str>;

    /// Sums the losses on about `most` held-out moves.
    fn held_out_losses(&self, most: usize) -> Losses;
}

fn train_in_stages(training: &mut dyn Training, steps: u64, report: &dyn Fn(Event) -> Done) -> Done {
    let stages = STAGES.min(steps);
    for stage in 1..=stages {
        let (mut losses, is_last) = (Losses::default(), stage == stages);
        for _ in steps * (stage - 1) / stages..steps * stage / stages {
            losses = losses.plus(training.step());
            report(Event::Batch)?;
        }
        report(Event::Trained { bytes: &training.to_bytes()?, is_last })?;
        let held_out = training.held_out_losses(HELD_OUT_MOVES[usize::from(is_last)]);
        report(Event::Tested { training: losses, held_out })?;
    }
    Ok(())
}
