//! The file formats. Each reader turns text into cases, and leaves the rules to the engine.

mod anagram;
mod chess;
mod lightup;
mod lines;
mod maze;
mod pgn;
mod routes;

use std::io;
use std::path::Path;

use super::case::{Case, Entry};
use crate::cli::Failure;
use crate::engine::catalog::GameId;
use crate::model::{Style, encoding};

/// A table of routes makes a copy of its maze for each, so cases are made one at a time.
type Entries = Box<dyn ExactSizeIterator<Item = Entry>>;

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

pub struct Source<'a> {
    pub path: &'a Path,
    pub game: GameId,
    pub style: Style,
    pub from: Option<(usize, usize)>,
    pub to: Option<(usize, usize)>,
    pub map: Option<&'a Path>,
}

impl Source<'_> {
    fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        if self.is_stdin() { "stdin".into() } else { self.path.display().to_string() }
    }

    pub fn entries(&self) -> Result<Entries, Failure> {
        let entries = read_text(self.path).and_then(|text| self.parse(&text));
        let entries = entries
            .and_then(|entries| if entries.len() > 0 { Ok(entries) } else { Err("it holds no position".into()) });
        entries.map_err(|cause| format!("{}: {cause}", self.name()).into())
    }

    pub fn parse(&self, text: &str) -> Result<Entries, String> {
        let each_line = |read: &dyn Fn(&str) -> Result<Case, String>| {
            let lines = content(text).enumerate().filter(|&(index, (_, line))| index > 0 || !is_header(line));
            lines.map(|(_, (number, line))| (number, read(line))).collect::<Vec<_>>()
        };
        let entries = match self.game.name() {
            _ if text.trim().is_empty() => Vec::new(),
            "maze" if routes::is_table(text) => return routes::read(text, self),
            "maze" => maze::read(text, self)?,
            "anagram" => anagram::read(text),
            "lightup" => each_line(&lightup::read),
            "chess" if pgn::is_pgn(text) => pgn::read(text, self.style),
            "chess" => each_line(&|line| chess::read(line, self.style)),
            "othello" => each_line(&lines::othello),
            "connect4" => each_line(&lines::connect_four),
            "draughts" if lines::has_fen_tags(text) => lines::fen_tags(text),
            "draughts" => each_line(&lines::draughts),
            _ => each_line(&lines::plain),
        };
        Ok(Box::new(entries.into_iter()))
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    let text = if path == Path::new("-") { encoding::read(io::stdin()) } else { encoding::read_file(path) };
    text.map_err(|error| error.to_string())
}

fn numbered(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines())
}

fn is_comment(line: &str) -> bool {
    ["#", "%", ";", "//"].iter().any(|mark| line.starts_with(mark))
}

/// The trimmed lines that are neither comments nor blank, as a spreadsheet's empty rows also are.
fn content(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = numbered(text).map(|(number, line)| (number, line.trim()));
    lines.filter(|(_, line)| fields(line).next().is_some() && !is_comment(line.trim_start_matches('"')))
}

/// The cells of a table's row, whichever separator it was saved with.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|\"".contains(c)).filter(|field| !field.is_empty())
}

/// Whether a line names a table's columns: it opens with a usual name, and with no position after it.
fn is_header(line: &str) -> bool {
    const NAMES: [&str; 7] = ["name", "id", "fen", "epd", "puzzle", "position", "moves"];
    let is_name = |field: &str| NAMES.iter().any(|name| name.eq_ignore_ascii_case(field));
    let is_label =
        |field: &str| field.chars().all(|c| c.is_alphabetic() || c == '_') && !field.eq_ignore_ascii_case("startpos");
    fields(line).next().is_some_and(is_name) && fields(line).take(3).all(is_label)
}
