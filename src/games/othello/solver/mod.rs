//! The endgame solver: a null-window search to the end of the game. Values are in discs.
//!
//! The further a node is from the end, the more effort its move order deserves. Threads follow ABDADA (Weill,
//! 1996): all search the same tree, and each defers a move that another thread is searching.

mod last_empties;
mod last_flips;
mod near_end;
mod ordering;
mod probcut;
mod shallow;
mod stability;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::kernels::{Kernels, with_kernels};
use super::{Board, DISC, Othello, Placement};
use crate::model::{Evaluator, Score, Window};
use crate::runtime::{Meter, Stopped};
use crate::solver::{Endgame, Probed, Solver, SolverContext, Unproven};
use crate::table::{Bounds, BoundsTable, place};
use near_end::Cache;
use ordering::{Child, Children};
#[cfg(test)]
pub use stability::stable;

/// From this many empty squares, results go in the shared transposition table.
const TT_EMPTIES: u32 = 10;
/// From this many empty squares, all children are probed before any is searched (enhanced transposition cut-off).
const ETC_EMPTIES: u32 = 11;
/// From this many empty squares, threads share out the moves.
const SHARED_EMPTIES: u32 = 12;
const BUSY_SLOTS: usize = 1024;
/// The base-2 logarithm of the nodes of the most selective search, less the part that grows with the empty squares.
const FIRST_LEVEL_COST: f64 = 5.0;

/// A bound on the value, and the square that attains it if it is a lower bound.
type Found = (i32, Placement);

impl Solver for Othello {
    fn endgame(&self) -> Option<Endgame> {
        let empties = self.empties();
        let nodes = (1.1 * f64::from(empties)).exp2();
        let levels = probcut::selectivity_levels(empties);
        let first_nodes = if levels == 0 { nodes } else { (0.6 * f64::from(empties) + FIRST_LEVEL_COST).exp2() };
        Some(Endgame { plies: empties as usize, nodes, selectivity_levels: levels, first_nodes })
    }

    fn probe(&self, beta: Score, context: SolverContext<Self::Evaluator>) -> Result<Probed<Self>, Unproven> {
        // Every final lead is even, so an odd bound would ask the same as the next one up.
        let beta = (beta.0 + 2 * DISC - 1).div_euclid(2 * DISC).clamp(-32, 33) * 2;
        let SolverContext { memory, epoch, meter, evaluator, threads, .. } = context;
        let (table, busy) = memory.split_at(memory.len() - BUSY_SLOTS);
        let (table, is_shared, level) = (BoundsTable::in_epoch(table, epoch), threads > 1, context.selectivity);
        let (value, mv) = with_kernels!(kernels => {
            let (ancestors, solved, cache) = (Vec::new(), None, Cache::new(self.empties()));
            Search { kernels, table, cache, busy, is_shared, meter, evaluator, level, probcuts: 0, ancestors, solved }
                .root(self, beta)
        })
        // Unwinding to a solved ancestor ends at that ancestor, so only a stop comes this far.
        .map_err(|_| Stopped)?;
        Ok((Score(DISC * value), (value >= beta).then_some(mv)))
    }
}

/// Why a node returns with no value.
#[derive(Clone, Copy)]
enum Unwind {
    Stopped,
    /// Another thread has solved an ancestor of the node.
    AncestorSolved,
}

impl From<Stopped> for Unwind {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

struct Search<'a, K, E> {
    kernels: K,
    table: BoundsTable<'a>,
    cache: Cache,
    /// The keys of nodes that some thread is searching.
    busy: &'a [AtomicU64],
    is_shared: bool,
    meter: Meter<'a>,
    evaluator: E,
    /// The selectivity level. Level 0 is exact, and each higher one allows bolder ProbCuts.
    level: u8,
    /// How often the search has relied on a ProbCut. A subtree that adds none is exact at any selectivity level.
    probcuts: u64,
    /// The keys and windows of the shared nodes above the current one.
    ancestors: Vec<(u64, Window)>,
    /// The index in `ancestors` and the value of the solved ancestor that the search is unwinding to.
    solved: Option<(usize, Score)>,
}

