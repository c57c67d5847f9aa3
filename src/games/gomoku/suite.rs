//! Files of gomoku positions and games.

use nom::Parser;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, digit1, satisfy, space0};
use nom::combinator::{opt, recognize};
use nom::multi::many1;
use nom::sequence::delimited;

use super::Gomoku;
use crate::model::Style;
use crate::model::notation::{choose, quote};
use crate::records::input::Input;
use crate::records::lines::RULES_MARK;
use crate::records::sgf;
use crate::records::suite::{Case, Entries, Source, each_line, lines};

pub(super) fn read_file(mut input: Input, _: &Source) -> Result<Entries, String> {
    let other_format = match input.peek().map(|line| line.text.as_str()) {
        Some(line) if sgf::opens(line) => "SGF",
        Some(line) if line.starts_with("Piskvorky") => "a file of Piskvork",
        _ => return each_line(input, game),
    };
    Err(format!("this is {other_format}, and gomoku is read only as a position and its moves on one line"))
}

fn game(line: &str) -> Result<Case, String> {
    let line = line.trim_end_matches(';');
    let rules = line.rsplit_once(';').and_then(|(game, last)| {
        let (mark, name) = last.trim().split_once(' ')?;
        mark.eq_ignore_ascii_case(&RULES_MARK[1..]).then_some((game, name.trim()))
    });
    let choices = [(Gomoku::STANDARD.default, Style::PLAIN), (Gomoku::STANDARD.value, Gomoku::STANDARD)];
    let style = rules.map(|(_, name)| choose("rules", name, choices)).transpose()?;
    let game = rules.map_or(line, |(game, _)| game);
    Ok(Case { style, ..transcript(game).unwrap_or_else(|| lines::plain(game))? })
}

/// Reads the moves alone, as in `h8i9j10` or `1. h8 i9 2. j10 1-0`. Returns `None` if the line is in another format.
fn transcript(line: &str) -> Option<Result<Case, String>> {
    let point = recognize((satisfy::<_, _, ()>(|letter| letter.is_ascii_alphabetic()), digit1));
    let gap = take_while(|letter: char| letter.is_whitespace() || letter == ',');
    let (rest, moves) = many1(delimited(opt((digit1, char('.'), space0)), point, gap)).parse(line).ok()?;
    let is_end = ["", "*", "1-0", "0-1", "1/2-1/2"].contains(&rest.split('#').next()?.trim());
    match line {
        // The first row of a board, such as `x14/`, looks like a point.
        _ if !is_end && line.contains('/') => None,
        _ if !is_end => Some(Err(format!("expected a point such as h8, found {}", quote(rest)))),
        _ if line.starts_with(char::is_numeric) && !line.starts_with("1.") => {
            Some(Err("these moves go on from another line, and a game must stand on one line".into()))
        }
        _ => Some(Ok(Case { moves: moves.join(" "), ..Case::default() })),
    }
}
