//! What every search is given, and what it gives back.

use std::time::Duration;

use crate::model::{
    Bound, Depth, Evaluator, Game, Outcome, Parameters, Path, Player, Score, Tablebase, Tactics, best_first,
};
use crate::runtime::{Control, ThreadPool};
use crate::table::OutOfMemory;

/// When a search that is not asked for a proof turns to the game's own solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SolverUse {
    /// When the limits give the solver a good chance to finish.
    #[default]
    IfAffordable,
    Never,
    /// The solver is used whatever it costs.
    Always,
    /// The book and the solver are used at once, to learn who wins but not how soon (a weak solution).
    ForResult,
}

/// When a search may end of its own accord. Its hard limits are in [`Control`].
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub depth: Option<Depth>,
    /// A forced win within this many moves is enough.
    pub mate: Option<u32>,
    /// The soft limit: on a game clock, the time that an ordinary move deserves.
    pub time: Option<Duration>,
    /// No iteration starts after this many nodes.
    pub nodes: Option<u64>,
    /// How many best moves to find, each with its line.
    pub lines: usize,
    /// Go on until the position's true value is proven.
    pub solve: bool,
    pub solver: SolverUse,
    /// Of two root moves that both draw, the one that the task lists first is the better.
    pub ranks_draws: bool,
    /// The game's opening book may be used, if time is the only limit.
    pub uses_book: bool,
}

impl Default for Goal {
    fn default() -> Self {
        Self {
            depth: None,
            mate: None,
            time: None,
            nodes: None,
            lines: 1,
            solve: false,
            solver: SolverUse::IfAffordable,
            ranks_draws: false,
            uses_book: false,
        }
    }
}

impl Goal {
    pub const NODES_AT_DEPTH_ONE: u64 = 1000;

    /// The node limit that stands for the depth in a search that has no depth. It grows with the depth's square.
    pub fn depth_as_nodes(&self) -> Option<u64> {
        self.depth.map(|depth| (depth.max(1) as u64).pow(2).saturating_mul(Self::NODES_AT_DEPTH_ONE))
    }

    /// Whether `score` is the mate that was asked for.
    pub fn is_met_by(&self, score: Score) -> bool {
        score.moves_to_end().zip(self.mate).is_some_and(|(moves, most)| moves.unsigned_abs() <= most)
    }
}

/// Moves that one player may not make in the first plies. Below the root, only MCTS obeys a ban.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban<M> {
    pub player: Player,
    pub moves: Vec<M>,
    /// The listed moves are the only ones allowed.
    pub is_inverted: bool,
    pub plies: usize,
}

impl<M: PartialEq> Ban<M> {
    pub fn covers(&self, ply: usize, mover: Player, mv: M) -> bool {
        ply < self.plies && mover == self.player && self.moves.contains(&mv) != self.is_inverted
    }
}

/// A principal variation and its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    pub depth: Depth,
    /// The furthest ply that the search reached.
    pub seldepth: usize,
    pub score: Score,
    pub bound: Bound,
    /// The score is proven, and not an estimate. If it is only a bound, it still settles who wins.
    pub is_proven: bool,
    /// In MCTS, the visits of the line's first move.
    pub playouts: u32,
    /// The mean lead of those visits, in hundredths of the game's points, if the game gives one.
    pub lead: Option<i32>,
    pub moves: Vec<M>,
}

impl<M> Line<M> {
    pub fn exact(depth: Depth, score: Score, moves: Vec<M>) -> Self {
        let seldepth = moves.len().max(depth as usize);
        Self { depth, seldepth, score, bound: Bound::Exact, is_proven: false, playouts: 0, lead: None, moves }
    }

    pub fn proven(depth: Depth, score: Score, moves: Vec<M>) -> Self {
        Self { is_proven: true, ..Self::exact(depth, score, moves) }
    }
}

pub enum Progress<'a, M> {
    /// The best lines so far, best first.
    Lines { lines: &'a [Line<M>], hashfull: u32 },
    /// The root move that a long search has turned to, counted from 1.
    CurrentMove { depth: Depth, mv: M, number: usize },
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct SearchResult<M> {
    /// The lines, best first. There are none if the search was stopped too soon.
    pub lines: Vec<Line<M>>,
    pub hashfull: u32,
    /// How the game ends for the mover with best play, if the search has proved it.
    pub proof: Option<Outcome>,
    /// The static and final evaluations, from the algorithms that count them.
    pub leaves: Option<u64>,
    /// Anything else that the user should know.
    pub notes: Vec<String>,
    /// What went wrong without costing the answer.
    pub errors: Vec<String>,
}

impl<M> SearchResult<M> {
    pub fn new(lines: Vec<Line<M>>, hashfull: u32) -> Self {
        Self { lines, hashfull, proof: None, leaves: None, notes: Vec::new(), errors: Vec::new() }
    }
}

/// What a search returns. It fails only if its memory cannot be allocated.
pub type Searched<G> = Result<SearchResult<<G as Game>::Move>, OutOfMemory>;

/// Everything that a search is given.
pub struct Task<'a, G: Tactics> {
    pub root: &'a G,
    /// How the root was reached.
    pub path: &'a Path,
    /// The legal root moves to choose from: at least one.
    pub moves: &'a [G::Move],
    pub bans: &'a [Ban<G::Move>],
    pub evaluator: &'a G::Evaluator,
    pub tablebase: Option<&'a dyn Tablebase<G>>,
    /// The constants as tuning has set them. Read them through [`Task::parameters`].
    pub tuned: &'a Parameters,
    pub goal: Goal,
    pub seed: u64,
    pub control: &'a Control,
    pub pool: &'a ThreadPool,
    pub report: &'a (dyn Fn(Progress<G::Move>) + Sync),
}

impl<G: Tactics> Task<'_, G> {
    /// Without the feature `tune` this is the game's constant table, so the compiler folds each value into the code.
    #[inline(always)]
    pub fn parameters(&self) -> &Parameters {
        if cfg!(feature = "tune") { self.tuned } else { const { &G::PARAMETERS } }
    }

    pub fn line_count(&self) -> usize {
        self.goal.lines.min(self.moves.len())
    }

    /// The path that leads to the root's children.
    pub fn child_path(&self) -> Path {
        let mut path = self.path.clone();
        path.push(self.root);
        path
    }

    /// An evaluator for one thread, standing at the root.
    pub fn fresh_evaluator(&self) -> G::Evaluator {
        let mut evaluator = self.evaluator.clone();
        evaluator.reset();
        evaluator
    }

    /// A one-ply search that cannot be stopped: the answer when any other was stopped too soon.
    pub fn one_ply(&self) -> Vec<Line<G::Move>> {
        let path = self.child_path();
        let mut evaluator = self.evaluator.clone();
        let mut judge = |mv| {
            let child = self.root.after(mv);
            evaluator.reset();
            -path.outcome(&child).map_or_else(|| evaluator.evaluate(&child), |outcome| Score::of(outcome, 1))
        };
        let mut lines: Vec<_> = self.moves.iter().map(|&mv| Line::exact(1, judge(mv), vec![mv])).collect();
        best_first(&mut lines, |line| line.score.0);
        lines.truncate(self.goal.lines);
        lines
    }
}
