//! Positions and moves as text.

use thiserror::Error;

use super::resources::{Flag, GameOption, Resources};
use super::{Game, Player};

/// A variation on a game's notation or rules, known by the option that selects it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub option: &'static str,
    pub value: &'static str,
    /// The option's value when the style is not selected.
    pub default: &'static str,
}

impl Style {
    pub const PLAIN: Self = Self { option: "", value: "", default: "" };
    /// The value of this option selects the game as well as the style.
    pub const VARIANT_OPTION: &str = "UCI_Variant";
    /// The option of the games that have several sets of rules.
    pub const RULES_OPTION: &str = "Rules";

    pub const fn variant(name: &'static str) -> Self {
        Self { option: Self::VARIANT_OPTION, value: name, default: "" }
    }

    /// A style that a check option of its own turns on.
    pub const fn switch(option: &'static str) -> Self {
        Self { option, value: "true", default: "false" }
    }

    /// Whether the style changes the rules, and not the notation.
    pub fn is_rule_set(self) -> bool {
        self != Self::PLAIN && !self.is_switch() && self.option != Self::VARIANT_OPTION
    }

    pub fn is_switch(self) -> bool {
        self == Self::switch(self.option)
    }
}

/// The value listed under `name` in any letter case, or an error that lists the choices.
pub fn choose<T>(what: &str, name: &str, choices: impl IntoIterator<Item = (&'static str, T)>) -> Result<T, String> {
    let mut names = Vec::new();
    for (choice, value) in choices {
        if choice.eq_ignore_ascii_case(name) {
            return Ok(value);
        }
        names.push(choice);
    }
    Err(format!("unknown {what} {}; choose from {}", quote(name), names.join(", ")))
}

/// Replaces the control characters of some text from outside, which a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A word of the user's, quoted for a message: short, and with no control characters.
pub fn quote(word: &str) -> String {
    const LONGEST: usize = 80;
    let start = |length| printable(&word.chars().take(length).collect::<String>());
    if word.chars().nth(LONGEST).is_some() {
        format!("'{}...'", start(LONGEST - 3))
    } else {
        format!("'{}'", start(LONGEST))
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
    #[error("illegal move {}; write it as {spelling}", quote(.found))]
    Misspelt { found: String, spelling: String },
    #[error("move {} comes after the end of the game", quote(.0))]
    GameOver(String),
    /// An error in a game's own words.
    #[error("{0}")]
    Refused(String),
    /// The rules lack something that no position holds, such as a word list.
    #[error("{0}")]
    MissingResource(String),
}

impl NotationError {
    pub fn unexpected(expected: &'static str, found: impl ToString) -> Self {
        Self::Unexpected { expected, found: found.to_string() }
    }

    pub fn impossible(reason: impl ToString) -> Self {
        Self::Impossible(reason.to_string())
    }

    /// Adds the reason, if there is one, to the refusal of an illegal move.
    pub fn because(self, reason: impl FnOnce() -> Option<String>) -> Self {
        match matches!(self, Self::IllegalMove(_)).then(reason).flatten() {
            Some(reason) => Self::Refused(format!("{self} ({reason})")),
            None => self,
        }
    }

    /// Fails if a position's text has a word left over.
    pub fn expect_end<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<(), Self> {
        words.next().map_or(Ok(()), |word| Err(Self::unexpected("the end of the position", word)))
    }
}

pub trait Notation: Game {
    /// The value of the `Game` option.
    const NAME: &'static str;

    /// The game's styles, besides the plain one.
    const STYLES: &'static [Style] = &[];
    /// The game's own engine options, and its own flags for the command line.
    const OPTIONS: &'static [GameOption] = &[];
    const FLAGS: &'static [Flag] = &[];

    /// The start position. Only a game that deals at random uses `seed`.
    fn start(seed: u64) -> Self;

    /// The start position in a style, since a variant may start on another board.
    fn styled_start(seed: u64, _style: Style) -> Self {
        Self::start(seed)
    }

    /// Applies the rules that `style` stands for, and whatever the game's options have loaded.
    fn configure(&mut self, _style: Style, _resources: &Resources) {}

    fn parse(text: &str, style: Style) -> Result<Self, NotationError>;

    /// The position as text that [`Notation::parse`] reads back.
    fn text(&self, style: Style) -> String;

    /// The text from which a game starts. Unlike [`Notation::text`], it never leaves out a running move counter.
    fn setup_text(&self, style: Style) -> String {
        self.text(style)
    }

    /// The board for a person to look at.
    fn diagram(&self) -> String;

    fn move_text(&self, mv: Self::Move, style: Style) -> String;

    /// Splits one word of a move list into moves, since some games allow moves with no space between them.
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

    /// The position after `word`, in a game with several rule sets, if any of them allows it.
    fn tolerated(&self, _word: &str) -> Option<Self> {
        None
    }

    /// The legal move that `word` names in a notation that people use, and the protocols do not.
    fn misspelt_move(&self, _word: &str) -> Option<Self::Move> {
        None
    }

    /// The legal move that `word` names, in any letter case.
    fn parse_move(&self, word: &str, style: Style) -> Result<Self::Move, NotationError> {
        let named = self.moves().into_iter().find(|&mv| self.move_text(mv, style).eq_ignore_ascii_case(word));
        named.ok_or_else(|| NotationError::IllegalMove(word.into()))
    }
}
