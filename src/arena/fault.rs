//! What can go wrong: a fault loses one game, and an error ends the match.

use std::io;

use thiserror::Error;

use crate::model::NotationError;
use crate::records::Termination;

#[derive(Debug, Error)]
pub enum ArenaError {
    /// It cannot start, or cannot do what the match asks of it.
    #[error("engine {name}: {cause}")]
    Engine { name: String, cause: String },
    #[error("{0}")]
    Setup(String),
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error(transparent)]
    System(#[from] io::Error),
    /// The stop flag was raised. A [`super::Match`] returns its totals instead.
    #[error("interrupted")]
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Crash,
    Hang,
    Flood,
    IllegalMove,
    Time,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
            Self::IllegalMove => "illegal move",
            Self::Time => "loss on time",
        }
    }

    pub fn termination(self) -> Termination {
        match self {
            Self::Crash | Self::Hang | Self::Flood => Termination::Abandoned,
            Self::IllegalMove => Termination::IllegalMove,
            Self::Time => Termination::Time,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// 0 for the first engine of the match, 1 for the second.
    pub engine: usize,
    pub kind: FaultKind,
}

/// Why an engine did not do as it was asked.
#[derive(Debug)]
pub enum ClientError {
    Fault(FaultKind, String),
    /// It would be the same in every game.
    Refusal(String),
    Interrupted,
}

impl ClientError {
    /// As the end of the match.
    pub fn into_error(self, name: &str) -> ArenaError {
        match self {
            Self::Fault(_, cause) | Self::Refusal(cause) => ArenaError::Engine { name: name.into(), cause },
            Self::Interrupted => ArenaError::Interrupted,
        }
    }
}
