//! FEN, with the castling fields of X-FEN and Shredder-FEN.

use super::Chess;
use super::bitboard::{Bitboard, Square};
use super::notation::CHESS960;
use super::piece::Role;
use crate::games::grid::Grid;
use crate::model::{NotationError, Player, Presented, Style};

fn side_of(letter: char) -> Player {
    if letter.is_ascii_uppercase() { Player::First } else { Player::Second }
}

fn cased(side: Player, letter: char) -> char {
    if side == Player::First { letter.to_ascii_uppercase() } else { letter }
}

fn counter(word: Option<&str>, expected: &'static str) -> Result<u16, NotationError> {
    match word {
        None | Some("-") => Ok(0),
        Some(word) if word.bytes().all(|byte| byte.is_ascii_digit()) => Ok(word.parse().unwrap_or(u16::MAX)),
        Some(word) => Err(NotationError::unexpected(expected, word)),
    }
}

impl Chess {
    pub(super) fn from_fen(text: &str, style: Style) -> Result<Self, NotationError> {
        let mut words = text.split_whitespace();
        let board = words.next().ok_or(NotationError::Missing("a board"))?;
        let piece = |letter| Some((side_of(letter), Role::from_letter(letter)?));
        let grid = Grid::parse(board, 8, "a piece letter or a number", piece)?;
        if (grid.width, grid.height) != (8, 8) {
            return Err(NotationError::unexpected("a board of 8 by 8 squares", board));
        }
        let mut position = Self::empty(match words.next().ok_or(NotationError::Missing("the side to move"))? {
            "w" | "W" => Player::First,
            "b" | "B" => Player::Second,
            other => return Err(NotationError::unexpected("w or b to move", other)),
        });
        for (square, (side, role)) in grid.pieces() {
            position.put(side, role, Square(square));
        }
        position.validate()?;
        position.find_checks_and_pins();
        position.read_castling(words.next().unwrap_or("-"), style)?;
        position.read_en_passant(words.next().unwrap_or("-"))?;
        position.halfmove_clock = counter(words.next(), "a halfmove clock")?;
        position.move_number = counter(words.next(), "a move number")?.max(1);
        NotationError::expect_end(words)?;
        Ok(position)
    }

    /// Refuses only the positions from which play cannot continue. A composed position need not be reachable.
    fn validate(&self) -> Result<(), NotationError> {
        for (side, name) in Player::BOTH.into_iter().zip(Self::SIDES) {
            match self.pieces(side, Role::King).len() {
                1 => {}
                0 => return Err(NotationError::impossible(format!("{name} has no king"))),
                kings => return Err(NotationError::impossible(format!("{name} has {kings} kings"))),
            }
        }
        if let Some(square) = (self.all(Role::Pawn) & Bitboard::BACK_RANKS).squares().next() {
            return Err(NotationError::impossible(format!("a pawn stands on a back rank, at {}", square.name())));
        }
        if self.attackers(self.king(!self.mover), self.occupied()).intersects(self.side(self.mover)) {
            let name = Self::SIDES[(!self.mover).index()];
            return Err(NotationError::impossible(format!("{name} is in check but not to move")));
        }
        Ok(())
    }

    /// The rooks on each side of a king on its home rank: towards the a-file, then the h-file.
    fn wings(&self, side: Player) -> [Bitboard; 2] {
        let (home, king) = (Bitboard::rank(side, 0), self.king(side));
        let rooks = if home.contains(king) { self.pieces(side, Role::Rook) & home } else { Bitboard::EMPTY };
        let below_king = Bitboard(king.bit().0 - 1);
        [rooks & below_king, rooks & !below_king]
    }

    /// The rook that `Q` (wing 0) or `K` (wing 1) names: in Chess960 the outermost, and otherwise
    /// one in its corner beside an unmoved king.
    fn wing_rook(&self, side: Player, wing: usize, style: Style) -> Option<Square> {
        let mut rooks = self.wings(side)[wing].squares();
        let rook = if wing == 0 { rooks.next() } else { rooks.last() }?;
        (style == CHESS960 || Self::is_orthodox_castling(self.king(side), rook)).then_some(rook)
    }

    pub(super) fn is_orthodox_castling(king: Square, rook: Square) -> bool {
        king.file() == 4 && matches!(rook.file(), 0 | 7)
    }

    fn read_castling(&mut self, word: &str, style: Style) -> Result<(), NotationError> {
        for letter in word.chars() {
            let side = side_of(letter);
            let rook = match letter.to_ascii_lowercase() {
                '-' => None,
                'q' => self.wing_rook(side, 0, style),
                'k' => self.wing_rook(side, 1, style),
                file @ 'a'..='h' => Some(Square::new(file as usize - 'a' as usize, 0).relative(side)),
                _ => return Err(NotationError::unexpected("castling rights", word)),
            };
            let rook = rook.map_or(Bitboard::EMPTY, Square::bit);
            if self.wings(side).iter().any(|wing| wing.intersects(rook) && !wing.intersects(self.castling)) {
                self.set_castling(self.castling | rook);
            }
        }
        Ok(())
    }

    fn read_en_passant(&mut self, word: &str) -> Result<(), NotationError> {
        if word == "-" {
            return Ok(());
        }
        let square = Square::parse(word).ok_or_else(|| NotationError::unexpected("an en passant square", word))?;
        let [pawn, skipped, origin] = [4, 5, 6].map(|rank| Square::new(square.file(), rank).relative(self.mover));
        let is_path_clear = !self.occupied().intersects(skipped.bit() | origin.bit());
        if square == skipped && is_path_clear && self.pieces(!self.mover, Role::Pawn).contains(pawn) {
            self.set_en_passant(square);
        }
        Ok(())
    }

    /// The FEN letter of the piece on a square.
    pub(super) fn letter_at(&self, square: Square) -> Option<char> {
        let side = Player::BOTH[usize::from(self.side(Player::Second).contains(square))];
        Some(cased(side, self.role_at(square)?.letter()))
    }

    pub(super) fn grid(&self) -> Grid<char> {
        Grid::from_fn(8, 8, |square| self.letter_at(Square(square)))
    }

    pub(super) fn fen(&self, style: Style) -> String {
        let mut rights = String::new();
        for side in Player::BOTH {
            for (wing, letter) in [(1, 'k'), (0, 'q')] {
                for rook in (self.wings(side)[wing] & self.castling).squares() {
                    let is_named = self.wing_rook(side, wing, style) == Some(rook);
                    rights.push(cased(side, if is_named { letter } else { char::from(b'a' + rook.file() as u8) }));
                }
            }
        }
        format!(
            "{} {} {} {} {} {}",
            self.grid().text(),
            ["w", "b"][self.mover.index()],
            if rights.is_empty() { "-" } else { &rights },
            self.en_passant.map_or("-".into(), |square| Square(square.into()).name()),
            self.halfmove_clock,
            self.move_number,
        )
    }
}
