//! Squares, and sets of squares.

use std::ops;

use crate::games::bits::{Bits, has_several};
use crate::games::grid::cell_name;
use crate::model::Player;

/// Squares are numbered rank by rank, from 0 for a1 to 63 for h8. Files and ranks count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub usize);

impl Square {
    #[inline(always)]
    pub const fn new(file: usize, rank: usize) -> Self {
        Self(8 * rank + file)
    }

    #[inline(always)]
    pub const fn file(self) -> usize {
        self.0 % 8
    }

    #[inline(always)]
    pub const fn rank(self) -> usize {
        self.0 / 8
    }

    /// The square's place in a table. The remainder lets the compiler drop the bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 % 64
    }

    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.0)
    }

    /// The square as `side` sees it from its own end of the board.
    #[inline(always)]
    pub const fn relative(self, side: Player) -> Self {
        Self(self.0 ^ (56 * side.index()))
    }

    /// Maps the square that a pawn skips in a double push to the square where it lands, and back.
    #[inline(always)]
    pub const fn en_passant_partner(self) -> Self {
        Self(self.0 ^ 8)
    }

    /// The number of king moves between two squares.
    pub fn distance(self, other: Self) -> i32 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank())) as i32
    }

    pub fn name(self) -> String {
        cell_name(self.0, 8)
    }

    pub fn parse(word: &str) -> Option<Self> {
        let [file, rank] = *word.as_bytes() else { return None };
        let (file, rank) = (file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        (file < 8 && rank < 8).then(|| Self::new(file.into(), rank.into()))
    }
}

/// A set of squares, with one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(u64::MAX);
    pub const FILE_A: Self = Self(0x0101_0101_0101_0101);
    pub const FILE_H: Self = Self(Self::FILE_A.0 << 7);
    pub const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);
    pub const DARK_SQUARES: Self = Self(0xaa55_aa55_aa55_aa55);

    /// A whole rank, counted from the end of the board where `side` starts.
    #[inline(always)]
    pub const fn rank(side: Player, rank: usize) -> Self {
        Self(0xff << Square::new(0, rank).relative(side).0)
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub const fn has_several(self) -> bool {
        has_several(self.0)
    }

    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.intersects(square.bit())
    }

    /// The lowest square. The set must not be empty.
    #[inline(always)]
    pub const fn first(self) -> Square {
        Square(self.0.trailing_zeros() as usize)
    }

    /// The squares in rising order.
    #[inline(always)]
    pub fn squares(self) -> impl Iterator<Item = Square> {
        Bits(self.0).map(Square)
    }

    /// The set moved one rank towards the opponent of `side`.
    #[inline(always)]
    pub fn forward(self, side: Player) -> Self {
        Self(if side == Player::First { self.0 << 8 } else { self.0 >> 8 })
    }

    /// The set moved one file to the west, and the set moved one file to the east.
    #[inline(always)]
    pub fn sideways(self) -> (Self, Self) {
        (Self((self & !Self::FILE_A).0 >> 1), Self((self & !Self::FILE_H).0 << 1))
    }
}

impl ops::Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! operator {
    ($Operator:ident::$operate:ident, $Assign:ident::$assign:ident) => {
        impl ops::$Operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $operate(self, other: Self) -> Self {
                Self(self.0.$operate(other.0))
            }
        }

        impl ops::$Assign for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

operator!(BitAnd::bitand, BitAndAssign::bitand_assign);
operator!(BitOr::bitor, BitOrAssign::bitor_assign);
operator!(BitXor::bitxor, BitXorAssign::bitxor_assign);
