//! Files of positions and games, such as test suites and opening books.
//!
//! Each game reads its own formats, with the helpers here. A reader turns lines into cases as they
//! arrive, and leaves the rules to the engine.

mod case;
pub mod lines;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::iter::Peekable;
use std::path::Path;
use std::rc::Rc;

pub use case::{Case, Claim, Entry};

pub use super::input::is_comment;
use super::input::{Input, ReadProgress, intact, is_content};
use super::table::fields;
use crate::model::Style;
use crate::runtime::output;

const MAX_OPENINGS: usize = 20_000_000;

pub type Entries = Box<dyn Iterator<Item = Entry>>;

/// A game's way of reading its files.
pub type Reader = fn(Input, &Source) -> Result<Entries, String>;

pub struct Source<'a> {
    pub path: &'a Path,
    pub style: Style,
    /// The names and values of the game's own flags that were given.
    pub flags: &'a [(&'static str, String)],
    pub read: Reader,
}

impl Source<'_> {
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        if self.is_stdin() { "stdin".into() } else { self.path.display().to_string() }
    }

    /// A command that prints as it reads would never reach the end of a file that it also writes to.
    pub fn refuse_stdout(&self) -> Result<(), String> {
        let is_same = match self.is_stdin() {
            true => same_file::Handle::stdin().is_ok_and(|stdin| output::is_redirected_to(&stdin)),
            false => output::is_stdout(self.path),
        };
        if is_same {
            return Err(format!("{}: the input is also the output; write to another file", self.name()));
        }
        Ok(())
    }

    pub fn flag(&self, wanted: &str) -> Option<&str> {
        self.flags.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_str())
    }

    /// Reads the file as positions. A game stands for the end of its main line.
    pub fn entries(&self) -> Result<EntryStream, String> {
        self.open(false, u64::MAX)
    }

    /// Reads all the positions into memory, for a command that uses them as openings again and again.
    pub fn book(&self) -> Result<Vec<Entry>, String> {
        let book: Vec<_> = self.entries()?.take(MAX_OPENINGS + 1).collect();
        if book.len() > MAX_OPENINGS {
            return Err(format!("{}: it has more than 20,000,000 openings", self.name()));
        }
        Ok(book)
    }

    /// Reads the file as games, each with its record and the notes that follow it.
    pub fn games(&self) -> Result<EntryStream, String> {
        self.open(true, u64::MAX)
    }

    /// Like [`Source::games`], but reads only the file's first `length` bytes.
    pub fn games_within(&self, length: u64) -> Result<EntryStream, String> {
        self.open(true, length)
    }

    pub fn parse(&self, text: &str) -> Result<EntryStream, String> {
        self.begin(Input::new(Cursor::new(text.to_owned())), None)
    }

    fn open(&self, wants_notes: bool, length: u64) -> Result<EntryStream, String> {
        let open = || {
            let (mut input, size) = if self.is_stdin() {
                (Input::new(io::stdin()), None)
            } else {
                let file = File::open(self.path).map_err(|error| error.to_string())?;
                let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
                (Input::new(file.take(length)), size)
            };
            input.wants_notes = wants_notes;
            self.begin(input, size)
        };
        open().map_err(|cause| format!("{}: {cause}", self.name()))
    }

    fn begin(&self, input: Input, size: Option<u64>) -> Result<EntryStream, String> {
        let (progress, keeps_records) = (Rc::clone(&input.progress), input.wants_notes);
        let entries = (self.read)(input, self).map(Iterator::peekable).and_then(|mut entries| {
            if entries.peek().is_some() { Ok(entries) } else { Err("it holds no position".into()) }
        });
        match progress.failure.get() {
            Some((1, cause)) => Err(cause.clone()),
            Some((line, cause)) => Err(format!("line {line}: {cause}")),
            None => Ok(EntryStream { entries: entries?, progress, size, keeps_records, is_ended: false }),
        }
    }
}

