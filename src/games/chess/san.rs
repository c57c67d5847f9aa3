//! Reading standard algebraic notation, as EPD and PGN files hold it.

use super::Chess;
use super::notation::{parse_square, square_name};
use super::piece::{ChessMove, Role};
use crate::model::{Game, Notation, NotationError, Style};

impl Chess {
    /// The legal move that `word` names, in SAN or in UCI's notation.
    pub fn parse_san(&self, word: &str) -> Result<ChessMove, NotationError> {
        let lower = word.to_ascii_lowercase();
        let bare = lower.trim_end_matches(['+', '#', '!', '?']).trim_end_matches("e.p.");
        let bare: String = bare.chars().filter(|mark| !"x:-=()".contains(*mark)).collect();
        if let Ok(mv) = self.parse_move(&bare, Style::default()) {
            return Ok(mv);
        }
        let mut named = self.moves();
        named.retain(|mv| self.is_named(*mv, &bare));
        // Letter case matters only where `b` could be a bishop or a file.
        if named.len() > 1 && bare.starts_with('b') {
            named.retain(|mv| (self.moved_role(*mv) == Role::Bishop) == word.starts_with('B'));
        }
        match named[..] {
            [mv] => Ok(mv),
            [] => Err(NotationError::IllegalMove(word.into())),
            _ => Err(NotationError::unexpected("a move that only one piece can make", word)),
        }
    }

    /// `bare` is in lower case, and has no punctuation or `x`.
    fn is_named(&self, mv: ChessMove, bare: &str) -> bool {
        if mv.is_castling() {
            return bare.replace('0', "o") == if mv.to() > mv.from() { "oo" } else { "ooo" };
        }
        let role = self.moved_role(mv);
        let origin = || {
            let rest = mv.promotion().map_or(Some(bare), |role| bare.strip_suffix(role.letter()))?;
            let (rest, destination) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
            let rest = rest.strip_prefix(role.letter()).or((role == Role::Pawn).then_some(rest))?;
            (parse_square(destination)? == mv.to()).then_some(rest)
        };
        let from = square_name(mv.from());
        // A pawn that captures always gives its file, and one that advances never gives only that.
        let is_pawn_capture = role == Role::Pawn && mv.from() % 8 != mv.to() % 8;
        origin().is_some_and(|origin| match origin {
            "" => !is_pawn_capture,
            _ if role == Role::Pawn => origin == from || is_pawn_capture && from.starts_with(origin),
            _ => from.contains(origin),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(fen: &str, word: &str) -> Option<String> {
        let position = Chess::parse(fen, Style::default()).unwrap();
        position.parse_san(word).ok().map(|mv| position.move_text(mv, Style::default()))
    }

    #[test]
    fn every_form_names_its_move() {
        let fen = "1n2k3/P7/8/3pP3/8/R1p2N2/1P1B4/RN2K2R w K d6";
        for (word, mv) in [
            ("e6", "e5e6"),
            ("exd6e.p.", "e5d6"),
            ("bxc3", "b2c3"),
            ("Bxc3", "d2c3"),
            ("NXC3!?", "b1c3"),
            ("b3", "b2b3"),
            ("R1a2", "a1a2"),
            ("Ra3-a2", "a3a2"),
            ("Rhf1", "h1f1"),
            ("axb8=Q+", "a7b8q"),
            ("a8N", "a7a8n"),
            ("O-O", "e1g1"),
            ("0-0", "e1g1"),
            ("f3g5", "f3g5"),
        ] {
            assert_eq!(read(fen, word).as_deref(), Some(mv), "{word}");
        }
        for word in ["Ra2", "O-O-O", "a8", "d6", "Bb3", "Qd1", "", "é4"] {
            assert_eq!(read(fen, word), None, "{word}");
        }
    }
}
