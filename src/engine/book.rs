//! An opening book, which gives weighted moves for a position's key, and its two binary formats.
//!
//! `docs/formats.md` gives the layout of our own format. Its entries are Polyglot's, without the last four bytes.

use std::io::Read;

use crate::network::{Envelope, NetworkError};

const ENVELOPE: Envelope = Envelope { magic: b"SECATOPN", version: 1, kind: "book of openings" };
const ENTRY_BYTES: usize = 12;
const POLYGLOT_ENTRY_BYTES: usize = 16;
const CHECKSUM_BYTES: usize = 4;
/// A book of this many entries takes 2 GiB of memory.
pub const MOST_ENTRIES: usize = 1 << 27;
pub const TOO_LARGE: &str = "it has more than 134,217,728 entries";
pub const NO_MEMORY: &str = "there is not enough memory for it";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookEntry {
    pub key: u64,
    pub code: u16,
    pub weight: u32,
}

impl BookEntry {
    fn from_bytes(bytes: &[u8]) -> Self {
        let number = |from, to| bytes[from..to].iter().fold(0, |number: u64, &byte| number << 8 | u64::from(byte));
        Self { key: number(0, 8), code: number(8, 10) as u16, weight: number(10, 12) as u32 }
    }
}

#[derive(Debug, Default)]
pub struct Book {
    /// The entries are in the order of their keys.
    pub entries: Vec<BookEntry>,
}

impl Book {
    pub fn find(&self, key: u64) -> &[BookEntry] {
        let rest = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        &rest[..rest.partition_point(|entry| entry.key == key)]
    }

    /// The entries of each position in turn.
    pub fn positions(&self) -> impl Iterator<Item = &[BookEntry]> {
        self.entries.chunk_by(|one, other| one.key == other.key)
    }

    /// Sorts the entries, and adds up those of the same move.
    pub fn merge(&mut self) {
        self.entries.sort_unstable_by_key(|entry| (entry.key, entry.code));
        self.entries.dedup_by(|next, kept| {
            let is_same = (next.key, next.code) == (kept.key, kept.code);
            kept.weight = kept.weight.saturating_add(if is_same { next.weight } else { 0 });
            is_same
        });
    }

    /// Whether a file that begins with these bytes is in our own format.
    pub fn is_ours(head: &[u8]) -> bool {
        head.starts_with(ENVELOPE.magic)
    }

    pub fn from_bytes(bytes: &[u8], game: &'static str) -> Result<Self, NetworkError> {
        let rest = ENVELOPE.open(bytes, game)?;
        let (entries, checksum) = rest.split_at(rest.len().saturating_sub(CHECKSUM_BYTES));
        Envelope::close(bytes, checksum)?;
        let entries: Vec<_> = entries.chunks_exact(ENTRY_BYTES).map(BookEntry::from_bytes).collect();
        entries.is_sorted_by_key(|entry| entry.key).then_some(Self { entries }).ok_or(NetworkError::Damaged)
    }

    /// A position's weights are scaled down together if one of them does not fit in 16 bits.
    pub fn to_bytes(&self, game: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        for position in self.positions() {
            let divisor = position.iter().map(|entry| entry.weight.div_ceil(u16::MAX.into())).fold(1, u32::max);
            for entry in position {
                bytes.extend(entry.key.to_be_bytes());
                bytes.extend([entry.code, entry.weight.div_ceil(divisor) as u16].map(u16::to_be_bytes).as_flattened());
            }
        }
        ENVELOPE.seal(game, bytes)
    }

    /// Reads a Polyglot book of `length` bytes. The format has no checksum, so only its length and its order show damage.
    pub fn from_polyglot(mut file: impl Read, length: u64) -> Result<Self, String> {
        let damaged = |cause: String| format!("it is damaged, or is no Polyglot book: {cause}");
        if !length.is_multiple_of(POLYGLOT_ENTRY_BYTES as u64) {
            return Err(damaged(format!("its length of {length} bytes is not a multiple of {POLYGLOT_ENTRY_BYTES}")));
        }
        let count = usize::try_from(length / POLYGLOT_ENTRY_BYTES as u64).ok();
        let count = count.filter(|&count| count <= MOST_ENTRIES).ok_or(TOO_LARGE)?;
        let (mut entries, mut bytes, mut last_key) = (Vec::new(), [0; POLYGLOT_ENTRY_BYTES], 0);
        entries.try_reserve_exact(count).map_err(|_| NO_MEMORY)?;
        for number in 1..=count {
            file.read_exact(&mut bytes).map_err(|error| error.to_string())?;
            let entry = BookEntry::from_bytes(&bytes);
            if entry.key < std::mem::replace(&mut last_key, entry.key) {
                return Err(damaged(format!("entry {number} is out of order")));
            }
            // The key 0 marks a header, and the weight 0 a move that its author has disabled.
            entries.extend(Some(entry).filter(|entry| entry.key != 0 && entry.weight > 0));
        }
        Ok(Self { entries })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_weights_keep_their_proportions_in_the_file() {
        let entry = |(key, code, weight)| BookEntry { key, code, weight };
        let mut book = Book { entries: [(9, 1, 60_000), (5, 2, 7), (9, 2, 30_000), (9, 1, 60_000)].map(entry).into() };
        book.merge();
        let read = Book::from_bytes(&book.to_bytes("nim"), "nim").unwrap();
        assert_eq!(read.find(9), [(9, 1, 60_000), (9, 2, 15_000)].map(entry));
        assert_eq!((read.find(5), read.find(6)), (&[entry((5, 2, 7))][..], &[][..]));
    }
}
