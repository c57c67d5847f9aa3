//! Pieces and moves.

use crate::model::{Move, Player};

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

    /// Its worth in an exchange. A king is never taken.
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

/// Six bits of origin, six of destination, then the kind. Castling goes to the rook's square,
/// which names it in Chess960 too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessMove(pub(super) u16);

impl ChessMove {
    const CASTLING: u16 = 1;
    const EN_PASSANT: u16 = 2;
    const PROMOTION: u16 = 4;

    #[inline(always)]
    const fn of_kind(kind: u16, from: usize, to: usize) -> Self {
        Self(from as u16 | (to as u16) << 6 | kind << 12)
    }

    #[inline(always)]
    pub const fn plain(from: usize, to: usize) -> Self {
        Self::of_kind(0, from, to)
    }

    pub const fn castling(king: usize, rook: usize) -> Self {
        Self::of_kind(Self::CASTLING, king, rook)
    }

    pub const fn en_passant(from: usize, to: usize) -> Self {
        Self::of_kind(Self::EN_PASSANT, from, to)
    }

    pub const fn promoting(from: usize, to: usize, role: Role) -> Self {
        Self::of_kind(Self::PROMOTION + role as u16 - 1, from, to)
    }

    pub const fn from(self) -> usize {
        self.0 as usize % 64
    }

    pub const fn to(self) -> usize {
        (self.0 as usize >> 6) % 64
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
    pub const fn castled_squares(self) -> (usize, usize) {
        let corner = self.from() & 56;
        if self.to() > self.from() { (corner + 6, corner + 5) } else { (corner + 2, corner + 3) }
    }

    /// The square of the piece that this move would take.
    pub const fn capture_square(self) -> usize {
        if self.is_en_passant() { self.to() ^ 8 } else { self.to() }
    }
}

impl Move for ChessMove {
    fn code(self) -> u16 {
        self.0
    }
}

/// A square as `side` sees it from its own end of the board.
#[inline(always)]
pub const fn relative(side: Player, square: usize) -> usize {
    square ^ (56 * side.index())
}
