//! Builds the book by a walk from the empty board, which gives the solver a node budget in each position.
//!
//! Where the budget is not enough, the children's results give the position's, so no long proof is ever needed.
//! An entry is made only when its whole subtree is done, so an interrupted walk can resume from the book itself.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{BOARD, Book, BookKey, BookValue};
use crate::games::connect4::{ConnectFour, Drop};
use crate::model::precomputed::{Failure, Precomputation};
use crate::model::{Game, Notation, Outcome, Precomputed, Score, Stateless};
use crate::runtime::Control;
use crate::solver::{Solver, SolverContext};
use crate::table::{ProofMemory, Retained};

/// The table is small enough to clear for each position, and large enough for any budget.
const TABLE_BYTES: usize = 4 << 20;
const SAVE_INTERVAL: Duration = Duration::from_secs(60);
/// The threads share out the positions with this many more discs than the root.
const SHARED_PLIES: usize = 4;

#[derive(Clone, Copy)]
pub struct Plan {
    /// A position is slow if its result takes more nodes, from an empty table.
    pub slow: u64,
    /// Every position with up to this many discs is visited, and beyond that the children of slow ones.
    pub all_discs: u32,
}

const PLAN: Plan = Plan { slow: 400_000, all_discs: 9 };
/// Where the children are visited anyway, an entry is cheaper than a long attempt.
const OPENING_BUDGET_DIVISOR: u64 = 16;

#[derive(Clone, Copy)]
struct Solved {
    value: BookValue,
    is_slow: bool,
}

pub struct Builder<'a> {
    plan: Plan,
    precomputation: &'a Precomputation<'a>,
    /// The positions solved so far, by the numbers of their keys.
    results: Mutex<HashMap<u64, Solved>>,
}

impl Precomputed for ConnectFour {
    const FILE: &'static str = "connect4.book";

    fn precompute(precomputation: &Precomputation) -> Result<String, Failure> {
        Builder::run(&Self::start(0), PLAN, precomputation)
    }
}

fn centre_first(position: &ConnectFour) -> impl Iterator<Item = (u32, Drop)> {
    let cells = [3, 2, 4, 1, 5, 0, 6].map(|column| (column, position.legal() & BOARD.column(column)));
    cells.into_iter().filter(|&(_, cell)| cell != 0).map(|(column, cell)| (column, Drop(cell.trailing_zeros() as u8)))
}

/// Solves a position for its result, if `budget` suffices. The probes are the same as those of timed play.
fn solve_within(position: &ConnectFour, budget: Option<u64>, memory: &mut ProofMemory) -> Option<Outcome> {
    memory.forget();
    let control = Control::new(budget, None);
    let reaches = |least: Score| {
        let (phase, note_filled) = (control.phase(), &|word: &_| memory.note(word));
        let (memory, epoch, meter) = (memory.words(), memory.epoch(), phase.meter());
        let context = SolverContext {
            memory,
            epoch,
            note_filled,
            meter,
            evaluator: Stateless,
            selectivity: 0,
            thread: 0,
            threads: 1,
        };
        position.probe(least, context).ok().map(|(score, _)| score >= least)
    };
    match reaches(Score::DRAW)? {
        true => Some(if reaches(Score(1))? { Outcome::Win } else { Outcome::Draw }),
        false => Some(Outcome::Loss),
    }
}

impl<'a> Builder<'a> {
    pub fn run(root: &ConnectFour, plan: Plan, precomputation: &'a Precomputation<'a>) -> Result<String, Failure> {
        let earlier = precomputation.earlier.map(Book::from_bytes).transpose()?.unwrap_or_default();
        let known = earlier.entries.into_iter().map(Book::split);
        let results = known.map(|(number, value)| (number, Solved { value, is_slow: true })).collect();
        let builder = Self { plan, precomputation, results: Mutex::new(results) };
        let mut subtrees = vec![root.clone()];
        for _ in 0..SHARED_PLIES {
            subtrees = subtrees.iter().flat_map(|above| centre_first(above).map(|(_, mv)| above.after(mv))).collect();
        }
        let mut keys = std::collections::HashSet::new();
        subtrees.retain(|subtree| keys.insert(BookKey::of(subtree).map(|key| key.number)));

        let (done, saved) = (AtomicUsize::new(0), Mutex::new(Instant::now()));
        let work = |subtree: &ConnectFour| -> Result<(), Failure> {
            if builder.visit(subtree, &mut ProofMemory::within(TABLE_BYTES)?).is_some() {
                let done = done.fetch_add(1, Relaxed) + 1;
                log::info!("{done} of {} openings, {} positions", subtrees.len(), builder.results.lock().len());
                (precomputation.report)(done as f64 / subtrees.len() as f64);
            }
            let mut saved = saved.lock();
            if saved.elapsed() >= SAVE_INTERVAL {
                (precomputation.save)(&builder.book().to_bytes())?;
                *saved = Instant::now();
            }
            Ok(())
        };
        subtrees.iter().par_bridge().try_for_each(work)?;
        let is_finished = builder.visit(root, &mut ProofMemory::within(TABLE_BYTES)?).is_some();
        let book = builder.book();
        (precomputation.save)(&book.to_bytes())?;
        let state = if is_finished { "finished" } else { "unfinished: the same command goes on" };
        Ok(format!("{} positions, {state}", book.entries.len()))
    }

    fn book(&self) -> Book {
        let results = self.results.lock();
        let slow = results.iter().filter(|(_, solved)| solved.is_slow);
        let mut entries: Vec<_> = slow.map(|(&number, solved)| Book::entry(number, solved.value)).collect();
        entries.sort_unstable();
        Book { entries }
    }

    /// Solves a position, through its children if it is slow. Returns `None` after a stop.
    fn visit(&self, position: &ConnectFour, memory: &mut ProofMemory) -> Option<Solved> {
        let quick = |outcome| Solved { value: BookValue::new(outcome, 0), is_slow: false };
        let Some(key) = BookKey::of(position).filter(|_| position.outcome().is_none()) else {
            return position.outcome().or_else(|| solve_within(position, None, memory)).map(quick);
        };
        if let Some(&solved) = self.results.lock().get(&key.number) {
            return Some(solved);
        }
        if self.precomputation.stop.load(Relaxed) {
            return None;
        }
        let is_opening = position.filled.count_ones() < self.plan.all_discs;
        let budget = if is_opening { self.plan.slow.div_ceil(OPENING_BUDGET_DIVISOR) } else { self.plan.slow };
        let outcome = solve_within(position, Some(budget), memory);
        let mut children = Vec::new();
        if outcome.is_none() || is_opening {
            for (column, mv) in centre_first(position) {
                children.push((column, self.visit(&position.after(mv), memory)?));
            }
        }
        // Among equal moves, one that leaves the book is preferred, because its position is quick to solve.
        let best = children.into_iter().min_by_key(|(_, child)| (child.value.outcome().sign(), child.is_slow));
        let slow = |(column, child): (u32, Solved)| Solved {
            value: BookValue::new(-child.value.outcome(), key.column(column)),
            is_slow: true,
        };
        let solved = outcome.map(quick).or(best.map(slow))?;
        self.results.lock().insert(key.number, solved);
        Some(solved)
    }
}
