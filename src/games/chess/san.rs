//! Standard algebraic notation, as EPD and PGN files hold it.

use super::Chess;
use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};
use crate::model::{Game, Notation, NotationError, Style};

impl Chess {
    pub(super) fn san(&self, mv: ChessMove) -> String {
        let capital = |role: Role| role.letter().to_ascii_uppercase();
        let (role, mut text) = (self.moved_role(mv), String::new());
        if mv.is_castling() {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            let is_capture = self.captured_role(mv).is_some();
            if role != Role::Pawn {
                text.push(capital(role));
                text += &self.disambiguation(mv, role);
            } else if is_capture {
                text += &mv.from().name()[..1];
            }
            text.extend(is_capture.then_some('x'));
            text += &mv.to().name();
            text.extend(mv.promotion().into_iter().flat_map(|role| ['=', capital(role)]));
        }
        let after = self.after(mv);
        text.extend((!after.checkers.is_empty()).then(|| if after.outcome().is_some() { '#' } else { '+' }));
        text
    }

    /// The shortest part of the origin that tells the moving piece from the others that could make the move.
    fn disambiguation(&self, mv: ChessMove, role: Role) -> String {
        let mut rivals = self.moves();
        rivals.retain(|&mut other| other != mv && other.to() == mv.to() && self.moved_role(other) == role);
        let from = mv.from().name();
        let is_enough = |part: &&str| rivals.iter().all(|rival| !rival.from().name().contains(part));
        ["", &from[..1], &from[1..]].into_iter().find(is_enough).unwrap_or(&from).into()
    }

    /// The legal move that `word` names, in SAN or in UCI's notation.
    pub(super) fn parse_san(&self, word: &str) -> Result<ChessMove, NotationError> {
        if let Some(mv) = self.parse_plain_san(word) {
            return Ok(mv);
        }
        let lower = word.to_ascii_lowercase();
        let bare = lower.trim_end_matches(['+', '#', '!', '?']).trim_end_matches('.');
        let bare = ["e.p", "ep"].iter().find_map(|mark| bare.strip_suffix(mark)).unwrap_or(bare).trim_end_matches('+');
        let bare: String = bare.chars().filter(|mark| !"x:-=()".contains(*mark)).collect();
        // A file in capitals, as in `BXC3` or `B2B4`, shows only by the rest of the word.
        let is_bishop = word.starts_with('B') && word.contains(|letter| ('a'..='h').contains(&letter));
        if let Some(mv) = self.parse_move(&bare, Style::default()).ok().filter(|_| !is_bishop) {
            return Ok(mv);
        }
        let mut named = self.moves();
        named.retain(|mv| self.is_named(*mv, &bare));
        // Letter case matters only where `b` could be a bishop or a file.
        if is_bishop || named.len() > 1 && bare.starts_with('b') {
            named.retain(|mv| (self.moved_role(*mv) == Role::Bishop) == word.starts_with('B'));
        }
        match named[..] {
            [mv] => Ok(mv),
            [] => Err(NotationError::IllegalMove(word.into())),
            _ => Err(NotationError::unexpected("a move that only one piece can make", word)),
        }
    }

    /// Nearly every word of a file is a plain move in exact SAN, and needs no list of all the moves.
    fn parse_plain_san(&self, word: &str) -> Option<ChessMove> {
        let [ref origin @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] = *word.as_bytes() else { return None };
        let to = Square::new((file - b'a').into(), (rank - b'1').into());
        let on_file = |file: u8| Bitboard(Bitboard::FILE_A.0 << (file - b'a'));
        let (role, squares) = match *origin.strip_suffix(b"x").unwrap_or(origin) {
            [] => (Role::Pawn, on_file(file)),
            [from @ b'a'..=b'h'] if from != file => (Role::Pawn, on_file(from)),
            [letter @ (b'N' | b'B' | b'R' | b'Q' | b'K')] => (Role::from_letter(letter.into())?, Bitboard::FULL),
            _ => return None,
        };
        let moves = (self.pieces(self.mover, role) & squares).squares().map(|from| ChessMove::plain(from, to));
        let mut legal = moves.filter(|&mv| self.is_legal(mv));
        legal.next().filter(|_| legal.next().is_none())
    }

    /// Whether `bare` names the move. The caller has put it in lower case, and removed all punctuation and any `x`.
    fn is_named(&self, mv: ChessMove, bare: &str) -> bool {
        if mv.is_castling() {
            return bare.replace('0', "o") == if mv.to() > mv.from() { "oo" } else { "ooo" };
        }
        let role = self.moved_role(mv);
        let origin = || {
            let rest = mv.promotion().map_or(Some(bare), |role| bare.strip_suffix(role.letter()))?;
            let (rest, destination) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
            let rest = rest.strip_prefix(role.letter()).or((role == Role::Pawn).then_some(rest))?;
            (Square::parse(destination)? == mv.to()).then_some(rest)
        };
        let from = mv.from().name();
        // A pawn that captures always gives its file, and one that advances never gives only that.
        let is_pawn_capture = role == Role::Pawn && mv.from().file() != mv.to().file();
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
    fn moves_are_written_as_briefly_as_is_clear() {
        let (pawns, queens) = ("1n2k3/P7/8/3pP3/8/R1p2N2/1P1B4/RN2K2R w K d6", "1k6/8/8/8/4Q2Q/8/K7/7Q w - -");
        for (fen, words) in [
            (pawns, &["e6", "exd6", "bxc3", "Bxc3", "R1a2", "Rf1", "axb8=Q+", "a8=N", "O-O", "Rh8+"][..]),
            (queens, &["Qh4e1", "Qee1", "Q1e1", "Qb7#"]),
        ] {
            let position = Chess::parse(fen, Style::default()).unwrap();
            words.iter().for_each(|word| assert_eq!(position.san(position.parse_san(word).unwrap()), *word));
        }
    }

    #[test]
    fn a_capital_b_is_a_bishop_even_where_only_a_pawn_could_go() {
        let fen = "4k3/8/8/8/8/2p5/1P6/4K3 w - -";
        assert_eq!(["Bxc3", "bxc3", "BXC3"].map(|word| read(fen, word).is_some()), [false, true, true]);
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
        for word in ["Ra2", "O-O-O", "B2b3", "a8", "d6", "Bb3", "Qd1", "", "é4"] {
            assert_eq!(read(fen, word), None, "{word}");
        }
    }
}
