//! Self-play and training for a planar policy, as in AlphaZero (Silver and others, 2018).
//!
//! Each generation plays with the latest candidate and trains it further, whether or not it has won its match. Gains that
//! are too small for one match to show therefore still add up.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::folder::CHECKPOINT;
use super::gate::GateRules;
use super::state::Stage;
use super::{Failure, LearningLoop, Plan, Stages};
use crate::arena::Sprt;
use crate::engine::Playable;
use crate::learn::policy::BATCH;
use crate::learn::policy::descent::Descent;
use crate::learn::policy::games::Games;
use crate::learn::policy::searched_game::SearchedGame;
use crate::learn::policy::self_play::SelfPlay;
use crate::learn::selfplay::Output;
use crate::learn::selfplay::file::{Body, FileError, Reader, games_in};
use crate::model::{NotationError, Planar, Random};
use crate::network::NetworkError;
use crate::network::planar::Policy;
use crate::records::suite::Case;

const DEFAULT_SIMULATIONS: u64 = 32;
const DEFAULT_POSITIONS: u64 = 400_000;
/// Training draws from the folder's own games of so many generations, and from any that were copied in.
const RECENT_GENERATIONS: usize = 4;
/// Training draws this many examples for each game of a generation: without records, and with them. Records cost no
/// self-play, so they add to the training.
const EXAMPLES_A_GAME: [u64; 2] = [100, 450];
/// The first generation's learning rate. It shrinks with the root of the generation's number, because at a fixed rate the
/// policy soon forgets as much as it learns.
const RATE: f32 = 0.003;
/// If there are records, only one episode in this many comes from self-play.
const SELF_PLAYED_ONE_IN: usize = 2;

/// What a recorded game is used for.
#[derive(Clone, Copy)]
pub enum RecordUse {
    Opening,
    Training,
}

/// The stages of a policy, with the type of the game erased.
pub trait PolicyLoop: Stages {
    /// Returns the number of games that now serve this purpose.
    fn add(&mut self, purpose: RecordUse, case: Case) -> Result<usize, NotationError>;

    /// Reads a self-play file as training does, for the fuzzer.
    #[cfg(any(test, fuzzing))]
    fn dry_run(&self, path: &Path);
}

pub struct PolicyStages<G: Playable> {
    openings: Games<G>,
    records: Games<G>,
}

impl<G: Playable + Planar> PolicyStages<G> {
    pub fn boxed() -> Box<dyn PolicyLoop> {
        Box::new(Self { openings: Games::new(), records: Games::new() })
    }

    /// The previous generation's candidate, or the best policy if that is gone.
    fn latest(run: &LearningLoop) -> Result<Policy, Failure> {
        let load = |name: String| Policy::load::<G>(&run.folder.file(&name)).map_err(run.folder.about(&name));
        load(run.candidate_of(run.state.generation() - 1)).or_else(|_| load(run.best()))
    }
}

/// Adds the games in the first `length` bytes of a file. Returns whether any part of it had to be skipped.
pub fn read_games<G: Playable + Planar>(
    path: &Path,
    length: u64,
    games: &mut Vec<SearchedGame>,
) -> Result<bool, FileError> {
    let (mut reader, mut has_impossible) = (Reader::new(File::open(path)?.take(length), G::NAME), false);
    while let Some(chunk) = reader.next_chunk()? {
        for game in games_in::<SearchedGame>(&chunk) {
            let game = game.filter(SearchedGame::is_possible::<G>);
            has_impossible |= game.is_none();
            games.extend(game);
        }
    }
    Ok(has_impossible || reader.torn_bytes > 0)
}

impl<G: Playable + Planar> PolicyLoop for PolicyStages<G> {
    fn add(&mut self, purpose: RecordUse, case: Case) -> Result<usize, NotationError> {
        let games = match purpose {
            RecordUse::Opening => &mut self.openings,
            RecordUse::Training => &mut self.records,
        };
        games.add_planar(case).map(|()| games.training.len())
    }

    #[cfg(any(test, fuzzing))]
    fn dry_run(&self, path: &Path) {
        let mut games = Vec::new();
        drop(read_games::<G>(path, u64::MAX, &mut games));
        games.iter().for_each(|game| drop(game.episode::<G>(&mut Random::new(1))));
    }
}

