//! The learning loop: self-play, training and a gating match, again and again in one folder.
//!
//! Each stage can be broken off anywhere, and goes on from what the folder holds.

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
use super::patterns::Fitter;
use super::selfplay::{self, Output, Repertoire, SelfPlay, file};
use super::trainer::{self, Decay, Schedule, Trainer};
use crate::arena::{Totals, Verdict};
use crate::engine::{GameId, Learnable};
use crate::model::Random;
use crate::network::patterns::PatternTables;
use crate::network::{FromWeights, Network, Shape, Weights};
use folder::{BEST, CHECKPOINT, Folder, START};
pub use state::Generation;
use state::{Gate, Stage, State};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The most work that a kill can undo.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);
/// In a self-play file, about.
const BYTES_A_POSITION: u64 = 4;
/// With few games, a stronger pull would leave nothing learned.
const STRONGEST_ANCHOR: f32 = 2.0;
const PATTERN_RATE: f32 = 0.012;

pub struct Recipe {
    /// Of self-play, for each move.
    pub nodes: u64,
    /// Where self-play cuts its games short.
    pub plies: Option<usize>,
    pub hash: usize,
    /// The fewest new positions in a generation. Gains follow the logarithm of the data, so a
    /// generation also adds half as many as there are.
    pub positions: u64,
    /// A narrower starting network is widened to this.
    pub neurons: Option<usize>,
    /// What the first network counts for, in positions. Its pull is this over the positions at hand.
    pub anchor: f32,
    pub labelling: Labelling,
    pub schedule: Schedule,
}

impl Recipe {
    /// The most Elo per core-hour in chess, of those in `docs/performance.md`.
    pub const DEFAULT: Self = Self {
        nodes: 80,
        plies: None,
        hash: selfplay::DEFAULT_HASH,
        positions: 8_000_000,
        neurons: None,
        anchor: 5e6,
        labelling: Labelling { look_ahead: 4.0, result_weight: 0.0, max_lead: None, for_patterns: false },
        schedule: Schedule {
            epochs: 4,
            rate: 0.002,
            decay: Decay { to_zero: 0.0, to_start: 0.0 },
            huber: Some(0.04),
            seed: 0,
        },
    };
}

pub enum Event<'a> {
    Progress { generation: usize, stage: &'static str, fraction: f64 },
    Warning(String),
    Judged(&'a Generation),
}

pub struct Plan<'a> {
    pub game: GameId,
    pub recipe: Recipe,
    pub repertoire: &'a Repertoire,
    pub threads: usize,
    pub deadline: Option<Instant>,
    pub stop: &'a AtomicBool,
    pub report: &'a (dyn Fn(Event) + Sync),
}

pub struct Campaign<'a> {
    plan: Plan<'a>,
    folder: Folder,
    state: State,
    /// The folder's processor time before this process.
    earlier_seconds: f64,
    saved: Instant,
}

impl<'a> Campaign<'a> {
    /// `start` and `seed` count only in a new folder. By default they are the embedded network,
    /// and a seed that no other machine has.
    pub fn open<G: Learnable>(
        path: &Path,
        plan: Plan<'a>,
        start: Option<Weights>,
        seed: Option<u64>,
    ) -> Result<Self, Failure> {
        let folder = Folder::open(path, Shape::of::<G>())?;
        let state = folder.state()?;
        let known = [BEST, START].into_iter().find(|name| folder.has(name));
        let first = match (known, start.clone()) {
            (Some(name), _) => folder.network(name)?,
            (None, Some(start)) => start,
            (None, None) => {
                // `neurons` asks for a network, even where pattern tables are embedded.
                let suits = |weights: &Weights| plan.recipe.neurons.is_none() || weights.network().is_some();
                G::Evaluator::create(None).weights().filter(suits).unwrap_or_else(|| trainer::blank::<G>().into())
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
            return Err(format!("{START} holds pattern tables, which have no neurons").into());
        }
        if let Some(neurons) = plan.recipe.neurons.filter(|&neurons| neurons < origin.neurons()) {
            return Err(format!("{START} has {} neurons, and cannot be narrowed to {neurons}", origin.neurons()).into());
        }
        if state.is_none() {
            folder.set_log_aside()?;
        }
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(path) >> 24);
        let state = state.unwrap_or_else(|| State::new(G::NAME, seed));
        folder.save(&state)?;
        folder.write_log(&state)?;
        Ok(Self { plan, folder, earlier_seconds: state.core_seconds, state, saved: Instant::now() })
    }

