//! The endgame solver: null-window search to the last disc. Values are in discs.
//!
//! The further a node is from the end, the more it is worth spending on its move order. Threads
//! follow ABDADA (Weill, 1996): all search the same tree, and each puts off a move that another
//! is busy with.

mod last_empties;
mod last_flips;
mod look;
mod near_end;
mod ordering;
mod selective;
mod stability;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::kernels::{Kernels, with_kernels};
use super::{Board, DISC, Othello, Placement};
use crate::model::{Evaluator, Score, Window};
use crate::runtime::{Meter, Stopped};
use crate::solver::{Probed, SolverContext};
use crate::table::{Bounds, BoundsTable, place};
use near_end::Recent;
use ordering::{Child, Children};
pub use selective::rungs;
#[cfg(test)]
pub use stability::stable;

/// From this many empty squares, results go in the shared table.
const TABLED_EMPTIES: u32 = 10;
/// From this many, children are looked up before any is searched.
const LOOK_AHEAD_EMPTIES: u32 = 11;
/// From this many, threads share out the moves.
const SHARED_EMPTIES: u32 = 12;
const BUSY_SLOTS: usize = 1024;

/// A bound on the value, and the square that attains it if it is a lower bound.
type Found = (i32, Placement);

pub fn probe<E: Evaluator<Othello>>(
    position: &Othello,
    beta: Score,
    context: SolverContext<E>,
) -> Result<Probed<Othello>, Stopped> {
    // Every final lead is even, so an odd bound would ask the same as the next one up.
    let beta = (beta.0 + 2 * DISC - 1).div_euclid(2 * DISC).clamp(-32, 33) * 2;
    let SolverContext { memory, epoch, meter, evaluator, rung, threads, .. } = context;
    let (table, busy) = memory.split_at(memory.len() - BUSY_SLOTS);
    let (table, is_shared) = (BoundsTable::in_epoch(table, epoch), threads > 1);
    let (value, mv) = with_kernels!(kernels => {
        let (ancestors, settled_ancestor) = (Vec::new(), None);
        let recent = Recent::new(position.empties());
        Solver { kernels, table, recent, busy, is_shared, meter, evaluator, rung, guesses: 0, ancestors, settled_ancestor }
            .root(position, beta)
    })
    // An ancestor takes its own answer, so only a stop comes this far.
    .map_err(|_| Stopped)?;
    Ok((Score(DISC * value), (value >= beta).then_some(mv)))
}

/// Why a node returns with no value.
#[derive(Clone, Copy)]
enum Unwind {
    Stopped,
    /// Another thread has answered a node above it.
    AncestorSettled,
}

impl From<Stopped> for Unwind {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

struct Solver<'a, K, E> {
    kernels: K,
    table: BoundsTable<'a>,
    recent: Recent,
    /// The keys of nodes that some thread is searching.
    busy: &'a [AtomicU64],
    is_shared: bool,
    meter: Meter<'a>,
    evaluator: E,
    rung: u8,
    /// How often a guess has stood in for a proof. A subtree that adds none is exact on any rung.
    guesses: u64,
    /// The shared nodes above the current one, with their questions.
    ancestors: Vec<(u64, Window)>,
    /// The level and the value of the ancestor that the search is unwinding to.
    settled_ancestor: Option<(usize, Score)>,
}

