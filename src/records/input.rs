//! A file's lines as they arrive, with as much look-ahead as it takes to tell the format.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::rc::Rc;

use crate::runtime::text::{DAMAGED, Line, Lines, SectionStart};

/// This many lines, such as a title, may stand above the line that shows the format.
const MAX_TITLES: usize = 5;
/// Remarks at the top of a file are kept only up to this many lines.
const MAX_LOOKAHEAD: usize = 10_000;

/// How far an input has been read. It is shared, because the game's reader takes ownership of the input itself.
#[derive(Default)]
pub struct ReadProgress {
    pub bytes: Cell<u64>,
    /// The line at which the input could be read no further, and why.
    pub failure: OnceCell<(usize, String)>,
}

pub struct Input {
    lines: Lines,
    ahead: VecDeque<Line>,
    /// The number of the last line that was read ahead.
    last: usize,
    is_ended: bool,
    pub progress: Rc<ReadProgress>,
    /// Comments are to be kept, so a reader may wait past the end of a game for those that follow it.
    pub wants_notes: bool,
    /// The lines that stood above the first record.
    pub titles: Vec<String>,
}

pub fn is_comment(line: &str) -> bool {
    ["#", "%", ";", "//"].iter().any(|mark| line.starts_with(mark))
}

/// Whether a trimmed line is neither a comment nor blank, as a spreadsheet's empty rows also are.
pub fn is_content(line: &str) -> bool {
    // In a table separated by semicolons, a row that begins with an empty cell looks like a comment.
    let is_row = || {
        line.starts_with(';')
            && !line.contains("; ")
            && !line.contains(" ;")
            && line.split(';').filter(|cell| !cell.is_empty()).count() > 1
    };
    !line.chars().all(|c| c.is_whitespace() || ",;|\"".contains(c))
        && (!is_comment(line.trim_start_matches('"')) || is_row())
}

/// A line's text, unless a part of it is lost.
pub fn intact(line: &Line) -> Result<&str, String> {
    if line.is_damaged { Err(DAMAGED.into()) } else { Ok(&line.text) }
}

impl Input {
    pub fn new(source: impl Read + 'static) -> Self {
        let (ahead, last, is_ended, progress, wants_notes, titles) = Default::default();
        Self { lines: Lines::new(source), ahead, last, is_ended, progress, wants_notes, titles }
    }

    #[cfg(test)]
    pub fn of(text: &str) -> Self {
        Self { wants_notes: true, ..Self::new(std::io::Cursor::new(text.to_owned())) }
    }

    /// The first bytes, before any line is read. An error will come again with the first line.
    pub fn head(&mut self) -> &[u8] {
        self.lines.bytes.fill_buf().unwrap_or_default()
    }

    /// See [`Lines::sections`].
    pub fn use_sections(&mut self, sections: SectionStart) {
        self.lines.sections = Some(sections);
    }

    /// Gives up the undecoded bytes, for a binary format.
    pub fn into_bytes(self) -> impl BufRead {
        self.lines.bytes
    }

    /// Reads one more line ahead, if there is one.
    fn advance(&mut self) -> Option<&Line> {
        match if self.is_ended { None } else { self.lines.next() } {
            Some(Ok(line)) => {
                self.last = line.number;
                self.ahead.push_back(line);
                return self.ahead.back();
            }
            Some(Err(error)) => drop(self.progress.failure.set((self.last + 1, error.to_string()))),
            None => {}
        }
        self.is_ended = true;
        None
    }

    pub fn peek(&mut self) -> Option<&Line> {
        if self.ahead.is_empty() { self.advance() } else { self.ahead.front() }
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(&Line) -> bool) -> Option<Line> {
        if self.peek().is_some_and(wanted) { self.next() } else { None }
    }

    /// Detects the format from the first lines, and returns it with the number of the line that showed it.
    /// `recognise` gets each trimmed line that has content, and the number of such lines above it.
    pub fn sniff<T>(&mut self, recognise: impl Fn(&str, usize) -> Option<T>) -> Option<(usize, T)> {
        let (mut index, mut titles) = (0, 0);
        while titles <= MAX_TITLES {
            if index == self.ahead.len() {
                self.advance()?;
            }
            let (number, line) = (self.ahead[index].number, self.ahead[index].text.trim());
            if is_content(line) {
                if let Some(format) = recognise(line, titles) {
                    return Some((number, format));
                }
                titles += 1;
            }
            match index {
                ..MAX_LOOKAHEAD => index += 1,
                _ if titles == 0 => drop(self.next()),
                _ => break,
            }
        }
        None
    }

    /// Moves the titles above line `number` to [`Input::titles`].
    pub fn from(mut self, number: usize) -> Self {
        let is_title = |line: &Line| line.number < number && is_content(line.text.trim());
        self.titles.extend(self.ahead.iter().filter(|line| is_title(line)).map(|line| line.text.trim().to_owned()));
        self.ahead.retain(|line| !is_title(line));
        self
    }

    /// The next lines, as far as they can be had without waiting.
    pub fn arrived(&mut self) -> impl Iterator<Item = &str> {
        self.peek();
        while self.lines.has_arrived() && self.advance().is_some() {}
        self.ahead.iter().map(|line| line.text.as_str())
    }

    pub fn content(self) -> impl Iterator<Item = Line> {
        self.filter(|line| is_content(line.text.trim()))
    }
}

impl Iterator for Input {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.peek()?;
        let line = self.ahead.pop_front()?;
        self.progress.bytes.update(|bytes| bytes + line.text.len() as u64 + 1);
        Some(line)
    }
}
