//! The syntax that PGN and PDN share.

pub(super) mod marks;
mod read;
mod tokens;
mod write;

pub use marks::NULL_MOVES;
pub use read::{Games, PgnRules, opens};
pub use tokens::{SETUP_COMMAND, ends_in_result};
pub(super) use write::write;
