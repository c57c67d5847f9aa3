//! The opening book of the standard board: the positions that are slow to solve, each with its
//! result and a move that keeps it. `docs/formats.md` gives the file's layout.

mod builder;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use nom::Parser;
use nom::bytes::complete::take_while_m_n;
use nom::multi::length_count;
use nom::number::complete::{le_u8, le_u32};

use super::{ConnectFour, Drop, Geometry};
use crate::model::{Notation, Outcome};
use crate::network::{Envelope, NetworkError};

const ENVELOPE: Envelope = Envelope { magic: b"SECATBOK", version: 1, kind: "book" };
const BOARD: Geometry = Geometry::STANDARD;
/// A [`BookKey`] takes two bits a disc, and must fit in one word with its [`BookValue`].
const MOST_DISCS: u32 = 26;
const VALUE_BITS: u32 = 4;

pub static BUILT_IN: LazyLock<Book> =
    LazyLock::new(|| Book::from_bytes(include_bytes!("../connect4.book")).expect("the embedded book is valid"));

/// The exact key that a position shares with its mirror image. Similar positions have close numbers, which keeps
/// the file's delta coding short.
#[derive(Clone, Copy)]
struct BookKey {
    number: u64,
    is_mirrored: bool,
}

impl BookKey {
    /// Encodes the columns' heights in unary, and then the owner of each disc.
    fn of(position: &ConnectFour) -> Option<Self> {
        let discs = Some(position.filled.count_ones()).filter(|&discs| discs <= MOST_DISCS)?;
        let [plain, mirrored] = [false, true].map(|is_mirrored| {
            let (mut heights, mut owners) = (0, 0);
            for column in 0..BOARD.width {
                let cells = BOARD.column(Self { number: 0, is_mirrored }.column(column));
                let height = (position.filled & cells).count_ones();
                heights = (heights << 1 | 1) << height;
                owners = owners << height | (position.own & cells) >> cells.trailing_zeros();
            }
            heights << discs | owners
        });
        Some(Self { number: plain.min(mirrored), is_mirrored: mirrored < plain })
    }

    /// Converts a column to the orientation of this key, or back.
    fn column(self, column: u32) -> u32 {
        if self.is_mirrored { BOARD.width - 1 - column } else { column }
    }
}

/// A result and the move that keeps it: 0 for a loss, 1 to 7 for a draw by each column, and 8 to 14 for a win.
#[derive(Clone, Copy)]
struct BookValue(u64);

impl BookValue {
    fn new(outcome: Outcome, column: u32) -> Self {
        Self(outcome.choose([0, 1 + column, 1 + BOARD.width + column]).into())
    }

    fn outcome(self) -> Outcome {
        [Outcome::Loss, Outcome::Draw, Outcome::Win][(self.0 as u32).div_ceil(BOARD.width).min(2) as usize]
    }

    fn column(self) -> Option<u32> {
        Some((self.0 as u32).checked_sub(1)? % BOARD.width)
    }
}

#[derive(Default)]
pub struct Book {
    /// The entries in ascending order. Each has a key's number in its high bits, and a value in its low bits.
    entries: Vec<u64>,
}

impl Book {
    fn entry(number: u64, value: BookValue) -> u64 {
        number << VALUE_BITS | value.0
    }

    fn split(entry: u64) -> (u64, BookValue) {
        (entry >> VALUE_BITS, BookValue(entry % (1 << VALUE_BITS)))
    }

    /// The position's result and a move that keeps it. In a lost position, the move is arbitrary.
    pub fn look_up(&self, position: &ConnectFour) -> Option<(Outcome, Drop)> {
        let key = BookKey::of(position).filter(|_| position.geometry == BOARD)?;
        let at = self.entries.binary_search_by_key(&key.number, |&entry| Self::split(entry).0).ok()?;
        let value = Self::split(self.entries[at]).1;
        let cells = position.legal() & value.column().map_or(u64::MAX, |column| BOARD.column(key.column(column)));
        (cells != 0).then(|| (value.outcome(), Drop(cells.trailing_zeros() as u8)))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut number = 0u64;
        let entry = (take_while_m_n(0, 9, |byte| byte >= 0x80), le_u8).map(|(low, high): (&[u8], u8)| {
            let (gap, value) =
                Self::split(low.iter().rfold(high.into(), |all, &byte| all << 7 | u64::from(byte & 0x7f)));
            number = number.wrapping_add(gap);
            Self::entry(number, value)
        });
        let (rest, entries) = length_count(le_u32, entry).parse(ENVELOPE.open(bytes, ConnectFour::NAME)?)?;
        Envelope::close(bytes, rest)?;
        Ok(Self { entries })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, mut previous) = ((self.entries.len() as u32).to_le_bytes().to_vec(), 0);
        for (number, value) in self.entries.iter().copied().map(Self::split) {
            let mut word = Self::entry(number - std::mem::replace(&mut previous, number), value);
            while word >= 0x80 {
                bytes.push(word as u8 | 0x80);
                word >>= 7;
            }
            bytes.push(word as u8);
        }
        ENVELOPE.seal(ConnectFour::NAME, bytes)
    }
}
