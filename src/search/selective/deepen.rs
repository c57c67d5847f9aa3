//! The root: iterative deepening, aspiration windows and MultiPV.

use std::time::Duration;

use super::worker::{Pv, Worker};
use super::{EXHAUSTIVE_MATE, SMALL_NODES};
use crate::model::{Bound, Depth, MAX_PLY, Score, Tactics, Window, best_first};
use crate::runtime::Stopped;
use crate::search::time_manager::{Iteration, TimeManager};
use crate::search::{Line, Progress};

/// The first iteration may use this many nodes even after a `stop`. They take about a millisecond.
const FIRST_ITERATION_GRACE: u64 = 2000;
const CURRENT_MOVE_DELAY: Duration = Duration::from_secs(3);
/// A search of fewer nodes cannot have taken that long.
const TINY_SEARCH: u64 = 1000;
/// Only a trivial position gets this deep, and its iterations would flood the output with current moves.
const TRIVIAL_DEPTH: Depth = 64;

pub struct RootMove<M> {
    pub mv: M,
    /// The move has a line only if it beat alpha in the latest search of the root.
    line: Option<Line<M>>,
    nodes: u64,
}

impl<M> RootMove<M> {
    pub fn new(mv: M) -> Self {
        Self { mv, line: None, nodes: 0 }
    }

    fn rank(&self) -> i32 {
        self.line.as_ref().map_or(-Score::INFINITE, |line| line.score).0
    }
}

