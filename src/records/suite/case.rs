//! One position of a file, and what the file says about its answer.

use std::fmt;

use crate::model::Style;
use crate::records::GameRecord;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub id: Option<String>,
    /// The position in the game's notation. None stands for the start position.
    pub start: Option<String>,
    pub moves: String,
    /// The style that the file shows the position to be in, which overrides the options.
    pub style: Option<Style>,
    pub claims: Vec<Claim>,
    /// Depths and their counts. A case that has them is counted instead of searched.
    pub perft: Vec<(usize, u64)>,
    pub notes: Vec<String>,
    /// In a format that has game records, the game that ends in this position.
    pub record: Option<Box<GameRecord>>,
    /// In any other format, the rest of the position's line and the comment lines that go with it.
    pub remarks: Vec<String>,
}

impl Case {
    pub fn at(start: impl Into<String>) -> Self {
        Self { start: Some(start.into()), ..Self::default() }
    }
}

/// A line number, and what was read there or why nothing could be.
pub type Entry = (usize, Result<Case, String>);

/// What the file says that the answer must be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Any one of these moves is right.
    Best(Vec<String>),
    Avoid(Vec<String>),
    Score(i32),
    /// The mover wins in exactly this many moves, or loses if the number is negative.
    Mate(i64),
    /// Like `Mate`, but a shorter mate is right too, because chess suites list only the shortest that is known.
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
