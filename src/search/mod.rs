//! The searches. Each is generic over the game, and none names one.

mod pace;
pub mod perft;
mod task;
pub mod tournament;

pub use task::{Goal, Line, Progress, Task, Verdict};
