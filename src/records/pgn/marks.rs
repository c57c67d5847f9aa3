//! Annotation marks, and the numbers (NAGs) that PGN gives them.

use super::tokens::{CROSSES, SIGNS, Token, token};
use crate::records::input::is_comment;

/// The first six are in the order of their numbers.
const MARKS: [(&str, u8); 30] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("*", 7),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("+−", 18),
    ("-+", 19),
    ("−+", 19),
    ("↑", 36),
    ("→", 40),
    ("N", 146),
    ("TN", 146),
    ("D", 201),
];
/// The spellings of a null move. The first is the one that most programs read.
pub const NULL_MOVES: [&str; 6] = ["--", "Z0", "0000", "@@@@", "<>", "null"];
/// The moves that name no square.
const SQUARELESS: [&str; 6] = ["--", "O-O", "O-O-O", "pass", "pa", "ps"];
/// These signs say nothing that the moves do not, so they are dropped.
const REDUNDANT: [&str; 6] = ["", "e.p.", "ep", "+", "++", "#"];

/// What a word of movetext holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Word<'a> {
    pub mv: Option<&'a str>,
    pub marks: [Option<u8>; 2],
    /// A sign that has no number.
    pub remark: Option<&'a str>,
}

fn number(mark: &str) -> Option<u8> {
    MARKS.iter().find(|(known, _)| *known == mark).map(|&(_, number)| number)
}

/// The suffix, such as `?!`, for one of the six NAGs that judge a move.
pub fn suffix(number: u8) -> Option<&'static str> {
    MARKS[..6].iter().find(|&&(_, known)| known == number).map(|&(mark, _)| mark)
}

/// Whether a word that is written as a move will be read as that move, whatever stands round it.
pub fn is_safe(mv: &str) -> bool {
    let is_like_move =
        mv.contains(|c: char| c.is_ascii_digit()) || SQUARELESS.iter().any(|known| known.eq_ignore_ascii_case(mv));
    let is_one_word = matches!(token(mv), Ok(("", Token::Word(word))) if word == mv);
    // Spaces may stand within a move, so these would join a neighbour.
    let is_loose = mv != NULL_MOVES[0]
        && (mv.starts_with(|first| SIGNS.contains(first)) || mv.trim_end_matches('.').ends_with(CROSSES));
    is_like_move && is_one_word && !is_loose && split(mv).mv == Some(mv) && !is_comment(mv)
}

pub fn split(word: &str) -> Word<'_> {
    let word = word.trim_start_matches(['.', '…']);
    let bare = word.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric() && !".)".contains(letter));
    let unjudged = word.trim_end_matches(['!', '?']);
    let (mv, signs) = match bare {
        _ if NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(unjudged)) => {
            (Some(NULL_MOVES[0]), &word[unjudged.len()..])
        }
        _ if REDUNDANT.contains(&word) => (None, ""),
        "" | "N" | "TN" | "D" => (None, word),
        _ => (Some(bare), &word[bare.len()..]),
    };
    if signs.is_empty() || number(signs).is_some() {
        return Word {
            mv,
            marks: [Some(signs).filter(|signs| !signs.is_empty()).and_then(number), None],
            remark: None,
        };
    }
    let unchecked = if mv.is_some() { signs.trim_start_matches(['+', '#']) } else { signs };
    let rest = unchecked.trim_start_matches(['!', '?']);
    let marks = [&unchecked[..unchecked.len() - rest.len()], rest].map(|part| (part, number(part)));
    let is_known = marks.iter().all(|(part, number)| number.is_some() || REDUNDANT.contains(part));
    if is_known {
        Word { mv, marks: marks.map(|(_, number)| number), remark: None }
    } else {
        Word { mv, remark: Some(unchecked), ..Word::default() }
    }
}
