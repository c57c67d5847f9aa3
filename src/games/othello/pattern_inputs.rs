//! The inputs of Othello's pattern network: the discs on each line and in each corner, and where each side could play.
//!
//! Sixteen patterns are read in each of the board's four rotations. A pattern's squares give its entry, and the entry
//! gives a row of the network. An entry shares its row with its mirror image.

use std::sync::LazyLock;

use super::Board;
use super::kernels::{Kernels, with_kernels};
use super::patterns::reread;
use crate::model::patterns::{Input, Inputs, Pieces, STAGES, Symmetry};

pub const TURNS: usize = 4;
const ACTIVE_INPUTS: usize = 64;
pub const ROWS: usize = 32579;
/// The patterns that read the legal moves all lie in this many last lanes.
const MOVE_LANES: usize = 32;

/// How a pattern's squares make an entry.
#[derive(Clone, Copy)]
struct Encoding {
    /// Each square counts this many times as much as the one before it.
    base: u16,
    /// What a square counts for if it has the mover's disc, the opponent's, the mover's move or the opponent's.
    digits: [u16; 4],
}

const DISCS: Encoding = Encoding { base: 3, digits: [1, 2, 0, 0] };
const DISCS_AND_MOVES: Encoding = Encoding { base: 6, digits: [4, 5, 1, 2] };
/// A quadrant's number of discs tells its parity, and the numbers of moves tell who has access to it.
const COUNTS: Encoding = Encoding { base: 1, digits: [1, 1, 17, 17 * 17] };

const PATTERNS: [(&[u8], Encoding); ACTIVE_INPUTS / TURNS] = [
    (&[0, 1, 2, 3, 4, 5, 6, 7], DISCS),
    (&[8, 9, 10, 11, 12, 13, 14, 15], DISCS),
    (&[16, 17, 18, 19, 20, 21, 22, 23], DISCS),
    (&[24, 25, 26, 27, 28, 29, 30, 31], DISCS),
    (&[0, 9, 18, 27, 36, 45, 54, 63], DISCS),
    (&[1, 10, 19, 28, 37, 46, 55], DISCS),
    (&[2, 11, 20, 29, 38, 47], DISCS),
    (&[3, 12, 21, 30, 39], DISCS),
    (&[4, 13, 22, 31], DISCS),
    (&[0, 1, 2, 3, 8, 9, 10, 11], DISCS),
    (&[0, 8, 16, 24, 1, 9, 17, 25], DISCS),
    (&[0, 1, 8, 9], DISCS_AND_MOVES),
    (&[2, 3, 10, 11], DISCS_AND_MOVES),
    (&[16, 24, 17, 25], DISCS_AND_MOVES),
    (&[18, 19, 26, 27], DISCS_AND_MOVES),
    (&[0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27], COUNTS),
];

pub static LAYOUT: LazyLock<Layout> = LazyLock::new(Layout::new);

/// A number for each pattern in each rotation. The four rotations of a pattern lie together.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [u16; ACTIVE_INPUTS]);

pub struct Layout {
    /// For each half of a row, and each set of squares in it, the sum of their place values.
    place_values: [[Lanes; 16]; 16],
    digits: [Lanes; 4],
    /// The first entry of each pattern.
    starts: Lanes,
    /// The input that each entry gives on a board that is not rotated.
    pub inputs: Vec<Input>,
}

fn set_of(squares: &[u8]) -> u64 {
    squares.iter().fold(0, |set, square| set | 1 << square)
}

impl Layout {
    fn new() -> Self {
        let zeros = Lanes([0; ACTIVE_INPUTS]);
        let mut layout =
            Self { place_values: [[zeros; 16]; 16], digits: [zeros; 4], starts: zeros, inputs: Vec::new() };
        let mut rows = 0..;
        for pattern in 0..PATTERNS.len() {
            (0..TURNS).for_each(|turns| layout.place(pattern, turns));
            layout.number(pattern, &mut rows);
        }
        debug_assert_eq!(usize::from(rows.start), ROWS);
        layout
    }

