//! The learning loop, which repeats self-play, training and a gating match in one folder.
//!
//! Every stage can be interrupted at any point, and resumes from what the folder holds.

mod folder;
mod gate;
mod state;

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::data::{self, Dataset, Labelling};
use super::selfplay::{OpeningBook, Output, SelfPlay, file};
use super::training::{Decay, Schedule, Training};
use super::{Learner, nnue};
use crate::arena::{Standings, Totals, Verdict};
use crate::engine::GameId;
use crate::model::Random;
use crate::network::{Kind, Weights};
use folder::{BEST, CHECKPOINT, Folder, START};
pub use state::Generation;
use state::{Gate, Stage, State};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The state is saved this often, so a kill loses no more work than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);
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

pub const DEFAULT_NODES: u64 = 80;
pub const DEFAULT_POSITIONS: u64 = 8_000_000;

pub struct Recipe {
    /// Self-play searches this many nodes for each move.
    pub nodes: u64,
    /// Self-play stops most games after this many plies.
    pub plies: Option<usize>,
    pub hash: usize,
    /// A generation adds at least this many positions. Strength grows with the logarithm of the data, so a generation
    /// also adds at least half as many positions as the folder holds.
    pub positions: u64,
    /// A narrower starting network is widened to this.
    pub neurons: Option<usize>,
}

pub enum Event<'a> {
    Progress { generation: usize, stage: &'static str, fraction: f64 },
    Warning(String),
    Judged(&'a Generation),
}

pub struct Plan<'a> {
    pub game: GameId,
    pub learner: &'a Learner,
    pub recipe: Recipe,
    pub book: &'a OpeningBook,
    pub threads: usize,
    pub deadline: Option<Instant>,
    pub stop: &'a AtomicBool,
    pub report: &'a (dyn Fn(Event) + Sync),
}

pub struct LearningLoop<'a> {
    plan: Plan<'a>,
    folder: Folder,
    state: State,
    /// The processor time that earlier processes have spent on the folder.
    earlier_seconds: f64,
    saved: Instant,
    /// The first network has random weights, so there is nothing in it to keep.
    is_from_scratch: bool,
}

