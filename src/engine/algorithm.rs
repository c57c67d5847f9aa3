//! The choice of search.

use std::str::FromStr;

use super::catalog::{Playable, choose};
use super::options::Options;
use crate::search::classic::{self, Classic};
use crate::search::handicap::Handicap;
use crate::search::{Task, Verdict, mcts, proof_number, solve};
use crate::table::{OutOfMemory, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// The strongest for the game.
    Auto,
    Classic(Classic),
    ProofNumber,
    Mcts,
    Dfs,
    Bfs,
}

impl Algorithm {
    pub const ALL: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("minimax", Self::Classic(Classic::Minimax)),
        ("negamax", Self::Classic(Classic::Negamax)),
        ("alphabeta", Self::Classic(Classic::AlphaBeta)),
        ("scout", Self::Classic(Classic::Scout)),
        ("pvs", Self::Classic(Classic::Pvs)),
        ("sss", Self::Classic(Classic::Sss)),
        ("mtdf", Self::Classic(Classic::Mtdf)),
        ("pns", Self::ProofNumber),
        ("mcts", Self::Mcts),
        ("dfs", Self::Dfs),
        ("bfs", Self::Bfs),
    ];

    pub fn is_for_puzzles(self) -> bool {
        matches!(self, Self::Dfs | Self::Bfs)
    }
}

impl FromStr for Algorithm {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        choose("algorithm", name, Self::ALL.iter().copied())
    }
}

/// Runs the algorithm that `options` name on a two-player game.
pub fn search<G: Playable>(
    task: &Task<G, G::Evaluator>,
    options: &Options,
    store: &mut Store,
) -> Result<Verdict<G::Move>, OutOfMemory> {
    let handicap = (options.limits_strength && !task.goal.solve).then(|| Handicap::of(options.elo));
    let by_playouts = |store| match handicap {
        Some(handicap) => handicap.by_playouts(task, store),
        None => mcts::search(task, store),
    };
    match options.algorithm {
        Algorithm::Classic(algorithm) => classic::search(algorithm, options.aids, task, store),
        Algorithm::ProofNumber => proof_number::search(task, store),
        Algorithm::Mcts => by_playouts(store),
        // An algorithm of the wrong kind has been reported, and gives way to `auto`.
        Algorithm::Auto | Algorithm::Dfs | Algorithm::Bfs => match handicap {
            _ if G::SAMPLING.is_strongest && !task.goal.solve => by_playouts(store),
            Some(handicap) => handicap.by_depth(task, store),
            None => solve::search(task, store),
        },
    }
}
