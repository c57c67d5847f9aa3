//! The values of the options that a search reads. `Threads`, `Hash`, `EvalFile` and `BookFile` change the session.

use std::time::Duration;

use crate::model::{Parameters, Resources, Style};
use crate::search::Algorithm;
use crate::search::classic::Aids;

pub const DEFAULT_HASH: usize = 64;
pub const DEFAULT_OVERHEAD: u64 = 10;
pub const DEFAULT_ELO: u64 = 1500;

#[derive(Clone)]
pub struct Options {
    pub algorithm: Algorithm,
    pub aids: Aids,
    pub lines: usize,
    pub move_overhead: Duration,
    pub seed: u64,
    pub style: Style,
    pub shows_chances: bool,
    pub uses_book: bool,
    /// The current game's constants, once tuning has changed one of them.
    pub tuned: Option<Parameters>,
    pub resources: Resources,
    pub limits_strength: bool,
    pub elo: u64,
}

impl Options {
    pub fn parameters<'a>(&'a self, of_game: &'a Parameters) -> &'a Parameters {
        self.tuned.as_ref().unwrap_or(of_game)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Auto,
            aids: Aids::default(),
            lines: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD),
            seed: 1,
            style: Style::default(),
            shows_chances: false,
            uses_book: true,
            tuned: None,
            resources: Resources::default(),
            limits_strength: false,
            elo: DEFAULT_ELO,
        }
    }
}
