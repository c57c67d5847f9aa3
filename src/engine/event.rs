//! What the engine has to say, in no dialect's words.

use std::time::Duration;

use crate::model::{Bound, Depth, Outcome, Score};
use crate::runtime::Control;

/// A line of play as text.
#[derive(Clone, Debug)]
pub struct Variation {
    pub depth: Depth,
    pub seldepth: usize,
    pub score: Score,
    pub bound: Bound,
    /// The score is known, and no estimate.
    pub is_proven: bool,
    /// Chances in a thousand of a win, a draw and a loss, where they are known.
    pub chances: Option<[u32; 3]>,
    /// The playouts that began with its first move, in a search that makes any.
    pub playouts: u32,
    /// Their mean lead, in hundredths of the game's points, if the game tells it.
    pub lead: Option<i32>,
    /// The moves solve a puzzle. They may be far more than a [`Score`] can count.
    pub is_solution: bool,
    /// Empty only if the game is over.
    pub moves: Vec<String>,
}

impl Variation {
    /// The mover's own moves until a forced win (positive) or loss (negative).
    pub fn moves_to_end(&self) -> Option<i64> {
        if self.is_solution { Some(self.moves.len() as i64) } else { self.score.moves_to_end().map(i64::from) }
    }

    pub fn score_text(&self) -> String {
        if self.is_solution { format!("mate {}", self.moves.len()) } else { self.score.to_string() }
    }
}

/// The state of a search.
#[derive(Clone, Debug, Default)]
pub struct Info {
    /// Best first.
    pub variations: Vec<Variation>,
    pub nodes: u64,
    pub tablebase_hits: u64,
    pub time: Duration,
    pub hashfull: u32,
}

impl Info {
    pub fn of(variations: Vec<Variation>, hashfull: u32, control: &Control) -> Self {
        let (nodes, tablebase_hits, time) = (control.nodes(), control.tablebase_hits(), control.elapsed());
        Self { variations, nodes, tablebase_hits, time, hashfull }
    }

    pub fn nodes_per_second(&self) -> u128 {
        u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub info: Info,
    /// How the game ends for the mover with best play, if that has been proved.
    pub proof: Option<Outcome>,
    pub leaves: Option<u64>,
    pub notes: Vec<String>,
    /// What went wrong on the way. A search in the background sends each of these as an event instead.
    pub errors: Vec<String>,
}

impl Answer {
    pub fn best_move(&self) -> Option<&str> {
        self.info.variations.first()?.moves.first().map(String::as_str)
    }

    pub fn expected_reply(&self) -> Option<&str> {
        self.info.variations.first()?.moves.get(1).map(String::as_str)
    }
}

#[derive(Clone, Debug)]
pub enum Event {
    Info(Info),
    CurrentMove {
        depth: Depth,
        mv: String,
        number: usize,
    },
    /// Something went wrong, and the search carries on as best it can.
    Error(String),
    Answer(Answer),
    PerftMove {
        mv: String,
        count: u64,
    },
    /// None if the count was stopped.
    PerftTotal(Option<u64>),
}

/// Sends an event on its way while the search goes on.
pub type Emit<'a> = &'a (dyn Fn(Event) + Sync);

impl Event {
    /// Whether this ends its search.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Answer(_) | Self::PerftTotal(_))
    }
}
