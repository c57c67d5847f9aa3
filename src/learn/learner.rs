//! What self-play and training need from a game, as plain values, so that they are compiled only once.

use std::io;
use std::path::Path;

use super::data::{Dataset, Labelling};
use super::nnue::NnueTrainer;
use super::pattern_network::PatternNetworkTrainer;
use super::patterns::PatternTrainer;
use super::selfplay::file::FileError;
use super::selfplay::{AfterGame, OpeningBook, Output, SelfPlay};
use super::training::{Schedule, Trainer};
use crate::engine::Learnable;
use crate::model::patterns::{NetworkLayout, TableLayout};
use crate::network::{FromWeights, Kind, Network, Shape, Weights};
use crate::records::suite::Case;

pub struct Learner {
    pub shape: Shape,
    /// The score that stands for log-odds of 1.
    pub scale: i32,
    pub look_ahead: f32,
    pub huber: Option<f32>,
    pub symmetries: usize,
    /// Maps an input to its image under a symmetry.
    pub image: fn(u16, usize) -> u16,
    pub pattern_tables: Option<TableLayout>,
    pub pattern_network: Option<NetworkLayout>,
    /// Gives the weights that the game ships with, if it has any.
    pub embedded: fn() -> Option<Weights>,
    pub dataset: fn(Labelling, usize) -> Dataset,
    pub add_opening: fn(&mut OpeningBook, &Case) -> Result<(), String>,
    pub open_output: fn(&Path) -> Result<Output, FileError>,
    /// Calls [`SelfPlay::run`] for the game.
    pub self_play: fn(&SelfPlay, &mut Output, u64, AfterGame) -> io::Result<()>,
}

impl Learner {
    pub fn of<G: Learnable>() -> Self {
        Self {
            shape: Shape::of::<G>(),
            scale: G::SCALE,
            look_ahead: G::LOOK_AHEAD,
            huber: G::HUBER,
            symmetries: G::SYMMETRIES,
            image: G::image,
            pattern_tables: G::PATTERNS.and_then(|patterns| patterns.tables),
            pattern_network: G::PATTERNS.map(|patterns| patterns.network),
            embedded: || {
                let nothing = Weights::Network(Network::zeroed(Shape::of::<G>(), G::SCALE).into());
                G::Evaluator::create(None).weights().filter(|weights| *weights != nothing)
            },
            dataset: Dataset::new::<G>,
            add_opening: OpeningBook::add::<G>,
            open_output: Output::open::<G>,
            self_play: |settings, output, games, after_game| settings.run::<G>(output, games, after_game),
        }
    }

    /// The usual learning rate and weight decay of a pattern network. AdaGrad starts afresh on a trained network, and the
    /// full rate would undo much of what that has learned.
    pub fn pattern_network_rate_and_decay(&self, is_trained: bool) -> (f32, f32) {
        let rate = self.pattern_network.map_or(0.0, |layout| layout.rate);
        (if is_trained { 0.3 * rate } else { rate }, 0.002)
    }

    /// Chooses the trainer by the kind of `start`. Without a `start`, `kind` decides.
    pub fn trainer(
        &self,
        schedule: Schedule,
        start: Option<&Weights>,
        neurons: Option<usize>,
        kind: Kind,
    ) -> Result<Box<dyn Trainer>, String> {
        let tables = self.pattern_tables.ok_or(format!("{} has no pattern tables", self.shape.game));
        let layout = self.pattern_network.ok_or(format!("{} has no pattern network", self.shape.game));
        Ok(match (start, kind) {
            (Some(Weights::Network(start)), _) => Box::new(NnueTrainer::new(self, schedule, Some(start), neurons)),
            (Some(Weights::Patterns(start)), _) => Box::new(PatternTrainer::new(self, tables?, Some(start))),
            (Some(Weights::PatternNetwork(start)), _) => {
                Box::new(PatternNetworkTrainer::new(self, layout?, Some(start), schedule.seed))
            }
            (None, Kind::Nnue) => Box::new(NnueTrainer::new(self, schedule, None, neurons)),
            (None, Kind::PatternTables) => Box::new(PatternTrainer::new(self, tables?, None)),
            (None, Kind::PatternNetwork) => Box::new(PatternNetworkTrainer::new(self, layout?, None, schedule.seed)),
        })
    }
}
