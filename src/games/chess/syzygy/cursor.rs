//! Reading a table's fields, which are little-endian, without ever leaving the file.

use std::ops::Range;

pub struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    /// Passes over `count` bytes, and returns where they lie.
    pub fn skip(&mut self, count: usize) -> Option<Range<usize>> {
        let range = self.at..self.at.checked_add(count).filter(|&end| end <= self.bytes.len())?;
        self.at = range.end;
        Some(range)
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.bytes.get(self.skip(count)?)
    }

    pub fn number(&mut self, bytes: usize) -> Option<usize> {
        self.take(bytes).map(little_endian)
    }

    pub fn align(&mut self, bytes: usize) {
        self.at = self.at.next_multiple_of(bytes);
    }
}

pub fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}
