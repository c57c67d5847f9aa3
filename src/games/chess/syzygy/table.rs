//! One file, which holds either the results (WDL) or the distances to zeroing (DTZ) of one ending.
//!
//! It has a part for each side to move and, with pawns, for each file of the leading pawn. A DTZ table holds only one side
//! to move, and so does an ending in which both sides have the same pieces.

use std::ops::Range;

use arrayvec::ArrayVec;
use memmap2::Mmap;

use super::compression::Compressed;
use super::cursor::{Cursor, little_endian};
use super::index::{Index, leading_file};
use super::material::{Material, Piece};
use crate::games::chess::Chess;
use crate::games::chess::bitboard::Bitboard;
use crate::games::chess::piece::Role;
use crate::model::Player;

const CHECKSUM_BYTES: usize = 16;

/// A result for the side to move, from -[`WIN`] to [`WIN`]. Zero is a draw, and ±1 is a win or a loss that the fifty-move
/// rule turns into a draw.
pub type Wdl = i32;
pub const WIN: Wdl = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Results,
    Distances,
}

enum Values {
    Constant(usize),
    Compressed(Compressed),
}

struct Part {
    index: Index,
    flags: usize,
    values: Values,
    /// The lists that turn values into distances: for wins, losses, cursed wins and blessed losses.
    maps: ArrayVec<Range<usize>, 4>,
}

impl Part {
    const BLACK_TO_MOVE: usize = 1;
    const MAPPED: usize = 2;
    const WINS_IN_PLIES: usize = 4;
    const LOSSES_IN_PLIES: usize = 8;
    const WIDE_MAPS: usize = 16;
    const CONSTANT: usize = 128;

    fn read(cursor: &mut Cursor, index: Index, kind: Kind) -> Option<Self> {
        let most_value = if kind == Kind::Results { 2 * WIN as usize } else { usize::MAX };
        let flags = cursor.number(1)?;
        let values = if flags & Self::CONSTANT == 0 {
            Values::Compressed(Compressed::read_header(cursor, index.positions, most_value)?)
        } else {
            // A constant distance is always the shortest, whatever this byte says.
            let value = cursor.number(1).filter(|&value| value <= most_value)?;
            Values::Constant(if kind == Kind::Results { value } else { 0 })
        };
        Some(Self { index, flags, values, maps: ArrayVec::new() })
    }

    fn has(&self, flag: usize) -> bool {
        self.flags & flag != 0
    }

    fn map_width(&self) -> usize {
        if self.has(Self::WIDE_MAPS) { 2 } else { 1 }
    }

    fn read_maps(&mut self, cursor: &mut Cursor) -> Option<()> {
        let width = self.map_width();
        cursor.align(width);
        while !self.maps.is_full() {
            let length = cursor.number(width)?;
            self.maps.push(cursor.skip(width * length)?);
        }
        Some(())
    }
}

pub struct Table {
    file: Mmap,
    /// The material as the file colours it, which need not be as its name does.
    material: Material,
    sides: usize,
    parts: Vec<Part>,
}

