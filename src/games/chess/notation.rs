//! Moves in UCI's long algebraic notation.

use super::Chess;
use super::options::{CHESS960_FLAG, SYZYGY_PATH};
use super::piece::ChessMove;
use crate::games::grid;
use crate::model::resources::{Flag, GameOption};
use crate::model::{Game, Notation, NotationError, Style};

/// Reads `KQkq` as X-FEN does, and writes castling as the king taking its rook.
pub const CHESS960: Style = Style::switch("UCI_Chess960");
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

pub(super) fn square_name(square: usize) -> String {
    grid::cell_name(square, 8)
}

pub(super) fn parse_square(word: &str) -> Option<usize> {
    let [file, rank] = *word.as_bytes() else { return None };
    match [file.to_ascii_lowercase(), rank] {
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(usize::from(8 * (rank - b'1') + file - b'a')),
        _ => None,
    }
}

/// Orthodox castling is written as the king's move. Elsewhere that would be ambiguous.
fn written_destination(mv: ChessMove, style: Style) -> usize {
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
        let mut text = String::with_capacity("a7a8q".len());
        for square in [mv.from() as u8, written_destination(mv, style) as u8] {
            text.extend([b'a' + square % 8, b'1' + square / 8].map(char::from));
        }
        text.extend(mv.promotion().map(|role| role.letter()));
        text
    }

    fn misspelt_move(&self, word: &str) -> Option<ChessMove> {
        self.parse_san(word).ok()
    }

    /// Reads castling either way, whatever the style: the two spellings never clash.
    fn parse_move(&self, word: &str, _: Style) -> Result<ChessMove, NotationError> {
        let square = |range| word.get(range).and_then(parse_square);
        let (from, to) = (square(0..2), square(2..4));
        let plain = from.zip(to).filter(|_| word.len() == 4).map(|(from, to)| ChessMove::plain(from, to));
        // Most moves of a long game can be checked without listing the others.
        if let Some(mv) = plain.filter(|&mv| self.is_legal(mv)) {
            return Ok(mv);
        }
        let is_named = |mv: &ChessMove| {
            let promotion = mv.promotion().map(|role| role.letter());
            from == Some(mv.from())
                && (to == Some(mv.to()) || to == Some(written_destination(*mv, Style::default())))
                && word[4..].chars().map(|letter| letter.to_ascii_lowercase()).eq(promotion)
        };
        self.moves().into_iter().find(is_named).ok_or_else(|| NotationError::IllegalMove(word.into()))
    }
}
