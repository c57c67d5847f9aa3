//! Numbers the positions of an ending.
//!
//! The pieces fall into groups. The board is mirrored so that the leading group stands in a standard place, and each
//! further group is a set of like pieces on the squares that are left. The placing of each group is one digit of the index.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::material::{MOST_PIECES, Material, Piece};
use crate::games::chess::bitboard::{Bitboard, Square};
use crate::games::chess::piece::Role;

const LEFT_TO_RIGHT: usize = 7;
const TOP_TO_BOTTOM: usize = 56;
const PAWN_SQUARES: usize = 48;
const KING_PLACINGS: u64 = 462;
/// The placings of three pieces, when the first that is off the diagonal a1-h8 is the first, second, third or none.
const TRIO_PLACINGS: [usize; 4] = [6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6];

const BELOW_DIAGONAL: Bitboard = Bitboard(0x0080_c0e0_f0f8_fcfe);
/// The part of the triangle a1-d1-d4 that is below the diagonal.
const TRIANGLE: Bitboard = Bitboard(0x0008_0c0e);

/// `CHOOSE[k][n]` is the number of ways to choose k things from n.
static CHOOSE: [[u32; 65]; MOST_PIECES - 1] = {
    let mut ways = [[0; 65]; MOST_PIECES - 1];
    ways[0] = [1; 65];
    let mut at = 64;
    while at < 64 * ways.len() {
        let (k, n) = (at / 64, at % 64);
        ways[k][n + 1] = ways[k][n] + ways[k - 1][n];
        at += 1;
    }
    ways
};

/// The number of each legal placing of two kings. Those with both kings on the diagonal come last.
static KINGS: LazyLock<[[u16; 64]; 28]> = LazyLock::new(|| {
    let firsts = TRIANGLE.squares().chain((0..4).map(|step| Square::new(step, step)));
    let mut placings: Vec<_> = firsts.flat_map(|first| Bitboard::FULL.squares().map(move |to| [first, to])).collect();
    placings.retain(|&pair| pair[0].distance(pair[1]) > 1 && !is_above_diagonal(&pair));
    placings.sort_by_key(|pair| pair.iter().all(|&king| is_on_diagonal(king)));
    let mut numbers = [[0; 64]; 28];
    for (number, [first, second]) in placings.into_iter().enumerate() {
        numbers[first.0][second.0] = number as u16;
    }
    numbers
});

fn choose(from: usize, count: usize) -> u64 {
    CHOOSE[count][from].into()
}

/// How many squares of `set` come before `square`.
fn place_in(set: Bitboard, square: Square) -> usize {
    (set & Bitboard(square.bit().0 - 1)).len() as usize
}

fn is_on_diagonal(square: Square) -> bool {
    square.file() == square.rank()
}

/// The first square that is off the diagonal decides.
fn is_above_diagonal(squares: &[Square]) -> bool {
    squares.iter().find(|&&square| !is_on_diagonal(square)).is_some_and(|square| square.rank() > square.file())
}

fn file_from_edge(square: Square) -> usize {
    square.file().min(7 - square.file())
}

/// Numbers a pawn's squares downwards from 47, in the order a2, h2, a3, h3 ... h7, b2, g2 ... e7. The highest pawn leads.
fn pawn_number(square: Square) -> usize {
    PAWN_SQUARES - 1 - 12 * file_from_edge(square) - 2 * (square.rank() - 1) - square.file() / 4
}

/// The placings of `count` pawns whose leader stands on `file`, below `rank`.
fn pawn_placings(count: usize, file: usize, rank: usize) -> u64 {
    (1..rank).map(|rank| choose(pawn_number(Square::new(file, rank)), count - 1)).sum()
}

/// An ending with pawns has an index for each distance of its leading pawn from the edge.
pub fn leading_file(pawns: Bitboard) -> usize {
    pawns.squares().map(file_from_edge).min().unwrap_or(0)
}

/// The rank of a set among all sets of its size, in the combinatorial number system.
fn set_number(members: impl Iterator<Item = usize>) -> u64 {
    let set = members.fold(Bitboard::EMPTY, |set, member| set | Square(member).bit());
    set.squares().enumerate().map(|(place, member)| choose(member.0, place + 1)).sum()
}

fn mirror_if(is_needed: bool, squares: &mut [Square], mask: usize) {
    squares.iter_mut().for_each(|square| square.0 ^= mask * usize::from(is_needed));
}

/// Mirrors `squares` so that the leading pawn is on the queenside, and numbers the first `count`.
fn place_pawns(squares: &mut [Square], count: usize) -> u64 {
    squares[..count].sort_unstable_by_key(|&pawn| PAWN_SQUARES - pawn_number(pawn));
    mirror_if(squares[0].file() > 3, squares, LEFT_TO_RIGHT);
    pawn_placings(count, squares[0].file(), squares[0].rank())
        + set_number(squares[1..count].iter().map(|&pawn| pawn_number(pawn)))
}