impl<K: Kernels, E: Evaluator<Othello>> Solver<'_, K, E> {
    #[inline(always)]
    fn root(&mut self, position: &Othello, beta: i32) -> Result<Found, Unwind> {
        let (board, key) = (position.board, position.board.key());
        if position.open == 0 {
            let passed = board.passed();
            return Ok((
                -self.search(passed, self.kernels.mobility(passed.own, passed.other), 1 - beta)?,
                Placement::PASS,
            ));
        }
        let hint = self.table.probe(key, 0).map_or(0, |known| known.mv);
        let found = self.search_moves(board, position.open, beta, hint)?;
        self.remember(board, key, found, beta, 0);
        Ok(found)
    }

    /// `open` is where the mover may play.
    fn search(&mut self, board: Board, open: u64, beta: i32) -> Result<i32, Unwind> {
        // After a wipe-out has been found, nothing better needs ruling out.
        if beta.abs() > 64 {
            return Ok(64 * beta.signum());
        }
        self.kernels.enter(
            #[inline(always)]
            || {
                let empties = board.empty().count_ones();
                if empties < TABLED_EMPTIES {
                    return Ok(self.search_near_end(board, open, beta)?);
                }
                if open == 0 {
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
                let known = self.table.probe(key, 0);
                if let Some(value) = self.believe(known, window) {
                    return Ok(value.0);
                }
                let guesses = self.guesses;
                if self.rung > 0
                    && let Some(value) = self.probable_cutoff(board, open, beta)?
                {
                    self.guesses += 1;
                    return Ok(value);
                }
                let is_shared = self.is_shared && empties >= SHARED_EMPTIES;
                if is_shared {
                    self.enter_shared(key, window)?;
                }
                let found = self.search_moves(board, open, beta, known.map_or(0, |known| known.mv));
                if is_shared && let Some(value) = self.leave_shared(key) {
                    return Ok(value.0);
                }
                self.remember(board, key, found?, beta, guesses);
                Ok(found?.0)
            },
        )
    }

    #[inline(always)]
    fn search_moves(&mut self, board: Board, open: u64, beta: i32, hint: u16) -> Result<Found, Unwind> {
        let empties = board.empty().count_ones();
        let mut children = Children::new();
        self.list_children(board, open, hint, &mut children);
        if empties > TABLED_EMPTIES {
            children.iter().for_each(|child| self.table.prefetch(child.board.key()));
        }
        if empties >= LOOK_AHEAD_EMPTIES {
            for child in &children {
                let refuted = self.table.probe(child.board.key(), 0).filter(|known| -known.upper.0 >= beta);
                if let Some(value) = self.believe(refuted, Window::below(Score(1 - beta))) {
                    return Ok((-value.0, child.mv));
                }
            }
            self.rank_by_search(board, open, beta, &mut children)?;
        }
        let mut best = (-65, Placement::PASS);
        let mut postponed = ArrayVec::<Child, { ordering::MOST_CHILDREN }>::new();
        while let Some(child) = ordering::take_best(&mut children).or_else(|| postponed.pop_at(0)) {
            // The first move is never put off: if it cuts off, the others are not needed.
            let may_wait = self.is_shared && empties > SHARED_EMPTIES && best.0 > -65 && !children.is_empty();
            if may_wait && self.busy_slot(child.board.key()).load(Relaxed) == child.board.key() {
                postponed.push(child);
                continue;
            }
            let value = -self.search(child.board, child.open, 1 - beta)?;
            if value > best.0 {
                best = (value, child.mv);
                if value >= beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// What an entry says, unless it comes from a bolder search than this.
    #[inline(always)]
    fn believe(&mut self, known: Option<Bounds>, window: Window) -> Option<Score> {
        let known = known.filter(|known| known.rung <= self.rung)?;
        let value = known.answer(window)?;
        self.guesses += u64::from(known.rung);
        Some(value)
    }

    /// `guesses` is their count before the node was searched.
    #[inline(always)]
    fn remember(&self, board: Board, key: u64, (value, mv): Found, beta: i32, guesses: u64) {
        let effort = board.empty().count_ones() as u8;
        let bounds = Bounds::shown_by(Score(value), Window::below(Score(beta)), u16::from(mv.0) + 1, effort);
        self.table.store(key, 0, Bounds { rung: if self.guesses == guesses { 0 } else { self.rung }, ..bounds });
    }

    fn busy_slot(&self, key: u64) -> &AtomicU64 {
        &self.busy[place(key, BUSY_SLOTS)]
    }

    /// Marks a node as busy, unless the work above it has become needless.
    fn enter_shared(&mut self, key: u64, window: Window) -> Result<(), Unwind> {
        let answer = |(level, &(key, window)): (usize, &(u64, Window))| {
            Some((level, self.table.probe(key, 0).filter(|known| known.rung <= self.rung)?.answer(window)?))
        };
        self.settled_ancestor = self.ancestors.iter().enumerate().find_map(answer);
        if self.settled_ancestor.is_some() {
            self.guesses += u64::from(self.rung);
            return Err(Unwind::AncestorSettled);
        }
        self.ancestors.push((key, window));
        self.busy_slot(key).store(key, Relaxed);
        Ok(())
    }

    /// Returns the node's value if it is the one that the search is unwinding to.
    fn leave_shared(&mut self, key: u64) -> Option<Score> {
        self.ancestors.pop();
        self.busy_slot(key).store(0, Relaxed);
        self.settled_ancestor.take_if(|&mut (level, _)| level == self.ancestors.len()).map(|(_, value)| value)
    }
}
