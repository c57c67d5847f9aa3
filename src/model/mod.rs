//! What a game is, and what it may tell the searches. Each trait has one job, and defaults.

mod appraisal;
pub mod equipment;
mod evaluator;
mod features;
mod game;
pub mod maths;
mod move_order;
pub mod notation;
mod path;
pub mod patterns;
mod planar;
mod playout;
pub mod precomputed;
pub mod presentation;
pub mod puzzle;
mod quiescence;
mod random;
mod ranking;
mod refereed;
mod scale;
mod score;
mod scoring;
mod selectivity;
mod tablebase;

pub use appraisal::{Appraised, Guidance, Inquiry, Sampling, Value};
pub use equipment::{Equipment, Equipped};
pub use evaluator::{Evaluator, Heuristic, Stateless};
pub use features::{Changes, Features};
pub use game::{Game, MAX_MOVES, Move, MoveList, Outcome, Player, Repetition, for_player};
pub use move_order::{EXPOSURES, MoveOrder, SLOTS, Threats, VICTIMS};
pub use notation::{Notation, NotationError, Style};
pub use path::Path;
pub use planar::{Planar, Planes};
pub use playout::play_out;
pub use precomputed::Precomputed;
pub use presentation::Presented;
pub use puzzle::{Board, Full, Prospect, Puzzle};
pub use quiescence::Quiescence;
pub use random::{Random, mix};
pub use ranking::best_first;
pub use refereed::{GtpSetup, Refereed};
pub use scale::{Level, Scale};
pub use score::{Bound, Depth, MAX_PLY, Score, Window};
pub use scoring::{DeadStones, FinalScore, Odds};
pub use selectivity::{Selectivity, Tuning};
pub use tablebase::Tablebase;

/// Takes the defaults of the traits in which a game has nothing to say.
macro_rules! use_defaults {
    ($game:ty: $($trait:path),+) => {
        $(impl $trait for $game {})+
    };
}
pub(crate) use use_defaults;
