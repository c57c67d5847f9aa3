//! The pattern network for draughts: the men in each window of three rows and four columns, the kings, and a few counts.
//!
//! The board is always seen from the mover's end. It has no symmetries, so no row is shared or permuted.

use std::sync::Arc;

use super::board::{Board, Direction};
use super::{Position, Variant};
use crate::games::bits::{Bits, bit};
use crate::model::patterns::{Input, Inputs, NetworkLayout, Patterns, Pieces, Symmetry};
use crate::model::{Player, Score};
use crate::network::pattern_network::{NEURONS, PatternNetwork};
use crate::network::{PatternEvaluator, Weights};
use crate::runtime::cpu;

/// Each of a window's six squares is empty, or has a man of either side. A king's square counts as empty.
const WINDOW_ROWS: usize = 729;
/// A lead in men is told apart up to this. Larger leads are too rare in self-play to have rows of their own.
const LARGEST_LEAD: usize = 3;
const BALANCE_ROWS: usize = (2 * LARGEST_LEAD + 1) * 21;
const SAFE_MOVE_ROWS: usize = 16 * 16;
const TEMPO_ROWS: usize = 64;
const KING_COUNT_ROWS: usize = 3 * 3 * 8;
const KING_ROWS: usize = 64;

/// For each set of squares in a row of the board, the base-3 number of every two neighbours, in 16 bits each.
const NEIGHBOURS: [u64; 32] = {
    let (mut numbers, mut index) = ([0; 32], 0);
    while index < 32 * 4 {
        let (set, left) = (index / 4, index % 4);
        numbers[set] |= ((set >> left & 1) as u64 + 3 * (set >> (left + 1) & 1) as u64) << (16 * left);
        index += 1;
    }
    numbers
};

struct Regions {
    left_wing: u64,
    /// For each binary digit, the squares that have it in their distance from the first player's back row.
    advance: [u64; 4],
}

impl Regions {
    const fn of(board: Board) -> Self {
        let (mut regions, mut index) = (Self { left_wing: 0, advance: [0; 4] }, 0);
        while index < 4 * board.squares {
            let (cell, digit) = (board.cell(index / 4 + 1), index % 4);
            let (column, row) = board.column_and_row(cell);
            regions.left_wing |= ((column < board.row) as u64) << cell;
            regions.advance[digit] |= (row as u64 >> digit & 1) << cell;
            index += 1;
        }
        regions
    }
}

#[inline(always)]
fn count(set: u64) -> usize {
    set.count_ones() as usize
}

#[inline(always)]
fn balance(own: u64, other: u64) -> usize {
    (count(own) + LARGEST_LEAD).saturating_sub(count(other)).min(2 * LARGEST_LEAD) * 21 + count(own).min(count(other))
}

/// The number of steps by `men` after which no neighbour could jump the man. A side that has few is near zugzwang.
#[inline(always)]
fn safe_moves(men: u64, [left, right]: [Direction; 2], opponents: u64, empty: u64) -> usize {
    let safe = |way: Direction, across: Direction| {
        let flanked =
            across.step(opponents) & across.step_back(empty) | across.step_back(opponents) & across.step(empty);
        count(way.step(men) & empty & !way.step_back(opponents) & !flanked)
    };
    (safe(left, right) + safe(right, left)).min(15)
}

impl<V: Variant> Position<V> {
    const WINDOWS: usize = (V::BOARD.side - 2) * (V::BOARD.row - 1);
    pub(super) const PATTERN_LAYOUT: Patterns<Self> = Patterns {
        pieces: Self::movers_view,
        tables: None,
        network: NetworkLayout {
            rows: Self::WINDOWS * WINDOW_ROWS
                + 3 * BALANCE_ROWS
                + SAFE_MOVE_ROWS
                + TEMPO_ROWS
                + KING_COUNT_ROWS
                + 2 * KING_ROWS,
            rate: 0.15,
            inputs: |pieces| {
                let mut inputs = Inputs::new();
                cpu::dispatch(
                    #[inline(always)]
                    || Self::each_row(pieces, |row| inputs.push(Input { row: row as u16, symmetry: Symmetry::ALL[0] })),
                );
                (stage(pieces), inputs)
            },
        },
    };

    #[inline(always)]
    fn movers_view(&self) -> Pieces {
        let pieces = [self.side(self.mover), self.side(!self.mover), self.kings];
        let turned = |set: u64| set.reverse_bits() >> (64 - V::BOARD.cells);
        if self.mover == Player::First { pieces } else { [turned(pieces[0]), turned(pieces[1]), turned(pieces[2])] }
    }