    fn place(&mut self, pattern: usize, turns: usize) {
        let ((squares, encoding), lane) = (PATTERNS[pattern], TURNS * pattern + turns);
        self.starts.0[lane] = self.inputs.len() as u16;
        self.digits.iter_mut().zip(encoding.digits).for_each(|(lanes, digit)| lanes.0[lane] = digit);
        for (square, power) in squares.iter().map(|&square| Symmetry::rotation(turns).of_square(square)).zip(0..) {
            for set in (0..16).filter(|set| set >> (square % 4) & 1 == 1) {
                self.place_values[usize::from(square / 4)][set].0[lane] += encoding.base.pow(power);
            }
        }
    }

    /// Gives each entry of a pattern a new row, or else the row of an earlier entry that is an image of it.
    fn number(&mut self, pattern: usize, rows: &mut std::ops::RangeFrom<u16>) {
        let (squares, Encoding { base, .. }) = PATTERNS[pattern];
        let mut images = Vec::new();
        for (earlier, (others, _)) in PATTERNS[..=pattern].iter().enumerate().filter(|_| base > 1) {
            for symmetry in Symmetry::ALL {
                let order: Vec<_> = others.iter().map(|&square| symmetry.of_square(square)).collect();
                if set_of(&order) == set_of(squares) {
                    let start = usize::from(self.starts.0[TURNS * earlier]);
                    images.push((start, reread(squares, &order, base.into()), symmetry));
                }
            }
        }
        for entry in 0..images.first().map_or((squares.len() + 1).pow(3), |(_, entries, _)| entries.len()) {
            let shared = images.iter().find_map(|(start, entries, symmetry)| {
                let image = self.inputs.get(start + entries[entry] as usize)?;
                Some(Input { row: image.row, symmetry: symmetry.after(image.symmetry) })
            });
            let new = || Some(Input { row: rows.next()?, symmetry: Symmetry::rotation(0) });
            self.inputs.extend(shared.or_else(new));
        }
    }

    /// Adds what one plane of the board gives to the entries, from the lane `FIRST` on.
    #[inline(always)]
    fn add<const FIRST: usize>(&self, plane: usize, squares: u64, entries: &mut Lanes) {
        let (mut sums, digits) = ([0u16; ACTIVE_INPUTS], self.digits[plane].0);
        for (half_row, values) in self.place_values.iter().enumerate() {
            let values = &values[(squares >> (4 * half_row)) as usize % 16].0;
            for lane in FIRST..ACTIVE_INPUTS {
                sums[lane] += values[lane];
            }
        }
        for lane in FIRST..ACTIVE_INPUTS {
            entries.0[lane] += sums[lane] * digits[lane];
        }
    }

    /// The entry of each pattern in each rotation. `moves` holds the mover's legal squares and then the opponent's.
    #[inline(always)]
    pub fn entries(&self, board: Board, moves: [u64; 2]) -> Lanes {
        let mut entries = self.starts;
        self.add::<0>(0, board.own, &mut entries);
        self.add::<0>(1, board.other, &mut entries);
        self.add::<{ ACTIVE_INPUTS - MOVE_LANES }>(2, moves[0], &mut entries);
        self.add::<{ ACTIVE_INPUTS - MOVE_LANES }>(3, moves[1], &mut entries);
        entries
    }
}

/// The stage is the number of empty squares. Self-play opens at random, so the first plies have no games to learn from,
/// and share the last two stages by their parity.
#[inline(always)]
pub fn stage(board: Board) -> usize {
    let empties = board.empty().count_ones() as usize;
    empties.min(STAGES - 2 + empties % 2)
}

pub fn inputs_of([own, other, _]: Pieces) -> (usize, Inputs) {
    let (layout, board) = (&*LAYOUT, Board { own, other });
    let entries =
        with_kernels!(kernels => layout.entries(board, [kernels.mobility(own, other), kernels.mobility(other, own)]));
    let input = |lane: usize| {
        let Input { row, symmetry } = layout.inputs[usize::from(entries.0[lane])];
        Input { row, symmetry: Symmetry::rotation(lane % TURNS).after(symmetry) }
    };
    (stage(board), (0..ACTIVE_INPUTS).map(input).collect())
}
