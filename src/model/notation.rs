//! Positions and moves as text.

use thiserror::Error;

use super::{Game, Player};

/// The options that affect notation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub chess960: bool,
    pub pockets: Option<Pockets>,
}

/// Cute Chess writes games of lines as pawns dropped from pockets, and leaves the rules to the
/// variant's name.
#[derive(Clone, Copy, Debug)]
pub struct Pockets {
    pub start: &'static str,
    /// The length of a winning line.
    pub line: u8,
    /// A longer line does not win.
    pub is_exact: bool,
}

/// A word of the user's, quoted for a message: short, and with no control characters.
pub fn quote(word: &str) -> String {
    const LONGEST: usize = 80;
    let printable = word.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    if word.chars().nth(LONGEST).is_some() {
        format!("'{}...'", printable.take(LONGEST - 3).collect::<String>())
    } else {
        format!("'{}'", printable.collect::<String>())
    }
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum NotationError {
    #[error("the position lacks {0}")]
    Missing(&'static str),
    #[error("expected {expected}, found {}", quote(.found))]
    Unexpected { expected: &'static str, found: String },
    #[error("impossible position: {0}")]
    Impossible(String),
    #[error("illegal move {}", quote(.0))]
    IllegalMove(String),
    #[error("move {} comes after the end of the game", quote(.0))]
    GameOver(String),
    /// The rules lack something that no position holds, such as a word list.
    #[error("{0}")]
    Unequipped(String),
}

impl NotationError {
    pub fn unexpected(expected: &'static str, found: impl ToString) -> Self {
        Self::Unexpected { expected, found: found.to_string() }
    }

    pub fn impossible(reason: impl ToString) -> Self {
        Self::Impossible(reason.to_string())
    }

    /// Fails if a position's text has a word left over.
    pub fn expect_end<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<(), Self> {
        words.next().map_or(Ok(()), |word| Err(Self::unexpected("the end of the position", word)))
    }
}

pub trait Notation: Game {
    /// The value of the `Game` option.
    const NAME: &'static str;

    /// The start position. Only a game that deals at random uses `seed`.
    fn start(seed: u64) -> Self;

    fn parse(text: &str, style: Style) -> Result<Self, NotationError>;

    /// What [`Notation::parse`] reads back.
    fn text(&self, style: Style) -> String;

    /// The board for a person to look at.
    fn diagram(&self) -> String;

    fn move_text(&self, mv: Self::Move, style: Style) -> String;

    /// The moves that one word of a move list holds: some games let them be glued together.
    fn split_moves(word: &str) -> Vec<&str> {
        vec![word]
    }

    /// A forced move that a move list may leave out.
    fn implied_move(&self) -> Option<Self::Move> {
        None
    }

    /// This position with `mover` to play on, in a game whose dialects let either side move.
    fn with_mover(&self, _mover: Player) -> Option<Self> {
        None
    }

    /// The legal move that `word` names, in any letter case.
    fn parse_move(&self, word: &str, style: Style) -> Result<Self::Move, NotationError> {
        let named = self.moves().into_iter().find(|&mv| self.move_text(mv, style).eq_ignore_ascii_case(word));
        named.ok_or_else(|| NotationError::IllegalMove(word.into()))
    }
}
