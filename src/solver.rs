//! The meeting of an exact search and a game that has a specialised solver.

use std::sync::atomic::AtomicU64;

use crate::model::{Game, Outcome, Score, Tablebase, Tactics, Window};
use crate::runtime::{Meter, Stopped};

/// The defaults leave every proof to the generic solver.
pub trait Solver: Tactics {
    const TABLEBASE: Option<&'static dyn Tablebase<Self>> = None;

    /// Whether the game has a book for this board, which holds the positions that are slow to solve.
    fn has_book(&self) -> bool {
        false
    }

    /// The result with best play and a move that keeps it, if the book has them.
    fn look_up(&self) -> Option<(Outcome, Self::Move)> {
        None
    }

    /// What a specialised solver would face here, in a game that has one.
    fn endgame(&self) -> Option<Endgame> {
        None
    }

    /// That solver: whether the value of this unfinished position reaches `beta`.
    fn probe(&self, _beta: Score, _tools: SolverContext<Self::Evaluator>) -> Result<Probed<Self>, Unproven> {
        Err(Unproven::NoSolver)
    }

    /// The bound to probe next, given the `known` ones and a guess or the last probe's result.
    fn next_probe(&self, _known: Window, guess: Score) -> Score {
        guess
    }
}

/// Why an exact search has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproven {
    Stopped,
    /// The proof would need a longer line than the search may follow.
    Horizon,
    /// The table has lost a part of the proof.
    ProofLost,
    /// The game has no solver of its own for this position.
    NoSolver,
}

impl From<Stopped> for Unproven {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Endgame {
    /// The most moves that are left to play, passes apart.
    pub plies: usize,
    /// Roughly what solving it costs.
    pub nodes: f64,
    /// The selective searches that lead up to the exact one. See [`SolverContext::rung`].
    pub rungs: u8,
    /// Roughly what the first of them all costs.
    pub first_nodes: f64,
}

/// A bound on the value, on the side of `beta` where the value lies, and a move that attains it if
/// it is a lower bound.
pub type Probed<G> = (Score, Option<<G as Game>::Move>);

/// What one thread of a specialised solver is lent.
pub struct SolverContext<'a, E> {
    /// Shared by the threads and kept between probes. It starts as zeros, aligned to a page.
    pub memory: &'a [AtomicU64],
    /// Forgetting does not zero the memory. A solver stamps its entries with the epoch and ignores
    /// those of any other, or else notes each word that it is the first to fill.
    pub epoch: u16,
    pub note_filled: &'a (dyn Fn(&AtomicU64) + Sync),
    pub meter: Meter<'a>,
    /// It stands at the position that is being probed.
    pub evaluator: E,
    /// 0 asks for the truth. On each higher rung the solver believes more of what the evaluator predicts.
    pub rung: u8,
    pub thread: usize,
    pub threads: usize,
}
