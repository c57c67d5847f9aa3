//! Which pieces an ending has.

use std::fmt::{self, Display, Write};

use crate::games::chess::Chess;
use crate::games::chess::piece::Role;
use crate::model::Player;

pub const MOST_PIECES: usize = 7;

/// A piece, numbered as in the files: its role counted from 1, plus 8 for Black.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Piece(u8);

impl Piece {
    pub fn new(side: Player, role: Role) -> Self {
        Self(8 * side.index() as u8 + role as u8 + 1)
    }

    pub fn numbered(number: u8) -> Option<Self> {
        Self::all().find(|piece| piece.0 == number)
    }

    /// The pieces in the order of a file's name.
    pub fn all() -> impl Iterator<Item = Self> {
        Player::BOTH.into_iter().flat_map(|side| Role::ALL.into_iter().rev().map(move |role| Self::new(side, role)))
    }

    pub fn side(self) -> Player {
        Player::BOTH[usize::from(self.0 >= 8)]
    }

    pub fn role(self) -> Role {
        Role::ALL[usize::from(self.0 % 8) - 1]
    }

    fn shift(self) -> u8 {
        4 * self.0
    }
}

/// Four bits count the pieces of each kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material(u64);

impl FromIterator<Piece> for Material {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self(pieces.into_iter().map(|piece| 1 << piece.shift()).sum())
    }
}

impl Material {
    pub fn of(position: &Chess) -> Self {
        let pieces_of = |side| {
            position.side(side).squares().filter_map(move |square| Some(Piece::new(side, position.role_at(square)?)))
        };
        pieces_of(Player::First).chain(pieces_of(Player::Second)).collect()
    }

    /// Reads a name such as `kqvkr`, in lower case.
    pub fn named(name: &str) -> Option<Self> {
        let sides = <[_; 2]>::from(name.split_once('v')?);
        let is_ending =
            (3..=MOST_PIECES).contains(&(name.len() - 1)) && sides.iter().all(|side| side.rfind('k') == Some(0));
        let letters = Player::BOTH.into_iter().zip(sides).flat_map(|(side, letters)| {
            letters.chars().map(move |letter| Some(Piece::new(side, Role::from_letter(letter)?)))
        });
        is_ending.then(|| letters.collect())?
    }

    pub fn count(self, piece: Piece) -> usize {
        (self.0 >> piece.shift() & 15) as usize
    }

    pub fn pieces(self) -> usize {
        Piece::all().map(|piece| self.count(piece)).sum()
    }

    pub fn pawns(self) -> [usize; 2] {
        Player::BOTH.map(|side| self.count(Piece::new(side, Role::Pawn)))
    }

    pub fn with_colours_swapped(self) -> Self {
        Self(self.0.rotate_left(32))
    }

    /// One table serves both colourings of an ending. This is the one in its name, where White has more pieces or, with
    /// as many, the stronger ones.
    pub fn normalised(self) -> Self {
        // Multiplying adds up all the counts in the top four bits.
        let rank = |side: u32| (side.wrapping_mul(0x1111_1111) >> 28, side);
        if rank(self.0 as u32) >= rank((self.0 >> 32) as u32) { self } else { self.with_colours_swapped() }
    }

    /// The endings that one capture leads to, apart from those in which nobody can mate.
    pub fn after_captures(self) -> impl Iterator<Item = Self> {
        let can_mate = |left: &Self| {
            let suffices = |piece: Piece| matches!(piece.role(), Role::Pawn | Role::Rook | Role::Queen);
            left.pieces() > 3 || Piece::all().any(|piece| suffices(piece) && left.count(piece) > 0)
        };
        let victims = Piece::all().filter(move |&piece| piece.role() != Role::King && self.count(piece) > 0);
        victims.map(move |victim| Self(self.0 - (1 << victim.shift())).normalised()).filter(can_mate)
    }
}

impl Display for Material {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for piece in Piece::all() {
            if piece == Piece::new(Player::Second, Role::King) {
                out.write_char('v')?;
            }
            (0..self.count(piece)).try_for_each(|_| out.write_char(piece.role().letter().to_ascii_uppercase()))?;
        }
        Ok(())
    }
}
