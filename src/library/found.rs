//! What a search is asked for, and what it answers.

use std::fmt::Display;
use std::time::Duration;

use super::rules::Outcome;
use crate::engine::Limits;
use crate::model::{self, Depth, MAX_PLY};

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// After this many plies, up to 250.
    Depth(u32),
    /// After this many nodes, or playouts.
    Nodes(u64),
    /// After this long.
    Time(Duration),
    /// When the position's true value is proven, however long that takes.
    Solve,
    /// When a [`StopHandle`](crate::StopHandle) stops it, or the algorithm has nothing left to search.
    Infinite,
}

/// A position's worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate in the unit of [`Rules::evaluate`](crate::Rules::evaluate), a final margin, or 0 for a draw. From `mcts`,
    /// the share of the playouts' points, from -1000 for none to 1000 for all.
    Value(i32),
    /// A forced win in this many plies.
    Win(u32),
    /// A forced loss in this many plies.
    Loss(u32),
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found<M> {
    /// The expected play, from the best move on. It is empty only if the game is over.
    pub line: Vec<M>,
    /// The worth of that line.
    pub score: Score,
    /// How the game ends with best play, if that was proven.
    pub proven: Option<Outcome>,
    /// The plies searched.
    pub depth: u32,
    /// The nodes searched.
    pub nodes: u64,
}

/// Why an option, a position or a move was refused, or why a search failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub fn error(cause: impl Display) -> Error {
    Error(cause.to_string())
}

impl Limit {
    pub(super) fn into_limits(self) -> Limits {
        let none = Limits::default();
        match self {
            Self::Depth(plies) => Limits { depth: Some(plies.clamp(1, MAX_PLY as u32) as Depth), ..none },
            Self::Nodes(nodes) => Limits { nodes: Some(nodes), ..none },
            Self::Time(time) => Limits { move_time: Some(time), ..none },
            Self::Infinite => none,
            Self::Solve => Limits { solve: true, ..none },
        }
    }
}

impl Score {
    pub(super) fn of(score: model::Score) -> Self {
        match score.plies_to_end() {
            Some(plies) if score.is_win() => Self::Win(plies as u32),
            Some(plies) => Self::Loss(plies as u32),
            None => Self::Value(score.0),
        }
    }
}

impl Outcome {
    pub(super) fn of(outcome: model::Outcome) -> Self {
        match outcome {
            model::Outcome::Margin(lead) => Self::Margin(lead),
            outcome => outcome.choose([Self::Loss, Self::Draw, Self::Win]),
        }
    }
}
