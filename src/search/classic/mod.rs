//! The classic algorithms. All find the same minimax value; they differ in what they visit.
//!
//! Each file is one algorithm, as its paper gives it. They share an [`Explorer`], which walks the
//! tree for them, counts, and applies the [`Aids`].

mod aids;
mod alphabeta;
mod driver;
mod explorer;
mod minimax;
mod mtdf;
mod negamax;
mod pvs;
mod quiescence;
mod scout;
mod search_tree;
mod sss;

pub use aids::Aids;
pub use driver::{search, trace, warm_up};
pub use search_tree::{Event, SearchTree, Trace};

use crate::model::{Score, Tactics, Window};
use explorer::{Explorer, Halt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classic {
    Minimax,
    Negamax,
    AlphaBeta,
    Scout,
    Pvs,
    Sss,
    Mtdf,
}

impl Classic {
    /// Returns the value of the explorer's root. `guess` is the last iteration's value.
    fn run<G: Tactics>(self, tree: &mut Explorer<G>, guess: Score) -> Result<Score, Halt> {
        match self {
            Self::Minimax => minimax::maximise(tree),
            Self::Negamax => negamax::search(tree),
            Self::AlphaBeta => alphabeta::search(tree, Window::FULL),
            Self::Scout => scout::evaluate(tree),
            Self::Pvs => pvs::search(tree, Window::FULL),
            Self::Sss => sss::search(tree),
            Self::Mtdf => mtdf::search(tree, guess),
        }
    }
}
