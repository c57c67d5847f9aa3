//! Checks a table's structure, which the prober follows with raw pointers and takes on trust.
//!
//! A file holds a part for each side to move and, with pawns, for each file of the leading pawn.
//! A part is a list of values, paired up into symbols and Huffman-coded into blocks. After all the
//! parts' headers come their sparse indexes, their blocks' lengths, and the blocks.

use crate::games::chess::piece::Role;

/// A larger index is left unread, or a set of six-man tables would take minutes to open.
const LONGEST_INDEX: usize = 1 << 20;
const CHECKSUM_BYTES: usize = 16;
const PAWN: u8 = 1;
const BLACK: u8 = 8;

/// What a file's name says that it holds.
pub struct Table {
    /// The pieces in rising order. Each is its role counted from 1, plus [`BLACK`] for the side named second.
    material: Vec<u8>,
    /// Whether the table holds results (WDL) rather than distances (DTZ).
    pub is_wdl: bool,
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        self.take(bytes).map(little_endian)
    }

    fn align(&mut self, bytes: usize) {
        self.at = self.at.next_multiple_of(bytes);
    }
}

fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The sizes that a part's header gives. A part whose values are all equal has no blocks.
#[derive(Default)]
struct Part {
    flags: usize,
    values: usize,
    /// The number of values from one entry of the index to the next.
    span: usize,
    blocks: usize,
    padded_blocks: usize,
    block_bytes: usize,
}

impl Part {
    const MAPPED: usize = 2;
    const WIDE: usize = 16;
    const CONSTANT: usize = 128;

    fn read(cursor: &mut Cursor, values: usize, most_value: usize) -> Option<Self> {
        let flags = cursor.number(1)?;
        if flags & Self::CONSTANT != 0 {
            return (cursor.number(1)? <= most_value).then_some(Self { flags, span: 1, ..Self::default() });
        }
        let mut power = || cursor.number(1).filter(|bits| (1..31).contains(bits)).map(|bits| 1 << bits);
        let (block_bytes, span) = (power()?, power()?);
        let (padding, blocks) = (cursor.number(1)?, cursor.number(4)?);
        let (longest, shortest) = (cursor.number(1)?, cursor.number(1)?);
        let first_symbols = cursor.take(2 * (longest + 1).checked_sub(shortest)?)?;
        let symbols = cursor.number(2)?;
        let pairs = cursor.take(3 * symbols)?;
        cursor.take(symbols % 2)?;
        let is_sound = (1..=longest).contains(&shortest)
            && longest <= 32
            && codes_name_symbols(first_symbols, shortest, symbols)?
            && symbols_end_in_values(pairs, most_value);
        is_sound.then_some(Self { flags, values, span, blocks, padded_blocks: blocks + padding, block_bytes })
    }

    /// Entry k names the block that holds value (k + ½) × span, and that value's place in it.
    fn agrees(&self, index: &[u8], lengths: &[u8]) -> bool {
        let mut starts = vec![0];
        for length in lengths.chunks_exact(2) {
            starts.push(starts[starts.len() - 1] + little_endian(length) + 1);
        }
        let is_right = |(k, entry): (usize, &[u8])| {
            let (start, value) = (starts[..self.padded_blocks].get(little_endian(&entry[..4])), k * self.span);
            start.is_some_and(|start| start + little_endian(&entry[4..]) == value + self.span / 2)
        };
        starts[self.blocks] >= self.values && index.chunks_exact(6).enumerate().all(is_right)
    }
}

/// Whether every string of bits decodes to a symbol. Longer codes name the lower symbols.
fn codes_name_symbols(first_symbols: &[u8], shortest: usize, symbols: usize) -> Option<bool> {
    let firsts: Vec<_> = first_symbols.chunks_exact(2).map(little_endian).collect();
    let mut lowest_code = 0;
    for pair in firsts.windows(2).rev() {
        lowest_code = (lowest_code + pair[0].checked_sub(pair[1])?) / 2;
    }
    Some(firsts.first()? + (1usize << shortest).checked_sub(lowest_code)? <= symbols)
}

/// Whether every symbol is a value or a pair of symbols, with no cycle among them.
fn symbols_end_in_values(pairs: &[u8], most_value: usize) -> bool {
    const VALUE: usize = 0xfff;
    let pairs: Vec<_> = pairs.chunks_exact(3).map(little_endian).map(|pair| (pair & 0xfff, pair >> 12)).collect();
    let mut lengths = vec![0; pairs.len()];
    // A symbol stands for 256 values at most, so as many rounds reach the deepest.
    for _ in 0..256 {
        for (symbol, &(left, right)) in pairs.iter().enumerate() {
            lengths[symbol] = match (lengths.get(left), lengths.get(right)) {
                _ if right == VALUE => usize::from(left <= most_value),
                (Some(&left @ 1..), Some(&right @ 1..)) if left + right <= 256 => left + right,
                _ => 0,
            };
        }
        if !lengths.contains(&0) {
            return true;
        }
    }
    false
}

fn choose(from: usize, count: usize) -> usize {
    (0..count).fold(1, |ways, taken| ways * from.saturating_sub(taken) / (taken + 1))
}

fn sorted(pieces: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut pieces: Vec<_> = pieces.collect();
    pieces.sort_unstable();
    pieces
}

