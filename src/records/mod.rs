//! Game records: one type for every game, and the syntaxes that it is written in.
//!
//! A record holds moves and positions in the engine's own notation. Each game says, through
//! [`Refereed`], which syntax it uses and how that spells them. What a file holds beyond its main
//! line is kept as it was written.

pub mod append;
mod final_score;
pub mod input;
pub mod judgement;
pub mod lines;
pub mod notes;
pub mod pgn;
mod refereed;
pub mod replay;
pub mod sgf;
mod spelling;
pub mod suite;
pub mod summary;
pub mod table;

use std::time::Duration;

pub use final_score::{DeadStones, FinalScore, Forecast};
pub use refereed::{BoardSetup, Framed, GtpSetup, PeoplesBook, Refereed};

use crate::model::{Depth, NotationError, Outcome, Score, Style};

/// A name and its value.
pub type Property = (String, String);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameRecord {
    /// The names of the first and the second player.
    pub players: [String; 2],
    /// The day on which it was played, as in `2001-12-31`.
    pub date: Option<String>,
    /// The tags go by their names in PGN. A syntax that has no place for a tag leaves it out.
    pub tags: Vec<Property>,
    /// A record that was read from a file is written in the same syntax, and `tags` holds that file's whole header.
    pub read_as: Option<Syntax>,
    /// The record was read from a format that has no writer, and `read_as` names the syntax that it was converted to.
    pub is_converted: bool,
    /// The position that the game began from. None stands for the usual start position.
    pub start: Option<String>,
    pub style: Style,
    /// The comment on the game as a whole.
    pub comment: Option<String>,
    pub moves: Vec<RecordedMove>,
    /// This is None if the game is unfinished, or if it ended in the file that it was read from. The tags then hold it.
    pub result: Option<GameResult>,
    /// The word that ended the moves of a game in PGN or PDN.
    pub ending: Option<String>,
    /// PGN's lines that begin with `%`, which hold other programs' own data.
    pub escaped_lines: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordedMove {
    pub text: String,
    /// The text is as the file spelled it, and has not been checked against the rules. That holds in a variation, and
    /// for an entry that is no move, such as a setup command. An SGF node then keeps any move among its properties.
    pub is_verbatim: bool,
    /// The move is a forced one that the file left out.
    pub is_implied: bool,
    /// A position that is set up before this move, where no legal move leads to it.
    pub position: Option<String>,
    /// The move belongs to the opening that the players were given.
    pub is_book: bool,
    /// The search's score, for the player who made the move.
    pub score: Option<Score>,
    pub depth: Option<Depth>,
    pub time: Option<Duration>,
    /// Annotations such as `!` and `?`, as PGN's numeric annotation glyphs (NAGs).
    pub marks: Vec<u8>,
    /// A comment that stands before the move.
    pub preface: Option<String>,
    pub comment: Option<String>,
    /// The other properties of its node in SGF, with their escapes.
    pub properties: Vec<Property>,
    /// Lines that could have been played instead.
    pub variations: Vec<Vec<RecordedMove>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameResult {
    /// The outcome for the first player.
    pub outcome: Outcome,
    /// The first player's lead in points or discs, in a game that was counted.
    pub lead: Option<f32>,
    pub termination: Termination,
    /// How the game ended, in words.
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    Pgn,
    Pdn,
    Sgf,
    Ggf,
    /// One game on each line, as the `position` command takes it.
    #[default]
    Lines,
}

impl Syntax {
    pub fn name(self) -> &'static str {
        ["PGN", "PDN", "SGF", "GGF", "lists of moves"][self as usize]
    }
}

/// A tag's name, and its values. Only SGF has more than one.
pub type Tag = (&'static str, Vec<String>);

pub fn tag(name: &'static str, value: impl ToString) -> Tag {
    (name, vec![value.to_string()])
}

pub fn flatten(tags: Vec<Tag>) -> impl Iterator<Item = Property> {
    tags.into_iter().flat_map(|(name, values)| values.into_iter().map(move |value| (name.into(), value)))
}

/// Finds the first property of that name, in any letter case.
pub fn find<'a>(properties: &'a [Property], wanted: &str) -> Option<&'a str> {
    properties.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
}

/// The date in UTC, as [`GameRecord::date`] holds it.
pub fn today() -> Option<String> {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string().split('T').next().map(Into::into)
}

impl GameRecord {
    /// The record in its game's syntax, ready to be appended to a file of others.
    pub fn write<G: Refereed>(&self) -> Result<String, NotationError> {
        self.write_from(&self.start.as_ref().map_or_else(|| Ok(G::start(0)), |text| G::parse(text, self.style))?)
    }

