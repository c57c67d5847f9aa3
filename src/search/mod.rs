//! The searches. Each is generic over the game, and none names one.

mod algorithm;
mod attention;
pub mod auto;
pub mod classic;
pub mod handicap;
pub mod mcts;
pub mod perft;
pub mod playing_on;
pub mod proof_number;
pub mod puzzle;
pub mod selective;
pub mod solve;
mod tablebase;
mod task;
mod time_manager;

pub use algorithm::Algorithm;
pub use task::{Ban, Goal, Line, Progress, SearchResult, Searched, SolverUse, Task};
