//! The NNUE inputs for chess: which piece stands on which square.
//!
//! Each side sees the board from its own end, mirrored so that its king is on files a to d. Every
//! position then also teaches the network about its three reflections. Where the king stands then
//! chooses one of four sets of inputs (king buckets), since it changes what every piece is worth.

use super::Chess;
use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};
use crate::model::{Changes, Features, Player};

/// Each king bucket has one input for each owner, role and square.
const PLACEMENTS: usize = 2 * 6 * 64;

/// How a player sees the board.
#[derive(Clone, Copy, PartialEq)]
struct Orientation {
    /// A square's number is XORed with this mask, which flips the ranks, the files or both.
    flip: usize,
    bucket: usize,
}

impl Orientation {
    /// The king buckets are the first rank's corner, its middle, the second rank, and all beyond.
    #[inline(always)]
    fn of(position: &Chess, view: Player) -> Self {
        let king = position.king(view);
        let flip = Square(if king.file() < 4 { 0 } else { 7 }).relative(view).0;
        let seen = king.0 ^ flip;
        Self { flip, bucket: usize::from(seen >= 2) + usize::from(seen >= 8) + usize::from(seen >= 16) }
    }

    #[inline(always)]
    fn input(self, is_theirs: bool, role: usize, square: Square) -> u16 {
        (self.bucket * PLACEMENTS + (usize::from(is_theirs) * 6 + role) * 64 + (square.0 ^ self.flip)) as u16
    }
}

impl Features for Chess {
    const NETWORK: &'static [u8] = include_bytes!(env!("CHESS_NETWORK"));
    const INPUTS: usize = Self::KING_BUCKETS * PLACEMENTS;
    const KING_BUCKETS: usize = 4;
    const BUCKETS: usize = 8;
    const SCALE: i32 = 200;
    const OPENING_PLIES: usize = 8;
    const CAPTURE_OPENING_PERCENT: usize = 8;

    #[inline(always)]
    fn each_input(&self, view: Player, mut visit: impl FnMut(u16)) {
        let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| self.all(role));
        // Three bitboards hold the binary digits of each square's role, counted from 1, so no branch is mispredicted.
        let (ones, twos, fours) = (pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings);
        let (theirs, orientation) = (self.side(!view), Orientation::of(self, view));
        for square in self.occupied().squares() {
            let digit = |set: Bitboard| set.0 >> square.0 & 1;
            let role = digit(ones) + 2 * digit(twos) + 4 * digit(fours) - 1;
            visit(orientation.input(digit(theirs) == 1, role as usize, square));
        }
    }

    #[inline(always)]
    fn changes(&self, mv: ChessMove, child: &Self, changes: &mut [Changes; 2]) -> [bool; 2] {
        let (role, captured) = (self.moved_role(mv), self.captured_role(mv));
        let mut is_complete = [true; 2];
        for view in Player::BOTH {
            let Changes { added, removed } = &mut changes[view.index()];
            let orientation = Orientation::of(self, view);
            let movers = |role: Role, square| orientation.input(view != self.mover, role.index(), square);
            removed.push(movers(role, mv.from()));
            if mv.is_castling() {
                let (king, rook) = mv.castled_squares();
                removed.push(movers(Role::Rook, mv.to()));
                added.extend([movers(Role::King, king), movers(Role::Rook, rook)]);
            } else {
                added.push(movers(mv.promotion().unwrap_or(role), mv.to()));
                if let Some(victim) = captured {
                    removed.push(orientation.input(view == self.mover, victim.index(), mv.capture_square()));
                }
            }
            is_complete[view.index()] = orientation == Orientation::of(child, view);
        }
        is_complete
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        ((self.occupied().len() as usize - 1) / 4).min(Self::BUCKETS - 1)
    }
}
