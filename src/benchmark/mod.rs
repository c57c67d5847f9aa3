//! Measuring the engine: a fixed game for its speed, algorithms side by side, and test suites.

pub mod compare;
pub mod fixed_game;
pub mod suite;

type Failure = Box<dyn std::error::Error>;