/// Mirrors `squares` so that the first is in the triangle a1-d1-d4, and numbers the first `count`, which is 2 or 3.
fn place_pieces(squares: &mut [Square], count: usize) -> u64 {
    mirror_if(squares[0].file() > 3, squares, LEFT_TO_RIGHT);
    mirror_if(squares[0].rank() > 3, squares, TOP_TO_BOTTOM);
    if is_above_diagonal(&squares[..count]) {
        squares.iter_mut().for_each(|square| *square = Square::new(square.rank(), square.file()));
    }
    let [a, b, c] = squares[..count] else { return KINGS[squares[0].0][squares[1].0].into() };
    // A piece skips the squares that the earlier ones have taken.
    let (b_skips, c_skips) = (place_in(a.bit(), b), place_in(a.bit() | b.bit(), c));
    let on_diagonal = [a, b, c].into_iter().take_while(|&square| is_on_diagonal(square)).count();
    let number = match on_diagonal {
        0 => (place_in(TRIANGLE, a) * 63 + b.0 - b_skips) * 62 + c.0 - c_skips,
        1 => (a.rank() * 28 + place_in(BELOW_DIAGONAL, b)) * 62 + c.0 - c_skips,
        2 => (a.rank() * 7 + b.rank() - b_skips) * 28 + place_in(BELOW_DIAGONAL, c),
        _ => (a.rank() * 7 + b.rank() - b_skips) * 6 + c.rank() - c_skips,
    };
    (TRIO_PLACINGS[..on_diagonal].iter().sum::<usize>() + number) as u64
}

struct Group {
    pieces: usize,
    is_pawns: bool,
    placings: u64,
    /// The value of one unit of this group's digit.
    weight: u64,
}

pub struct Index {
    pieces: ArrayVec<Piece, MOST_PIECES>,
    groups: ArrayVec<Group, MOST_PIECES>,
    pub positions: u64,
}

impl Index {
    /// `pieces` must hold the two kings and one to five others. `digits` says which digit, counting from the lowest,
    /// belongs to the leading group and which to the other side's pawns. The other groups fill the remaining digits in order.
    pub fn new(pieces: ArrayVec<Piece, MOST_PIECES>, digits: &[usize], file: usize) -> Option<Self> {
        let material: Material = pieces.iter().copied().collect();
        let pawns: usize = material.pawns().iter().sum();
        let is_single = |piece: &&Piece| material.count(**piece) == 1;
        let (leaders, placings) = match material.count(pieces[0]) {
            count if pawns > 0 => (count, pawn_placings(count, file, 7)),
            _ if pieces.iter().filter(is_single).count() > 2 => (3, TRIO_PLACINGS.iter().sum::<usize>() as u64),
            _ => (2, KING_PLACINGS),
        };
        let is_grouped = pieces.chunk_by(Piece::eq).all(|run| run.len() == material.count(run[0]))
            && pieces[..pawns].iter().all(|piece| piece.role() == Role::Pawn)
            && (pawns > 0 || pieces[..leaders].iter().all(|piece| is_single(&piece)));
        is_grouped.then_some(())?;

        let mut groups = ArrayVec::new();
        groups.push(Group { pieces: leaders, is_pawns: pawns > 0, placings, weight: 0 });
        let mut placed = leaders;
        for run in pieces[leaders..].chunk_by(Piece::eq) {
            let is_pawns = placed < pawns;
            let placings = choose(if is_pawns { PAWN_SQUARES } else { 64 } - placed, run.len());
            groups.push(Group { pieces: run.len(), is_pawns, placings, weight: 0 });
            placed += run.len();
        }
        let (mut others, mut positions) = (digits.len()..groups.len(), 1);
        for digit in 0..groups.len() {
            let group = &mut groups[digits.iter().position(|&named| named == digit).or_else(|| others.next())?];
            group.weight = positions;
            positions *= group.placings;
        }
        Some(Self { pieces, groups, positions })
    }

    pub fn leader(&self) -> Piece {
        self.pieces[0]
    }

    /// The number of the position in which each kind of piece stands on `squares_of` it.
    pub fn of(&self, squares_of: impl Fn(Piece) -> Bitboard) -> u64 {
        let mut squares = ArrayVec::<Square, MOST_PIECES>::new();
        while let Some(&piece) = self.pieces.get(squares.len()) {
            squares.extend(squares_of(piece).squares());
        }
        let leading = &self.groups[0];
        let place = if leading.is_pawns { place_pawns } else { place_pieces };
        let mut index = leading.weight * place(&mut squares, leading.pieces);
        let mut placed = leading.pieces;
        for group in &self.groups[1..] {
            let number = |square: &Square| {
                let skipped = squares[..placed].iter().filter(|&earlier| earlier < square).count();
                square.0 - skipped - if group.is_pawns { 8 } else { 0 }
            };
            index += group.weight * set_number(squares[placed..][..group.pieces].iter().map(number));
            placed += group.pieces;
        }
        index
    }
}
