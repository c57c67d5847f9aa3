//! Moves in UCI's long algebraic notation.

use super::Chess;
use super::bitboard::Square;
use super::options::{CHESS960_FLAG, SYZYGY_PATH};
use super::piece::{ChessMove, Role};
use crate::games::grid;
use crate::model::resources::{Flag, GameOption};
use crate::model::{Game, Notation, NotationError, Style};

/// Reads `KQkq` as X-FEN does, and writes castling as the king taking its rook.
pub const CHESS960: Style = Style::switch("UCI_Chess960");
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// Orthodox castling is written as the king's move. In Chess960 that would be ambiguous.
fn written_destination(mv: ChessMove, style: Style) -> Square {
    let is_kings_move = mv.is_castling() && style != CHESS960 && Chess::is_orthodox_castling(mv.from(), mv.to());
    if is_kings_move { mv.castled_squares().0 } else { mv.to() }
}

impl Notation for Chess {
    const NAME: &'static str = "chess";
    const OPTIONS: &'static [GameOption] = &[SYZYGY_PATH];
    const FLAGS: &'static [Flag] = &[CHESS960_FLAG];
    const STYLES: &'static [Style] = &[CHESS960];

    fn start(_: u64) -> Self {
        Self::from_fen(START, Style::default()).expect("the start position is valid")
    }

    fn parse(text: &str, style: Style) -> Result<Self, NotationError> {
        Self::from_fen(text, style)
    }

    fn text(&self, style: Style) -> String {
        self.fen(style)
    }

    fn diagram(&self) -> String {
        self.grid().diagram(grid::LETTERS)
    }

    fn move_text(&self, mv: ChessMove, style: Style) -> String {
        let letters = |square: Square| [b'a' + square.file() as u8, b'1' + square.rank() as u8].map(char::from);
        let squares = [mv.from(), written_destination(mv, style)].into_iter().flat_map(letters);
        squares.chain(mv.promotion().map(Role::letter)).collect()
    }

    fn misspelt_move(&self, word: &str) -> Option<ChessMove> {
        self.parse_san(word).ok()
    }

    /// Reads castling either way, whatever the style: the two spellings never clash.
    fn parse_move(&self, word: &str, _: Style) -> Result<ChessMove, NotationError> {
        let square = |range| word.get(range).and_then(Square::parse);
        let (from, to) = (square(0..2), square(2..4));
        let plain = from.zip(to).filter(|_| word.len() == 4).map(|(from, to)| ChessMove::plain(from, to));
        // Most moves of a long game can be checked without listing the others.
        if let Some(mv) = plain.filter(|&mv| self.is_legal(mv)) {
            return Ok(mv);
        }
        let is_named = |mv: &ChessMove| {
            let promotion = mv.promotion().map(Role::letter);
            from == Some(mv.from())
                && (to == Some(mv.to()) || to == Some(written_destination(*mv, Style::default())))
                && word[4..].chars().map(|letter| letter.to_ascii_lowercase()).eq(promotion)
        };
        self.moves().into_iter().find(is_named).ok_or_else(|| NotationError::IllegalMove(word.into()))
    }
}
