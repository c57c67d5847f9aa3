//! What the textbooks know of endings, and quick self-play cannot teach: a mate that is too long to
//! find, and leads that no play turns into a win.

use super::piece::{Role, relative};
use super::{Chess, DARK_SQUARES};
use crate::model::{Player, Score};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
/// The share of a lead that counts when nothing is known against it.
const WHOLE: i32 = 16;
/// In the units of [`Chess::force`].
const MINOR: u32 = 3;
/// For pieces that can mate a bare king. Quick games seldom finish that mate, so a network rates it too low.
const BARE_KING_BONUS: i32 = 200;

fn distance(from: usize, to: usize) -> i32 {
    (from % 8).abs_diff(to % 8).max((from / 8).abs_diff(to / 8)) as i32
}

impl Chess {
    /// A static score, put right if the ending is a known one.
    #[inline]
    pub(super) fn known_ending(&self, score: Score) -> Score {
        // Most positions end here: both sides have a pawn that is not a rook's.
        let inner_pawns = self.all(Role::Pawn) & !(FILE_A | FILE_H);
        if Player::BOTH.into_iter().all(|side| self.side(side) & inner_pawns != 0) {
            return score;
        }
        let leader = if score > Score::DRAW { self.mover } else { !self.mover };
        self.bishop_and_knight_score().unwrap_or_else(|| {
            let is_mating = self.side(!leader).is_power_of_two() && self.force(leader) > MINOR;
            let bonus = if is_mating { BARE_KING_BONUS * score.0.signum() } else { 0 };
            Score::estimate((score.0 + bonus) * self.winning_share(leader) / WHOLE)
        })
    }

    /// A side's pieces, in pawns. The queen counts ten, since she beats two minor pieces.
    fn force(&self, side: Player) -> u32 {
        let count = |role| self.pieces(side, role).count_ones();
        MINOR * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 10 * count(Role::Queen)
    }

    fn winning_share(&self, leader: Player) -> i32 {
        let (pawns, bishops) = (self.pieces(leader, Role::Pawn), self.pieces(leader, Role::Bishop));
        let pieces = self.side(leader) & !pawns & !self.all(Role::King);
        if pawns != 0 {
            return if pieces == bishops && self.holds_the_corner(leader, pawns, bishops) { 0 } else { WHOLE };
        }
        let (own, other) = (self.force(leader), self.force(!leader));
        let has_pair = bishops & DARK_SQUARES != 0 && bishops & !DARK_SQUARES != 0;
        let has_two_knights = pieces == self.pieces(leader, Role::Knight) && own == 2 * MINOR;
        if own <= MINOR || pieces == bishops && !has_pair {
            0
        } else if has_two_knights {
            // They can mate only if a pawn's move spares the other king a stalemate (Troitsky).
            if self.pieces(!leader, Role::Pawn) == 0 { 0 } else { WHOLE / 4 }
        } else if own > other + MINOR || has_pair && other == MINOR && self.pieces(!leader, Role::Knight) != 0 {
            WHOLE
        } else if other <= MINOR {
            WHOLE / 16
        } else {
            WHOLE / 4
        }
    }

    /// The pawns are all on one rook's file, the other king guards their last square, and no bishop can drive it off.
    fn holds_the_corner(&self, leader: Player, pawns: u64, bishops: u64) -> bool {
        [(FILE_A, 56), (FILE_H, 63)].into_iter().any(|(file, corner)| {
            let corner = relative(leader, corner);
            let its_colour = if DARK_SQUARES >> corner & 1 == 1 { DARK_SQUARES } else { !DARK_SQUARES };
            pawns & !file == 0 && bishops & its_colour == 0 && distance(self.king(!leader), corner) <= 1
        })
    }

    /// For the mover, if one side has just those pieces and the other none. The lone king must be
    /// driven to a corner of the bishop's colour.
    fn bishop_and_knight_score(&self) -> Option<Score> {
        let (bishop, knight) = (self.all(Role::Bishop), self.all(Role::Knight));
        let pair = self.occupied() ^ self.all(Role::King);
        if pair != bishop | knight || !bishop.is_power_of_two() || !knight.is_power_of_two() {
            return None;
        }
        let strong = Player::BOTH.into_iter().find(|&side| self.side(side) & pair == pair)?;
        let (lone, bishop) = (self.king(!strong), bishop.trailing_zeros() as usize);
        // Mirrored, if need be, to make a1 and h8 the mating corners.
        let mirrored = if (bishop / 8 + bishop % 8).is_multiple_of(2) { lone } else { lone ^ 7 };
        let cornered = (mirrored / 8 + mirrored % 8).abs_diff(7) as i32;
        let nearness = 14 - distance(lone, self.king(strong)) - distance(lone, knight.trailing_zeros() as usize) / 2;
        let lead = 400 + 100 * cornered + 15 * nearness;
        Some(Score(if strong == self.mover { lead } else { -lead }))
    }
}