impl<K: Kernels, E: Evaluator<Othello>> Search<'_, K, E> {
    #[inline(always)]
    fn root(&mut self, position: &Othello, beta: i32) -> Result<Found, Unwind> {
        let (board, key) = (position.board, position.board.key());
        if position.legal == 0 {
            let passed = board.passed();
            return Ok((
                -self.search(passed, self.kernels.mobility(passed.own, passed.other), 1 - beta)?,
                Placement::PASS,
            ));
        }
        let tt_move = self.table.probe(key, 0).map_or(0, |entry| entry.mv);
        let found = self.search_moves(board, position.legal, beta, tt_move)?;
        self.store(board, key, found, beta, 0);
        Ok(found)
    }

    fn search(&mut self, board: Board, legal: u64, beta: i32) -> Result<i32, Unwind> {
        // After a wipe-out has been found, nothing better needs ruling out.
        if beta.abs() > 64 {
            return Ok(64 * beta.signum());
        }
        self.kernels.enter(
            #[inline(always)]
            || {
                let empties = board.empty().count_ones();
                if empties < TT_EMPTIES {
                    return Ok(self.search_near_end(board, legal, beta)?);
                }
                if legal == 0 {
                    let replies = self.kernels.mobility(board.other, board.own);
                    return if replies == 0 {
                        Ok(board.final_lead())
                    } else {
                        Ok(-self.search(board.passed(), replies, 1 - beta)?)
                    };
                }
                self.meter.tick()?;
                if let Some(upper) = stability::upper_bound(board, beta) {
                    return Ok(upper);
                }
                let (key, window) = (board.key(), Window::below(Score(beta)));
                let entry = self.table.probe(key, 0);
                if let Some(value) = self.tt_cutoff(entry, window) {
                    return Ok(value.0);
                }
                let probcuts = self.probcuts;
                if self.level > 0
                    && let Some(value) = self.probcut(board, legal, beta)?
                {
                    self.probcuts += 1;
                    return Ok(value);
                }
                let is_shared = self.is_shared && empties >= SHARED_EMPTIES;
                if is_shared {
                    self.enter_shared(key, window)?;
                }
                let found = self.search_moves(board, legal, beta, entry.map_or(0, |entry| entry.mv));
                if is_shared && let Some(value) = self.leave_shared(key) {
                    return Ok(value.0);
                }
                self.store(board, key, found?, beta, probcuts);
                Ok(found?.0)
            },
        )
    }

    #[inline(always)]
    fn search_moves(&mut self, board: Board, legal: u64, beta: i32, tt_move: u16) -> Result<Found, Unwind> {
        let empties = board.empty().count_ones();
        let mut children = Children::new();
        self.list_children(board, legal, tt_move, &mut children);
        if empties > TT_EMPTIES {
            children.iter().for_each(|child| self.table.prefetch(child.board.key()));
        }
        if empties >= ETC_EMPTIES {
            for child in &children {
                let refuted = self.table.probe(child.board.key(), 0).filter(|entry| -entry.upper.0 >= beta);
                if let Some(value) = self.tt_cutoff(refuted, Window::below(Score(1 - beta))) {
                    return Ok((-value.0, child.mv));
                }
            }
            self.rank_by_search(board, legal, beta, &mut children)?;
        }
        let mut best = (-65, Placement::PASS);
        let mut deferred = ArrayVec::<Child, { ordering::MOST_CHILDREN }>::new();
        while let Some(child) = ordering::take_best(&mut children).or_else(|| deferred.pop_at(0)) {
            // The first move is never deferred: if it cuts off, the others are not needed.
            let may_wait = self.is_shared && empties > SHARED_EMPTIES && best.0 > -65 && !children.is_empty();
            if may_wait && self.busy_slot(child.board.key()).load(Relaxed) == child.board.key() {
                deferred.push(child);
                continue;
            }
            let value = -self.search(child.board, child.legal, 1 - beta)?;
            if value > best.0 {
                best = (value, child.mv);
                if value >= beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// The value with which a table entry cuts off, unless the entry comes from a more selective search than this one.
    #[inline(always)]
    fn tt_cutoff(&mut self, entry: Option<Bounds>, window: Window) -> Option<Score> {
        let entry = entry.filter(|entry| entry.selectivity <= self.level)?;
        let value = entry.answer(window)?;
        self.probcuts += u64::from(entry.selectivity);
        Some(value)
    }

    /// Stores a result. It is exact if `probcuts`, the count before the node was searched, has not grown since.
    #[inline(always)]
    fn store(&self, board: Board, key: u64, (value, mv): Found, beta: i32, probcuts: u64) {
        let effort = board.empty().count_ones() as u8;
        let bounds = Bounds::shown_by(Score(value), Window::below(Score(beta)), u16::from(mv.0) + 1, effort);
        self.table.store(
            key,
            0,
            Bounds { selectivity: if self.probcuts == probcuts { 0 } else { self.level }, ..bounds },
        );
    }

    fn busy_slot(&self, key: u64) -> &AtomicU64 {
        &self.busy[place(key, BUSY_SLOTS)]
    }

    /// Marks a node as busy, or unwinds if another thread has solved one of its ancestors.
    fn enter_shared(&mut self, key: u64, window: Window) -> Result<(), Unwind> {
        let answer = |(index, &(key, window)): (usize, &(u64, Window))| {
            Some((index, self.table.probe(key, 0).filter(|entry| entry.selectivity <= self.level)?.answer(window)?))
        };
        self.solved = self.ancestors.iter().enumerate().find_map(answer);
        if self.solved.is_some() {
            self.probcuts += u64::from(self.level);
            return Err(Unwind::AncestorSolved);
        }
        self.ancestors.push((key, window));
        self.busy_slot(key).store(key, Relaxed);
        Ok(())
    }

    /// Returns the node's value if it is the one that the search is unwinding to.
    fn leave_shared(&mut self, key: u64) -> Option<Score> {
        self.ancestors.pop();
        self.busy_slot(key).store(0, Relaxed);
        self.solved.take_if(|&mut (index, _)| index == self.ancestors.len()).map(|(_, value)| value)
    }
}
