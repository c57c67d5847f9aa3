//! The network's view of chess: which piece stands where.
//!
//! Each side sees the board from its own end, mirrored so that its king is on files a to d. Every
//! position then also teaches the network about its three reflections.

use super::Chess;
use super::piece::{ChessMove, Role, relative};
use crate::games::bits::Bits;
use crate::model::{Changes, Features, Player};
use crate::network::{Accumulators, Embedded, Evaluated};

/// What to XOR a square with to see it as `view` does, given its king.
#[inline(always)]
fn orientation(view: Player, king: usize) -> usize {
    relative(view, if king % 8 < 4 { 0 } else { 7 })
}

#[inline(always)]
fn input(is_theirs: bool, role: usize, square: usize) -> u16 {
    ((usize::from(is_theirs) * 6 + role) * 64 + square) as u16
}

impl Features for Chess {
    const INPUTS: usize = 768;
    const BUCKETS: usize = 8;
    const SCALE: i32 = 200;
    const OPENING_PLIES: usize = 8;

    #[inline(always)]
    fn each_input(&self, view: Player, mut visit: impl FnMut(u16)) {
        let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| self.all(role));
        // Three planes spell each square's role, counted from 1, with no branch to mispredict.
        let (ones, twos, fours) = (pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings);
        let (theirs, flip) = (self.side(!view), orientation(view, self.king(view)));
        for square in Bits(self.occupied()) {
            let role = (ones >> square & 1) + 2 * (twos >> square & 1) + 4 * (fours >> square & 1) - 1;
            visit(input(theirs >> square & 1 == 1, role as usize, square ^ flip));
        }
    }

    #[inline(always)]
    fn changes(&self, mv: ChessMove, child: &Self, changes: &mut [Changes; 2]) -> [bool; 2] {
        let (role, captured) = (self.moved_role(mv), self.captured_role(mv));
        let mut is_complete = [true; 2];
        for view in Player::BOTH {
            let Changes { added, removed } = &mut changes[view.index()];
            let flip = orientation(view, self.king(view));
            let movers = |role: Role, square| input(view != self.mover, role.index(), square ^ flip);
            removed.push(movers(role, mv.from()));
            if mv.is_castling() {
                let (king, rook) = mv.castled_squares();
                removed.push(movers(Role::Rook, mv.to()));
                added.extend([movers(Role::King, king), movers(Role::Rook, rook)]);
            } else {
                added.push(movers(mv.promotion().unwrap_or(role), mv.to()));
                if let Some(victim) = captured {
                    removed.push(input(view == self.mover, victim.index(), mv.capture_square() ^ flip));
                }
            }
            is_complete[view.index()] = flip == orientation(view, child.king(view));
        }
        is_complete
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        ((self.occupied().count_ones() as usize - 1) / 4).min(Self::BUCKETS - 1)
    }

    /// A piece anywhere, on its rank, on its file, and in its block of four squares.
    fn factors(input: usize) -> Vec<usize> {
        let (piece, rank, file) = (input / 64, input / 8 % 8, input % 8);
        [0, 1 + rank, 9 + file, 17 + rank / 2 * 4 + file / 2].map(|place| piece * 33 + place).into()
    }
}

impl Embedded for Chess {
    const NETWORK: &'static [u8] = include_bytes!(env!("CHESS_NETWORK"));
}

impl Evaluated for Chess {
    type Evaluator = Accumulators<Self>;
}
