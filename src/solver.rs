//! The boundary between the exact search and a game that has a specialised solver.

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

    /// The size of the problem that the game's specialised solver would face here, if the game has one.
    fn endgame(&self) -> Option<Endgame> {
        None
    }

    /// Runs the specialised solver, to learn whether the value of this unfinished position reaches `beta`.
    fn probe(&self, _beta: Score, _context: SolverContext<Self::Evaluator>) -> Result<Probed<Self>, Unproven> {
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
    /// The most moves that are left to play, not counting passes.
    pub plies: usize,
    /// Roughly how many nodes the exact search takes.
    pub nodes: f64,
    /// The number of selective passes before the exact one. See [`SolverContext::selectivity`].
    pub selectivity_levels: u8,
    /// Roughly how many nodes the first pass takes.
    pub first_nodes: f64,
}

/// A bound on the value, on the side of `beta` where the value lies, and a move that attains it if
/// it is a lower bound.
pub type Probed<G> = (Score, Option<<G as Game>::Move>);

/// What one thread of a specialised solver works with.
pub struct SolverContext<'a, E> {
    /// The threads share this memory, which is kept between probes. It starts as zeros, aligned to a page.
    pub memory: &'a [AtomicU64],
    /// Forgetting does not zero the memory. A solver stamps its entries with the epoch and ignores
    /// those of any other, or else notes each word that it is the first to fill.
    pub epoch: u16,
    pub note_filled: &'a (dyn Fn(&AtomicU64) + Sync),
    pub meter: Meter<'a>,
    /// The evaluator's root is the position that is being probed.
    pub evaluator: E,
    /// The selectivity level. At 0 the search is exact, and at each higher level it trusts the evaluator more.
    pub selectivity: u8,
    pub thread: usize,
    pub threads: usize,
}
