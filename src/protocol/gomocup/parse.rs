//! Parses the manager's lines into typed commands.

use nom::Parser;
use nom::character::complete::{char, space0, usize as number};
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::sequence::delimited;

use crate::model::notation::quote;
use crate::protocol::dispatcher::Command::{self, Queued, Quit, Stop};
use crate::protocol::reader::{Line, TOO_LONG};
use crate::protocol::words::word;

/// A column, and a row from the top. Both count from 0.
pub type Point = (usize, usize);

pub enum Request {
    About,
    /// The board's width and height, unless they stay as they are.
    Start(Option<(usize, usize)>),
    /// A setting's key, and its value as it was written.
    Info(String, String),
    Begin,
    Turn(Point),
    /// The manager makes this move for the engine.
    Play(Point),
    TakeBack(Point),
    Board,
    /// A line between `BOARD` and `DONE`. Its last number tells whose stone it is.
    Stone(Point, usize),
    Done,
    Unknown(String),
    Fault(String),
}

/// Reads exactly `N` numbers with commas between them.
fn numbers<const N: usize>(text: &str, expected: &str) -> Result<[usize; N], String> {
    let list = all_consuming(separated_list1(char::<_, ()>(','), delimited(space0, number, space0))).parse(text);
    list.ok()
        .and_then(|(_, list)| list.try_into().ok())
        .ok_or_else(|| format!("expected {expected}, found {}", quote(text)))
}

fn first_word(text: &str) -> (String, &str) {
    word(text).map_or((String::new(), ""), |(rest, word)| (word.to_ascii_uppercase(), rest.trim()))
}

/// A manager may ask for the engine's name, or give its settings, before the first game.
pub fn recognises(line: &str) -> bool {
    ["START", "RECTSTART", "ABOUT", "INFO"].contains(&&*first_word(line).0)
}

pub fn parse(line: &Line) -> Vec<Command<Request>> {
    let (name, rest) = first_word(&line.text);
    let point = || numbers(rest, "X,Y").map(Point::from);
    let request = match name.as_str() {
        _ if !line.is_whole => Err(TOO_LONG.into()),
        "END" => return vec![Quit],
        // Managers that descend from Yixin's send this when a move is overdue.
        "YXSTOP" => return vec![Stop],
        "INFO" => {
            let (key, value) = first_word(rest);
            Ok(Request::Info(key, value.into()))
        }
        "ABOUT" => Ok(Request::About),
        "START" => numbers(rest, "the size of the board").map(|[size]| Request::Start(Some((size, size)))),
        "RECTSTART" => numbers(rest, "WIDTH,HEIGHT").map(|size| Request::Start(Some(size.into()))),
        "RESTART" => Ok(Request::Start(None)),
        "BEGIN" => Ok(Request::Begin),
        "TURN" => point().map(Request::Turn),
        "PLAY" => point().map(Request::Play),
        "TAKEBACK" => point().map(Request::TakeBack),
        "BOARD" => Ok(Request::Board),
        "DONE" => Ok(Request::Done),
        _ if name.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
            numbers(&line.text, "X,Y,OWNER").map(|[column, row, owner]| Request::Stone((column, row), owner))
        }
        _ => Ok(Request::Unknown(name)),
    };
    vec![Queued(request.unwrap_or_else(Request::Fault))]
}
