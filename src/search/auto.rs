//! The `auto` algorithm: the one place that chooses among MCTS, a weaker level, tablebase, book, solver, mate
//! solver and the selective search.

use super::handicap::Handicap;
use super::tablebase::Ranking;
use super::{Searched, Task, mcts, proof_number, selective, solve};
use crate::model::{Mcts, Notation};
use crate::solver::Solver;
use crate::table::{OutOfMemory, Store};

/// A game that every algorithm can search.
pub trait Searchable: Notation + Solver + Mcts {}

impl<G: Notation + Solver + Mcts> Searchable for G {}

pub fn search<G: Searchable>(task: &Task<G>, handicap: Option<Handicap>, store: &mut Store) -> Searched<G> {
    if G::PREFERS_MCTS && !task.goal.solve {
        search_mcts(task, handicap, store)
    } else if let Some(handicap) = handicap {
        handicap.search_selective(task, store)
    } else if let Some(ranking) = Ranking::of(task) {
        ranking.search(task, solve::heuristic_share(task.root, store)?)
    } else if solve::is_for_book(task) {
        solve::with_book(task, store)
    } else if solve::is_worthwhile(task) {
        solve::search(task, store)
    } else if let Some(moves) = task.goal.mate.filter(|_| G::HAS_MATE_SOLVER && task.line_count() == 1) {
        proof_number::mate::search(task, moves, store)
    } else {
        selective::search(task, solve::heuristic_share(task.root, store)?)
    }
}

pub fn search_mcts<G: Searchable>(task: &Task<G>, handicap: Option<Handicap>, store: &mut Store) -> Searched<G> {
    match handicap {
        Some(handicap) => handicap.search_mcts(task, store),
        None => mcts::search(task, store),
    }
}

/// Gets the memory that playing from `root` will need ready before the clock runs.
pub fn warm_up<G: Searchable>(root: &G, store: &mut Store) -> Result<(), OutOfMemory> {
    if G::PREFERS_MCTS {
        return mcts::warm_up::<G>(store);
    }
    G::TABLEBASE.inspect(|tablebase| tablebase.warm_up());
    solve::warm_up(root, store)?;
    selective::warm_up(solve::heuristic_share(root, store)?)
}
