//! The choice of search.

use std::str::FromStr;

use super::catalog::{Playable, choose};
use super::options::Options;
use crate::search::{Task, Verdict, tournament};
use crate::table::{OutOfMemory, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// The strongest for the game.
    Auto,
}

impl Algorithm {
    pub const ALL: &[(&str, Self)] = &[("auto", Self::Auto)];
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
    match options.algorithm {
        Algorithm::Auto => tournament::search(task, store),
    }
}
