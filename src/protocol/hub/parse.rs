//! Parses Hub's lines into typed commands. A line is a command followed by its arguments.

use std::time::Duration;

use nom::Parser;
use nom::multi::many0;

use crate::arena::hub_argument;
use crate::engine::Limits;
use crate::model::MAX_PLY;
use crate::model::notation::quote;
use crate::protocol::dispatcher::Command::{self, PonderHit, Queued, Quit, Stop, Urgent};
use crate::protocol::reader::{Line, TOO_LONG};
use crate::protocol::words::{integer, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Think,
    Ponder,
    Analyze,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Handshake,
    Init,
    Ping,
    NewGame,
    SetParam {
        name: String,
        value: String,
    },
    Position {
        start: Option<String>,
        moves: String,
    },
    /// A `pos` could not be read, so there is no position.
    NoPosition,
    Level(Box<Limits>),
    Go(Mode),
    Fault(String),
}

struct Arguments<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Arguments<'a> {
    fn read(input: &'a str) -> Result<Self, String> {
        match many0(hub_argument).parse(input) {
            Ok(("", arguments)) => Ok(Self(arguments)),
            Ok((rest, _)) => Err(format!("expected key=value, found {}", quote(rest.trim()))),
            Err(_) => Err(format!("a quotation mark is not closed in {}", quote(input.trim()))),
        }
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(found, _)| found.eq_ignore_ascii_case(key)).map(|&(_, value)| value)
    }

    fn count(&self, key: &str) -> Result<Option<u64>, String> {
        let read = |value| match integer(value) {
            Ok(("", number)) if number >= 0 => Ok(number.unsigned_abs()),
            _ => Err(format!("{key} takes a whole number, not {}", quote(value))),
        };
        self.get(key).map(read).transpose()
    }

    fn seconds(&self, key: &str) -> Result<Option<f64>, String> {
        let read = |value: &str| {
            // A GUI may write the number in its user's locale, with a decimal comma.
            let seconds = value.replace(',', ".").parse().ok().filter(|seconds: &f64| seconds.is_finite());
            seconds.ok_or_else(|| format!("{key} takes a number of seconds, not {}", quote(value)))
        };
        self.get(key).map(read).transpose()
    }
}

/// Clamps a time to between zero and about a century.
fn duration(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.clamp(0.0, 3e9))
}

/// Returns `None` if the line holds no limit that we know.
fn level(arguments: &Arguments) -> Result<Option<Limits>, String> {
    let increment = arguments.seconds("inc")?.unwrap_or(0.0);
    let limits = Limits {
        depth: arguments.count("depth")?.map(|depth| depth.clamp(1, MAX_PLY as u64) as i32),
        nodes: arguments.count("nodes")?,
        move_time: arguments.seconds("move-time")?.map(duration),
        // Hub adds the increment before the move, and the engine's clock expects it afterwards.
        clocks: [arguments.seconds("time")?.map(|time| duration(time + increment)); 2],
        increments: [duration(increment); 2],
        moves_to_go: arguments.count("moves")?.filter(|&moves| moves > 0).map(|moves| moves.min(1 << 20) as u32),
        infinite: arguments.get("infinite").is_some(),
        ..Limits::default()
    };
    Ok((limits.infinite || !limits.is_infinite()).then_some(limits))
}

fn position(arguments: &Arguments) -> Result<Request, String> {
    let start = arguments.get("pos");
    if start.is_none() && arguments.get("start").is_none() {
        return Err("pos lacks pos=POSITION".into());
    }
    // Ignoring the rest of an unquoted list of moves would silently set the wrong position.
    if let Some((stray, _)) = arguments.0.iter().find(|(key, _)| key.starts_with(|c: char| c.is_ascii_digit())) {
        return Err(format!("move {} is outside moves=\"...\"", quote(stray)));
    }
    Ok(Request::Position { start: start.map(Into::into), moves: arguments.get("moves").unwrap_or_default().into() })
}

fn set_param(arguments: &Arguments) -> Result<Request, String> {
    let name = arguments.get("name").ok_or("set-param lacks name=NAME")?;
    Ok(Request::SetParam { name: name.into(), value: arguments.get("value").unwrap_or_default().into() })
}

fn go(arguments: &Arguments) -> Request {
    let modes = [("ponder", Mode::Ponder), ("analyze", Mode::Analyze)];
    Request::Go(modes.into_iter().find(|(flag, _)| arguments.get(flag).is_some()).map_or(Mode::Think, |(_, mode)| mode))
}

/// Unknown commands and arguments are ignored, as the specification asks.
pub fn parse(line: &Line) -> Vec<Command<Request>> {
    let Ok((rest, name)) = word(&line.text) else { return Vec::new() };
    let arguments = if line.is_whole { Arguments::read(rest) } else { Err(TOO_LONG.into()) };
    let depth_one = || Request::Level(Box::new(Limits { depth: Some(1), ..Limits::default() }));
    // After a fault, `fallback` keeps an earlier position or limit from passing for this one.
    let (request, fallback) = match name.to_ascii_lowercase().as_str() {
        "stop" => return vec![Stop],
        "ponder-hit" => return vec![PonderHit],
        "quit" => return vec![Quit],
        "ping" => return vec![Urgent(Request::Ping)],
        "hub" => (Ok(Some(Request::Handshake)), None),
        "init" => (Ok(Some(Request::Init)), None),
        "new-game" => (Ok(Some(Request::NewGame)), None),
        "set-param" => (arguments.and_then(|arguments| set_param(&arguments)).map(Some), None),
        "pos" => (arguments.and_then(|arguments| position(&arguments)).map(Some), Some(Request::NoPosition)),
        "level" => {
            let limits = arguments.and_then(|arguments| level(&arguments));
            (limits.map(|limits| limits.map(Box::new).map(Request::Level)), Some(depth_one()))
        }
        "go" => (arguments.map(|arguments| Some(go(&arguments))), Some(Request::Go(Mode::Think))),
        _ if line.is_whole => return Vec::new(),
        _ => (Err(TOO_LONG.into()), None),
    };
    let requests = request.map_or_else(|cause| [Some(Request::Fault(cause)), fallback], |request| [request, None]);
    requests.into_iter().flatten().map(Queued).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(text: &str) -> Limits {
        level(&Arguments::read(text).unwrap()).unwrap().unwrap()
    }

    #[test]
    fn the_increment_is_on_the_clock_before_the_move() {
        let millis = |count| [Some(Duration::from_millis(count)); 2];
        assert_eq!(limits("time=-0.5 inc=2").clocks, millis(1500));
        assert_eq!(limits("time=-3 inc=2").clocks, millis(0));
        assert_eq!(limits("moves=9 time=291.5").clocks, millis(291_500));
        assert_eq!(limits("time=30,000 inc=0,5").clocks, millis(30_500));
        assert_eq!(limits("move-time=0,25").move_time, millis(250)[0]);
        assert_eq!(limits("moves=9 time=1e300").moves_to_go, Some(9));
    }

    #[test]
    fn values_may_be_quoted_empty_or_absent() {
        let arguments = Arguments::read(" a=1\tb=\"x = y\"  c d=\"\" e= f=g=h").unwrap();
        assert_eq!(arguments.0, [("a", "1"), ("b", "x = y"), ("c", ""), ("d", ""), ("e", ""), ("f", "g=h")]);
    }
}