impl Table {
    /// Reads a file name such as `KQvKR.rtbw`.
    pub fn named(name: &str) -> Option<Self> {
        let (sides, extension) = name.split_once('.').filter(|(_, end)| ["rtbw", "rtbz"].contains(end))?;
        let (white, black) = sides.split_once('v').filter(|(white, black)| {
            white.len() + black.len() <= 7 && [white, black].iter().all(|side| side.rfind('K') == Some(0))
        })?;
        let letters = white.chars().map(|letter| (letter, 0)).chain(black.chars().map(|letter| (letter, BLACK)));
        let pieces = letters.map(|(letter, side)| Some(Role::from_letter(letter)? as u8 + PAWN + side));
        Some(Self { material: sorted(pieces.collect::<Option<Vec<_>>>()?.into_iter()), is_wdl: extension == "rtbw" })
    }

    pub fn pieces(&self) -> usize {
        self.material.len()
    }

    fn count(&self, piece: u8) -> usize {
        self.material.iter().filter(|&&other| other == piece).count()
    }

    fn swapped(&self) -> Vec<u8> {
        sorted(self.material.iter().map(|piece| piece ^ BLACK))
    }

    /// The number of positions in a part that lists `pieces`: the placings of a leading group, which
    /// symmetry confines, times those of each run of like pieces. `orders` are the places that the
    /// leading group and the other side's pawns take among the groups.
    fn values(&self, pieces: &[u8], orders: &[u8], file: usize) -> Option<usize> {
        let listed = sorted(pieces.iter().copied());
        let pawns = self.count(PAWN) + self.count(PAWN + BLACK);
        let (leaders, mut values) = if pawns > 0 {
            let leaders = pieces.iter().take_while(|&&piece| piece == pieces[0]).count();
            (leaders, (0..6).map(|rank| choose(47 - 12 * file - 2 * rank, leaders - 1)).sum())
        } else if self.material.iter().filter(|&&piece| self.count(piece) == 1).count() > 2 {
            (3, 31_332)
        } else {
            (2, 462)
        };
        let (mut placed, mut groups) = (leaders, 1);
        for run in pieces[leaders..].chunk_by(u8::eq) {
            values *= choose(if placed < pawns { 48 } else { 64 } - placed, run.len());
            (placed, groups) = (placed + run.len(), groups + 1);
        }
        let is_sound = (listed == self.material || listed == self.swapped())
            && pieces[..pawns].iter().all(|piece| piece % BLACK == PAWN)
            && orders.iter().all(|&order| order < groups)
            && orders.get(1) != orders.first();
        is_sound.then_some(values)
    }

    pub fn is_sound(&self, bytes: &[u8]) -> bool {
        self.end(&mut Cursor { bytes, at: 0 }).is_some_and(|end| end + CHECKSUM_BYTES == bytes.len())
    }

    /// Where the table ends, if all that leads there is sound.
    fn end(&self, cursor: &mut Cursor) -> Option<usize> {
        let (mark, most_value) = if self.is_wdl { (0x5d23_e871, 4) } else { (0xa50c_66d7, 0xfff) };
        let sides_with_pawns = usize::from(self.count(PAWN) > 0) + usize::from(self.count(PAWN + BLACK) > 0);
        let is_split = self.is_wdl && self.material != self.swapped();
        cursor.number(4).filter(|&found| found == mark)?;
        cursor.number(1).filter(|flags| !self.is_wdl || (flags & 1 == 1) == is_split)?;

        let mut sizes = Vec::new();
        for file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
            let fields = [cursor.take(sides_with_pawns.max(1))?, cursor.take(self.pieces())?];
            for side in 0..=usize::from(is_split) {
                let nibbles = |bytes: &[u8]| bytes.iter().map(|byte| byte >> (4 * side) & 15).collect::<Vec<_>>();
                sizes.push(self.values(&nibbles(fields[1]), &nibbles(fields[0]), file)?);
            }
        }
        cursor.align(2);
        let parts = sizes.into_iter().map(|size| Part::read(cursor, size, most_value)).collect::<Option<Vec<_>>>()?;
        // Distances may go through four maps, one for each kind of result.
        for part in parts.iter().filter(|part| !self.is_wdl && part.flags & Part::MAPPED != 0) {
            let width = if part.flags & Part::WIDE == 0 { 1 } else { 2 };
            cursor.align(width);
            for _ in 0..4 {
                let length = cursor.number(width)?;
                cursor.take(width * length)?;
            }
        }
        cursor.align(2);
        let mut sections = |bytes: fn(&Part) -> usize| -> Option<Vec<_>> {
            parts.iter().map(|part| cursor.take(bytes(part))).collect()
        };
        let indexes = sections(|part| 6 * part.values.div_ceil(part.span))?;
        let lengths = sections(|part| 2 * part.padded_blocks)?;
        for (part, (index, lengths)) in parts.iter().zip(indexes.into_iter().zip(lengths)) {
            (index.len() + lengths.len() > LONGEST_INDEX || part.agrees(index, lengths)).then_some(())?;
            cursor.align(64);
            cursor.take(part.blocks.checked_mul(part.block_bytes)?)?;
        }
        cursor.align(64);
        Some(cursor.at)
    }
}
