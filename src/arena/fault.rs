//! What can go wrong: a fault loses one game, and an error ends the match.

use std::io;

use thiserror::Error;

use crate::model::NotationError;
use crate::records::Termination;

#[derive(Debug, Error)]
pub enum ArenaError {
    /// The engine cannot start, or cannot do what the match asks of it.
    #[error("engine {name}: {cause}")]
    Engine { name: String, cause: String },
    #[error("{0}")]
    Setup(String),
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error(transparent)]
    System(#[from] io::Error),
    /// The stop flag was raised. A [`super::Tournament`] just ends instead.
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

/// Why an engine did not do as it was asked.
#[derive(Debug)]
pub enum ClientError {
    Fault(FaultKind, String),
    /// The failure would recur in every game, so it ends the match.
    Refusal(String),
    Interrupted,
}

impl ClientError {
    /// Turns this into an error that ends the match, and names the engine.
    pub fn into_error(self, name: &str) -> ArenaError {
        match self {
            Self::Fault(_, cause) | Self::Refusal(cause) => ArenaError::Engine { name: name.into(), cause },
            Self::Interrupted => ArenaError::Interrupted,
        }
    }
}
