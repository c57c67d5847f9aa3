//! The values of the options that a search reads. `Threads` and `Hash` live in what they size.

use std::time::Duration;

use crate::model::{Equipment, Style};
use crate::network::Weights;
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
    /// From `EvalFile`. It is used whenever its game is the one being played.
    pub weights: Option<Weights>,
    pub equipment: Equipment,
    pub limits_strength: bool,
    pub elo: u64,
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
            weights: None,
            equipment: Equipment::default(),
            limits_strength: false,
            elo: DEFAULT_ELO,
        }
    }
}
