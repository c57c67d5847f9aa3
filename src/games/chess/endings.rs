//! Endings that are judged by rule: insufficient material, and corrections to the evaluation.
//!
//! Fast self-play cannot teach the network a mate that is too long to find, or a lead that no play turns into a win.

use super::Chess;
use super::bitboard::{Bitboard, Square};
use super::piece::Role;
use crate::model::{Player, Score};

/// The scale factor that leaves an evaluation unchanged.
const FULL_SCALE: i32 = 16;
/// The value of a minor piece, in the units of [`Chess::non_pawn_material`].
const MINOR: u32 = 3;
/// The bonus for pieces that can mate a bare king. Fast games seldom finish that mate, so a network rates it too low.
const BARE_KING_BONUS: i32 = 200;

#[inline(always)]
fn has_both_colours(bishops: Bitboard) -> bool {
    bishops.intersects(Bitboard::DARK_SQUARES) && bishops.intersects(!Bitboard::DARK_SQUARES)
}

impl Chess {
    /// Whether the kings are joined by one knight at most, or only by bishops of one square colour.
    #[inline(always)]
    pub(super) fn lacks_mating_material(&self) -> bool {
        let (knights, bishops) = (self.all(Role::Knight), self.all(Role::Bishop));
        (self.all(Role::Pawn) | self.straight_sliders()).is_empty()
            && (!(knights | bishops).has_several() || knights.is_empty() && !has_both_colours(bishops))
    }

    /// Whether `side` could give mate if the opponent helped, which decides a flag fall (FIDE 6.9).
    pub(super) fn has_mating_material(&self, side: Player) -> bool {
        let [own, other] = [side, !side].map(|side| self.side(side) & !self.all(Role::King));
        let (knights, bishops) = (self.all(Role::Knight), self.all(Role::Bishop));
        if !own.intersects(!bishops) {
            // Bishops of one colour need something on the other colour that hems the king in and cannot parry.
            !own.is_empty() && (has_both_colours(bishops) || !(knights | self.all(Role::Pawn)).is_empty())
        } else {
            // A lone knight needs a piece that hems the king in. A queen would take the knight.
            own.intersects(!knights) || own.has_several() || other.intersects(!self.all(Role::Queen))
        }
    }

    /// Corrects a static evaluation if the ending is a known one.
    #[inline]
    pub(super) fn known_ending(&self, score: Score) -> Score {
        // Most positions end here: both sides have a pawn that is not a rook's.
        let inner_pawns = self.all(Role::Pawn) & !(Bitboard::FILE_A | Bitboard::FILE_H);
        if Player::BOTH.into_iter().all(|side| self.side(side).intersects(inner_pawns)) {
            return score;
        }
        let leader = if score > Score::DRAW { self.mover } else { !self.mover };
        self.bishop_and_knight_score().unwrap_or_else(|| {
            let is_mating = self.side(!leader).len() == 1 && self.non_pawn_material(leader) > MINOR;
            let bonus = if is_mating { BARE_KING_BONUS * score.0.signum() } else { 0 };
            Score::estimate((score.0 + bonus) * self.scale_factor(leader) / FULL_SCALE)
        })
    }

    /// The value of a side's pieces, in pawns. A queen counts ten, since it beats two minor pieces.
    fn non_pawn_material(&self, side: Player) -> u32 {
        let count = |role| self.pieces(side, role).len();
        MINOR * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 10 * count(Role::Queen)
    }

    /// How much of the leader's advantage counts, out of [`FULL_SCALE`].
    fn scale_factor(&self, leader: Player) -> i32 {
        let (pawns, bishops) = (self.pieces(leader, Role::Pawn), self.pieces(leader, Role::Bishop));
        let pieces = self.side(leader) & !pawns & !self.all(Role::King);
        if !pawns.is_empty() {
            return if pieces == bishops && self.is_wrong_rook_pawn(leader, pawns, bishops) { 0 } else { FULL_SCALE };
        }
        let (own, other) = (self.non_pawn_material(leader), self.non_pawn_material(!leader));
        let has_pair = has_both_colours(bishops);
        let has_two_knights = pieces == self.pieces(leader, Role::Knight) && own == 2 * MINOR;
        if own <= MINOR || pieces == bishops && !has_pair {
            0
        } else if has_two_knights {
            // Two knights can mate only if a pawn's move spares the other king a stalemate (Troitsky).
            if self.pieces(!leader, Role::Pawn).is_empty() { 0 } else { FULL_SCALE / 4 }
        } else if own > other + MINOR || has_pair && other == MINOR && !self.pieces(!leader, Role::Knight).is_empty() {
            FULL_SCALE
        } else if other <= MINOR {
            FULL_SCALE / 16
        } else {
            FULL_SCALE / 4
        }
    }

    /// Whether the pawns are all on one rook's file, the defending king guards their promotion square, and no
    /// bishop can drive it off.
    fn is_wrong_rook_pawn(&self, leader: Player, pawns: Bitboard, bishops: Bitboard) -> bool {
        [(Bitboard::FILE_A, 0), (Bitboard::FILE_H, 7)].into_iter().any(|(squares, file)| {
            let (corner, dark) = (Square::new(file, 7).relative(leader), Bitboard::DARK_SQUARES);
            let its_colour = if dark.contains(corner) { dark } else { !dark };
            !pawns.intersects(!squares) && !bishops.intersects(its_colour) && self.king(!leader).distance(corner) <= 1
        })
    }

    /// The mover's score if a bishop and a knight face a bare king. The score grows as that king is driven to a
    /// corner of the bishop's colour.
    fn bishop_and_knight_score(&self) -> Option<Score> {
        let (bishop, knight) = (self.all(Role::Bishop), self.all(Role::Knight));
        let pair = self.occupied() ^ self.all(Role::King);
        if pair != bishop | knight || bishop.len() != 1 || knight.len() != 1 {
            return None;
        }
        let strong = Player::BOTH.into_iter().find(|&side| self.side(side) & pair == pair)?;
        let lone = self.king(!strong);
        // The board is mirrored if need be, to make a1 and h8 the mating corners.
        let file = if bishop.intersects(Bitboard::DARK_SQUARES) { lone.file() } else { 7 - lone.file() };
        let cornered = (file + lone.rank()).abs_diff(7) as i32;
        let nearness = 14 - lone.distance(self.king(strong)) - lone.distance(knight.first()) / 2;
        let lead = 400 + 100 * cornered + 15 * nearness;
        Some(Score(if strong == self.mover { lead } else { -lead }))
    }
}
