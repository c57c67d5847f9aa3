//! Anagram grids drawn as text: the rows, then the across clues, then the down clues.

use crate::records::input::{Input, intact};
use crate::records::suite::{Case, Entries, Entry, Source, is_comment, lines, streamed};
use crate::records::table::fields;

const HEADINGS: [&str; 2] = ["across", "down"];
/// Far more than the largest grid and its clues.
const MOST_BYTES: usize = 1 << 24;

/// The lines of one puzzle.
#[derive(Default)]
struct Sheet {
    /// The rows, and after them the two lists if those have no headings.
    unlabelled: Vec<String>,
    lists: [Option<String>; 2],
    /// The list whose heading came last.
    heading: Option<usize>,
    has_clues: bool,
}

impl Sheet {
    fn add(&mut self, line: &str) {
        let mut clues = line;
        if let Some((index, rest)) = heading(line) {
            (self.heading, clues) = (Some(index), rest);
        }
        match self.heading {
            Some(index) => self.lists[index].get_or_insert_default().extend([clues, "\n"]),
            None => self.unlabelled.push(line.into()),
        }
        self.has_clues |= self.heading.is_some() || line.contains([',', '?', '-']);
    }

    fn into_case(mut self) -> Result<Case, String> {
        if self.heading.is_none() {
            for list in self.lists.iter_mut().rev() {
                let line = self.unlabelled.pop().filter(|line| !is_row(line));
                *list = Some(line.ok_or("a grid needs two lines after it: the across clues, then the down clues")?);
            }
        }
        let rows: Vec<String> = self.unlabelled.iter().map(|row| row.split_whitespace().collect()).collect();
        if rows.is_empty() {
            return Err("the clues have no grid before them".into());
        }
        let [across, down] = self.lists.map(|list| {
            let clues = list.iter().flat_map(|list| list.lines()).flat_map(fields).collect::<Vec<_>>().join(",");
            if clues.is_empty() { "-".into() } else { clues }
        });
        Ok(Case::at(format!("{} {across} {down}", rows.join("/"))))
    }
}

/// Which list a line opens, and the clues that follow on it.
fn heading(line: &str) -> Option<(usize, &str)> {
    let (name, rest) = line.split_once(':').unwrap_or((line, ""));
    Some((HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(name.trim()))?, rest))
}

fn is_row(line: &str) -> bool {
    line.contains(['.', '#'])
}

/// Whether the whole puzzle is on this line, in the protocol's notation.
fn is_notation(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().collect();
    let has_grid_and_lists = words.len() >= 3 && words[0].chars().count() > 1 && is_row(words[0]);
    has_grid_and_lists || line.contains('/') || words.iter().any(|word| word.eq_ignore_ascii_case("startpos"))
}

/// Whether a line is a comment. A row may begin with `#` too, and have spaces between its cells, but it has no words.
fn is_remark(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_prose = words[0] == "#" && words.iter().any(|word| word.chars().count() > 1);
    is_comment(line) && (!line.starts_with('#') || is_prose)
}

pub fn read_file(mut input: Input, _: &Source) -> Result<Entries, String> {
    streamed(std::iter::from_fn(move || next(&mut input)))
}

fn next(input: &mut Input) -> Option<Entry> {
    let is_idle = |line: &str| line.is_empty() || is_remark(line);
    let first = input.find(|line| !is_idle(line.text.trim()))?;
    if is_notation(first.text.trim()) {
        return Some((first.number, intact(&first).and_then(|line| lines::plain(line.trim()))));
    }
    let (number, mut sheet, mut bytes, mut fault) = (first.number, Sheet::default(), 0, None);
    let mut next = Some(first);
    while let Some(line) = next {
        let text = line.text.trim();
        bytes += text.len();
        if bytes > MOST_BYTES {
            return Some((number, Err("a puzzle has more than 16 MiB of text".into())));
        } else if text.is_empty() {
            // Two lines with no block or open cell, before a gap, are taken for the lists.
            sheet.has_clues |= matches!(&sheet.unlabelled[..], [_, .., a, b] if !is_row(a) && !is_row(b));
        } else if !is_remark(text) {
            fault = fault.or(intact(&line).err().map(|cause| (line.number, Err(cause))));
            sheet.add(text);
        }
        let goes_on = |line: &str| is_idle(line) || !(is_notation(line) || sheet.has_clues && is_row(line));
        next = input.next_if(|line| goes_on(line.text.trim()));
    }
    fault.or_else(|| Some((number, sheet.into_case())))
}
