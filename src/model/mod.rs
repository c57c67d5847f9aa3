//! What a game is, and what every search needs in order to run and to stop.

mod control;
pub mod cpu;
mod crew;
pub mod encoding;
mod evaluator;
mod features;
mod game;
pub mod notation;
mod path;
mod playout;
pub mod puzzle;
mod random;
mod ranking;
mod refereed;
mod score;
mod tablebase;
mod tactics;

pub use control::{Control, Meter, Phase, Stopped};
pub use crew::{Crew, Worker};
pub use evaluator::{Evaluator, Heuristic, Stateless};
pub use features::{Changes, Features};
pub use game::{Game, MAX_MOVES, Move, MoveList, Outcome, Player, Repetition};
pub use notation::{Notation, NotationError, Pockets, Style};
pub use path::Path;
pub use playout::{Playout, Prior, Sampling};
pub use puzzle::{Board, Full, Prospect, Puzzle};
pub use random::{Random, mix};
pub use ranking::best_first;
pub use refereed::{GtpSetup, Refereed};
pub use score::{Bound, Depth, MAX_PLY, Score, Window};
pub use tablebase::Tablebase;
pub use tactics::{EXPOSURES, Endgame, Probed, SLOTS, Tactics, Threats, Tools, Tuning, VICTIMS};