impl<G: Playable + Planar> Stages for PolicyStages<G> {
    fn gate_rules(&self) -> GateRules {
        GateRules { option: "PolicyFile", nodes: 32, sprt: Sprt::between(0.0, 50.0), most_games: 300 }
    }

    fn extension(&self) -> &'static str {
        "policy"
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>, NetworkError> {
        Policy::load::<G>(path)?;
        Ok(std::fs::read(path)?)
    }

    fn usual_start(&self) -> Vec<u8> {
        G::POLICY.into()
    }

    fn play(&self, run: &mut LearningLoop, enough: Option<Instant>) -> Result<(), Failure> {
        let plan @ Plan { nodes, positions, hash, threads, .. } = run.plan;
        let (name, wanted) = (run.games_of(run.state.generation()), positions.unwrap_or(DEFAULT_POSITIONS));
        let output = Output::open_with(&run.folder.file(&name), G::NAME, |_: &SearchedGame| None);
        let mut output = output.map_err(run.folder.about(&name))?;
        let is_done =
            |output: &Output| output.positions >= wanted || enough.is_some_and(|enough| Instant::now() >= enough);
        if !is_done(&output) {
            let self_play = SelfPlay {
                policy: Arc::new(Self::latest(run)?),
                openings: &self.openings,
                seed: run.seed(),
                simulations: nodes.unwrap_or(DEFAULT_SIMULATIONS) as usize,
                hash,
                threads,
                is_over: &|| plan.is_over(),
            };
            let mut saved = Ok(());
            let mut played = |output: &Output| {
                run.progress("self-play", output.positions as f64 / wanted as f64);
                if run.is_save_due() && saved.is_ok() {
                    saved = run.save();
                }
                if is_done(output) || saved.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            self_play.run(&mut output, &mut played).map_err(run.folder.about(&name))?;
            saved?;
        }
        if run.is_over() { Ok(()) } else { run.begin_training(run.folder.games()?) }
    }

    /// The checkpoint is a plain policy file. The optimiser's moments are soon rebuilt, so they are not saved.
    fn train(&self, run: &mut LearningLoop, files: &[(String, u64)]) -> Result<(), Failure> {
        let (outdated, mut games) = (run.games_before_latest(RECENT_GENERATIONS), Vec::new());
        for (name, length) in files.iter().filter(|(name, _)| !outdated.contains(name)) {
            let path = run.folder.file(name);
            match read_games::<G>(&path, *length, &mut games) {
                Ok(false) => {}
                Ok(true) => run.warn(format!("{}: skipped a torn or damaged part", path.display())),
                Err(cause) => run.warn(format!("{}: skipped: {cause}", path.display())),
            }
        }
        if games.is_empty() {
            run.state.stage = Stage::Playing;
            return Ok(());
        }
        let positions = games.iter().map(|game| game.positions() as u64).sum::<u64>();
        let has_records = !self.records.training.is_empty();
        let examples = EXAMPLES_A_GAME[usize::from(has_records)] * games.len() as u64;
        let steps = (examples / run.state.generation().min(RECENT_GENERATIONS) as u64).div_ceil(BATCH);
        let start = Policy::load::<G>(&run.folder.file(CHECKPOINT)).or_else(|_| {
            run.state.steps = None;
            Self::latest(run)
        })?;
        let (first, rate) = (run.state.steps.unwrap_or(0), RATE / (run.state.generation() as f32).sqrt());
        let mut descent = Descent::new(start.network.weights().clone(), run.seed() ^ first);
        let draw = |random: &mut Random| match has_records && random.below(SELF_PLAYED_ONE_IN) > 0 {
            true => self.records.draw(random).training_episode(random),
            false => games[random.below(games.len())].episode::<G>(random),
        };
        let to_bytes =
            |descent: &Descent| descent.to_bytes(G::NAME, &start.patterns).ok_or("the weights have run away");
        for done in first..steps {
            run.progress("training", done as f64 / steps as f64);
            let is_over = run.is_over();
            if is_over || run.is_save_due() {
                run.folder.write(CHECKPOINT, &to_bytes(&descent)?)?;
                run.state.steps = Some(done);
                run.save()?;
            }
            if is_over {
                return Ok(());
            }
            descent.step(rate, done, steps, &draw);
        }
        run.begin_gating(&to_bytes(&descent)?, positions, descent.weights.shape().channels, true)
    }
}