/// The entries of a file that has at least one.
pub struct EntryStream {
    entries: Peekable<Entries>,
    progress: Rc<ReadProgress>,
    /// The file's length in bytes. A stream has none.
    pub size: Option<u64>,
    keeps_records: bool,
    is_ended: bool,
}

impl EntryStream {
    /// The number of bytes that have been read for the entries so far.
    pub fn bytes(&self) -> u64 {
        self.progress.bytes.get()
    }
}

impl Iterator for EntryStream {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.is_ended {
            return None;
        }
        let Some((line, case)) = self.entries.next() else {
            self.is_ended = true;
            let (line, cause) = self.progress.failure.get()?;
            return Some((*line, Err(format!("{cause}; the rest is not read"))));
        };
        // A book of openings would otherwise hold every record in memory.
        Some((line, case.map(|case| Case { record: case.record.filter(|_| self.keeps_records), ..case })))
    }
}

pub fn streamed(entries: impl Iterator<Item = Entry> + 'static) -> Result<Entries, String> {
    Ok(Box::new(entries))
}

/// Reads a format with one position a line, below a header if there is one.
pub fn each_line(
    input: Input,
    mut read: impl FnMut(&str) -> Result<Case, String> + 'static,
) -> Result<Entries, String> {
    each_row(input, move |row| read(row.trim()))
}

/// Like [`each_line`] but without trimming, since the rows of a table may begin with the tab after an empty cell.
pub fn each_row(
    mut input: Input,
    mut read: impl FnMut(&str) -> Result<Case, String> + 'static,
) -> Result<Entries, String> {
    let mut remarks = remarks_before(&mut input);
    // In a file that puts a title above its first game, the others have theirs there too.
    let is_titled = remarks.last().is_some_and(|last| !last.is_empty());
    input.next_if(|line| is_header(&line.text));
    streamed(std::iter::from_fn(move || {
        remarks.extend(remarks_before(&mut input));
        let line = input.next()?;
        let mut below = if input.wants_notes { remarks_before(&mut input) } else { Vec::new() };
        // What follows a blank line belongs to the next game.
        let title = usize::from(is_titled && below.last().is_some_and(|last| !last.contains(": ")));
        let own = below.iter().position(String::is_empty).unwrap_or(below.len() - title);
        let own = if own < below.len() && input.peek().is_none() { below.len() } else { own };
        let above = std::mem::replace(&mut remarks, below.split_off(own));
        let remarks = above.into_iter().chain(below).filter(|remark| !remark.is_empty()).collect();
        let with_remarks = |case: Case| Case { remarks: [case.remarks, remarks].concat(), ..case };
        Some((line.number, intact(&line).and_then(&mut read).map(with_remarks)))
    }))
}

/// Moves on to the next line with content. If notes are wanted, returns the comments on the way, with an empty string
/// for each blank line.
fn remarks_before(input: &mut Input) -> Vec<String> {
    let mut remarks = Vec::new();
    while let Some(line) = input.next_if(|line| !is_content(line.text.trim())) {
        let remark = line.text.trim().trim_start_matches(['#', '%', ';', '/']).trim();
        remarks.extend(input.wants_notes.then(|| if is_comment(line.text.trim()) { remark } else { "" }.into()));
    }
    remarks
}

/// Whether a line names a table's columns: it opens with a usual name, and with no position after it.
pub fn is_header(line: &str) -> bool {
    const NAMES: [&str; 7] = ["name", "id", "fen", "epd", "puzzle", "position", "moves"];
    let is_name = |field: &String| NAMES.iter().any(|name| name.eq_ignore_ascii_case(field));
    let is_label = |field: &String| {
        field.chars().all(|c| c.is_alphabetic() || c == '_') && !field.eq_ignore_ascii_case("startpos")
    };
    let fields = fields(line);
    fields.first().is_some_and(is_name) && fields.iter().take(3).all(is_label)
}
