//! FEN, with the castling fields of X-FEN and Shredder-FEN.

use super::Chess;
use super::attacks::{RANK_1, RANK_8};
use super::notation::CHESS960;
use super::notation::{parse_square, square_name};
use super::piece::{Role, relative};
use crate::games::bits::{Bits, bit};
use crate::games::grid::Grid;
use crate::model::{NotationError, Player, Style};

const SIDE_NAMES: [&str; 2] = ["White", "Black"];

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
            position.put(side, role, square);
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

    /// Refuses only what the rules cannot go on from; a composed position need not be reachable.
    fn validate(&self) -> Result<(), NotationError> {
        for (side, name) in Player::BOTH.into_iter().zip(SIDE_NAMES) {
            match self.pieces(side, Role::King).count_ones() {
                1 => {}
                0 => return Err(NotationError::impossible(format!("{name} has no king"))),
                kings => return Err(NotationError::impossible(format!("{name} has {kings} kings"))),
            }
        }
        if let Some(square) = Bits(self.all(Role::Pawn) & (RANK_1 | RANK_8)).next() {
            let square = square_name(square);
            return Err(NotationError::impossible(format!("a pawn stands on a back rank, at {square}")));
        }
        if self.attackers(self.king(!self.mover), self.occupied()) & self.side(self.mover) != 0 {
            let name = SIDE_NAMES[(!self.mover).index()];
            return Err(NotationError::impossible(format!("{name} is in check but not to move")));
        }
        Ok(())
    }

    /// The rooks on each side of a king on its home rank: towards the a-file, then the h-file.
    fn wings(&self, side: Player) -> [u64; 2] {
        let (home, king) = (Self::home_rank(side), bit(self.king(side)));
        let rooks = if home & king == 0 { 0 } else { self.pieces(side, Role::Rook) & home };
        [rooks & (king - 1), rooks & !(king - 1)]
    }

    /// The rook that `Q` (wing 0) or `K` (wing 1) names: in Chess960 the outermost, and otherwise
    /// one in its corner beside an unmoved king.
    fn wing_rook(&self, side: Player, wing: usize, style: Style) -> Option<usize> {
        let mut rooks = Bits(self.wings(side)[wing]);
        let rook = if wing == 0 { rooks.next() } else { rooks.last() }?;
        (style == CHESS960 || Self::is_orthodox_castling(self.king(side), rook)).then_some(rook)
    }

    pub(super) fn is_orthodox_castling(king: usize, rook: usize) -> bool {
        king % 8 == 4 && matches!(rook % 8, 0 | 7)
    }

    fn read_castling(&mut self, word: &str, style: Style) -> Result<(), NotationError> {
        for letter in word.chars() {
            let side = side_of(letter);
            let rook = match letter.to_ascii_lowercase() {
                '-' => None,
                'q' => self.wing_rook(side, 0, style),
                'k' => self.wing_rook(side, 1, style),
                file @ 'a'..='h' => Some(relative(side, file as usize - 'a' as usize)),
                _ => return Err(NotationError::unexpected("castling rights", word)),
            };
            let rook = rook.map_or(0, bit);
            if self.wings(side).iter().any(|wing| wing & rook != 0 && wing & self.castling == 0) {
                self.set_castling(self.castling | rook);
            }
        }
        Ok(())
    }

    fn read_en_passant(&mut self, word: &str) -> Result<(), NotationError> {
        if word == "-" {
            return Ok(());
        }
        let square = parse_square(word).ok_or_else(|| NotationError::unexpected("an en passant square", word))?;
        let file = square % 8;
        let [pawn, skipped, origin] = [32, 40, 48].map(|rank| bit(relative(self.mover, rank + file)));
        let has_just_skipped =
            self.pieces(!self.mover, Role::Pawn) & pawn != 0 && self.occupied() & (skipped | origin) == 0;
        if skipped == bit(square) && has_just_skipped {
            self.offer_en_passant(square);
        }
        Ok(())
    }

    pub(super) fn grid(&self) -> Grid<char> {
        Grid::from_fn(8, 8, |square| {
            let side = Player::BOTH[usize::from(self.side(Player::Second) & bit(square) != 0)];
            Some(cased(side, self.role_at(square)?.letter()))
        })
    }

    pub(super) fn fen(&self, style: Style) -> String {
        let mut rights = String::new();
        for side in Player::BOTH {
            for (wing, letter) in [(1, 'k'), (0, 'q')] {
                for rook in Bits(self.wings(side)[wing] & self.castling) {
                    let is_named = self.wing_rook(side, wing, style) == Some(rook);
                    rights.push(cased(side, if is_named { letter } else { char::from(b'a' + rook as u8 % 8) }));
                }
            }
        }
        format!(
            "{} {} {} {} {} {}",
            self.grid().text(),
            ["w", "b"][self.mover.index()],
            if rights.is_empty() { "-" } else { &rights },
            self.en_passant.map_or("-".into(), |square| square_name(square.into())),
            self.halfmove_clock,
            self.move_number,
        )
    }
}
