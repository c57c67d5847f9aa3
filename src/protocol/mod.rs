//! The line protocols. A dialect turns text into commands and events into text, and holds no rules.

#[cfg(any(test, fuzzing))]
mod dry_run;
#[cfg(feature = "go")]
mod gtp;
mod hub;
mod nboard;
mod reader;
mod session;
mod uci;
mod words;

use std::io::{self, Read, Write};

use nom::Parser;

use crate::engine::GameId;
use hub::Hub;
use nboard::NBoard;
use session::Inbox;
use uci::Uci;

/// A dialect, as a program lists it.
#[derive(Clone, Copy)]
pub struct Protocol {
    pub name: &'static str,
    /// The game that it starts in, if not the program's first.
    pub game: Option<&'static str>,
    /// Whether it can host this game too.
    pub also_hosts: fn(&str) -> bool,
    /// Whether only its clients open with this line.
    pub recognises: fn(&str) -> bool,
    pub run: fn(GameId, Inbox, &mut dyn Write) -> io::Result<()>,
    /// Speaks it over some bytes, with every search stopped as soon as it starts.
    #[cfg(any(test, fuzzing))]
    pub dry_run: fn(GameId, &[u8], &[Protocol]),
}

macro_rules! protocol {
    ($name:literal, $dialect:expr, $recognises:expr) => {
        Protocol {
            name: $name,
            game: None,
            also_hosts: |_| false,
            recognises: $recognises,
            run: |game, inbox, output| session::run($dialect, game, inbox, output),
            #[cfg(any(test, fuzzing))]
            dry_run: |game, bytes, all| dry_run::run($dialect, game, bytes, |line| _ = detect(all, line, None)),
        }
    };
}

pub const FOR_ANY_GAME: [Protocol; 2] =
    [protocol!("uci", Uci::new(false), |_| false), protocol!("ugi", Uci::new(true), |_| false)];
#[cfg(feature = "go")]
pub const GTP: Protocol = Protocol { also_hosts: gtp::hosts, ..protocol!("gtp", gtp::Gtp::default(), gtp::recognises) };
pub const NBOARD: Protocol = protocol!("nboard", NBoard::new(), |line| words::keyword("nboard").parse(line).is_ok());
pub const HUB: Protocol = protocol!("hub", Hub::default(), hub::recognises);

fn detect(protocols: &[Protocol], line: &str, asked: Option<GameId>) -> Protocol {
    let can_host = |protocol: &Protocol| {
        asked.is_none_or(|game| protocol.game == Some(game.name) || (protocol.also_hosts)(game.name))
    };
    protocols.iter().copied().filter(can_host).find(|protocol| (protocol.recognises)(line)).unwrap_or(FOR_ANY_GAME[0])
}

/// Speaks the only one of `protocols`, or the one that the first line suggests, until the input ends.
/// It starts in the game that was `asked` for, or else in the dialect's own, or else in `default`.
pub fn serve(
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
    protocols: &[Protocol],
    default: GameId,
    asked: Option<GameId>,
) -> io::Result<()> {
    let mut inbox = Inbox::listen(input)?;
    let protocol = if let [only] = protocols { *only } else { detect(protocols, inbox.first_line(), asked) };
    let own = protocol.game.and_then(|name| default.find(name).ok());
    (protocol.run)(asked.or(own).unwrap_or(default), inbox, output)
}