    /// Works until the deadline or a stop, on the threads of the current rayon pool among others.
    /// Returns the folder's core-hours, and the generation of its best network.
    pub fn run<G: Learnable>(mut self) -> Result<(f64, Option<usize>), Failure> {
        // However short the run, its first generation is cut to fit.
        let mut enough = self.plan.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) * 2 / 5);
        while !self.is_over() {
            match self.state.stage.clone() {
                Stage::Playing => self.play::<G>(enough.take())?,
                Stage::Training(files) => self.train::<G>(&files)?,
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
        Ok(self.folder.save(&self.state)?)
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

    /// Plays until the folder has grown enough, by this machine's games or by another's.
    fn play<G: Learnable>(&mut self, enough: Option<Instant>) -> Result<(), Failure> {
        let name = format!("{}-{}-{}.games", G::NAME, self.state.seed, self.state.generation());
        let mut output = Output::open::<G>(&self.folder.file(&name)).map_err(self.folder.about(&name))?;
        let Recipe { nodes, plies, hash, positions, labelling: Labelling { max_lead, .. }, .. } = self.plan.recipe;
        let weights = Some(self.folder.network(BEST)?);
        let Plan { repertoire, threads, .. } = self.plan;
        let selfplay = SelfPlay { weights, repertoire, seed: self.seed(), nodes, max_lead, plies, hash, threads };
        while !self.is_over() {
            let files = self.folder.games()?;
            let is_usable = |(name, _): &&(String, u64)| file::is_of(&self.folder.file(name), G::NAME);
            let bytes: u64 = files.iter().filter(is_usable).map(|(_, length)| length).sum();
            // The user may have cleared old games away.
            self.state.trained_bytes = self.state.trained_bytes.min(bytes);
            let wanted = positions.max(self.state.trained_bytes / BYTES_A_POSITION / 2);
            let (added, earlier) = ((bytes - self.state.trained_bytes) / BYTES_A_POSITION, output.positions);
            let is_late = || enough.is_some_and(|enough| Instant::now() >= enough);
            if added >= wanted || is_late() {
                self.folder.remove(CHECKPOINT)?;
                (self.state.trained_bytes, self.state.stage) = (bytes, Stage::Training(files));
                break;
            }
            let played = |output: &Output| {
                let added = added + output.positions - earlier;
                self.progress("self-play", added as f64 / wanted as f64);
                let is_due = added >= wanted || is_late() || self.is_over() || self.saved.elapsed() >= SAVE_INTERVAL;
                if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            selfplay.run::<G>(&mut output, u64::MAX, played).map_err(self.folder.about(&name))?;
            self.save()?;
        }
        Ok(())
    }

    /// Always from the folder's first network, on all its games: going on from the best one would
    /// learn the oldest games by heart.
    fn train<G: Learnable>(&mut self, files: &[(String, u64)]) -> Result<(), Failure> {
        let (start, best) = (self.folder.network(START)?, self.folder.network(BEST)?);
        let labelling = Labelling { for_patterns: start.network().is_none(), ..self.plan.recipe.labelling };
        let mut data = Dataset::new::<G>(labelling, data::DEFAULT_MEBIBYTES << 20);
        for (name, length) in files {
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
        let neurons = self.plan.recipe.neurons.unwrap_or(start.neurons());
        let candidate = match &start {
            Weights::Network(start) => self.fit_network::<G>(&data, start, neurons)?.map(Weights::from),
            Weights::Patterns(start) => self.fit_patterns::<G>(&data, start)?.map(Weights::from),
        };
        let Some(candidate) = candidate else { return Ok(()) };
        self.folder.write(&self.candidate(), &candidate.to_bytes())?;
        let networks = [&self.candidate(), BEST].map(|name| self.folder.file(name));
        let is_as_wide = neurons == best.neurons();
        let nodes = if is_as_wide { gate::NODES } else { gate::nodes_in_equal_time(self.plan.game, &networks)? };
        let positions = data.census.positions as u64;
        self.state.stage = Stage::Gating(Gate { positions, neurons, nodes, totals: Totals::default() });
        self.save()?;
        Ok(self.folder.remove(CHECKPOINT)?)
    }

    /// None if it was broken off. It is quick, and so starts again from nothing.
    fn fit_patterns<G: Learnable>(
        &self,
        data: &Dataset,
        start: &PatternTables,
    ) -> Result<Option<PatternTables>, Failure> {
        let schedule = Schedule { seed: self.seed(), rate: PATTERN_RATE, ..self.plan.recipe.schedule };
        let mut fitter = Fitter::<G>::new(schedule, Some(start)).ok_or("the game has no pattern tables")?;
        while fitter.next_epoch().is_some() {
            let pause = |fraction| {
                self.progress("training", fraction);
                if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if fitter.epoch(data, pause)?.is_break() {
                return Ok(None);
            }
        }
        Ok(Some(fitter.tables(data)?))
    }

    /// None if it was broken off.
    fn fit_network<G: Learnable>(
        &mut self,
        data: &Dataset,
        start: &Network,
        neurons: usize,
    ) -> Result<Option<Network>, Failure> {
        let Recipe { anchor, schedule, .. } = self.plan.recipe;
        let decay = Decay { to_start: (anchor / data.census.positions as f32).min(STRONGEST_ANCHOR), ..schedule.decay };
        let schedule = Schedule { seed: self.seed(), decay, ..schedule };
        let mut trainer = Trainer::<G>::new(data, schedule, Some(start), neurons);
        if let Some(Err(_)) = self.folder.read(CHECKPOINT)?.map(|bytes| trainer.restore(&bytes)) {
            (self.plan.report)(Event::Warning("the checkpoint no longer fits, so training starts again".into()));
        }
        while trainer.next_epoch().is_some() {
            let pause = |trainer: &mut Trainer<G>| {
                self.progress("training", trainer.fraction_done());
                if !self.is_over() && self.saved.elapsed() < SAVE_INTERVAL {
                    return ControlFlow::Continue(());
                }
                let saved = self.folder.write(CHECKPOINT, &trainer.checkpoint()).map_err(Failure::from);
                let saved = saved.and_then(|()| self.save());
                if saved.is_err() || self.is_over() { ControlFlow::Break(saved) } else { ControlFlow::Continue(()) }
            };
            if let ControlFlow::Break(saved) = trainer.epoch(data, pause)? {
                return saved.map(|()| None);
            }
        }
        Ok(Some(trainer.network(data)?))
    }

    fn judge(&mut self, mut gate: Gate) -> Result<(), Failure> {
        let networks = [&self.candidate(), BEST].map(|name| self.folder.file(name));
        let contest = gate::contest(self.plan.game, &networks, gate.nodes, self.seed(), self.plan.threads, gate.totals);
        let (halt, mut saved) = (AtomicBool::new(false), Ok(()));
        gate.totals = contest.play(&halt, |_, totals| {
            self.progress("match", totals.games() as f64 / gate::MOST_GAMES as f64);
            if self.saved.elapsed() >= SAVE_INTERVAL && saved.is_ok() {
                self.state.stage = Stage::Gating(Gate { totals: totals.clone(), ..gate });
                saved = self.save();
            }
            halt.store(saved.is_err() || self.is_over(), Relaxed);
        })?;
        saved?;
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
