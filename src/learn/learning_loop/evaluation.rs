//! Self-play and training for an evaluation: an NNUE, pattern tables or a pattern network.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use super::folder::CHECKPOINT;
use super::gate::GateRules;
use super::state::Stage;
use super::{Failure, LearningLoop, Plan, Stages};
use crate::arena::Sprt;
use crate::learn::data::{self, Dataset, Labelling};
use crate::learn::selfplay::{OpeningBook, Output, SelfPlay, file};
use crate::learn::training::{Decay, Schedule, Training};
use crate::learn::{Learner, nnue};
use crate::network::{Kind, NetworkError, Weights};

/// A position takes about this many bytes in a self-play file.
const BYTES_A_POSITION: u64 = 4;
/// The first network counts for this many positions: the decay towards it is this divided by the number of positions.
const ANCHOR_POSITIONS: f32 = 5e6;
/// With few games, a stronger decay towards the first network would leave nothing learned.
const STRONGEST_ANCHOR: f32 = 2.0;
const NNUE_RATE: f32 = 0.002;
/// A folder that starts from random weights begins with a generation of this many positions, and then doubles its games.
/// Its first games are so poor that more of them would teach nothing.
const FIRST_POSITIONS: u64 = 100_000;
/// For the same reason, it trains only on the games of so many of its latest generations.
const RECENT_GENERATIONS: usize = 3;
/// The mean distance in plies of the scores that a label blends in. From scratch only the ends of games mean anything, and
/// a short distance would take dozens of generations to carry that knowledge back to the opening.
const SCRATCH_LOOK_AHEAD: f32 = 32.0;
const PATTERN_TABLES_RATE: f32 = 0.012;

const DEFAULT_NODES: u64 = 80;
const DEFAULT_POSITIONS: u64 = 8_000_000;

pub struct EvaluationStages<'a> {
    pub learner: &'a Learner,
    pub book: OpeningBook,
    /// Self-play stops most games after this many plies.
    pub plies: Option<usize>,
    /// A narrower starting network is widened to this.
    pub neurons: Option<usize>,
}

impl EvaluationStages<'_> {
    fn weights(&self, run: &LearningLoop, name: &str) -> Result<Weights, Failure> {
        Weights::load(&run.folder.file(name), self.learner.shape).map_err(run.folder.about(name))
    }

    fn blank(&self) -> Weights {
        Weights::Network(nnue::blank(self.learner).into())
    }

    /// Whether the first network has random weights, so that there is nothing in it to keep.
    fn is_from_scratch(&self, run: &LearningLoop) -> Result<bool, Failure> {
        Ok(self.weights(run, &run.start())? == self.blank())
    }

    /// Returns `None` if the training was interrupted.
    fn fit(&self, run: &mut LearningLoop, data: &Dataset, start: &Weights) -> Result<Option<Weights>, Failure> {
        let to_start = (ANCHOR_POSITIONS / data.census.positions as f32).min(STRONGEST_ANCHOR);
        let (rate, to_zero) = match start.kind() {
            Kind::Nnue => (NNUE_RATE, 0.0),
            Kind::PatternTables => (PATTERN_TABLES_RATE, 0.0),
            Kind::PatternNetwork => self.learner.pattern_network_rate_and_decay(true),
        };
        let decay = Decay { to_zero, to_start };
        let mut schedule = Schedule { epochs: 4, rate, decay, huber: self.learner.huber, seed: run.seed() };
        if self.is_from_scratch(run)? {
            // There is nothing to forget, and training costs little beside self-play.
            let decay = Decay { to_zero: 0.01, to_start: 0.0 };
            schedule = Schedule { epochs: 16, rate: 2.0 * rate, decay, huber: None, ..schedule };
        }
        let trainer = self.learner.trainer(schedule, Some(start), self.neurons, start.kind())?;
        let (mut training, mut saved) = (Training::new(trainer, data, schedule), Ok(()));
        if let Some(Err(_)) = run.folder.read(CHECKPOINT)?.map(|bytes| training.restore(&bytes)) {
            run.warn("the checkpoint no longer fits, so training starts again".into());
        }
        let mut before_batch = |training: &mut Training| {
            run.progress("training", training.fraction_done());
            let is_over = run.is_over();
            if is_over || run.is_save_due() {
                let written = training.save(&run.folder.file(CHECKPOINT)).map_err(run.folder.about(CHECKPOINT));
                saved = written.and_then(|()| run.save());
            }
            if is_over || saved.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let weights = training.run(&mut before_batch, &|_, _, _| ())?;
        saved.map(|()| weights)
    }
}

