//! Making the book: a walk from the empty board that gives the solver a budget in each position.
//!
//! Where that is not enough, the children's results give the position's, so no long proof is ever
//! needed. An entry is made only when all below it is done, and so the book itself says where an
//! interrupted walk goes on.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{Advice, BOARD, Book, Name};
use crate::games::connect4::{ConnectFour, Drop, solver};
use crate::model::precomputed::{Failure, Workshop};
use crate::model::{Game, Notation, Outcome, Precomputed, Score, Stateless};
use crate::runtime::Control;
use crate::solver::SolverContext;
use crate::table::{ProofMemory, Retained};

/// Small enough to wipe for each position, and large enough for any budget.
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
struct Finding {
    advice: Advice,
    is_slow: bool,
}

pub struct Survey<'a> {
    plan: Plan,
    workshop: &'a Workshop<'a>,
    /// By a name's number.
    findings: Mutex<HashMap<u64, Finding>>,
}

impl Precomputed for ConnectFour {
    const FILE: &'static str = "connect4.book";

    fn precompute(workshop: &Workshop) -> Result<String, Failure> {
        Survey::run(&Self::start(0), PLAN, workshop)
    }
}

fn centre_first(position: &ConnectFour) -> impl Iterator<Item = (u32, Drop)> {
    let cells = [3, 2, 4, 1, 5, 0, 6].map(|column| (column, position.open() & BOARD.column(column)));
    cells.into_iter().filter(|&(_, cell)| cell != 0).map(|(column, cell)| (column, Drop(cell.trailing_zeros() as u8)))
}

/// The result if `budget` suffices for it. It asks what timed play asks.
fn attempt(position: &ConnectFour, budget: Option<u64>, memory: &mut ProofMemory) -> Option<Outcome> {
    memory.forget();
    let control = Control::new(budget, None);
    let reaches = |least: Score| {
        let (phase, note_filled) = (control.phase(), &|word: &_| memory.note(word));
        let (memory, epoch, meter) = (memory.words(), memory.epoch(), phase.meter());
        let context =
            SolverContext { memory, epoch, note_filled, meter, evaluator: Stateless, rung: 0, thread: 0, threads: 1 };
        solver::probe(position, least, context).ok().map(|(score, _)| score >= least)
    };
    match reaches(Score::DRAW)? {
        true => Some(if reaches(Score(1))? { Outcome::Win } else { Outcome::Draw }),
        false => Some(Outcome::Loss),
    }
}

impl<'a> Survey<'a> {
    pub fn run(root: &ConnectFour, plan: Plan, workshop: &'a Workshop<'a>) -> Result<String, Failure> {
        let earlier = workshop.earlier.map(Book::from_bytes).transpose()?.unwrap_or_default();
        let known = earlier.entries.into_iter().map(Book::split);
        let findings = known.map(|(number, advice)| (number, Finding { advice, is_slow: true })).collect();
        let survey = Self { plan, workshop, findings: Mutex::new(findings) };
        let mut shares = vec![root.clone()];
        for _ in 0..SHARED_PLIES {
            shares = shares.iter().flat_map(|above| centre_first(above).map(|(_, mv)| above.after(mv))).collect();
        }
        let mut names = std::collections::HashSet::new();
        shares.retain(|share| names.insert(Name::of(share).map(|name| name.number)));

        let (done, saved) = (AtomicUsize::new(0), Mutex::new(Instant::now()));
        let work = |share: &ConnectFour| -> Result<(), Failure> {
            if survey.visit(share, &mut ProofMemory::within(TABLE_BYTES)?).is_some() {
                let done = done.fetch_add(1, Relaxed) + 1;
                log::info!("{done} of {} openings, {} positions", shares.len(), survey.findings.lock().len());
                (workshop.report)(done as f64 / shares.len() as f64);
            }
            let mut saved = saved.lock();
            if saved.elapsed() >= SAVE_INTERVAL {
                (workshop.save)(&survey.book().to_bytes())?;
                *saved = Instant::now();
            }
            Ok(())
        };
        shares.iter().par_bridge().try_for_each(work)?;
        let is_finished = survey.visit(root, &mut ProofMemory::within(TABLE_BYTES)?).is_some();
        let book = survey.book();
        (workshop.save)(&book.to_bytes())?;
        let state = if is_finished { "finished" } else { "unfinished: the same command goes on" };
        Ok(format!("{} positions, {state}", book.entries.len()))
    }

    fn book(&self) -> Book {
        let findings = self.findings.lock();
        let slow = findings.iter().filter(|(_, finding)| finding.is_slow);
        let mut entries: Vec<_> = slow.map(|(&number, finding)| Book::entry(number, finding.advice)).collect();
        entries.sort_unstable();
        Book { entries }
    }

    /// None after a stop.
    fn visit(&self, position: &ConnectFour, memory: &mut ProofMemory) -> Option<Finding> {
        let quick = |outcome| Finding { advice: Advice::new(outcome, 0), is_slow: false };
        let Some(name) = Name::of(position).filter(|_| position.outcome().is_none()) else {
            return position.outcome().or_else(|| attempt(position, None, memory)).map(quick);
        };
        if let Some(&finding) = self.findings.lock().get(&name.number) {
            return Some(finding);
        }
        if self.workshop.stop.load(Relaxed) {
            return None;
        }
        let is_opening = position.filled.count_ones() < self.plan.all_discs;
        let budget = if is_opening { self.plan.slow.div_ceil(OPENING_BUDGET_DIVISOR) } else { self.plan.slow };
        let outcome = attempt(position, Some(budget), memory);
        let mut children = Vec::new();
        if outcome.is_none() || is_opening {
            for (column, mv) in centre_first(position) {
                children.push((column, self.visit(&position.after(mv), memory)?));
            }
        }
        // Of equal moves, one that leaves the book is the quicker way.
        let best = children.into_iter().min_by_key(|(_, child)| (child.advice.outcome().sign(), child.is_slow));
        let slow = |(column, child): (u32, Finding)| Finding {
            advice: Advice::new(-child.advice.outcome(), name.column(column)),
            is_slow: true,
        };
        let finding = outcome.map(quick).or(best.map(slow))?;
        self.findings.lock().insert(name.number, finding);
        Some(finding)
    }
}
