//! Pieces and moves.

use super::bitboard::Square;
use crate::model::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    pub const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];
    pub const PROMOTIONS: [Self; 4] = [Self::Knight, Self::Bishop, Self::Rook, Self::Queen];

    pub const fn index(self) -> usize {
        self as usize
    }

    /// The value of the piece in static exchange evaluation. A king is never captured, so it needs none.
    pub const fn value(self) -> i32 {
        [100, 320, 320, 500, 950, 0][self.index()]
    }

    pub fn letter(self) -> char {
        char::from(b"pnbrqk"[self.index()])
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_lowercase())
    }
}

/// From the low bits up, a move holds its origin (6 bits), its destination (6) and its kind (4).
/// Castling is encoded as the king moving to its rook's square, which is unambiguous in Chess960 too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessMove(pub(super) u16);

impl ChessMove {
    pub const NONE: Self = Self(0);
    const CASTLING: u16 = 1;
    const EN_PASSANT: u16 = 2;
    const PROMOTION: u16 = 4;

    #[inline(always)]
    const fn of_kind(kind: u16, from: Square, to: Square) -> Self {
        Self(from.0 as u16 | (to.0 as u16) << 6 | kind << 12)
    }

    #[inline(always)]
    pub const fn plain(from: Square, to: Square) -> Self {
        Self::of_kind(0, from, to)
    }

    pub const fn castling(king: Square, rook: Square) -> Self {
        Self::of_kind(Self::CASTLING, king, rook)
    }

    pub const fn en_passant(from: Square, to: Square) -> Self {
        Self::of_kind(Self::EN_PASSANT, from, to)
    }

    pub const fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self::of_kind(Self::PROMOTION + role as u16 - 1, from, to)
    }

    pub const fn from(self) -> Square {
        Square(self.0 as usize % 64)
    }

    pub const fn to(self) -> Square {
        Square((self.0 as usize >> 6) % 64)
    }

    pub const fn is_plain(self) -> bool {
        self.0 >> 12 == 0
    }

    pub const fn is_castling(self) -> bool {
        self.0 >> 12 == Self::CASTLING
    }

    pub const fn is_en_passant(self) -> bool {
        self.0 >> 12 == Self::EN_PASSANT
    }

    pub fn promotion(self) -> Option<Role> {
        (self.0 >> 12 >= Self::PROMOTION).then(|| Role::PROMOTIONS[usize::from(self.0 >> 12) % 4])
    }

    /// Where the king and the rook stand after this castling move.
    pub fn castled_squares(self) -> (Square, Square) {
        let on = |file| Square::new(file, self.from().rank());
        if self.to() > self.from() { (on(6), on(5)) } else { (on(2), on(3)) }
    }

    /// The square of the piece that this move would take.
    pub const fn capture_square(self) -> Square {
        if self.is_en_passant() { self.to().en_passant_partner() } else { self.to() }
    }
}

impl Move for ChessMove {
    fn code(self) -> u16 {
        self.0
    }
}