    /// Visits the network's rows that a position selects.
    #[inline(always)]
    fn each_row([own, other, kings]: Pieces, mut visit: impl FnMut(usize)) {
        let (board, Regions { left_wing, advance }) = (V::BOARD, const { Regions::of(V::BOARD) });
        let (own_men, other_men, empty) = (own & !kings, other & !kings, board.all & !(own | other));
        let mut start = 0;
        let mut select = |index: usize, rows: usize| {
            visit(start + index);
            start += rows;
        };

        // One word holds the numbers of all the windows that lie side by side.
        let neighbours = |row: usize| {
            let of = |men: u64| NEIGHBOURS[(men >> board.cell(row * board.row + 1) & (bit(board.row) - 1)) as usize];
            of(own_men) + 2 * of(other_men)
        };
        let (mut top, mut middle) = (neighbours(0), neighbours(1));
        for row in 2..board.side {
            let bottom = neighbours(row);
            let windows = top + 9 * middle + 81 * bottom;
            for left in 0..board.row - 1 {
                select(usize::from((windows >> (16 * left)) as u16), WINDOW_ROWS);
            }
            (top, middle) = (middle, bottom);
        }

        for region in [board.all, left_wing, !left_wing] {
            select(balance(own_men & region, other_men & region), BALANCE_ROWS);
        }
        let own_moves = safe_moves(own_men, board.forward(Player::First), other, empty);
        select(16 * own_moves + safe_moves(other_men, board.forward(Player::Second), own, empty), SAFE_MOVE_ROWS);
        // The lead in tempi is the difference in how far the two sides' men have advanced.
        let rows: usize = (0..4).map(|digit| count((own_men | other_men) & advance[digit]) << digit).sum();
        let tempi = (rows + TEMPO_ROWS / 2).saturating_sub((board.side - 1) * count(other_men));
        select(tempi.min(TEMPO_ROWS - 1), TEMPO_ROWS);
        let king_counts = 3 * count(own & kings).min(2) + count(other & kings).min(2);
        select(8 * king_counts + (count(own | other) / 4).min(7), KING_COUNT_ROWS);
        for king in Bits(kings) {
            visit(start + KING_ROWS * usize::from(own & bit(king) == 0) + king);
        }
    }
}

/// Self-play stops where the endgame tables begin, so the smallest endings have no games to learn a stage from.
#[inline(always)]
fn stage([own, other, _]: Pieces) -> usize {
    (count(own | other) / 2).max(3)
}

impl<V: Variant> PatternEvaluator<Position<V>> for Arc<PatternNetwork> {
    fn new(weights: Weights) -> Self {
        let Weights::PatternNetwork(network) = weights else { unreachable!("draughts has no pattern tables") };
        network
    }

    fn weights(&self) -> Weights {
        Weights::PatternNetwork(Arc::clone(self))
    }

    #[inline]
    fn score(&self, position: &Position<V>) -> Score {
        cpu::dispatch_wide(
            #[inline(always)]
            || {
                let (pieces, mut sums) = (position.movers_view(), [0; NEURONS]);
                let rows = &self.rows[..Position::<V>::PATTERN_LAYOUT.network.rows];
                Position::<V>::each_row(
                    pieces,
                    #[inline(always)]
                    |row| rows[row].add_to(&mut sums),
                );
                self.stages[stage(pieces)].score(&sums)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::draughts::tests::{each_position, for_every_variant};

    for_every_variant!(the_rows_are_those_of_a_plain_reading_of_the_board);

    fn the_rows_are_those_of_a_plain_reading_of_the_board<V: Variant>() {
        let side = V::BOARD.side;
        each_position::<V>(200, &mut |position, mailbox| {
            // Black reads the squares backwards, and sees its own men as White's.
            let mut squares = mailbox.letters[1..].to_vec();
            if mailbox.letters[0] == b'B' {
                squares.reverse();
            }
            let own = mailbox.letters[0].to_ascii_lowercase();
            let digit = |letter: u8| if letter == own { 1 } else { 2 * usize::from(b"wb".contains(&letter)) };
            let digits: Vec<_> = squares.into_iter().map(digit).collect();
            let (mut expected, row) = (Vec::new(), side / 2);
            for corner in (0..row * (side - 2)).filter(|corner| corner % row < row - 1) {
                let window = [0, 1, row, row + 1, side, side + 1].map(|offset| digits[corner + offset]);
                expected
                    .push(expected.len() * WINDOW_ROWS + window.iter().rfold(0, |number, digit| 3 * number + digit));
            }
            let layout = Position::<V>::PATTERN_LAYOUT.network;
            let rows: Vec<_> =
                (layout.inputs)(position.movers_view()).1.iter().map(|input| usize::from(input.row)).collect();
            assert_eq!(rows[..expected.len()], expected, "{}", position.fen());
            assert!(rows.iter().all(|&row| row < layout.rows));

            let advance = |owner| {
                (0..digits.len()).filter(|&at| digits[at] == owner).map(|at| (at / row) as i32).collect::<Vec<_>>()
            };
            let tempi = advance(1).iter().map(|from_top| side as i32 - 1 - from_top).sum::<i32>()
                - advance(2).iter().sum::<i32>();
            let first = expected.len() * WINDOW_ROWS + 3 * BALANCE_ROWS + SAFE_MOVE_ROWS;
            assert_eq!((rows[expected.len() + 4] - first) as i32 - 32, tempi.clamp(-32, 31), "{}", position.fen());
        });
    }
}
