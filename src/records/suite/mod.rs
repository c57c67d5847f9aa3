//! Files of positions, such as test suites and opening books.
//!
//! Each game reads its own formats, with the help here. A reader turns text into cases, and leaves
//! the rules to the engine.

mod case;
pub mod lines;
pub mod replay;

use std::path::Path;

pub use case::{Case, Claim, Entry};

use super::table::fields;
use crate::model::Style;
use crate::runtime::text;

/// A table of routes makes a copy of its maze for each, so cases are made one at a time.
pub type Entries = Box<dyn ExactSizeIterator<Item = Entry>>;

/// A line's number and its text.
pub type Line<'a> = (usize, &'a str);

/// The default reads a position a line, as the `position` command takes it.
pub trait Suite {
    fn read(text: &str, _source: &Source) -> Result<Entries, String> {
        each_line(text, lines::plain)
    }
}

pub struct Source<'a> {
    pub path: &'a Path,
    pub style: Style,
    /// The names and values of the game's own flags that were given.
    pub flags: &'a [(&'static str, String)],
    /// The game's [`Suite::read`].
    pub read: fn(&str, &Source) -> Result<Entries, String>,
}

impl Source<'_> {
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        if self.is_stdin() { "stdin".into() } else { self.path.display().to_string() }
    }

    pub fn flag(&self, wanted: &str) -> Option<&str> {
        self.flags.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_str())
    }

    pub fn entries(&self) -> Result<Entries, String> {
        let text = text::read_input(self.path).map_err(|error| error.to_string());
        text.and_then(|text| self.parse(&text)).map_err(|cause| format!("{}: {cause}", self.name()))
    }

    pub fn parse(&self, text: &str) -> Result<Entries, String> {
        let entries = (!text.trim().is_empty()).then(|| (self.read)(text, self)).transpose()?;
        entries.filter(|entries| entries.len() > 0).ok_or("it holds no position".into())
    }
}

pub fn listed(entries: Vec<Entry>) -> Result<Entries, String> {
    Ok(Box::new(entries.into_iter()))
}

/// Reads a format with one position a line, below a header if there is one.
pub fn each_line(text: &str, read: impl Fn(&str) -> Result<Case, String>) -> Result<Entries, String> {
    let lines = content(text).enumerate().filter(|&(index, (_, line))| index > 0 || !is_header(line));
    listed(lines.map(|(_, (number, line))| (number, read(line))).collect())
}

pub fn numbered(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines())
}

pub fn is_comment(line: &str) -> bool {
    ["#", "%", ";", "//"].iter().any(|mark| line.starts_with(mark))
}

/// The trimmed lines that are neither comments nor blank, as a spreadsheet's empty rows also are.
pub fn content(text: &str) -> impl Iterator<Item = Line<'_>> {
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;|\"".contains(c));
    let lines = numbered(text).map(|(number, line)| (number, line.trim()));
    lines.filter(move |(_, line)| !is_blank(line) && !is_comment(line.trim_start_matches('"')))
}

/// Whether a line names a table's columns: it opens with a usual name, and with no position after it.
fn is_header(line: &str) -> bool {
    const NAMES: [&str; 7] = ["name", "id", "fen", "epd", "puzzle", "position", "moves"];
    let is_name = |field: &String| NAMES.iter().any(|name| name.eq_ignore_ascii_case(field));
    let is_label = |field: &String| {
        field.chars().all(|c| c.is_alphabetic() || c == '_') && !field.eq_ignore_ascii_case("startpos")
    };
    let fields = fields(line);
    fields.first().is_some_and(is_name) && fields.iter().take(3).all(is_label)
}
