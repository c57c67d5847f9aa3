//! The line protocols. A dialect turns text into commands and events into text, and holds no rules.

mod gtp;
mod hub;
mod nboard;
mod reader;
#[cfg(any(test, fuzzing))]
mod rehearsal;
mod session;
mod uci;
mod words;

use std::io::{self, Read, Write};
use std::str::FromStr;

use nom::Parser;

use crate::engine::catalog::{GameId, choose};
use hub::Hub;
use nboard::NBoard;
use session::Inbox;
use uci::Uci;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Uci,
    Ugi,
    Gtp,
    NBoard,
    Hub,
}

impl Protocol {
    const ALL: &[(&str, Self)] =
        &[("uci", Self::Uci), ("ugi", Self::Ugi), ("gtp", Self::Gtp), ("nboard", Self::NBoard), ("hub", Self::Hub)];

    /// The dialect of a client that opens with `line`.
    fn detect(line: &str) -> Self {
        if words::keyword("nboard").parse(line).is_ok() {
            Self::NBoard
        } else if hub::recognises(line) {
            Self::Hub
        } else if gtp::recognises(line) {
            Self::Gtp
        } else {
            Self::Uci
        }
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        choose("protocol", name, Self::ALL.iter().copied())
    }
}

/// Speaks `protocol`, or the one that the first line suggests, until the input ends.
pub fn serve(
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
    protocol: Option<Protocol>,
    game: Option<GameId>,
) -> io::Result<()> {
    let mut inbox = Inbox::listen(input)?;
    match protocol.unwrap_or_else(|| Protocol::detect(inbox.first_line())) {
        Protocol::Uci => session::run(Uci::new(false), game, inbox, output),
        Protocol::NBoard => session::run(NBoard::new(), game, inbox, output),
        Protocol::Hub => session::run(Hub::default(), game, inbox, output),
        Protocol::Ugi => session::run(Uci::new(true), game, inbox, output),
        Protocol::Gtp => session::run(gtp::Gtp::default(), game, inbox, output),
    }
}

/// Speaks `protocol` over `bytes`, with every search stopped as soon as it starts.
#[cfg(any(test, fuzzing))]
pub fn rehearse(protocol: Protocol, bytes: &[u8]) {
    match protocol {
        Protocol::Uci | Protocol::Ugi => rehearsal::run(Uci::new(false), bytes),
        Protocol::NBoard => rehearsal::run(NBoard::new(), bytes),
        Protocol::Hub => rehearsal::run(Hub::default(), bytes),
        Protocol::Gtp => rehearsal::run(gtp::Gtp::default(), bytes),
    }
}
