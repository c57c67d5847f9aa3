//! Reads lines from a stream of bytes, however long or ill-formed they are.

use std::io::{BufRead, Read};

use crate::runtime::code_page;

const LONGEST_LINE: usize = 1 << 20;
/// So many characters of a line that is too long are kept, to tell which command it was.
const HEAD: usize = 200;

pub const TOO_LONG: &str = "the line is longer than 1 MiB";

/// A line, trimmed.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// If the line is not whole, this is only its beginning.
    pub text: String,
    pub is_whole: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.is_whole && self.text.is_empty()
    }
}

/// Returns the next line, or `None` at the end of the input. A failed read counts as its end.
pub fn next_line(input: &mut impl BufRead) -> Option<Line> {
    let mut bytes = Vec::new();
    if input.take(LONGEST_LINE as u64 + 2).read_until(b'\n', &mut bytes).ok()? == 0 {
        return None;
    }
    let content = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
    let is_whole = content.strip_suffix(b"\r").unwrap_or(content).len() <= LONGEST_LINE;
    if !is_whole && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    let decoded = code_page::decode(&bytes);
    let text = decoded.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    Some(Line { text: if is_whole { text.into() } else { text.chars().take(HEAD).collect() }, is_whole })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_exact_and_the_line_after_a_long_one_is_read() {
        for ending in ["\n", "\r\n"] {
            for (length, is_whole) in [(LONGEST_LINE, true), (LONGEST_LINE + 1, false), (3 * LONGEST_LINE, false)] {
                let text = format!("{}{ending}{ending}\u{feff} next", "x".repeat(length));
                let mut input = text.as_bytes();
                assert_eq!(next_line(&mut input).unwrap().is_whole, is_whole);
                assert!(next_line(&mut input).unwrap().is_blank());
                assert_eq!(next_line(&mut input).unwrap().text, "next");
                assert_eq!(next_line(&mut input), None);
            }
        }
    }
}
