//! The learning loop, which repeats self-play, training and a gating match in one folder.
//!
//! Every stage can be interrupted at any point, and resumes from what the folder holds.

pub mod evaluation;
mod folder;
mod gate;
pub mod policy;
mod state;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::arena::{Standings, Totals, Verdict};
use crate::engine::GameId;
use crate::model::Random;
use crate::network::NetworkError;
use folder::{CHECKPOINT, Folder};
use gate::GateRules;
pub use state::Generation;
use state::{Gate, Stage, State};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The state is saved this often, so a kill loses no more work than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// The parts of the loop that depend on the kind of network.
pub trait Stages: Sync {
    fn gate_rules(&self) -> GateRules;

    /// The extension of the networks' files.
    fn extension(&self) -> &'static str;

    /// Checks a network's file, and returns bytes that hold the same network.
    fn load(&self, path: &Path) -> Result<Vec<u8>, NetworkError>;

    /// The network that a new folder starts from, unless it is given another.
    fn usual_start(&self) -> Vec<u8>;

    /// Refuses settings that do not suit the folder's first network.
    fn check(&self, _run: &LearningLoop) -> Result<(), Failure> {
        Ok(())
    }

    /// Plays the current generation's games, but not beyond the time `enough`, and then begins its training.
    fn play(&self, run: &mut LearningLoop, enough: Option<Instant>) -> Result<(), Failure>;

    /// Trains a candidate on the `files`, which come with their lengths, and then begins its gating match.
    fn train(&self, run: &mut LearningLoop, files: &[(String, u64)]) -> Result<(), Failure>;
}

pub enum Event<'a> {
    Progress { generation: usize, stage: &'static str, fraction: f64 },
    Warning(String),
    Judged(&'a Generation),
}

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub game: GameId,
    pub stages: &'a dyn Stages,
    /// The nodes of each move in self-play, and the fewest positions that a generation adds. The stages have defaults.
    pub nodes: Option<u64>,
    pub positions: Option<u64>,
    pub hash: usize,
    pub threads: usize,
    pub deadline: Option<Instant>,
    pub stop: &'a AtomicBool,
    pub report: &'a (dyn Fn(Event) + Sync),
}

impl Plan<'_> {
    fn is_over(&self) -> bool {
        self.stop.load(Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// The name of the file that holds the best network.
    pub fn best(&self) -> String {
        format!("best.{}", self.stages.extension())
    }
}

pub struct LearningLoop<'a> {
    plan: Plan<'a>,
    folder: Folder,
    state: State,
    /// The processor time that earlier processes have spent on the folder.
    earlier_seconds: f64,
    saved: Instant,
}

impl<'a> LearningLoop<'a> {
    /// `start` and `seed` apply only to a new folder. They default to the embedded network and a random seed.
    pub fn open(path: &Path, plan: Plan<'a>, start: Option<Vec<u8>>, seed: Option<u64>) -> Result<Self, Failure> {
        let folder = Folder::open(path, plan.game.name)?;
        let state = folder.state()?;
        let is_new = state.is_none();
        let new_seed = || seed.unwrap_or_else(|| RandomState::new().hash_one(path) >> 24);
        let state = state.unwrap_or_else(|| State::new(plan.game.name, new_seed()));
        let run = Self { plan, folder, earlier_seconds: state.core_seconds, state, saved: Instant::now() };
        let names = [run.best(), run.start()];
        let accepted = run.best_generation().map(|generation| run.candidate_of(generation));
        let first = match [run.best()].iter().chain(&accepted).chain([&run.start()]).find(|name| run.folder.has(name)) {
            Some(name) => {
                run.load(name).map_err(|cause| format!("{cause}; move it away, and the folder does without it"))?
            }
            None => start.clone().unwrap_or_else(|| plan.stages.usual_start()),
        };
        for name in names.iter().filter(|name| !run.folder.has(name)) {
            run.folder.write(name, &first)?;
        }
        let origin = run.load(&run.start())?;
        if start.is_some_and(|start| start != origin) || seed.is_some_and(|seed| seed != run.state.seed) {
            run.warn("the folder is not new, so it keeps its own networks and seed".into());
        }
        plan.stages.check(&run)?;
        if is_new {
            run.folder.set_log_aside()?;
        }
        run.folder.save(&run.state)?;
        run.folder.write_log(&run.state)?;
        Ok(run)
    }