impl Stages for EvaluationStages<'_> {
    fn gate_rules(&self) -> GateRules {
        GateRules { option: "EvalFile", nodes: 2000, sprt: Sprt::between(0.0, 15.0), most_games: 3000 }
    }

    fn extension(&self) -> &'static str {
        "net"
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>, NetworkError> {
        Weights::load(path, self.learner.shape).map(|weights| weights.to_bytes())
    }

    fn usual_start(&self) -> Vec<u8> {
        // `neurons` asks for an NNUE, even where another kind is embedded.
        let suits = |weights: &Weights| self.neurons.is_none() || weights.network().is_some();
        (self.learner.embedded)().filter(suits).unwrap_or_else(|| self.blank()).to_bytes()
    }

    fn check(&self, run: &LearningLoop) -> Result<(), Failure> {
        let (name, origin) = (run.start(), self.weights(run, &run.start())?);
        match self.neurons {
            Some(_) if origin.network().is_none() => {
                Err(format!("{name} holds {}, whose size --neurons cannot change", origin.kind().name()).into())
            }
            Some(neurons) if neurons < origin.neurons() => {
                Err(format!("{name} has {} neurons, and cannot be narrowed to {neurons}", origin.neurons()).into())
            }
            _ => Ok(()),
        }
    }

    /// Plays until the folder has grown enough. Games that other machines add count too. Strength grows with the logarithm
    /// of the data, so a generation adds at least half as many positions as the folder holds.
    fn play(&self, run: &mut LearningLoop, enough: Option<Instant>) -> Result<(), Failure> {
        let (Plan { game, nodes, positions, hash, threads, .. }, Self { learner, book, plies, .. }) = (run.plan, self);
        let (nodes, positions) = (nodes.unwrap_or(DEFAULT_NODES), positions.unwrap_or(DEFAULT_POSITIONS));
        let (name, is_from_scratch) = (run.games_of(run.state.generation()), self.is_from_scratch(run)?);
        let mut output = (learner.open_output)(&run.folder.file(&name)).map_err(run.folder.about(&name))?;
        let weights = Some(self.weights(run, &run.best())?);
        let selfplay =
            SelfPlay { weights, book, seed: run.seed(), nodes, max_lead: None, plies: *plies, hash, threads };
        while !run.is_over() {
            let files = run.folder.games()?;
            let is_usable = |(name, _): &&(String, u64)| file::is_of(&run.folder.file(name), game.name);
            let bytes: u64 = files.iter().filter(is_usable).map(|(_, length)| length).sum();
            // The user may have cleared old games away.
            run.state.trained_bytes = run.state.trained_bytes.min(bytes);
            let trained = run.state.trained_bytes / BYTES_A_POSITION;
            let least = if is_from_scratch { positions.min(trained.max(FIRST_POSITIONS)) } else { positions };
            let wanted = least.max(trained / 2);
            let (added, earlier) = ((bytes - run.state.trained_bytes) / BYTES_A_POSITION, output.positions);
            let is_late = || enough.is_some_and(|enough| Instant::now() >= enough);
            if added >= wanted || is_late() {
                run.state.trained_bytes = bytes;
                return run.begin_training(files);
            }
            let mut played = |output: &Output| {
                let added = added + output.positions - earlier;
                run.progress("self-play", added as f64 / wanted as f64);
                let is_due = added >= wanted || is_late() || run.is_over() || run.is_save_due();
                if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            (learner.self_play)(&selfplay, &mut output, u64::MAX, &mut played).map_err(run.folder.about(&name))?;
            run.save()?;
        }
        Ok(())
    }

    /// Training starts from the folder's first network, and uses all the games, since continuing from the best network
    /// would overfit the oldest ones. A folder that began from scratch does continue, and leaves the oldest games out.
    fn train(&self, run: &mut LearningLoop, files: &[(String, u64)]) -> Result<(), Failure> {
        let best = self.weights(run, &run.best())?;
        let (start, outdated, look_ahead) = if self.is_from_scratch(run)? {
            (best.clone(), run.games_before_latest(RECENT_GENERATIONS), SCRATCH_LOOK_AHEAD)
        } else {
            (self.weights(run, &run.start())?, Vec::new(), self.learner.look_ahead)
        };
        let for_patterns = start.network().is_none();
        let labelling = Labelling { look_ahead, result_weight: 0.0, max_lead: None, for_patterns };
        let mut data = (self.learner.dataset)(labelling, data::DEFAULT_MEBIBYTES << 20);
        for (name, length) in files.iter().filter(|(name, _)| !outdated.contains(name)) {
            let path = run.folder.file(name);
            if let Some(cause) = data.add(&path, *length).unwrap_or_else(|cause| Some(format!("skipped: {cause}"))) {
                run.warn(format!("{}: {cause}", path.display()));
            }
            if run.is_over() {
                return Ok(());
            }
        }
        if data.census.positions == 0 {
            run.state.stage = Stage::Playing;
            return Ok(());
        }
        let neurons = self.neurons.unwrap_or(0).max(start.neurons());
        let Some(candidate) = self.fit(run, &data, &start)? else { return Ok(()) };
        run.begin_gating(&candidate.to_bytes(), data.census.positions as u64, neurons, neurons == best.neurons())
    }
}
