//! Matches between engines: the referee, a client for each dialect, and the statistics.
//!
//! A [`Match`] keeps several game runners busy. Each runner owns two engines, and plays one game at a time.
//! Nothing here prints.

mod adjudication;
mod clients;
mod fault;
mod match_engine;
mod openings;
mod process;
mod referee;
mod runner;
mod schedule;
mod spec;
#[cfg(any(test, feature = "tune"))]
pub mod spsa;
mod stats;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuner;

pub use adjudication::{Adjudication, Adjudicator};
pub use clients::hub_argument;
pub use fault::ArenaError;
pub use openings::{Openings, level_positions};
pub use runner::FinishedGame;
pub use schedule::Match;
pub use spec::{EngineSpec, Launch, MoveLimits, ProtocolKind, TimeControl};
pub use stats::{Sprt, Totals, Verdict};
