//! What a search reports, before a protocol turns it into lines of output.

use std::time::Duration;

use crate::model::{Bound, Depth, Outcome, Score};
use crate::runtime::Control;

/// A principal variation, with its moves as text.
#[derive(Clone, Debug)]
pub struct Variation {
    pub depth: Depth,
    pub seldepth: usize,
    pub score: Score,
    pub bound: Bound,
    /// The score is exact, and not an estimate.
    pub is_proven: bool,
    /// The chances of a win, a draw and a loss, in thousandths, if they were asked for and are known.
    pub chances: Option<[u32; 3]>,
    /// In MCTS, this many simulations began with the line's first move.
    pub playouts: u32,
    /// The mean lead of those simulations, in hundredths of a point, if the game estimates one.
    pub lead: Option<i32>,
    /// The moves solve a puzzle. There may be far more of them than a [`Score`] can count.
    pub is_solution: bool,
    /// There are no moves only if the game is over.
    pub moves: Vec<String>,
}

impl Variation {
    /// Counts the mover's own moves until a forced win, or until a forced loss as a negative number.
    pub fn moves_to_end(&self) -> Option<i64> {
        if self.is_solution { Some(self.moves.len() as i64) } else { self.score.moves_to_end().map(i64::from) }
    }

    pub fn score_text(&self) -> String {
        if self.is_solution { format!("mate {}", self.moves.len()) } else { self.score.to_string() }
    }
}

/// The progress of a search, as an `info` line reports it.
#[derive(Clone, Debug, Default)]
pub struct Info {
    /// The best line comes first.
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
    /// There is no total if the count was stopped.
    PerftTotal(Option<u64>),
}

/// Sends an event on its way while the search goes on.
pub type Emit<'a> = &'a (dyn Fn(Event) + Sync);

impl Event {
    /// Whether this is the last event of its search.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Answer(_) | Self::PerftTotal(_))
    }
}