impl<G: Tactics> Worker<'_, G> {
    /// Searches ever deeper until the goal or a limit is reached, and returns the best lines.
    pub fn iterative_deepening(&mut self) -> Vec<Line<G::Move>> {
        let goal = self.task.goal;
        self.is_selective = goal.mate.is_none_or(|moves| moves > EXHAUSTIVE_MATE);
        self.meter.set_grace(if self.is_main { FIRST_ITERATION_GRACE } else { 0 });
        let mut time_manager = goal.time.map(|soft_limit| TimeManager::new(soft_limit, self.parameters().time));
        let mut lines: Vec<Line<G::Move>> = Vec::new();
        for depth in 1..=self.last_depth() {
            let Ok(deeper) = self.iterate(depth, &lines) else {
                return self.unfinished_line().map_or(lines, |line| vec![line]);
            };
            self.meter.set_grace(0);
            let changed_move = lines.first().is_some_and(|line| line.moves[0] != deeper[0].moves[0]);
            lines = deeper;
            if self.is_main {
                self.meter.report();
                // In a game with many moves, even a shallow search grows large.
                if self.task.control.nodes() > 2 * SMALL_NODES {
                    self.tt.widen();
                }
                (self.task.report)(Progress::Lines { lines: &lines, hashfull: self.tt.hashfull() });
                if !self.should_deepen(lines[0].score, changed_move, time_manager.as_mut()) {
                    break;
                }
            }
        }
        lines
    }

    fn last_depth(&self) -> Depth {
        let goal = self.task.goal;
        // Reductions hide a mate until well past its length, but a search for one must still end.
        let for_mate =
            |moves: u32| if self.is_selective { moves.saturating_mul(3).saturating_add(14) } else { 2 * moves };
        let depth = goal.depth.or(goal.mate.map(|moves| for_mate(moves).min(MAX_PLY as u32) as Depth));
        depth.unwrap_or(Depth::MAX).clamp(1, MAX_PLY as Depth)
    }

    fn should_deepen(&self, score: Score, changed_move: bool, time_manager: Option<&mut TimeManager>) -> bool {
        let (goal, control) = (self.task.goal, self.task.control);
        if goal.is_met_by(score) || goal.nodes.is_some_and(|nodes| self.meter.nodes() >= nodes) {
            return false;
        }
        let Some(time_manager) = time_manager else { return true };
        let is_settled = self.root_moves.len() == 1 && self.root_depth >= 4
            || score.plies_to_end().is_some_and(|plies| self.root_depth as usize >= 2 * plies + 8);
        let effort = self.root_moves[0].nodes as f64 / self.meter.nodes().max(1) as f64;
        let last = Iteration { elapsed: control.elapsed(), score, changed_move, effort };
        time_manager.allows_another(last, control.time_left()) && (!is_settled || control.is_pondering())
    }

    /// Runs one iteration. Each further MultiPV line is the best among the root moves that head no line yet.
    fn iterate(&mut self, depth: Depth, previous: &[Line<G::Move>]) -> Result<Vec<Line<G::Move>>, Stopped> {
        self.root_depth = depth;
        for index in 0..self.task.line_count() {
            self.pv_index = index;
            self.seldepth = 0;
            self.aspiration_search(previous.get(index).map(|line| line.score))?;
            best_first(&mut self.root_moves[..=index], RootMove::rank);
        }
        Ok(self.root_moves[..self.task.line_count()].iter_mut().filter_map(|root_move| root_move.line.take()).collect())
    }

    /// Aspiration windows: searches in a narrow window round the `expected` score, and widens it until the score fits.
    fn aspiration_search(&mut self, expected: Option<Score>) -> Result<(), Stopped> {
        let aspiration = self.parameters().aspiration;
        let mut delta = aspiration.window;
        // The lower edge of the window opens fully once it would reach the mate scores. Negating gives the upper edge.
        let floor = |score: Score, delta| {
            if (score - delta).is_estimate() && score.is_estimate() { score - delta } else { -Score::INFINITE }
        };
        let mut window = match expected {
            Some(score) if self.root_depth >= aspiration.depth => {
                Window { alpha: floor(score, delta), beta: -floor(-score, delta) }
            }
            _ => Window::FULL,
        };
        let mut depth = self.root_depth;
        loop {
            let score = self.search::<Pv>(self.task.root, window, depth, false)?;
            best_first(&mut self.root_moves[self.pv_index..], RootMove::rank);
            self.root_moves[self.pv_index + 1..].iter_mut().for_each(|root_move| root_move.line = None);
            match window.bound_of(score) {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    window.alpha = floor(score, delta);
                    depth = self.root_depth;
                }
                Bound::Lower => {
                    window.beta = -floor(-score, delta);
                    // After a fail-high the move is known to be good, so a shallower re-search is enough.
                    if self.parameters().lmr.is_some() && self.is_selective && !score.is_decisive() {
                        depth = (depth - 1).max(self.root_depth - 3).max(1);
                    }
                }
            }
            delta += delta * aspiration.growth / 16 + 1;
        }
    }

    /// Whether a root move may head the current line. In a long search this also reports the move as the current one,
    /// with `tried` moves before it.
    pub fn admits_root_move(&self, mv: G::Move, tried: i32) -> bool {
        let is_open = self.root_moves[self.pv_index..].iter().any(|root_move| root_move.mv == mv);
        // In self-play's tiny searches, reading the clock would take a noticeable share.
        let is_long = || self.meter.nodes() > TINY_SEARCH && self.task.control.elapsed() > CURRENT_MOVE_DELAY;
        if is_open && self.is_main && self.root_depth < TRIVIAL_DEPTH && is_long() {
            let number = self.pv_index + tried as usize + 1;
            (self.task.report)(Progress::CurrentMove { depth: self.root_depth, mv, number });
        }
        is_open
    }

    /// Whether `mv` is to be preferred to `rival` if both draw.
    pub fn wins_a_tie(&self, mv: G::Move, rival: G::Move) -> bool {
        self.task.goal.ranks_draws && self.task.moves.iter().find(|&&first| first == mv || first == rival) == Some(&mv)
    }

    pub fn record_root_move(&mut self, mv: G::Move, score: Score, window: Window, nodes: u64) {
        let line = (score > window.alpha).then(|| Line {
            seldepth: self.seldepth,
            bound: window.bound_of(score),
            // Past beta the line is cut short, so it could not back up a mate score.
            ..Line::exact(self.root_depth, score.min(window.beta), [&[mv], &self.pv[1][..]].concat())
        });
        // A move that has won a tie must not be sorted behind its rival.
        if line.is_some() && self.task.goal.ranks_draws {
            self.root_moves[self.pv_index..].iter_mut().for_each(|root_move| root_move.line = None);
        }
        if let Some(root_move) = self.root_moves.iter_mut().find(|root_move| root_move.mv == mv) {
            root_move.nodes += nodes;
            root_move.line = line;
        }
    }

    /// The best move of an interrupted iteration. The previous best was searched first, so any
    /// move that leads now has beaten it. A loss is not believed while other moves are untried.
    fn unfinished_line(&mut self) -> Option<Line<G::Move>> {
        let best = self.root_moves.iter_mut().max_by_key(|root_move| root_move.rank())?.line.take()?;
        (self.task.line_count() == 1 && self.root_depth > 1 && !best.score.is_loss()).then_some(best)
    }
}
