//! Exact values: `go solve`, and the endgames that a game's own solver can reach in time.
//!
//! The one primitive is a probe: does a position's value reach some bound? A game may answer with a specialised solver;
//! otherwise `generic.rs` does. `prover.rs` probes until the value is known, and this file decides when to try.

mod book;
mod generic;
mod prover;

use std::time::Duration;

use super::{Goal, Searched, SolverUse, Task, selective};
use crate::model::Score;
use crate::solver::Solver;
use crate::table::{OutOfMemory, ProofMemory, Retained, Store};
pub use book::{is_for_book, with_book};
use prover::Prover;

/// A modest speed for a specialised solver, to judge what a clock allows.
const NODES_PER_SECOND: f64 = 10e6;
/// With no limit at all, a solve is tried if it is expected to take at most this many nodes: some minutes' worth.
const MOST_NODES: f64 = 4e9;
/// The share of the effort that goes into a heuristic search first. It gives the solver a guess
/// at the value, and the player a move in case the solver is stopped.
const HEURISTIC_SHARE: f64 = 0.004;
const GENERIC_HEURISTIC_NODES: u64 = 2000;

/// Both searches keep their memory from move to move, so they divide `Hash` between them.
struct Memory {
    heuristic: Store,
    exact: ProofMemory,
}

impl Memory {
    fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { heuristic: Store::within(bytes / 8), exact: ProofMemory::within(bytes - bytes / 8)? })
    }
}

impl Retained for Memory {
    fn forget(&mut self) {
        self.heuristic.clear();
        self.exact.forget();
    }
}

/// The part of `store` that is not kept for the game's own solver.
pub fn heuristic_share<'a>(root: &impl Solver, store: &'a mut Store) -> Result<&'a mut Store, OutOfMemory> {
    Ok(if root.endgame().is_some() { &mut store.get_or_build(Memory::within)?.heuristic } else { store })
}

/// Gets the memory of the game's own solver ready before the clock runs.
pub fn warm_up(root: &impl Solver, store: &mut Store) -> Result<(), OutOfMemory> {
    if root.endgame().is_some() {
        store.get_or_build(Memory::within)?.exact.warm_up();
    }
    Ok(())
}

/// Whether a proof is asked for, or the game's own solver can finish one.
pub fn is_worthwhile<G: Solver>(task: &Task<G>) -> bool {
    let (goal, Some(endgame)) = (task.goal, task.root.endgame()) else { return task.goal.solve };
    let is_in_range = goal.depth.is_none_or(|depth| depth as usize >= endgame.plies);
    let is_affordable =
        affordable_nodes(task).map_or(endgame.nodes <= MOST_NODES, |nodes| endgame.first_nodes <= nodes);
    let is_allowed = goal.solver != SolverUse::Never && goal.nodes.is_none() && goal.mate.is_none();
    is_in_range && (goal.solve || goal.solver == SolverUse::Always || is_allowed && is_affordable)
}

/// A short selective search, and then the solver.
pub fn search<G: Solver>(task: &Task<G>, store: &mut Store) -> Searched<G> {
    if task.root.endgame().is_none() {
        // The generic solver's results depend on the game's history, so they are not kept.
        store.clear();
    }
    let memory = store.get_or_build(Memory::within)?;
    let mut result = heuristic_search(task, &mut memory.heuristic)?;
    let guess = result.lines.first().map_or(Score::DRAW, |line| line.score);
    Prover::new(task, &memory.exact).solve(&mut result, guess);
    result.proof = result.proof.filter(|_| task.goal.solve);
    Ok(result)
}

/// The selective search that runs before the solver.
fn heuristic_search<G: Solver>(task: &Task<G>, store: &mut Store) -> Searched<G> {
    let (endgame, affordable) = (task.root.endgame(), affordable_nodes(task));
    let usual = endgame.map_or(GENERIC_HEURISTIC_NODES, |endgame| {
        (endgame.first_nodes.min(affordable.unwrap_or(MOST_NODES)).min(MOST_NODES) * HEURISTIC_SHARE) as u64
    });
    // The nearer the limit, the likelier it is that the heuristic move will be played.
    let risk = endgame.map_or(1.0, |endgame| endgame.first_nodes / affordable.unwrap_or(f64::MAX)).min(1.0);
    let fallback = affordable.map_or(0, |nodes| (nodes.min(MOST_NODES) * risk / 40.0) as u64);
    let depth = [task.goal.depth, endgame.map(|endgame| endgame.plies as i32)].into_iter().flatten().min();
    let goal = Goal { nodes: Some(usual.max(fallback)), depth, mate: None, ..task.goal };
    selective::search(&Task { goal, ..*task }, store)
}

/// The solver's nodes that the limits allow, if there are any.
fn affordable_nodes<G: Solver>(task: &Task<G>) -> Option<f64> {
    let time = task.goal.time.map(|target| 2 * target).or(task.control.time_limit());
    let by_time = time.as_ref().map(Duration::as_secs_f64).map(|seconds| seconds * NODES_PER_SECOND);
    by_time.into_iter().chain(task.control.node_limit().map(|nodes| nodes as f64)).reduce(f64::min)
}
