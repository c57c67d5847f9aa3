//! Parses UCI and UGI lines into typed commands.

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{iterator, opt, value};
use nom::sequence::preceded;

use crate::engine::Limits;
use crate::model::MAX_PLY;
use crate::model::notation::{choose, quote};
use crate::protocol::dispatcher::Command::{self, PonderHit, Queued, Quit, Stop, Urgent};
use crate::protocol::reader::{Line, TOO_LONG};
use crate::protocol::words::{integer, keyword, remainder, setting, unquoted, word, words_until};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Turn,
    GameOver,
    Result,
    Moves,
    Fen,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Handshake {
        is_ugi: bool,
    },
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Position {
        start: Option<String>,
        moves: String,
    },
    /// A `position` could not be read, so there is no position.
    NoPosition,
    Go(Box<Limits>),
    Perft(usize),
    Query(Query),
    Diagram,
    Evaluate,
    Help,
    Fault(String),
}

type Commands = Vec<Command<Request>>;

const COMMANDS: &str =
    "uci, ugi, isready, setoption, ucinewgame, position, go, stop, ponderhit, query, d, eval, help, quit";

fn fault(cause: impl Into<String>) -> Command<Request> {
    Queued(Request::Fault(cause.into()))
}

/// Describes the next word, for a message that says what was expected in its place.
fn found(input: &str) -> String {
    word(input).map_or("nothing".into(), |(_, word)| quote(word))
}

/// Unknown words before the command are skipped, as the UCI specification asks.
pub fn parse(line: &Line) -> Commands {
    let mut input = line.text.as_str();
    while let Ok((rest, name)) = word(input) {
        if let Some(commands) = command(&name.to_ascii_lowercase(), rest) {
            return if line.is_whole { commands } else { refuse_long(&commands) };
        }
        input = rest;
    }
    let unknown = format!("unknown command {}; choose from {COMMANDS}", found(&line.text));
    vec![fault(if line.is_whole { &unknown } else { TOO_LONG })]
}

/// Refuses a line that is too long. A `position` must still clear the position, and a `go` must still get a move.
fn refuse_long(commands: &Commands) -> Commands {
    let owed = match commands.last() {
        Some(Queued(Request::Position { .. } | Request::NoPosition)) => Some(Request::NoPosition),
        Some(Queued(Request::Go(limits))) => {
            let Limits { ponder, infinite, .. } = **limits;
            Some(Request::Go(Box::new(Limits { depth: Some(1), ponder, infinite, ..Limits::default() })))
        }
        _ => None,
    };
    [fault(TOO_LONG)].into_iter().chain(owed.map(Queued)).collect()
}

fn command(name: &str, input: &str) -> Option<Commands> {
    Some(vec![match name {
        "stop" => Stop,
        "ponderhit" => PonderHit,
        "quit" => Quit,
        "isready" => Urgent(Request::IsReady),
        "uci" | "ugi" => Queued(Request::Handshake { is_ugi: name == "ugi" }),
        "ucinewgame" | "uginewgame" => Queued(Request::NewGame),
        "d" => Queued(Request::Diagram),
        "eval" => Queued(Request::Evaluate),
        "help" => Queued(Request::Help),
        "query" => query(input).map_or_else(fault, Queued),
        "setoption" => match setting(input) {
            Ok((_, (name, value))) => Queued(Request::SetOption { name: name.into(), value: value.into() }),
            Err(_) => fault(format!("setoption expects name NAME [value VALUE], found {}", found(input))),
        },
        "position" => return Some(position(input)),
        "go" => return Some(go(input)),
        // This engine has no use for these parts of UCI.
        "debug" | "register" => return Some(Vec::new()),
        _ => return None,
    }])
}

fn query(input: &str) -> Result<Request, String> {
    use Query::*;
    let queries = [("p1turn", Turn), ("gameover", GameOver), ("result", Result), ("moves", Moves), ("fen", Fen)];
    choose("query", input.trim(), queries).map(Request::Query)
}

