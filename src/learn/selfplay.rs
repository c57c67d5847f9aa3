//! Games of the engine against itself.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

use super::records::{LONGEST_GAME, Record, RecordWriter};
use crate::model::{Control, Crew, Evaluator, Features, Move, Notation, Outcome, Path, Player, Random, Score, Tactics};
use crate::search::{Goal, Line, Task, tournament};
use crate::table::Store;

/// Ample for a few thousand nodes a move, and small enough to stay in the cache.
const TABLE_MEBIBYTES: usize = 1;
/// A search is cut off at this many times its allowance of nodes.
const NODE_OVERRUN: u64 = 20;

pub struct SelfPlay<E> {
    pub evaluator: E,
    pub seed: u64,
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    pub threads: usize,
}

/// Ends a game whose result is no longer in doubt, to spend the time on new ones.
#[derive(Default)]
struct Referee {
    /// Plies in a row with a winning score; negative when the second player has it.
    winning_streak: i32,
    level_streak: i32,
}

impl Referee {
    /// `score` is for the first player, and so is the ruling.
    fn rule<G: Features>(&mut self, score: Score, ply: usize) -> Option<Outcome> {
        if G::ENDS_IN_MARGIN {
            // Only the end tells the margin.
            return (ply >= LONGEST_GAME).then_some(Outcome::Draw);
        }
        let is_winning = score.0.abs() >= 8 * G::SCALE;
        self.winning_streak =
            if is_winning && score.0 * self.winning_streak >= 0 { self.winning_streak + score.0.signum() } else { 0 };
        self.level_streak = if score.0.abs() <= G::SCALE / 25 && ply >= 70 { self.level_streak + 1 } else { 0 };
        if self.winning_streak.abs() >= 6 {
            Some(if score > Score::DRAW { Outcome::Win } else { Outcome::Loss })
        } else {
            (self.level_streak >= 14 || ply >= LONGEST_GAME).then_some(Outcome::Draw)
        }
    }
}

impl<E> SelfPlay<E> {
    /// Appends `games` games, and tells `played` each one's length. A game depends only on the
    /// seed and on its number in the file, so a restarted run goes on to new games.
    pub fn run<G>(&self, writer: RecordWriter, games: u64, played: impl Fn(usize) + Sync) -> io::Result<()>
    where
        G: Features + Tactics + Notation,
        E: Evaluator<G>,
    {
        let next = AtomicU64::new(writer.earlier_games);
        let end = writer.earlier_games.saturating_add(games);
        let writer = Mutex::new(writer);
        let work = || loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= end {
                return Ok(());
            }
            let record = self.play::<G>(&mut Random::stream(self.seed, number))?;
            writer.lock().write(&record)?;
            played(record.moves.len());
        };
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, work);
            let workers = (0..self.threads).map(spawn).collect::<io::Result<Vec<_>>>()?;
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn play<G>(&self, random: &mut Random) -> io::Result<Record>
    where
        G: Features + Tactics + Notation,
        E: Evaluator<G>,
    {
        let mut store = Store::new(TABLE_MEBIBYTES);
        let (mut position, mut path, opening) = random_opening::<G>(random);
        let mut moves = Vec::new();
        let mut referee = Referee::default();
        let outcome = loop {
            let is_first = position.mover() == Player::First;
            if let Some(outcome) = path.outcome(&position) {
                break if is_first { outcome } else { -outcome };
            }
            let line = self.think(&position, &path, &mut store)?;
            moves.push((line.moves[0].code(), line.score));
            if let Some(outcome) = referee.rule::<G>(if is_first { line.score } else { -line.score }, moves.len()) {
                break outcome;
            }
            path.advance(&mut position, line.moves[0]);
        };
        Ok(Record { outcome, opening, moves })
    }

    fn think<G: Tactics>(&self, root: &G, path: &Path, store: &mut Store) -> io::Result<Line<G::Move>>
    where
        E: Evaluator<G>,
    {
        let task = Task {
            root,
            path,
            moves: &path.moves(root),
            evaluator: &self.evaluator,
            tablebase: None,
            goal: Goal { nodes: Some(self.nodes), ..Goal::default() },
            seed: self.seed,
            control: &Control::new(Some(self.nodes.saturating_mul(NODE_OVERRUN)), None),
            crew: &Crew::default(),
            report: &|_| (),
        };
        let best = tournament::search(&task, store).map_err(io::Error::other)?.lines.pop();
        Ok(best.unwrap_or_else(|| task.glance().swap_remove(0)))
    }
}

/// Random moves from the start, of either parity, that leave the game unfinished.
fn random_opening<G: Features + Notation>(random: &mut Random) -> (G, Path, Vec<u16>) {
    loop {
        let (mut position, mut path, mut codes) = (G::start(0), Path::default(), Vec::new());
        for _ in 0..G::OPENING_PLIES + random.below(4) {
            let Some(mv) = random.pick(&path.moves(&position)) else { break };
            codes.push(mv.code());
            path.advance(&mut position, mv);
        }
        if path.outcome(&position).is_none() {
            return (position, path, codes);
        }
    }
}
