//! The syntax that PGN and PDN share.

mod read;
mod tokens;
mod write;

pub use read::{TextGame, games, is_pgn};
pub(super) use write::write;
