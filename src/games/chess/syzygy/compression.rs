//! A compressed list of values, any one of which can be read without unpacking the others.
//!
//! A symbol stands for one value or for a pair of symbols. The symbols are Huffman-coded into blocks of equal size. A list
//! of lengths says how many values each block holds, and a sparse index leads to a block near the wanted one.

use std::ops::Range;

use super::cursor::{Cursor, little_endian};

/// A larger index is checked only as it is used, or a set of six-man tables would take minutes to open.
const LONGEST_CHECKED_INDEX: usize = 1 << 20;
const LONGEST_CODE: usize = 32;
/// In place of a pair's second symbol, this marks the first as a value.
const VALUE: usize = 0xfff;

/// The codes of one length, which name consecutive symbols. Longer codes are lower, and name lower symbols.
struct Codes {
    /// The lowest of these codes, in the top bits.
    lowest: u64,
    bits: u32,
    first_symbol: u32,
}

/// Lists the codes from the shortest to the longest, provided that every string of bits decodes to a symbol.
fn codes(first_symbols: &[u8], shortest: usize, symbols: usize) -> Option<Vec<Codes>> {
    let (mut codes, mut lowest) = (Vec::new(), 0);
    let mut firsts = first_symbols.chunks_exact(2).map(little_endian).enumerate().rev().peekable();
    while let Some((extra_bits, first)) = firsts.next() {
        let bits = (shortest + extra_bits) as u32;
        let free = (1u64 << bits).checked_sub(lowest).filter(|&free| free > 0)?;
        codes.push(Codes { lowest: lowest << (64 - bits), bits, first_symbol: first as u32 });
        let count = firsts.peek().map_or(Some(free), |&(_, next)| Some(next.checked_sub(first)? as u64))?;
        (first as u64 + count <= symbols as u64).then_some(())?;
        lowest = (lowest + count) / 2;
    }
    codes.reverse();
    Some(codes)
}

fn pair(pairs: &[u8], symbol: usize) -> Option<(usize, usize)> {
    let both = little_endian(pairs.get(3 * symbol..3 * symbol + 3)?);
    Some((both & 0xfff, both >> 12))
}

/// How many values each symbol stands for, provided that no symbol is part of itself.
fn symbol_lengths(pairs: &[u8], most_value: usize) -> Option<Vec<u16>> {
    let mut lengths = vec![0; pairs.len() / 3];
    // A symbol stands for 256 values at most, so as many rounds reach the deepest.
    for _ in 0..256 {
        for symbol in 0..lengths.len() {
            let (left, right) = pair(pairs, symbol)?;
            lengths[symbol] = match (lengths.get(left), lengths.get(right)) {
                _ if right == VALUE => u16::from(left <= most_value),
                (Some(&left @ 1..), Some(&right @ 1..)) if left + right <= 256 => left + right,
                _ => 0,
            };
        }
        if !lengths.contains(&0) {
            return Some(lengths);
        }
    }
    None
}

/// The ranges are places in the file. The index, the lengths and the blocks lie apart from the header, and are found later.
pub struct Compressed {
    values: u64,
    /// The index has an entry for every 2 to the power of this many values.
    span_bits: usize,
    block_bytes: usize,
    block_count: usize,
    /// The index may point past the last block, so there are more lengths than blocks.
    length_count: usize,
    codes: Vec<Codes>,
    symbol_lengths: Vec<u16>,
    pairs: Range<usize>,
    index: Range<usize>,
    lengths: Range<usize>,
    blocks: Range<usize>,
}

impl Compressed {
    pub fn read_header(cursor: &mut Cursor, values: u64, most_value: usize) -> Option<Self> {
        let mut exponent = || cursor.number(1).filter(|bits| (1..31).contains(bits));
        let (block_bytes, span_bits) = (1 << exponent()?, exponent()?);
        let (padding, block_count) = (cursor.number(1)?, cursor.number(4)?);
        let longest = cursor.number(1).filter(|&bits| bits <= LONGEST_CODE)?;
        let shortest = cursor.number(1).filter(|bits| (1..=longest).contains(bits))?;
        let first_symbols = cursor.take(2 * (longest - shortest + 1))?;
        let symbols = cursor.number(2).filter(|&count| count <= VALUE + 1)?;
        let pairs = cursor.skip(3 * symbols)?;
        cursor.align(2);
        Some(Self {
            values,
            span_bits,
            block_bytes,
            block_count,
            length_count: block_count.checked_add(padding)?,
            codes: codes(first_symbols, shortest, symbols)?,
            symbol_lengths: symbol_lengths(&cursor.bytes[pairs.clone()], most_value)?,
            pairs,
            index: 0..0,
            lengths: 0..0,
            blocks: 0..0,
        })
    }

