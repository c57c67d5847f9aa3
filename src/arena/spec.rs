//! The description of an engine in a match: how to start it, its options and its limits.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::engine::Limits;
use crate::model::notation::{choose, quote};

#[derive(Clone, Debug)]
pub struct EngineSpec {
    pub name: String,
    pub launch: Launch,
    /// The options are set in this order, after the game has been chosen.
    pub options: Vec<(String, String)>,
    pub limits: MoveLimits,
}

#[derive(Clone, Debug)]
pub enum Launch {
    /// Secateur runs inside this process. It sees the stop flag only between moves.
    InProcess,
    /// An empty `command` starts another copy of this program.
    Process { command: Vec<String>, dir: Option<PathBuf>, protocol: ProtocolKind },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProtocolKind {
    #[default]
    Uci,
    Ugi,
    Gtp,
    NBoard,
    Hub,
}

impl ProtocolKind {
    const ALL: [(&str, Self); 5] =
        [("uci", Self::Uci), ("ugi", Self::Ugi), ("gtp", Self::Gtp), ("nboard", Self::NBoard), ("hub", Self::Hub)];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl FromStr for ProtocolKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        choose("protocol", name, Self::ALL)
    }
}

/// The limits on an engine's moves. There must be a clock or a fixed limit.
#[derive(Clone, Debug, Default)]
pub struct MoveLimits {
    pub clock: Option<TimeControl>,
    /// These limits are the same for every move: depth, nodes and move time.
    pub fixed: Limits,
    /// An engine that takes longer over a move has hung. By default it follows from the other limits.
    pub timeout: Option<Duration>,
}

impl MoveLimits {
    pub fn is_empty(&self) -> bool {
        self.clock.is_none() && self.fixed.is_infinite()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// A longer time is refused, which keeps deadlines far from overflow.
    pub const LONGEST: Duration = Duration::from_secs(1 << 24);

    pub fn seconds(word: &str) -> Option<Duration> {
        Duration::try_from_secs_f64(word.parse().ok()?).ok().filter(|&time| time <= Self::LONGEST)
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (Self::seconds(base), Self::seconds(increment)) {
            // With no base, the first move has one increment to spend, as every later one does.
            (Some(base), Some(increment)) if !(base + increment).is_zero() => {
                Ok(Self { base: if base.is_zero() { increment } else { base }, increment })
            }
            _ => Err(format!("expected SECONDS or SECONDS+INCREMENT, such as 10+0.1, found {}", quote(text))),
        }
    }
}

/// Writes the form of PGN's `TimeControl` tag.
impl fmt::Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.base.as_secs_f64())?;
        if self.increment.is_zero() { Ok(()) } else { write!(formatter, "+{}", self.increment.as_secs_f64()) }
    }
}
