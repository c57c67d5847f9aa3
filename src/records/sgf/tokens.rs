//! The brackets and nodes of SGF and GGF.

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while1};
use nom::character::complete::{anychar, char};
use nom::combinator::{eof, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::records::input::Input;
use crate::records::replay::{MOST_BYTES, TOO_LARGE};
use crate::records::{Property, Syntax};
use crate::runtime::text::Line;

pub const DAMAGED: &str = "some names or comments are damaged: their bytes do not fit the record's encoding";
const UNCLOSED: &str = "a property's value is never closed";

#[derive(Debug, PartialEq, Eq)]
pub enum Token {
    Open,
    Close,
    /// A node with its properties. A name comes once for each of its values.
    Node(Vec<Property>),
    /// Text that is neither a bracket nor a node. It may stand between games.
    Stray,
    ReadError(&'static str),
}

/// A part of a value.
#[derive(Clone)]
enum Piece<'a> {
    Text(&'a str),
    Escaped(char),
    /// A backslash before the end of a line joins it to the next.
    SoftBreak,
    Break,
    End,
}

fn piece(input: &str) -> IResult<&str, Piece<'_>, ()> {
    alt((
        is_not("\\]").map(Piece::Text),
        preceded(char('\\'), anychar).map(Piece::Escaped),
        value(Piece::SoftBreak, char('\\')),
        value(Piece::End, char(']')),
        value(Piece::Break, eof),
    ))
    .parse(input)
}

/// GGF has no escapes.
fn plain_piece(input: &str) -> IResult<&str, Piece<'_>, ()> {
    alt((is_not("]").map(Piece::Text), value(Piece::End, char(']')), value(Piece::Break, eof))).parse(input)
}

fn name(input: &str) -> IResult<&str, &str, ()> {
    take_while1(|letter: char| letter.is_ascii_alphanumeric()).parse(input)
}

/// Drops the small letters with which old files pad a name, as in `PlayerBlack` for `PB`.
fn short(name: &str) -> String {
    let capitals: String = name.chars().filter(|letter| !letter.is_ascii_lowercase()).collect();
    if capitals.is_empty() { name.to_ascii_uppercase() } else { capitals }
}

/// Many programs leave a `]` within a value unescaped. A `]` ends the value only if `rest` can follow a value.
fn may_follow_value(rest: &str) -> bool {
    let rest = rest.trim_start();
    let is_name = |(after, _): (&str, _)| after.trim_start().starts_with('[') || after.trim().is_empty();
    rest.is_empty() || rest.starts_with([';', '(', ')', '[']) || name(rest).is_ok_and(is_name)
}

/// Whether the text after a `(` begins a node. Some servers leave out the `;` of a game's first node.
pub fn opens_node(rest: &str) -> bool {
    matches!(rest.trim_start().as_bytes(), [b';', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..])
}

/// What a value has swallowed because its `]` is missing.
enum Swallowed {
    Move,
    /// The next game, which began so many bytes before the end of the value.
    Game(usize),
}

/// `last` is the value's text since its last `]`.
fn swallowed(last: &str) -> Option<Swallowed> {
    let (before, inner) = last.rsplit_once('[')?;
    if inner.len() <= 2 && [";B", ";W"].iter().any(|node| before.ends_with(node)) {
        return Some(Swallowed::Move);
    }
    let node = ["GM", "FF", "CA"].iter().find_map(|name| before.trim_end().strip_suffix(name))?;
    Some(Swallowed::Game(last.len() - node.trim_end().strip_suffix("(;")?.len()))
}

/// Whether a value that ends in this text would be taken for one whose `]` is missing.
pub(super) fn looks_unclosed(text: &str) -> bool {
    text.rsplit(']').next().and_then(swallowed).is_some()
}

/// The tokens of a file, each with its line number.
pub struct Tokens {
    input: Input,
    syntax: Syntax,
    line: Line,
    at: usize,
    /// The last token was a `(`.
    follows_open: bool,
    /// Some value has held bytes that do not fit the encoding. The reader clears this flag for each game.
    pub has_damage: bool,
    /// The text that has been passed over between games, if notes are wanted.
    between: Option<String>,
}

impl Tokens {
    pub fn new(input: Input, syntax: Syntax) -> Self {
        let between = input.wants_notes.then(|| input.titles.iter().map(|title| format!("{title}\n")).collect());
        Self { input, syntax, line: Line::default(), at: 0, follows_open: false, has_damage: false, between }
    }

    fn rest(&self) -> &str {
        &self.line.text[self.at..]
    }

