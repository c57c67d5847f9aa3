//! The network's view of chess: which piece stands where.
//!
//! Each side sees the board from its own end, mirrored so that its king is on files a to d. Every
//! position then also teaches the network about its three reflections. Where the king stands then
//! chooses one of four sets of inputs (king buckets), since it changes what every piece is worth.

use super::Chess;
use super::piece::{ChessMove, Role, relative};
use crate::games::bits::Bits;
use crate::model::{Changes, Features, Player};

/// Own or other, role and square.
const PLACEMENTS: usize = 2 * 6 * 64;

/// How a player sees the board.
#[derive(Clone, Copy, PartialEq)]
struct Orientation {
    /// What a square is XORed with.
    flip: usize,
    zone: usize,
}

impl Orientation {
    /// The zones are the first rank's corner, its middle, the second rank, and all beyond.
    #[inline(always)]
    fn of(position: &Chess, view: Player) -> Self {
        let king = position.king(view);
        let flip = relative(view, if king % 8 < 4 { 0 } else { 7 });
        let seen = king ^ flip;
        Self { flip, zone: usize::from(seen >= 2) + usize::from(seen >= 8) + usize::from(seen >= 16) }
    }

    #[inline(always)]
    fn input(self, is_theirs: bool, role: usize, square: usize) -> u16 {
        (self.zone * PLACEMENTS + (usize::from(is_theirs) * 6 + role) * 64 + (square ^ self.flip)) as u16
    }
}

impl Features for Chess {
    const NETWORK: &'static [u8] = include_bytes!(env!("CHESS_NETWORK"));
    const INPUTS: usize = Self::KING_BUCKETS * PLACEMENTS;
    const KING_BUCKETS: usize = 4;
    const BUCKETS: usize = 8;
    const SCALE: i32 = 200;
    const OPENING_PLIES: usize = 8;
    const THINNED_PERCENT: usize = 8;

    #[inline(always)]
    fn each_input(&self, view: Player, mut visit: impl FnMut(u16)) {
        let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| self.all(role));
        // Three planes spell each square's role, counted from 1, with no branch to mispredict.
        let (ones, twos, fours) = (pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings);
        let (theirs, orientation) = (self.side(!view), Orientation::of(self, view));
        for square in Bits(self.occupied()) {
            let role = (ones >> square & 1) + 2 * (twos >> square & 1) + 4 * (fours >> square & 1) - 1;
            visit(orientation.input(theirs >> square & 1 == 1, role as usize, square));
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
        ((self.occupied().count_ones() as usize - 1) / 4).min(Self::BUCKETS - 1)
    }
}
