//! Parses NBoard's lines into typed commands.

use std::io::Cursor;
use std::time::Duration;

use crate::model::notation::quote;
use crate::model::{Depth, MAX_PLY};
use crate::protocol::dispatcher::Command::{self, Queued, Quit, Stop, Urgent};
use crate::protocol::reader::{Line, TOO_LONG};
use crate::protocol::words::{integer, word};
use crate::records::input::Input;
use crate::records::{GameRecord, RecordedMove, sgf};

pub const PASS: &str = "PA";

pub enum Request {
    Hello,
    SetDepth(Depth),
    SetGame(Record),
    Move(Move),
    /// A game or a move could not be read, so there is no position.
    NoPosition,
    Go,
    Hint(i64),
    Analyze,
    Learn,
    /// A `ping` has arrived. Its `Pong` is still waiting in the queue.
    Interrupt,
    Pong(String),
    Fault(String),
}

pub struct Record {
    pub start: Option<String>,
    pub clocks: [Option<Duration>; 2],
    pub moves: Vec<Move>,
}

pub struct Move {
    /// The name is in the engine's notation.
    pub name: String,
    pub time: Duration,
}

fn read_move(mv: RecordedMove) -> Result<Move, String> {
    let name = match mv.text.as_str() {
        "" => return Err(format!("expected a move, found {}", quote(""))),
        name if name.eq_ignore_ascii_case(PASS) => "pass",
        name => name,
    };
    Ok(Move { name: name.into(), time: mv.time.unwrap_or_default() })
}

/// Reads the first GGF record in `text`.
fn read_ggf(text: &str) -> Option<GameRecord> {
    // The reader of files would take a name in mixed case, such as `Bo`, for SGF's padded form of `B`.
    let mut is_in_value = false;
    let capitalised = text[text.find("(;")?..].chars().map(|letter| {
        is_in_value = letter == '[' || (is_in_value && letter != ']');
        if is_in_value { letter } else { letter.to_ascii_uppercase() }
    });
    Some(sgf::ggf_games(Input::new(Cursor::new(String::from_iter(capitalised)))).next()?.ok()?.record)
}

fn read_record(text: &str) -> Result<Record, String> {
    let record = read_ggf(text).ok_or_else(|| format!("expected a GGF record, found {}", quote(text)))?;
    let board =
        |text: &str| text.strip_prefix('8').map(String::from).ok_or(format!("not an 8×8 board: {}", quote(text)));
    // In a clock, a slash or a comma begins further terms, such as an increment.
    let clock = |own| sgf::ggf_time(record.tag(own).or(record.tag("TI"))?.split(['/', ',']).next()?);
    let clocks = ["TB", "TW"].map(|own| clock(own).filter(|time| !time.is_zero()));
    let start = record.tag("BO").map(board).transpose()?;
    Ok(Record { start, clocks, moves: record.moves.into_iter().map(read_move).collect::<Result<_, _>>()? })
}

/// Unknown lines are ignored, as the specification asks.
pub fn parse(line: &Line) -> Vec<Command<Request>> {
    let next = |input| word(input).map_or((String::new(), ""), |(rest, word)| (word.to_ascii_lowercase(), rest.trim()));
    let (name, rest) = next(&line.text);
    let (subject, value) = next(rest);
    let of_position =
        |request: Result<Request, String>| match if line.is_whole { request } else { Err(TOO_LONG.into()) } {
            Ok(request) => vec![Queued(request)],
            Err(cause) => vec![Queued(Request::Fault(cause)), Queued(Request::NoPosition)],
        };
    vec![Queued(match (name.as_str(), subject.as_str()) {
        ("set", "game") => return of_position(read_record(value).map(Request::SetGame)),
        ("move", _) => return of_position(read_move(sgf::ggf_move(rest)).map(Request::Move)),
        _ if !line.is_whole => Request::Fault(TOO_LONG.into()),
        ("nboard", _) => Request::Hello,
        ("set", "depth") => match integer(value) {
            Ok((_, depth)) => Request::SetDepth(depth.clamp(1, MAX_PLY as i64) as Depth),
            Err(_) => Request::Fault(format!("depth takes a whole number, not {}", quote(value))),
        },
        ("go", _) => Request::Go,
        ("hint", _) => Request::Hint(integer(rest).map_or(1, |(_, lines)| lines)),
        ("analyze", _) => Request::Analyze,
        ("learn", _) => Request::Learn,
        ("ping", _) => return vec![Urgent(Request::Interrupt), Stop, Queued(Request::Pong(subject))],
        ("quit", _) => return vec![Quit],
        _ => return Vec::new(),
    })]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_may_follow_other_text_and_have_its_names_in_any_case() {
        let record =
            read_record("1 (game) (;gm[Othello] Ti[1:00,5//2:00]tW[30]Bo[8 -* *]b[f5/1,5/2,5]W[pa];)").unwrap();
        assert_eq!(record.start.as_deref(), Some(" -* *"));
        assert_eq!(record.clocks, [60, 30].map(|seconds| Some(Duration::from_secs(seconds))));
        let moves: Vec<_> = record.moves.iter().map(|mv| (mv.name.as_str(), mv.time.as_millis())).collect();
        assert_eq!(moves, [("f5", 2500), ("pass", 0)]);
    }
}