    fn next_line(&mut self) -> Option<()> {
        (self.line, self.at) = (self.input.next()?, 0);
        Some(())
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.at = self.line.text.len() - self.rest().trim_start().len();
            match self.rest().chars().next() {
                Some(letter) => return Some(letter),
                None => self.next_line()?,
            }
        }
    }

    /// Reads on from a `[`. A value of SGF keeps its escapes, since `\:` and `:` differ in some properties.
    fn value(&mut self, room: usize) -> Result<String, &'static str> {
        let (mut value, mut open_brackets, mut is_damaged) = (String::new(), false, self.line.is_damaged);
        // Only the text since the last `]` is examined at each `]`, which keeps the work linear.
        let mut examined = 0;
        self.at += 1;
        while value.len() <= room {
            let parse = if self.syntax == Syntax::Sgf { piece } else { plain_piece };
            let (after, piece) = parse(&self.line.text[self.at..]).map_err(|_| UNCLOSED)?;
            self.at = self.line.text.len() - after.len();
            match piece {
                Piece::Text(text) => {
                    open_brackets |= text.contains('[');
                    value += text;
                }
                Piece::Escaped(letter) => {
                    value.extend(['\\', letter]);
                    examined = if letter == ']' { value.len() } else { examined };
                }
                Piece::End => match swallowed(&value[examined..]) {
                    Some(Swallowed::Game(length)) => {
                        // The reader goes back to that game's `(`, so that a torn record costs no other.
                        let start = self.at.checked_sub(length + 1);
                        self.at = start.filter(|&start| self.line.text.as_bytes()[start] == b'(').unwrap_or(self.at);
                        return Err(UNCLOSED);
                    }
                    Some(Swallowed::Move) => return Err(UNCLOSED),
                    None if open_brackets && !may_follow_value(after) => {
                        value += if self.syntax == Syntax::Sgf { "\\]" } else { "]" };
                        examined = value.len();
                    }
                    None => {
                        self.has_damage |= is_damaged && value.contains(char::REPLACEMENT_CHARACTER);
                        return Ok(value);
                    }
                },
                Piece::SoftBreak | Piece::Break => {
                    value.extend(matches!(piece, Piece::Break).then_some('\n'));
                    self.next_line().ok_or(UNCLOSED)?;
                    is_damaged |= self.line.is_damaged;
                }
            }
        }
        Err(TOO_LARGE)
    }

    fn node(&mut self) -> Result<Vec<Property>, (usize, &'static str)> {
        let (mut properties, mut room) = (Vec::new(), MOST_BYTES);
        while self.peek().is_some() {
            let Ok((_, written)) = name(self.rest()) else { break };
            let (name, line) = (short(written), self.line.number);
            self.at += written.len();
            if self.peek() != Some('[') {
                return Err((line, "a property has no value in square brackets"));
            }
            while self.peek() == Some('[') {
                let value = self.value(room).map_err(|cause| (line, cause))?;
                room = room.checked_sub(value.len() + size_of::<Property>()).ok_or((line, TOO_LARGE))?;
                properties.push((name.clone(), value));
            }
        }
        Ok(properties)
    }

    /// Moves on to the `(` that opens a game. Returns the line of any move on the way, which is in no game.
    pub fn seek_game(&mut self) -> Option<usize> {
        let mut stray = None;
        loop {
            let mut letters = self.line.text[self.at..].chars();
            let (letter, rest) = (letters.next(), letters.as_str());
            if letter == Some('(') && (opens_node(rest) || rest.trim_start().is_empty()) {
                return stray;
            }
            let is_move = letter == Some(';') && ["B[", "W["].iter().any(|node| rest.trim_start().starts_with(node));
            stray = stray.or(is_move.then_some(self.line.number));
            if let Some(text) = self.between.as_mut().filter(|text| text.len() < MOST_BYTES / 2) {
                text.push(letter.unwrap_or('\n'));
            }
            match letter {
                Some(letter) => self.at += letter.len_utf8(),
                None if self.next_line().is_none() => return stray,
                None => {}
            }
        }
    }

    /// The words that [`Tokens::seek_game`] has passed over. A server's counts and stray brackets are not words.
    pub fn take_text_between(&mut self) -> String {
        let text = self.between.as_mut().map(std::mem::take).unwrap_or_default();
        if text.contains(char::is_alphabetic) { text.trim().into() } else { String::new() }
    }

    /// If notes are wanted, reads on after a game. Returns the words that follow it if it is the last game, and the
    /// line of any stray move.
    pub fn trailing_text(&mut self) -> (String, Option<usize>) {
        let stray = self.between.is_some().then(|| self.seek_game()).flatten();
        let is_last = self.between.is_some() && stray.is_none() && self.rest().is_empty();
        (if is_last { self.take_text_between() } else { String::new() }, stray)
    }
}

impl Iterator for Tokens {
    type Item = (usize, Token);

    fn next(&mut self) -> Option<Self::Item> {
        let letter = self.peek()?;
        let line = self.line.number;
        let lacks_semicolon = std::mem::replace(&mut self.follows_open, letter == '(') && opens_node(self.rest());
        let letter = if lacks_semicolon && letter != ';' {
            ';'
        } else {
            self.at += letter.len_utf8();
            letter
        };
        Some(match letter {
            '(' => (line, Token::Open),
            ')' => (line, Token::Close),
            ';' => self
                .node()
                .map_or_else(|(line, cause)| (line, Token::ReadError(cause)), |node| (line, Token::Node(node))),
            _ => (line, Token::Stray),
        })
    }
}
