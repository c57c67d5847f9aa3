//! One position of a file, and what the file says about its answer.

use std::fmt;

use crate::model::Style;
use crate::records::GameRecord;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub id: Option<String>,
    /// In the game's notation; none for the start position.
    pub start: Option<String>,
    pub moves: String,
    /// The style that the file shows it to be in, whatever the options say.
    pub style: Option<Style>,
    pub claims: Vec<Claim>,
    /// Depths and their counts. A case that has them is counted instead of searched.
    pub perft: Vec<(usize, u64)>,
    pub notes: Vec<String>,
    /// The game that it is the end of, in a format that has records.
    pub record: Option<Box<GameRecord>>,
    /// In a format that has none, what else its line says, and the comment lines that go with it.
    pub remarks: Vec<String>,
}

impl Case {
    pub fn at(start: impl Into<String>) -> Self {
        Self { start: Some(start.into()), ..Self::default() }
    }
}

/// A line number, and what was read there or why nothing could be.
pub type Entry = (usize, Result<Case, String>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Any one of these moves is right.
    Best(Vec<String>),
    Avoid(Vec<String>),
    Score(i32),
    /// Exactly this many of the mover's moves are left; a loss if negative.
    Mate(i64),
    /// The same result, and no later. Chess suites list the shortest mate that is known.
    MateWithin(i64),
    /// The moves of the solution, in any order.
    Solution(Vec<String>),
}

impl fmt::Display for Claim {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Best(moves) => write!(formatter, "{}", moves.join(" or ")),
            Self::Avoid(moves) => write!(formatter, "not {}", moves.join(" or ")),
            Self::Score(score) => write!(formatter, "cp {score}"),
            Self::Mate(moves) | Self::MateWithin(moves) => write!(formatter, "mate {moves}"),
            Self::Solution(moves) => write!(formatter, "the listed solution of {} moves", moves.len()),
        }
    }
}
