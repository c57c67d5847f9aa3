//! `go mate`: proof numbers and the selective search take turns, since each finds mates that the other misses.
//!
//! The selective search gives the reports and the move to play if there is no mate, and it decides when to give up. Proof
//! numbers get most of the time, in which they ask whether either side mates within the limit.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::{INFINITE, Numbers, Search, Table, opposite};
use crate::model::{Depth, MAX_PLY, Move, Outcome, Score, Tactics};
use crate::runtime::Meter;
use crate::search::{Goal, Line, Progress, SearchResult, Searched, Task, selective};
use crate::solver::Unproven;
use crate::table::{OutOfMemory, Retained, Store};

/// The selective search's nodes in the first turn. They double with each turn.
const FIRST_NODES: u64 = 1000;
/// Proof numbers get this many of their cheaper nodes for each node of the selective search.
const PROOF_NODES: u64 = 128;
/// The claim that is further from a proof gets one part in so many of those nodes.
const LESSER_SHARE: u64 = 4;
/// Once a mate is proven, a shorter one is sought for as many nodes again, and for at least these.
const SHORTENING_NODES: u64 = 200_000;

/// The two searches divide `Hash` between them.
struct Memory {
    selective: Store,
    proofs: Table,
}

impl Memory {
    fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { selective: Store::within(bytes / 4), proofs: Table::within(bytes - bytes / 4)? })
    }
}

impl Retained for Memory {
    fn forget(&mut self) {
        self.selective.clear();
        self.proofs.forget();
    }
}

/// A claim that one side mates within so many plies.
#[derive(Clone, Copy)]
struct Mate {
    is_movers: bool,
    plies: usize,
}

impl Mate {
    /// The mover's goal in the question whose answer settles the claim.
    fn goal(self) -> i32 {
        self.is_movers.into()
    }

    /// The leaves that are still needed to prove the claim, or `None` once it is refuted.
    fn proof_number(self, root: Numbers) -> Option<u32> {
        let (proof, disproof) = if self.is_movers { (root.proof, root.disproof) } else { (root.disproof, root.proof) };
        (disproof > 0).then_some(proof)
    }
}

pub fn search<G: Tactics>(task: &Task<G>, moves: u32, store: &mut Store) -> Searched<G> {
    let Memory { selective: selective_memory, proofs } = store.get_or_build(Memory::within)?;
    // The proofs depend on the game's history.
    proofs.forget();
    let prover = MateProver { task, table: proofs, drawing: task.path.seen_twice(task.root) };
    let plies = 2 * (moves as usize).clamp(1, MAX_PLY / 2 - 1);
    let mut open = vec![(Mate { is_movers: true, plies: plies - 1 }, 1), (Mate { is_movers: false, plies }, 1)];

    // Each turn of the selective search starts again from depth 1, which the table makes cheap.
    let shown_depth = AtomicI32::new(0);
    let report = |progress: Progress<G::Move>| match progress {
        Progress::Lines { lines: [line], .. }
            if shown_depth.fetch_max(line.depth, Relaxed) >= line.depth && !task.goal.is_met_by(line.score) => {}
        progress => (task.report)(progress),
    };
    let (mut result, mut nodes) = (SearchResult::new(Vec::new(), 0), FIRST_NODES);
    loop {
        let (goal, nodes_before) = (Goal { nodes: Some(nodes), ..task.goal }, task.control.nodes());
        let latest = selective::search(&Task { goal, report: &report, ..*task }, selective_memory)?;
        let spent = task.control.nodes() - nodes_before;
        let rank = |result: &SearchResult<G::Move>| {
            result.lines.first().map(|line| (task.goal.is_met_by(line.score), line.depth))
        };
        if rank(&latest) >= rank(&result) {
            result = latest;
        }
        let is_found = rank(&result).is_some_and(|(is_met, _)| is_met);
        if is_found || spent < nodes || open.is_empty() || task.control.is_over() {
            return Ok(result);
        }

        open.sort_by_key(|&(_, proof_number)| proof_number);
        let mut still_open = Vec::new();
        for (&(mate, _), share) in open.iter().zip([1, LESSER_SHARE]) {
            match prover.work(mate, spent * PROOF_NODES / share / task.pool.size() as u64) {
                Some(0) => match prover.shortest_line(mate) {
                    Some(line) => return Ok(SearchResult::new(vec![line], prover.table.hashfull())),
                    None => still_open.push((mate, 0)),
                },
                proof_number => still_open.extend(proof_number.map(|proof_number| (mate, proof_number))),
            }
        }
        open = still_open;
        nodes *= 2;
    }
}

