//! The patterns of Othello's tables: the lines, edges and corners of Buro's Logistello, and each side's mobility.
//!
//! A pattern's squares, read as digits of 0 (empty), 1 (own) and 2 (other), give its entry. All of
//! its places on the board share one table, and an entry shares its weight with its mirror image's.

use std::sync::LazyLock;

use super::Board;
use super::kernels::{Kernels, with_kernels};
use crate::model::patterns::{LOOKUPS, Pieces};

/// Each pattern's squares at the corner a1, which is square 0, and the number of its places on the board.
const SHAPES: [(&[u8], usize); 11] = [
    (&[9, 0, 1, 2, 3, 4, 5, 6, 7, 14], 4),
    (&[0, 1, 2, 3, 4, 8, 9, 10, 11, 12], 8),
    (&[0, 1, 2, 8, 9, 10, 16, 17, 18], 4),
    (&[8, 9, 10, 11, 12, 13, 14, 15], 4),
    (&[16, 17, 18, 19, 20, 21, 22, 23], 4),
    (&[24, 25, 26, 27, 28, 29, 30, 31], 4),
    (&[0, 9, 18, 27, 36, 45, 54, 63], 2),
    (&[1, 10, 19, 28, 37, 46, 55], 4),
    (&[2, 11, 20, 29, 38, 47], 4),
    (&[3, 12, 21, 30, 39], 4),
    (&[4, 13, 22, 31], 4),
];
/// The shapes fill all the lookups but the last two.
const PLACES: usize = LOOKUPS - 2;
/// The number of distinct move counts for each side. Higher counts share the last entry.
const MOBILITIES: usize = 20;
pub const WEIGHTS: usize = 113_957;

/// Where each lookup's table begins among the entries.
pub const STARTS: [usize; LOOKUPS] = {
    let (mut starts, mut lookup, mut shape, mut start) = ([0; LOOKUPS], 0, 0, 0);
    while shape < SHAPES.len() {
        let end = lookup + SHAPES[shape].1;
        while lookup < end {
            starts[lookup] = start;
            lookup += 1;
        }
        start += 3usize.pow(SHAPES[shape].0.len() as u32);
        shape += 1;
    }
    (starts[PLACES], starts[PLACES + 1]) = (start, start + 2 * MOBILITIES);
    starts
};

pub static LAYOUT: LazyLock<Layout> = LazyLock::new(Layout::new);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Digits([u16; LOOKUPS]);

pub struct Layout {
    /// For each half of a row, and each set of own discs in it, what they add to each place's entry.
    digits: [[Digits; 16]; 16],
    /// The index of each entry's weight. Mirror images share one.
    pub weights: Vec<u32>,
}

fn image(square: u8, image: usize) -> u8 {
    Board { own: 1 << square, other: 0 }.image(image).own.trailing_zeros() as u8
}

/// Maps each entry of `shape` to the entry that the same discs give when the squares are read in `order`.
pub fn reread(shape: &[u8], order: &[u8], base: u32) -> Vec<u32> {
    let mut entries = vec![0];
    for square in shape {
        let unit = base.pow(order.iter().take_while(|&other| other != square).count() as u32);
        entries = (0..base).flat_map(|digit| entries.iter().map(move |entry| entry + digit * unit)).collect();
    }
    entries
}

impl Layout {
    fn new() -> Self {
        let mut layout = Self { digits: [[Digits([0; LOOKUPS]); 16]; 16], weights: Vec::new() };
        let (mut lookup, mut distinct) = (0, 0..);
        for (shape, _) in SHAPES {
            let (start, mut covered, mut mirror) = (layout.weights.len(), Vec::new(), shape.to_vec());
            for squares in (0..8).map(|number| shape.iter().map(|&square| image(square, number)).collect::<Vec<_>>()) {
                let set = squares.iter().fold(0u64, |set, square| set | 1 << square);
                if !covered.contains(&set) {
                    covered.push(set);
                    debug_assert_eq!(STARTS[lookup], start);
                    layout.place(lookup, &squares);
                    lookup += 1;
                } else if set == covered[0] && squares != shape {
                    mirror = squares;
                }
            }
            for (entry, twin) in reread(shape, &mirror, 3).into_iter().enumerate() {
                let shared = layout.weights.get(start + twin as usize).copied().filter(|_| (twin as usize) < entry);
                layout.weights.extend(shared.or_else(|| distinct.next()));
            }
        }
        layout.weights.extend(distinct.by_ref().take(4 * MOBILITIES));
        debug_assert_eq!((lookup, distinct.start as usize), (PLACES, WEIGHTS));
        layout
    }

    fn place(&mut self, lookup: usize, squares: &[u8]) {
        for (&square, power) in squares.iter().zip(0..) {
            for discs in (0..16).filter(|discs| discs >> (square % 4) & 1 == 1) {
                self.digits[usize::from(square / 4)][discs].0[lookup] += 3u16.pow(power);
            }
        }
    }

    /// The entry of each lookup. `moves` holds the mover's legal squares and then the opponent's. Summing the
    /// entries afresh takes no longer than updating them for a move's flips would.
    #[inline(always)]
    pub fn entries(&self, board: Board, moves: [u64; 2]) -> [u16; LOOKUPS] {
        let mut entries = [0u16; LOOKUPS];
        for (half_row, digits) in self.digits.iter().enumerate() {
            let of = |discs: u64| &digits[(discs >> (4 * half_row)) as usize % 16].0;
            let (own, other) = (of(board.own), of(board.other));
            for lookup in 0..LOOKUPS {
                entries[lookup] += own[lookup] + 2 * other[lookup];
            }
        }
        // Whoever is due to move last has an edge, so mobility is told apart by parity.
        let parity = board.empty().count_ones() % 2;
        for side in 0..2 {
            entries[PLACES + side] = (2 * moves[side].count_ones().min(MOBILITIES as u32 - 1) + parity) as u16;
        }
        entries
    }
}

pub fn weights_of([own, other, _]: Pieces) -> [u32; LOOKUPS] {
    let layout = &*LAYOUT;
    let entries = with_kernels!(kernels => {
        layout.entries(Board { own, other }, [kernels.mobility(own, other), kernels.mobility(other, own)])
    });
    std::array::from_fn(|lookup| layout.weights[STARTS[lookup] + usize::from(entries[lookup])])
}
