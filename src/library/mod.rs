//! The public library. All that is exported from here is promised for good, so it has types of its
//! own, and `adapter` joins them to the inner traits, which stay free to change.

mod adapter;
mod check;
mod engine;
mod found;
mod learned;
mod position;
mod registry;
mod rules;
mod searcher;

pub use check::{Breach, check, check_features};
pub use engine::{Engine, StopHandle};
pub use found::{Error, Found, Limit, Score};
pub use position::Position;
pub use registry::Registry;
pub use rules::{Features, Outcome, Player, Rules};
pub use searcher::Searcher;