impl<'a> LearningLoop<'a> {
    /// `start` and `seed` apply only to a new folder. They default to the embedded network and a random seed.
    pub fn open(path: &Path, plan: Plan<'a>, start: Option<Weights>, seed: Option<u64>) -> Result<Self, Failure> {
        let folder = Folder::open(path, plan.learner.shape)?;
        let state = folder.state()?;
        let known = [BEST, START].into_iter().find(|name| folder.has(name));
        let first = match (known, start.clone()) {
            (Some(name), _) => folder.network(name)?,
            (None, Some(start)) => start,
            (None, None) => {
                // `neurons` asks for an NNUE, even where another kind is embedded.
                let suits = |weights: &Weights| plan.recipe.neurons.is_none() || weights.network().is_some();
                let blank = || Weights::Network(nnue::blank(plan.learner).into());
                (plan.learner.embedded)().filter(suits).unwrap_or_else(blank)
            }
        };
        for name in [BEST, START].into_iter().filter(|name| !folder.has(name)) {
            folder.write(name, &first.to_bytes())?;
        }
        let origin = folder.network(START)?;
        if start.is_some_and(|start| start != origin)
            || seed.zip(state.as_ref()).is_some_and(|(seed, state)| seed != state.seed)
        {
            (plan.report)(Event::Warning("the folder is not new, so it keeps its own networks and seed".into()));
        }
        if plan.recipe.neurons.is_some() && origin.network().is_none() {
            return Err(format!("{START} holds {}, whose size --neurons cannot change", origin.kind().name()).into());
        }
        if let Some(neurons) = plan.recipe.neurons.filter(|&neurons| neurons < origin.neurons()) {
            return Err(format!("{START} has {} neurons, and cannot be narrowed to {neurons}", origin.neurons()).into());
        }
        if state.is_none() {
            folder.set_log_aside()?;
        }
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(path) >> 24);
        let state = state.unwrap_or_else(|| State::new(plan.game.name, seed));
        folder.save(&state)?;
        folder.write_log(&state)?;
        let is_from_scratch = origin == Weights::Network(nnue::blank(plan.learner).into());
        Ok(Self { plan, folder, is_from_scratch, earlier_seconds: state.core_seconds, state, saved: Instant::now() })
    }

    /// Runs until the deadline or a stop, and trains on the caller's rayon pool. Returns the folder's core-hours, and
    /// the generation of its best network.
    pub fn run(mut self) -> Result<(f64, Option<usize>), Failure> {
        // The first self-play stage ends after three fifths of the time, so that even a short run reaches a match.
        let mut enough = self.plan.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) * 2 / 5);
        while !self.is_over() {
            match self.state.stage.clone() {
                Stage::Playing => self.play(enough.take())?,
                Stage::Training(files) => self.train(&files)?,
                Stage::Gating(_) if self.folder.network(&self.candidate()).is_err() => {
                    self.state.stage = Stage::Training(self.folder.games()?);
                }
                Stage::Gating(gate) => self.judge(gate)?,
            }
            self.save()?;
        }
        Ok((self.core_hours(), self.state.generations.iter().rfind(|row| row.accepted).map(|row| row.generation)))
    }

    fn core_hours(&self) -> f64 {
        self.state.core_seconds / 3600.0
    }

    fn is_over(&self) -> bool {
        self.plan.stop.load(Relaxed) || self.plan.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn save(&mut self) -> Result<(), Failure> {
        self.state.core_seconds = self.earlier_seconds + ProcessTime::try_now()?.as_duration().as_secs_f64();
        self.saved = Instant::now();
        self.folder.save(&self.state)
    }

    fn progress(&self, stage: &'static str, fraction: f64) {
        (self.plan.report)(Event::Progress { generation: self.state.generation(), stage, fraction });
    }

    fn seed(&self) -> u64 {
        Random::stream(self.state.seed, self.state.generation() as u64).word()
    }

    fn candidate(&self) -> String {
        format!("generation-{}.net", self.state.generation())
    }

    fn games_of(&self, generation: usize) -> String {
        format!("{}-{}-{generation}.games", self.plan.game, self.state.seed)
    }

    /// Plays until the folder has grown enough. Games that other machines add count too.
    fn play(&mut self, enough: Option<Instant>) -> Result<(), Failure> {
        let Plan { game, learner, book, threads, .. } = self.plan;
        let name = self.games_of(self.state.generation());
        let mut output = (learner.open_output)(&self.folder.file(&name)).map_err(self.folder.about(&name))?;
        let Recipe { nodes, plies, hash, positions, .. } = self.plan.recipe;
        let weights = Some(self.folder.network(BEST)?);
        let selfplay = SelfPlay { weights, book, seed: self.seed(), nodes, max_lead: None, plies, hash, threads };
        while !self.is_over() {
            let files = self.folder.games()?;
            let is_usable = |(name, _): &&(String, u64)| file::is_of(&self.folder.file(name), game.name);
            let bytes: u64 = files.iter().filter(is_usable).map(|(_, length)| length).sum();
            // The user may have cleared old games away.
            self.state.trained_bytes = self.state.trained_bytes.min(bytes);
            let trained = self.state.trained_bytes / BYTES_A_POSITION;
            let least = if self.is_from_scratch { positions.min(trained.max(FIRST_POSITIONS)) } else { positions };
            let wanted = least.max(trained / 2);
            let (added, earlier) = ((bytes - self.state.trained_bytes) / BYTES_A_POSITION, output.positions);
            let is_late = || enough.is_some_and(|enough| Instant::now() >= enough);
            if added >= wanted || is_late() {
                self.folder.remove(CHECKPOINT)?;
                (self.state.trained_bytes, self.state.stage) = (bytes, Stage::Training(files));
                break;
            }
            let mut played = |output: &Output| {
                let added = added + output.positions - earlier;
                self.progress("self-play", added as f64 / wanted as f64);
                let is_due = added >= wanted || is_late() || self.is_over() || self.saved.elapsed() >= SAVE_INTERVAL;
                if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            (learner.self_play)(&selfplay, &mut output, u64::MAX, &mut played).map_err(self.folder.about(&name))?;
            self.save()?;
        }
        Ok(())
    }

    /// Training starts from the folder's first network, and uses all the games, since continuing from the best network
    /// would overfit the oldest ones. A folder that began from scratch does continue, and leaves the oldest games out.
    fn train(&mut self, files: &[(String, u64)]) -> Result<(), Failure> {
        let best = self.folder.network(BEST)?;
        let (start, outdated, look_ahead) = if self.is_from_scratch {
            let outdated = 1..=self.state.generation().saturating_sub(RECENT_GENERATIONS);
            (best.clone(), outdated.map(|generation| self.games_of(generation)).collect(), SCRATCH_LOOK_AHEAD)
        } else {
            (self.folder.network(START)?, Vec::new(), self.plan.learner.look_ahead)
        };
        let for_patterns = start.network().is_none();
        let labelling = Labelling { look_ahead, result_weight: 0.0, max_lead: None, for_patterns };
        let mut data = (self.plan.learner.dataset)(labelling, data::DEFAULT_MEBIBYTES << 20);
        for (name, length) in files.iter().filter(|(name, _)| !outdated.contains(name)) {
            let path = self.folder.file(name);
            if let Some(cause) = data.add(&path, *length).unwrap_or_else(|cause| Some(format!("skipped: {cause}"))) {
                (self.plan.report)(Event::Warning(format!("{}: {cause}", path.display())));
            }
            if self.is_over() {
                return Ok(());
            }
        }
        if data.census.positions == 0 {
            self.state.stage = Stage::Playing;
            return Ok(());
        }
        let neurons = self.plan.recipe.neurons.unwrap_or(0).max(start.neurons());
        let Some(candidate) = self.fit(&data, &start)? else { return Ok(()) };
        self.folder.write(&self.candidate(), &candidate.to_bytes())?;
        let networks = [&self.candidate(), BEST].map(|name| self.folder.file(name));
        let is_as_wide = neurons == best.neurons();
        let nodes = if is_as_wide { gate::NODES } else { gate::nodes_in_equal_time(self.plan.game, &networks)? };
        let positions = data.census.positions as u64;
        self.state.stage = Stage::Gating(Gate { positions, neurons, nodes, totals: Totals::default() });
        self.save()?;
        self.folder.remove(CHECKPOINT)
    }

    /// Returns `None` if the training was interrupted.
    fn fit(&mut self, data: &Dataset, start: &Weights) -> Result<Option<Weights>, Failure> {
        let to_start = (ANCHOR_POSITIONS / data.census.positions as f32).min(STRONGEST_ANCHOR);
        let (rate, to_zero) = match start.kind() {
            Kind::Nnue => (NNUE_RATE, 0.0),
            Kind::PatternTables => (PATTERN_TABLES_RATE, 0.0),
            Kind::PatternNetwork => self.plan.learner.pattern_network_rate_and_decay(true),
        };
        let decay = Decay { to_zero, to_start };
        let mut schedule = Schedule { epochs: 4, rate, decay, huber: Some(0.04), seed: self.seed() };
        if self.is_from_scratch {
            // There is nothing to forget, and training costs little beside self-play.
            let decay = Decay { to_zero: 0.01, to_start: 0.0 };
            schedule = Schedule { epochs: 16, rate: 2.0 * rate, decay, huber: None, ..schedule };
        }
        let trainer = self.plan.learner.trainer(schedule, Some(start), self.plan.recipe.neurons, start.kind())?;
        let (mut training, mut saved) = (Training::new(trainer, data, schedule), Ok(()));
        if let Some(Err(_)) = self.folder.read(CHECKPOINT)?.map(|bytes| training.restore(&bytes)) {
            (self.plan.report)(Event::Warning("the checkpoint no longer fits, so training starts again".into()));
        }
        let mut before_batch = |training: &mut Training| {
            self.progress("training", training.fraction_done());
            let is_over = self.is_over();
            if is_over || self.saved.elapsed() >= SAVE_INTERVAL {
                let written = training.save(&self.folder.file(CHECKPOINT)).map_err(self.folder.about(CHECKPOINT));
                saved = written.and_then(|()| self.save());
            }
            if is_over || saved.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let weights = training.run(&mut before_batch, &|_, _, _| ())?;
        saved.map(|()| weights)
    }

    fn judge(&mut self, mut gate: Gate) -> Result<(), Failure> {
        let networks = [&self.candidate(), BEST].map(|name| self.folder.file(name));
        let gating_match =
            gate::gating_match(self.plan.game, &networks, gate.nodes, self.seed(), self.plan.threads, &gate.totals);
        let mut standings = Standings::of_match(gate.totals);
        let (halt, mut saved) = (AtomicBool::new(false), Ok(()));
        gating_match.play(&mut standings, &halt, |_, standings| {
            let totals = &standings.totals[0];
            self.progress("match", totals.games() as f64 / gate::MOST_GAMES as f64);
            if self.saved.elapsed() >= SAVE_INTERVAL && saved.is_ok() {
                self.state.stage = Stage::Gating(Gate { totals: totals.clone(), ..gate });
                saved = self.save();
            }
            halt.store(saved.is_err() || self.is_over(), Relaxed);
        })?;
        saved?;
        gate.totals = standings.totals.remove(0);
        // The verdict is saved before it is acted on, so that a kill cannot pit the new best against itself.
        self.state.stage = Stage::Gating(gate.clone());
        self.save()?;
        let (Gate { positions, neurons, totals, .. }, generation) = (gate, self.state.generation());
        let verdict = gate::SPRT.verdict(&totals);
        if verdict.is_none() && 2 * totals.pairs() < gate::MOST_GAMES {
            return Ok(());
        }
        let accepted = verdict == Some(Verdict::H1);
        if accepted {
            self.folder.write(BEST, &self.folder.network(&self.candidate())?.to_bytes())?;
        }
        let (games, elo, elo_error, llr) = (totals.games(), totals.elo(), totals.elo_error(), gate::SPRT.llr(&totals));
        let core_hours = self.core_hours();
        let row = Generation { generation, core_hours, positions, neurons, games, elo, elo_error, llr, accepted };
        self.state.generations.push(row.clone());
        self.state.stage = Stage::Playing;
        self.save()?;
        self.folder.write_log(&self.state)?;
        (self.plan.report)(Event::Judged(&row));
        Ok(())
    }
}
