//! Learning evaluations. An NNUE, pattern tables or a pattern network is trained on self-play games, and a policy is
//! trained on recorded games.

mod adam;
pub mod data;
mod learner;
pub mod learning_loop;
mod nnue;
mod pattern_network;
mod patterns;
pub mod policy;
pub mod selfplay;
#[cfg(test)]
mod tests;
pub mod training;

pub use learner::Learner;