    /// Runs until the deadline or a stop, and trains on the caller's rayon pool. Returns the folder's core-hours, and
    /// the generation of its best network.
    pub fn run(mut self) -> Result<(f64, Option<usize>), Failure> {
        // The first self-play stage ends after three fifths of the time, so that even a short run reaches a match.
        let mut enough = self.plan.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) * 2 / 5);
        while !self.is_over() {
            match self.state.stage.clone() {
                Stage::Playing => self.plan.stages.play(&mut self, enough.take())?,
                Stage::Training(files) => self.plan.stages.train(&mut self, &files)?,
                Stage::Gating(_) if self.load(&self.candidate()).is_err() => {
                    self.state.stage = Stage::Training(self.folder.games()?);
                }
                Stage::Gating(gate) => self.judge(gate)?,
            }
            self.save()?;
        }
        Ok((self.core_hours(), self.best_generation()))
    }

    fn best_generation(&self) -> Option<usize> {
        self.state.generations.iter().rfind(|row| row.accepted).map(|row| row.generation)
    }

    fn core_hours(&self) -> f64 {
        self.state.core_seconds / 3600.0
    }

    fn is_over(&self) -> bool {
        self.plan.is_over()
    }

    fn is_save_due(&self) -> bool {
        self.saved.elapsed() >= SAVE_INTERVAL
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

    fn warn(&self, cause: String) {
        (self.plan.report)(Event::Warning(cause));
    }

    fn load(&self, name: &str) -> Result<Vec<u8>, Failure> {
        self.plan.stages.load(&self.folder.file(name)).map_err(self.folder.about(name))
    }

    fn best(&self) -> String {
        self.plan.best()
    }

    /// The network that the folder began with.
    fn start(&self) -> String {
        format!("start.{}", self.plan.stages.extension())
    }

    fn candidate_of(&self, generation: usize) -> String {
        format!("generation-{generation}.{}", self.plan.stages.extension())
    }

    fn candidate(&self) -> String {
        self.candidate_of(self.state.generation())
    }

    fn games_of(&self, generation: usize) -> String {
        format!("{}-{}-{generation}.games", self.plan.game, self.state.seed)
    }

    /// The folder's own self-play files, but for those of the `latest` generations.
    fn games_before_latest(&self, latest: usize) -> Vec<String> {
        (1..=self.state.generation().saturating_sub(latest)).map(|generation| self.games_of(generation)).collect()
    }

    fn begin_training(&mut self, files: Vec<(String, u64)>) -> Result<(), Failure> {
        self.folder.remove(CHECKPOINT)?;
        self.state.stage = Stage::Training(files);
        Ok(())
    }

    /// A `candidate` that is not as fast as the best network gets as many nodes as it searches in the same time.
    fn begin_gating(
        &mut self,
        candidate: &[u8],
        positions: u64,
        neurons: usize,
        is_as_fast: bool,
    ) -> Result<(), Failure> {
        self.folder.write(&self.candidate(), candidate)?;
        let (rules, networks) =
            (self.plan.stages.gate_rules(), [self.candidate(), self.best()].map(|name| self.folder.file(&name)));
        let nodes = if is_as_fast { rules.nodes } else { rules.nodes_in_equal_time(self.plan.game, &networks)? };
        self.state.stage = Stage::Gating(Gate { positions, neurons, nodes, totals: Totals::default() });
        self.save()?;
        self.folder.remove(CHECKPOINT)
    }

    fn judge(&mut self, mut gate: Gate) -> Result<(), Failure> {
        let (rules, networks) =
            (self.plan.stages.gate_rules(), [self.candidate(), self.best()].map(|name| self.folder.file(&name)));
        let gating_match =
            rules.gating_match(self.plan.game, &networks, gate.nodes, self.seed(), self.plan.threads, &gate.totals);
        let mut standings = Standings::of_match(gate.totals);
        let (halt, mut saved) = (AtomicBool::new(false), Ok(()));
        gating_match.play(&mut standings, &halt, |_, standings| {
            let totals = &standings.totals[0];
            self.progress("match", totals.games() as f64 / rules.most_games as f64);
            if self.is_save_due() && saved.is_ok() {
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
        let verdict = rules.sprt.verdict(&totals);
        if verdict.is_none() && 2 * totals.pairs() < rules.most_games {
            return Ok(());
        }
        let accepted = verdict == Some(Verdict::H1);
        if accepted {
            self.folder.write(&self.best(), &self.load(&self.candidate())?)?;
        }
        let (games, elo, elo_error, llr) = (totals.games(), totals.elo(), totals.elo_error(), rules.sprt.llr(&totals));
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
