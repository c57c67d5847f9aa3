//! Learning which move is played. A move model learns from recorded games, and guides the strength levels. A planar policy
//! also learns from its own play, and learns how the game ends. It guides Monte Carlo tree search.

mod backprop;
pub(super) mod descent;
mod episode;
pub(super) mod games;
mod initialisation;
mod losses;
mod move_model;
mod optimiser;
mod playout_patterns;
mod returns;
pub mod searched_game;
pub(super) mod self_play;
#[cfg(test)]
mod tests;
mod trainer;

use std::error::Error;
use std::path::Path;

use super::learning_loop::policy::{PolicyLoop, PolicyStages};
use crate::engine::Playable;
use crate::model::{Imitable, Notation, NotationError, Planar};
use crate::network::NetworkError;
use crate::network::move_model::MoveModel;
use crate::network::planar::{Policy, PolicyShape};
use crate::records::suite::Case;
use games::Games;
pub use losses::Losses;
use move_model::MoveCorpus;
use trainer::PlanarCorpus;

pub const BATCH: u64 = 128;
/// A training reports its losses and hands over its policy this many times.
const STAGES: u64 = 20;
/// The number of held-out moves that are tested after a stage, and after the last stage.
const HELD_OUT_MOVES: [usize; 2] = [2000, 50_000];

#[derive(Clone, Copy, Debug)]
pub struct PolicySchedule {
    /// The depth and the width of a planar policy.
    pub blocks: usize,
    pub channels: usize,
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
    /// Whether the network's size can be chosen.
    pub has_blocks: bool,
    pub usual_rate: f32,
    /// Makes the stages of `learn`, if the policy can also learn from its own play.
    pub stages: Option<fn() -> Box<dyn PolicyLoop>>,
}

impl PolicyLearner {
    pub fn planar<G: Playable + Planar>() -> Self {
        let corpus = |from: Option<&Path>| -> Opened {
            Ok(Box::new(PlanarCorpus { games: Games::<G>::new(), start: from.map(Policy::load::<G>).transpose()? }))
        };
        Self { corpus, has_blocks: true, usual_rate: 0.02, stages: Some(PolicyStages::<G>::boxed) }
    }

    pub fn move_model<G: Imitable + Notation>() -> Self {
        let corpus = |from: Option<&Path>| -> Opened {
            Ok(Box::new(MoveCorpus { games: Games::<G>::new(), start: from.map(MoveModel::load::<G>).transpose()? }))
        };
        Self { corpus, has_blocks: false, usual_rate: 0.15, stages: None }
    }
}

/// The recorded games that a policy learns from and the weights that it starts from, with the type of the game erased.
pub trait Corpus {
    fn add(&mut self, case: Case) -> Result<(), NotationError>;

    /// Counts the training games, their moves, and the held-out games.
    fn counts(&self) -> [usize; 3];

    /// The shape of the planar policy that the training starts from.
    fn start_shape(&self) -> Option<PolicyShape> {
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
