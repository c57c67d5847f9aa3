//! The engine: a game in progress, its options, and the workers that search it.
//!
//! Each module imports only from those listed after it.

mod blocking;
mod state;

pub mod settings;

mod registry;

pub mod board;
mod one_player;
mod two_player;

mod any_game;
mod playable;

mod clock;
mod job;
mod options;

mod event;
mod limits;

pub use blocking::Blocking;
pub use event::{Answer, Event, Info, Variation};
pub use limits::Limits;
pub use playable::{Learnable, Playable, Solvable};
pub use registry::{Entry, GameId};
pub use state::{Engine, EngineError};