impl Table {
    /// Returns `None` unless the file has the structure of a table of this ending.
    pub fn read(file: Mmap, named: Material, kind: Kind) -> Option<Self> {
        let cursor = &mut Cursor { bytes: &file, at: 0 };
        let mark = if kind == Kind::Results { 0x5d23_e871 } else { 0xa50c_66d7 };
        let sides = if kind == Kind::Results && named != named.with_colours_swapped() { 2 } else { 1 };
        cursor.number(4).filter(|&found| found == mark)?;
        cursor.number(1).filter(|flags| kind == Kind::Distances || flags % 2 == sides - 1)?;

        let sides_with_pawns = named.pawns().iter().filter(|&&pawns| pawns > 0).count();
        let (mut indexes, mut material) = (Vec::new(), None);
        for pawn_file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
            let (digits, pieces) = (cursor.take(sides_with_pawns.max(1))?, cursor.take(named.pieces())?);
            // Each byte has a half for each side to move.
            for side in 0..sides {
                let half = |byte: &u8| byte >> (4 * side) & 15;
                let pieces = pieces.iter().map(half).map(Piece::numbered).collect::<Option<ArrayVec<_, _>>>()?;
                let listed: Material = pieces.iter().copied().collect();
                (listed.normalised() == named && listed == *material.get_or_insert(listed)).then_some(())?;
                indexes.push(Index::new(pieces, &Vec::from_iter(digits.iter().map(half).map(usize::from)), pawn_file)?);
            }
        }
        cursor.align(2);
        let mut parts = indexes.into_iter().map(|index| Part::read(cursor, index, kind)).collect::<Option<Vec<_>>>()?;
        for part in parts.iter_mut().filter(|part| kind == Kind::Distances && part.has(Part::MAPPED)) {
            part.read_maps(cursor)?;
        }
        cursor.align(2);
        let lists = parts.iter_mut().filter_map(|part| match &mut part.values {
            Values::Compressed(list) => Some(list),
            Values::Constant(_) => None,
        });
        Compressed::find_sections(cursor, &mut Vec::from_iter(lists))?;
        cursor.align(64);
        (cursor.at + CHECKSUM_BYTES == file.len()).then_some(())?;
        // Reading ahead would only push other pages out of memory. A refusal costs only speed.
        #[cfg(unix)]
        let _ = file.advise(memmap2::Advice::Random);
        Some(Self { file, material: material?, sides, parts })
    }

    /// Finds `position`, whose pieces are `material`. Its en passant right is ignored.
    pub fn entry(&self, position: &Chess, material: Material) -> Entry<'_> {
        let is_symmetric = material == material.with_colours_swapped();
        let is_swapped = if is_symmetric { position.mover == Player::Second } else { material != self.material };
        let squares_of = |piece: Piece| {
            let squares = position.pieces(if is_swapped { !piece.side() } else { piece.side() }, piece.role());
            if is_swapped { Bitboard(squares.0.swap_bytes()) } else { squares }
        };
        let leader = self.parts[0].index.leader();
        let pawn_file = if leader.role() == Role::Pawn { leading_file(squares_of(leader)) } else { 0 };
        let is_black_to_move = (position.mover == Player::Second) != is_swapped;
        let part = &self.parts[pawn_file * self.sides + usize::from(is_black_to_move && self.sides == 2)];
        let is_held = self.sides == 2 || is_symmetric || part.has(Part::BLACK_TO_MOVE) == is_black_to_move;
        Entry { file: &self.file, part, index: part.index.of(squares_of), is_held }
    }
}

pub struct Entry<'a> {
    file: &'a [u8],
    part: &'a Part,
    pub index: u64,
    /// Whether the table holds the position with this side to move.
    pub is_held: bool,
}

impl Entry<'_> {
    fn value(&self) -> Option<usize> {
        match &self.part.values {
            Values::Constant(value) => Some(*value),
            Values::Compressed(list) => list.value(self.file, self.index),
        }
    }

    /// Where a capture is best, the table may understate the result, since that compresses better.
    pub fn result(&self) -> Option<Wdl> {
        Some(self.value()? as Wdl - WIN)
    }

    /// The plies before the zeroing move, for a position whose `result` is not a draw. Where that cannot change a result
    /// the table counts whole moves, and so this may be one too few.
    pub fn plies_before_zeroing(&self, result: Wdl) -> Option<i32> {
        let (part, mut value) = (self.part, self.value()?);
        let is_decisive = result.abs() == WIN;
        if let Some(map) = part.maps.get(usize::from(result < 0) + 2 * usize::from(!is_decisive)) {
            value = little_endian(self.file[map.clone()].chunks_exact(part.map_width()).nth(value)?);
        }
        let is_in_plies = is_decisive && part.has(if result > 0 { Part::WINS_IN_PLIES } else { Part::LOSSES_IN_PLIES });
        Some(value as i32 * if is_in_plies { 1 } else { 2 })
    }
}
