//! The algorithms, by the names that the `Algorithm` option gives them.

use std::str::FromStr;

use super::auto::{self, Searchable};
use super::classic::{self, Aids, Classic};
use super::handicap::Handicap;
use super::{Searched, Task, mcts, proof_number};
use crate::model::notation::choose;
use crate::table::{OutOfMemory, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// The strongest algorithm for the game.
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

    /// Runs the algorithm on a two-player game. A proof is never handicapped.
    pub fn search<G: Searchable>(
        self,
        task: &Task<G>,
        aids: Aids,
        handicap: Option<Handicap>,
        store: &mut Store,
    ) -> Searched<G> {
        let handicap = handicap.filter(|_| !task.goal.solve);
        match self {
            Self::Classic(algorithm) => classic::search(algorithm, aids, task, store),
            Self::ProofNumber => proof_number::search(task, store),
            Self::Mcts => auto::search_mcts(task, handicap, store),
            // An algorithm of the wrong kind has been reported, and gives way to `auto`.
            Self::Auto | Self::Dfs | Self::Bfs => auto::search(task, handicap, store),
        }
    }

    /// Gets the memory that searching from `root` will need ready before the clock runs.
    pub fn warm_up<G: Searchable>(self, root: &G, aids: Aids, store: &mut Store) -> Result<(), OutOfMemory> {
        match self {
            Self::Classic(algorithm) => classic::warm_up(algorithm, aids, store),
            Self::Mcts => mcts::warm_up::<G>(store),
            Self::ProofNumber => proof_number::warm_up(store),
            Self::Auto | Self::Dfs | Self::Bfs => auto::warm_up(root, store),
        }
    }

    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|listed| listed.1 == self).map_or("", |listed| listed.0)
    }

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