struct MateProver<'a, G: Tactics> {
    task: &'a Task<'a, G>,
    table: &'a Table,
    drawing: Vec<u64>,
}

impl<G: Tactics> MateProver<'_, G> {
    fn search<'a>(&'a self, mate: Mate, meter: Meter<'a>) -> Search<'a, G> {
        let search = Search::new(self.task, self.table, meter);
        Search {
            horizon: mate.plies,
            drawing: Some(&self.drawing),
            most_nodes: u64::MAX,
            next_report: u64::MAX,
            ..search
        }
    }

    /// Works on a claim with every thread, for at most `nodes` each. Returns its [`Mate::proof_number`].
    fn work(&self, mate: Mate, nodes: u64) -> Option<u32> {
        let Task { root, moves, control, pool, .. } = *self.task;
        let (phase, answer) = (control.phase(), OnceLock::new());
        let run = || {
            let mut search =
                Search { most_nodes: nodes, is_parallel: pool.size() > 1, ..self.search(mate, phase.meter()) };
            let mut children = search.expand(root, moves, mate.goal(), 0).ok()?;
            if let Ok(settled) = search.explore(root, &mut children, mate.goal(), 0, Numbers::SETTLED) {
                answer.get_or_init(|| settled);
                phase.end();
            }
            Some(Numbers::of_parent(&children))
        };
        let unfinished = pool.work(&phase, |_| _ = run(), run);
        answer.get().copied().or(unfinished).map_or(Some(INFINITE), |numbers| mate.proof_number(numbers))
    }

    /// The line of a proven claim, or of a shorter mate if one is soon found. Each is reported at once.
    fn shortest_line(&self, mut mate: Mate) -> Option<Line<G::Move>> {
        let (control, mut shortest) = (self.task.control, None);
        let most_nodes = control.nodes() + control.nodes().max(SHORTENING_NODES);
        while let Ok(line) = self.line(mate) {
            (self.task.report)(Progress::Lines { lines: std::slice::from_ref(&line), hashfull: self.table.hashfull() });
            mate.plies = line.moves.len().saturating_sub(2);
            shortest = Some(line);
            let nodes = most_nodes.saturating_sub(control.nodes()) / self.task.pool.size() as u64;
            let is_exhaustive = mate.plies < 2 * selective::EXHAUSTIVE_MATE as usize - 1;
            if mate.plies == 0 || self.work(mate, if is_exhaustive { u64::MAX } else { nodes }) != Some(0) {
                break;
            }
        }
        shortest
    }

    fn line(&self, mate: Mate) -> Result<Line<G::Move>, Unproven> {
        let phase = self.task.control.phase();
        let moves = self.search(mate, phase.meter()).mate_line(self.task.root, self.task.moves, mate.goal(), 0)?;
        let score = if mate.is_movers { Score::win_at(moves.len()) } else { Score::loss_at(moves.len()) };
        Ok(Line::exact(moves.len() as Depth, score, moves))
    }
}

impl<G: Tactics> Search<'_, G> {
    /// Answers a mate search's question one or two plies from the horizon, where most nodes are. A plain search that stops
    /// at the first good move is quicker there than counting every child's moves.
    pub(super) fn search_last_plies(&mut self, position: &G, goal: i32, ply: usize) -> Result<Numbers, Unproven> {
        let mut moves = self.path.relevant_moves(position);
        if let Some(killer) = moves.iter().position(|mv| mv.code() == self.killers[ply % 2]) {
            moves.swap(0, killer);
        }
        let mut longest = 0;
        for &mv in &moves {
            self.meter.tick()?;
            let child = position.after(mv);
            let numbers = if ply + 1 == self.horizon {
                let outcome = if child.is_forced() { child.outcome() } else { child.quick_outcome() };
                Numbers::answer(outcome.map_or(0, Outcome::sign) >= opposite(goal))
            } else if let Some(outcome) = self.outcome(&child, ply + 1) {
                Numbers::answer(outcome.sign() >= opposite(goal))
            } else {
                self.search_last_plies(&child, opposite(goal), ply + 1)?
            };
            if numbers.disproof == 0 {
                self.killers[ply % 2] = mv.code();
                return Ok(Numbers { plies: numbers.plies + 1, ..Numbers::answer(true) });
            }
            longest = longest.max(numbers.plies + 1);
        }
        Ok(Numbers { plies: longest, ..Numbers::answer(false) })
    }
}
