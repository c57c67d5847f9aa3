//! An engine as a match is told of it: how to start it, its options and its limits.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::engine::Limits;
use crate::model::notation::choose;
use crate::model::notation::quote;

#[derive(Clone, Debug)]
pub struct EngineSpec {
    pub name: String,
    pub launch: Launch,
    /// Set in this order, after the game.
    pub options: Vec<(String, String)>,
    pub limits: MoveLimits,
}

#[derive(Clone, Debug)]
pub enum Launch {
    /// This engine on threads of this process. It sees the stop flag only between moves.
    InProcess,
    /// With no words in `command`, this program.
    Process { command: Vec<String>, dir: Option<PathBuf>, dialect: Dialect },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Uci,
    Ugi,
    Gtp,
    NBoard,
    Hub,
}

impl Dialect {
    const ALL: [(&str, Self); 5] =
        [("uci", Self::Uci), ("ugi", Self::Ugi), ("gtp", Self::Gtp), ("nboard", Self::NBoard), ("hub", Self::Hub)];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        choose("protocol", name, Self::ALL)
    }
}

/// What bounds an engine's moves. There must be a clock or a fixed limit.
#[derive(Clone, Debug, Default)]
pub struct MoveLimits {
    pub clock: Option<TimeControl>,
    /// The same for every move: depth, nodes, move time.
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
    /// No time is longer, which keeps deadlines far from overflow.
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

/// As PGN's `TimeControl` tag has it.
impl fmt::Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.base.as_secs_f64())?;
        if self.increment.is_zero() { Ok(()) } else { write!(formatter, "+{}", self.increment.as_secs_f64()) }
    }
}
