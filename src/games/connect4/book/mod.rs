//! The opening book of the standard board: the positions that are slow to solve, each with its
//! result and a move that keeps it. `docs/formats.md` gives the file's layout.

mod survey;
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
/// A [`Name`] takes two bits a disc, and shares a word with its [`Advice`].
const MOST_DISCS: u32 = 26;
const ADVICE_BITS: u32 = 4;

pub static BUILT_IN: LazyLock<Book> =
    LazyLock::new(|| Book::from_bytes(include_bytes!("../connect4.book")).expect("the embedded book is valid"));

/// What a position and its mirror image are filed under. Like positions have close numbers.
#[derive(Clone, Copy)]
struct Name {
    number: u64,
    is_mirrored: bool,
}

impl Name {
    /// The columns' heights in unary, and then whose each disc is.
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

    /// A column as it is filed under this name, and back.
    fn column(self, column: u32) -> u32 {
        if self.is_mirrored { BOARD.width - 1 - column } else { column }
    }
}

/// 0 for a loss, then a draw by each column, then a win by each.
#[derive(Clone, Copy)]
struct Advice(u64);

impl Advice {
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
    /// Each is a name's number above its advice. They ascend.
    entries: Vec<u64>,
}

impl Book {
    fn entry(number: u64, advice: Advice) -> u64 {
        number << ADVICE_BITS | advice.0
    }

    fn split(entry: u64) -> (u64, Advice) {
        (entry >> ADVICE_BITS, Advice(entry % (1 << ADVICE_BITS)))
    }

    /// In a lost position, the move is any.
    pub fn look_up(&self, position: &ConnectFour) -> Option<(Outcome, Drop)> {
        let name = Name::of(position).filter(|_| position.geometry == BOARD)?;
        let at = self.entries.binary_search_by_key(&name.number, |&entry| Self::split(entry).0).ok()?;
        let advice = Self::split(self.entries[at]).1;
        let cells = position.open() & advice.column().map_or(u64::MAX, |column| BOARD.column(name.column(column)));
        (cells != 0).then(|| (advice.outcome(), Drop(cells.trailing_zeros() as u8)))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut number = 0u64;
        let entry = (take_while_m_n(0, 9, |byte| byte >= 0x80), le_u8).map(|(low, high): (&[u8], u8)| {
            let (gap, advice) =
                Self::split(low.iter().rfold(high.into(), |all, &byte| all << 7 | u64::from(byte & 0x7f)));
            number = number.wrapping_add(gap);
            Self::entry(number, advice)
        });
        let (rest, entries) = length_count(le_u32, entry).parse(ENVELOPE.open(bytes, ConnectFour::NAME)?)?;
        Envelope::close(bytes, rest)?;
        Ok(Self { entries })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, mut previous) = ((self.entries.len() as u32).to_le_bytes().to_vec(), 0);
        for (number, advice) in self.entries.iter().copied().map(Self::split) {
            let mut word = Self::entry(number - std::mem::replace(&mut previous, number), advice);
            while word >= 0x80 {
                bytes.push(word as u8 | 0x80);
                word >>= 7;
            }
            bytes.push(word as u8);
        }
        ENVELOPE.seal(ConnectFour::NAME, bytes)
    }
}