    /// Like [`GameRecord::write`], but with the start position at hand. It may know more than its text, such as a handicap.
    pub fn write_from<G: Refereed>(&self, start: &G) -> Result<String, NotationError> {
        let (moves, setup) = (|| spelling::spell(&self.moves, start, self.style), || start.setup_tags(self.style));
        match self.read_as.unwrap_or(G::SYNTAX) {
            syntax @ (Syntax::Pgn | Syntax::Pdn) => {
                let (tags, ply) = ((G::SIDE_TAGS, G::RESULT_TAGS), 2 * start.move_number() + start.mover().index());
                Ok(pgn::write(self, syntax, tags, setup(), &moves()?, ply))
            }
            Syntax::Sgf => Ok(sgf::write_sgf(self, setup(), &moves()?)),
            Syntax::Ggf => sgf::write_ggf(self, start),
            Syntax::Lines => Ok(lines::write(self)),
        }
    }

    pub fn tag(&self, wanted: &str) -> Option<&str> {
        find(&self.tags, wanted)
    }

    /// Replaces the tags of that name, or removes them if there is no `value`.
    pub fn set_tag(&mut self, name: &str, value: Option<String>) {
        let is_named = |(known, _): &Property| known.eq_ignore_ascii_case(name);
        // GGF's board must stay the last tag.
        let place = self.tags.iter().position(|tag| is_named(tag) || tag.0 == "BO").unwrap_or(self.tags.len());
        self.tags.retain(|tag| !is_named(tag));
        self.tags.splice(place..place, value.map(|value| (name.into(), value)));
    }

    /// Adds a sentence to the comment on the game.
    pub fn add_comment(&mut self, text: &str) {
        append(&mut self.comment, "\n", text);
    }

    /// What follows the last `phrase` in the comment on the game. Its line breaks become spaces, as a writer may add some.
    pub fn comment_after(&self, phrase: &str) -> Option<String> {
        let words: Vec<_> = self.comment.as_ref()?.split_whitespace().collect();
        Some(words.join(" ").rsplit_once(phrase)?.1.into())
    }

    /// The `FEN` tag. Some programs write an empty one for the start position.
    pub fn start_tag(&self) -> Option<&str> {
        self.tag("FEN").filter(|fen| !fen.is_empty())
    }

    /// The first player's outcome, by the tags of a record that was read from a file. An unfinished game has none.
    pub fn tagged_outcome(&self) -> Option<Outcome> {
        let result = self.tag("Result").or(self.tag("RE"))?;
        // GGF gives the first player's lead, and perhaps a letter for the way in which the game ended.
        let lead = result.split(':').next().filter(|_| self.read_as == Some(Syntax::Ggf));
        let sign = match (result, lead.and_then(|lead| lead.parse::<f32>().ok())) {
            (_, Some(lead)) => lead.partial_cmp(&0.0)? as i32,
            ("1-0" | "2-0", _) => 1,
            ("0-1" | "0-2", _) => -1,
            ("1/2-1/2" | "1-1" | "0" | "Draw", _) => 0,
            _ if result.starts_with("B+") => 1,
            _ if result.starts_with("W+") => -1,
            _ => return None,
        };
        Some(Outcome::Margin(sign).choose([Outcome::Loss, Outcome::Draw, Outcome::Win]))
    }

    /// The result as PGN writes it, such as `1-0`.
    pub fn result_text(&self) -> &'static str {
        self.result.as_ref().map_or("*", |result| result.outcome.choose(["0-1", "1/2-1/2", "1-0"]))
    }
}

impl RecordedMove {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Plays the move unless it is verbatim, and returns it as the game's records spell it.
    fn play<G: Refereed>(&self, position: &mut G, style: Style) -> Result<Option<String>, NotationError> {
        if self.is_verbatim {
            return Ok(None);
        }
        let mv = position.parse_move(&self.text, style)?;
        let spelled = position.record_move(mv, style);
        position.play(mv);
        Ok(Some(spelled))
    }

    /// The whole comment to write: the search as match runners note it, such as `+0.31/12 0.250s`, and then `comment`.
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

fn append(comment: &mut Option<String>, gap: &str, text: &str) {
    match comment {
        _ if text.is_empty() => {}
        Some(comment) => comment.extend([gap, text]),
        None => *comment = Some(text.into()),
    }
}

/// Replaces line breaks and control characters in text from outside, since most syntaxes give a new line a meaning.
fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || letter.is_whitespace(), " ")
}
