//! Game records: one type for every game, and the syntaxes that it is written in.
//!
//! A record holds moves and positions in the engine's own notation. Each game says, through
//! [`Recorded`], which syntax it uses and how that spells them.

mod lines;
pub mod pgn;
mod sgf;
pub mod suite;
pub mod table;

use std::time::Duration;

pub use suite::Suite;

use crate::model::{Depth, Notation, NotationError, Outcome, Score, Style};

#[derive(Clone, Debug, Default)]
pub struct GameRecord {
    /// By player.
    pub players: [String; 2],
    pub date: Option<jiff::civil::Date>,
    /// Under their names in PGN. A syntax that has no place for one leaves it out.
    pub tags: Vec<(String, String)>,
    /// None for the start position.
    pub start: Option<String>,
    pub style: Style,
    pub moves: Vec<RecordedMove>,
    /// None if the game is unfinished.
    pub result: Option<GameResult>,
}

#[derive(Clone, Debug, Default)]
pub struct RecordedMove {
    pub text: String,
    /// It belongs to the opening that the players were given.
    pub is_book: bool,
    /// For the player who made it.
    pub score: Option<Score>,
    pub depth: Option<Depth>,
    pub time: Option<Duration>,
    pub comment: Option<String>,
    /// Lines that could have been played instead.
    pub variations: Vec<Vec<RecordedMove>>,
}

#[derive(Clone, Debug)]
pub struct GameResult {
    /// For the first player.
    pub outcome: Outcome,
    /// The first player's lead in points or discs, in a game that was counted.
    pub lead: Option<f32>,
    pub termination: Termination,
    /// How it ended, in words.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Normal,
    Resignation,
    Adjudication,
    Time,
    IllegalMove,
    Abandoned,
}

pub enum Syntax {
    Pgn,
    Pdn,
    Sgf,
    Ggf,
    /// A game a line, as `position` takes it.
    Lines,
}

/// A tag's name, and its values. Only SGF has more than one.
pub type Tag = (&'static str, Vec<String>);

pub fn tag(name: &'static str, value: impl ToString) -> Tag {
    (name, vec![value.to_string()])
}

/// How a game's records are written. The defaults give the plain format.
pub trait Recorded: Notation {
    const SYNTAX: Syntax = Syntax::Lines;

    /// The tags that name the game, and set up this position as its start.
    fn setup_tags(&self, _style: Style) -> Vec<Tag> {
        Vec::new()
    }

    fn record_move(&self, mv: Self::Move, style: Style) -> String {
        self.move_text(mv, style)
    }

    /// The number of the next move, in a game that starts here.
    fn move_number(&self) -> usize {
        1
    }
}

impl GameRecord {
    /// The record in its game's syntax, ready to be appended to a file of others.
    pub fn write<G: Recorded>(&self) -> Result<String, NotationError> {
        let start = self.start.as_ref().map_or_else(|| Ok(G::start(0)), |text| G::parse(text, self.style))?;
        match G::SYNTAX {
            Syntax::Pgn | Syntax::Pdn => pgn::write(self, &start),
            Syntax::Sgf => sgf::write_sgf(self, &start),
            Syntax::Ggf => sgf::write_ggf(self, &start),
            Syntax::Lines => Ok(lines::write(self)),
        }
    }

    fn tag(&self, wanted: &str) -> Option<&str> {
        self.tags.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }

    /// Such as `1-0`.
    pub fn result_text(&self) -> &'static str {
        self.result.as_ref().map_or("*", |result| result.outcome.choose(["0-1", "1/2-1/2", "1-0"]))
    }
}

impl RecordedMove {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Plays the move, and returns it as the game's records spell it.
    fn play<G: Recorded>(&self, position: &mut G, style: Style) -> Result<String, NotationError> {
        let mv = position.parse_move(&self.text, style)?;
        let spelled = position.record_move(mv, style);
        position.play(mv);
        Ok(spelled)
    }

    /// The search as match runners note it, such as `+0.31/12 0.250s`, and then the comment.
    fn remarks(&self) -> Option<String> {
        let score = self.score.map(|score| {
            let value = match score.plies_to_end() {
                Some(plies) => format!("{}M{plies}", if score.is_win() { '+' } else { '-' }),
                None => format!("{:+.2}", f64::from(score.0) / 100.0),
            };
            value + &self.depth.map_or(String::new(), |depth| format!("/{depth}"))
        });
        let time = self.time.map(|time| format!("{:.3}s", time.as_secs_f64()));
        let parts: Vec<_> =
            [self.is_book.then(|| "book".into()), score, time, self.comment.clone()].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }
}

/// Text from outside must not break its line, which in most syntaxes would begin something else.
fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || letter.is_whitespace(), " ")
}
