//! `auto`: the one place that chooses among playouts, handicap, tablebase, book, solver and search.

use super::handicap::Handicap;
use super::tablebase::Ranking;
use super::{Task, Verdict, mcts, solve, tournament};
use crate::model::{Appraised, Evaluator, Notation, Selectivity};
use crate::solver::Solver;
use crate::table::{OutOfMemory, Store};

/// A game that every algorithm can search.
pub trait Searchable: Notation + Selectivity + Solver + Appraised {}

impl<G: Notation + Selectivity + Solver + Appraised> Searchable for G {}

pub fn search<G: Searchable, E: Evaluator<G>>(
    task: &Task<G, E>,
    handicap: Option<Handicap>,
    store: &mut Store,
) -> Result<Verdict<G::Move>, OutOfMemory> {
    if G::SAMPLING.is_strongest && !task.goal.solve {
        by_playouts(task, handicap, store)
    } else if let Some(handicap) = handicap {
        handicap.by_depth(task, store)
    } else if let Some(ranking) = Ranking::of(task) {
        ranking.search(task, solve::heuristic_share(task.root, store)?)
    } else if solve::is_for_book(task) {
        solve::with_book(task, store)
    } else if solve::is_worthwhile(task) {
        solve::search(task, store)
    } else {
        tournament::search(task, solve::heuristic_share(task.root, store)?)
    }
}

pub fn by_playouts<G: Searchable, E: Evaluator<G>>(
    task: &Task<G, E>,
    handicap: Option<Handicap>,
    store: &mut Store,
) -> Result<Verdict<G::Move>, OutOfMemory> {
    match handicap {
        Some(handicap) => handicap.by_playouts(task, store),
        None => mcts::search(task, store),
    }
}

/// Gets the memory that playing from `root` will need ready before the clock runs.
pub fn warm_up<G: Searchable>(root: &G, store: &mut Store) -> Result<(), OutOfMemory> {
    if G::SAMPLING.is_strongest {
        return mcts::warm_up::<G>(store);
    }
    G::TABLEBASE.inspect(|tablebase| tablebase.warm_up());
    solve::warm_up(root, store)?;
    tournament::warm_up(solve::heuristic_share(root, store)?)
}