    /// A file has the indexes of all its lists, then all their lengths, and then all their blocks.
    pub fn find_sections(cursor: &mut Cursor, lists: &mut [&mut Self]) -> Option<()> {
        for list in &mut *lists {
            list.index = cursor.skip((6 * list.values.div_ceil(1 << list.span_bits)).try_into().ok()?)?;
        }
        for list in &mut *lists {
            list.lengths = cursor.skip(list.length_count.checked_mul(2)?)?;
        }
        for list in lists {
            cursor.align(64);
            list.blocks = cursor.skip(list.block_count.checked_mul(list.block_bytes)?)?;
            let is_long = list.index.len() + list.lengths.len() > LONGEST_CHECKED_INDEX;
            (is_long || list.index_agrees(cursor.bytes)).then_some(())?;
        }
        Some(())
    }

    /// Entry k of the index gives the block that holds the value in the middle of span k, and that value's place in it.
    fn entry(&self, file: &[u8], k: u64) -> Option<(usize, usize)> {
        let entry = file[self.index.clone()].chunks_exact(6).nth(k as usize)?;
        Some((little_endian(&entry[..4]), little_endian(&entry[4..])))
    }

    fn middle_of_span(&self, k: u64) -> u64 {
        (2 * k + 1) << (self.span_bits - 1)
    }

    fn values_in_block(&self, file: &[u8], block: usize) -> Option<i64> {
        file[self.lengths.clone()].chunks_exact(2).nth(block).map(|length| little_endian(length) as i64 + 1)
    }

    fn index_agrees(&self, file: &[u8]) -> bool {
        let mut starts = vec![0];
        for length in (0..).map_while(|block| self.values_in_block(file, block)) {
            starts.push(starts[starts.len() - 1] + length as u64);
        }
        let is_right = |((block, place), k): ((usize, usize), u64)| {
            starts[..self.length_count].get(block).is_some_and(|start| start + place as u64 == self.middle_of_span(k))
        };
        starts[self.block_count] >= self.values && (0..).map_while(|k| self.entry(file, k)).zip(0..).all(is_right)
    }

    /// Returns the block that holds a value, and the value's place in it.
    fn locate(&self, file: &[u8], index: u64) -> Option<(usize, usize)> {
        let k = index >> self.span_bits;
        let (mut block, place) = self.entry(file, k)?;
        let mut place = place as i64 + index as i64 - self.middle_of_span(k) as i64;
        while place < 0 {
            block = block.checked_sub(1)?;
            place += self.values_in_block(file, block)?;
        }
        while let beyond @ 0.. = place - self.values_in_block(file, block)? {
            (block, place) = (block + 1, beyond);
        }
        Some((block, place as usize))
    }

    /// Only a damaged file has no value for an index.
    pub fn value(&self, file: &[u8], index: u64) -> Option<usize> {
        let (block, mut place) = self.locate(file, index).filter(|&(block, _)| block < self.block_count)?;
        // The last code is read with some bytes of what follows. The file ends with a checksum, so they always exist.
        let bytes = file.get(self.blocks.start + block * self.block_bytes..)?.get(..self.block_bytes + 8)?;
        let length = |symbol: usize| self.symbol_lengths.get(symbol).map(|&length| usize::from(length));
        let mut bits_read = 0;
        let mut symbol = loop {
            let window = u64::from_be_bytes(*bytes.get(bits_read / 8..)?.first_chunk()?) << (bits_read % 8);
            let codes = self.codes.iter().find(|codes| window >= codes.lowest)?;
            let symbol = codes.first_symbol as usize + ((window - codes.lowest) >> (64 - codes.bits)) as usize;
            let Some(beyond) = place.checked_sub(length(symbol)?) else { break symbol };
            (place, bits_read) = (beyond, bits_read + codes.bits as usize);
        };
        loop {
            let (left, right) = pair(&file[self.pairs.clone()], symbol)?;
            if right == VALUE {
                return Some(left);
            }
            (symbol, place) = place.checked_sub(length(left)?).map_or((left, place), |beyond| (right, beyond));
        }
    }
}