fn position(input: &str) -> Commands {
    let text = preceded(keyword("fen"), words_until(|word| word.eq_ignore_ascii_case("moves")));
    let start = alt((value(None, keyword("startpos")), text.map(|text| Some(unquoted(text).to_owned()))));
    let cause = match (start, opt(preceded(keyword("moves"), remainder))).parse(input) {
        Ok(("", (start, moves))) => {
            return vec![Queued(Request::Position { start, moves: moves.unwrap_or("").into() })];
        }
        Ok((rest, _)) => format!("position expects moves after startpos, found {}", found(rest)),
        Err(_) => format!("position expects startpos or fen, found {}", found(input)),
    };
    vec![fault(cause), Queued(Request::NoPosition)]
}

const FLAGS: [&str; 4] = ["infinite", "ponder", "solve", "searchmoves"];
const NUMBERS: [&str; 13] = [
    "depth",
    "nodes",
    "mate",
    "movetime",
    "movestogo",
    "wtime",
    "btime",
    "winc",
    "binc",
    "p1time",
    "p2time",
    "p1inc",
    "p2inc",
];

fn is_limit(word: &str) -> bool {
    FLAGS.iter().chain(&NUMBERS).any(|name| name.eq_ignore_ascii_case(word))
}

fn go(mut input: &str) -> Commands {
    if let Ok((rest, _)) = keyword("perft").parse(input) {
        return match integer(rest) {
            Ok((stray, depth)) if (0..=MAX_PLY as i64).contains(&depth) => {
                let error =
                    word(stray).ok().map(|_| fault(format!("perft takes only a depth, found {}", found(stray))));
                error.into_iter().chain([Queued(Request::Perft(depth as usize))]).collect()
            }
            _ => vec![fault(format!("perft takes a depth from 0 to {MAX_PLY}, not {}", quote(rest.trim())))],
        };
    }
    let (mut limits, mut first_fault) = (Limits::default(), None);
    while let Ok((rest, name)) = word(input) {
        input = limit(name, rest, &mut limits).unwrap_or_else(|cause| {
            first_fault.get_or_insert(cause);
            rest
        });
    }
    // A typing slip that leaves no limit must not start an endless search.
    if first_fault.is_some() && limits.is_infinite() && !limits.infinite {
        limits.depth = Some(1);
    }
    first_fault.map(fault).into_iter().chain([Queued(Request::Go(Box::new(limits)))]).collect()
}

/// Reads the limit called `name` into `limits`, and returns the rest of the line.
fn limit<'a>(name: &str, input: &'a str, limits: &mut Limits) -> Result<&'a str, String> {
    let name = choose("limit", name, FLAGS.into_iter().chain(NUMBERS).map(|name| (name, name)))?;
    match name {
        "infinite" => limits.infinite = true,
        "ponder" => limits.ponder = true,
        "solve" => limits.solve = true,
        "searchmoves" => {
            let (rest, moves) = words_until(is_limit).parse(input).unwrap_or((input, ""));
            // `0000` is how a client says that it has no move to name.
            limits.moves.extend(iterator(moves, word).filter(|&word| word != "0000").map(String::from));
            return Ok(rest);
        }
        _ => return number(name, input, limits),
    }
    Ok(input)
}

fn number<'a>(name: &str, input: &'a str, limits: &mut Limits) -> Result<&'a str, String> {
    // A clock may run below zero; a count may not.
    let is_time = name.ends_with("time") || name.ends_with("inc");
    let readable = integer(input).ok().filter(|&(_, number)| is_time || number >= 0);
    let (rest, number) = readable.ok_or_else(|| format!("{name} takes a whole number, found {}", found(input)))?;
    let (time, count) = (Duration::from_millis(number.max(0) as u64), number.clamp(1, i32::MAX.into()) as u32);
    match name {
        "depth" => limits.depth = Some(count as i32),
        "nodes" => limits.nodes = Some(number as u64),
        "mate" => limits.mate = Some(count),
        "movetime" => limits.move_time = Some(time),
        "movestogo" => limits.moves_to_go = (number > 0).then_some(count),
        "wtime" | "p1time" => limits.clocks[0] = Some(time),
        "btime" | "p2time" => limits.clocks[1] = Some(time),
        "winc" | "p1inc" => limits.increments[0] = time,
        _ => limits.increments[1] = time,
    }
    Ok(rest)
}
