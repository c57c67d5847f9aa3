//! Secateur: a game-tree search engine.
//!
//! The product is the line protocol, described in `protocol.md`. This library only lets a program
//! speak it without starting a process.

// Each group imports only from those below it. `docs/architecture.md` is the map.
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

mod cli;

mod learn;
mod protocol;

mod arena;

mod engine;

mod games;
mod search;

mod network;
mod records;
mod table;

mod model;
mod runtime;

use std::io::{self, Read, Write};

/// Runs the engine on the commands in `input`, until they end and every reply is in `output`.
/// The first command decides the dialect.
///
/// ```
/// let mut replies = Vec::new();
/// secateur::run("position startpos\ngo perft 2\n".as_bytes(), &mut replies)?;
/// assert!(replies.ends_with(b"Nodes searched: 400\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If `output` fails, or the system refuses a thread.
pub fn run(input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<()> {
    protocol::serve(input, &mut output, None, None)
}

/// The binary's `main`; not for other callers.
#[doc(hidden)]
pub use cli::main as command_line;
