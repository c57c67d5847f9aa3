//! Matches between engines: the referee, a client for each dialect, and the statistics.
//!
//! A [`Match`] keeps several [`Table`]s busy. A table seats two engines and plays one game at a time.
//! Nothing here prints.

mod adjudication;
mod clients;
mod fault;
mod openings;
mod process;
mod referee;
mod schedule;
mod seat;
mod spec;
#[cfg(any(test, feature = "tune"))]
#[cfg_attr(not(feature = "tune"), allow(dead_code, reason = "its arithmetic is tested in every build"))]
pub mod spsa;
mod stats;
mod table;
#[cfg(test)]
mod tests;

pub use fault::ArenaError;
pub use openings::Openings;
pub use schedule::Match;
pub use spec::{Dialect, EngineSpec, Launch, MoveLimits, TimeControl};
pub use stats::{Sprt, Totals, Verdict};
pub use table::{Finished, Table};
