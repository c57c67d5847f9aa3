//! The tokens of PGN and PDN, as programs and people really write them.

use nom::branch::alt;
use nom::bytes::complete::{self, is_a, is_not, take_till, take_till1, take_while_m_n, take_while1};
use nom::character::complete::{anychar, char, digit0, digit1, one_of, space0, space1};
use nom::combinator::{eof, not, opt, peek, recognize, rest, verify};
use nom::multi::many1_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::marks;
use crate::records::input::{Input, is_comment};
use crate::records::replay::{MOST_BYTES, TOO_LARGE};
use crate::records::{Syntax, one_line};
use crate::runtime::text::{DAMAGED, Line};

pub const UNCLOSED: &str = "a comment is never closed";
pub const BAD_TAG: &str = "a tag is not of the form [Name \"value\"]";
pub const RUNS_ON: &str = "a comment is never closed: it runs on into the next one";

/// What may stand between the squares of a move, or the two halves of a result. The last is Cyrillic.
pub const SIGNS: &str = "-–—:x×х";
/// Draughts books end a won game with one of these, of which the last two are Cyrillic.
pub const CROSSES: [char; 5] = ['x', 'X', '×', 'х', 'Х'];

/// PDN's command that sets up a position between two moves.
pub const SETUP_COMMAND: &str = "/FEN";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber {
    pub value: usize,
    /// Three dots announce the second player's move. An ellipsis counts as three.
    pub dots: usize,
}

impl MoveNumber {
    /// Twice the number, and one more for the second player's move.
    pub fn ply(self) -> usize {
        2 * self.value + usize::from(self.dots > 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(String, String),
    BadTag,
    /// Text in square brackets with no quotes: a tag that lacks them, or a remark.
    Bracketed(String),
    Number(MoveNumber),
    /// The whole of a [`SETUP_COMMAND`].
    Setup(String),
    /// A move, a mark or a result.
    Word(String),
    Nag(u8),
    Comment(String),
    /// The first line of a comment that has more.
    Unclosed(String),
    Open,
    Close,
    ReadError(&'static str),
}

type Parsed<'a> = IResult<&'a str, Token, ()>;

/// Many programs leave the quotes within a value unescaped, so it ends only at a quote before `]`.
pub fn tag(input: &str) -> Parsed<'_> {
    let name = take_while1(|letter: char| letter.is_alphanumeric() || "_-+#=:".contains(letter));
    let (rest, name) = delimited((char('['), space0), name, (space0, char('"'))).parse(input)?;
    let (mut value, mut is_escaped) = (String::new(), false);
    for (at, letter) in rest.char_indices() {
        let after = || rest[at + 1..].trim_start_matches(' ').strip_prefix(']');
        // A backslash before the line's last quote can only belong to the value.
        let ends = |after: &&str| !is_escaped || after.trim().is_empty();
        if let Some(after) = (letter == '"').then(after).flatten().filter(ends) {
            return Ok((after, Token::Tag(name.into(), value)));
        }
        if !is_escaped || !"\\\"".contains(letter) {
            value.push(letter);
        } else if letter == '"' {
            value.replace_range(value.len() - 1.., "\"");
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    Err(nom::Err::Error(()))
}

fn comment(input: &str) -> Parsed<'_> {
    let kind =
        |(text, end): (&str, Option<_>)| end.map_or(Token::Unclosed as fn(_) -> _, |_| Token::Comment)(text.into());
    preceded(char('{'), (take_till(|letter| letter == '}'), opt(char('}')))).map(kind).parse(input)
}

fn number(input: &str) -> Parsed<'_> {
    let dots = (is_a(".…"), opt((space1, is_a(".…"))));
    // A short number may lack its dot. A long one is a move in a notation that is not read.
    let dotless = terminated(
        take_while_m_n(1, 3, |c: char| c.is_ascii_digit()),
        (peek(alt((space1, eof))), not((space0, one_of(SIGNS), space0, digit1))),
    );
    let read = |text: &str| {
        let value = text.split(['.', '…']).next().and_then(|digits| digits.parse::<u16>().ok()).unwrap_or(u16::MAX);
        let dots = text.matches('.').count() + 3 * text.matches('…').count();
        Token::Number(MoveNumber { value: value.into(), dots })
    };
    alt((recognize((digit1, dots)), dotless)).map(read).parse(input)
}

/// Replaces the dashes, fractions and figurines of typeset movetext.
fn in_ascii(word: &str) -> String {
    const FIGURINES: [([char; 2], &str); 6] = [
        (['♔', '♚'], "K"),
        (['♕', '♛'], "Q"),
        (['♖', '♜'], "R"),
        (['♗', '♝'], "B"),
        (['♘', '♞'], "N"),
        (['♙', '♟'], ""),
    ];
    // A variation selector may follow a figurine.
    let word =
        word.replace(['–', '—'], "-").replace('½', "1/2").replace('×', "x").replace(['\u{fe0e}', '\u{fe0f}'], "");
    FIGURINES.iter().fold(word, |word, (figurines, letter)| word.replace(figurines, letter))
}

fn unspaced(word: &str) -> String {
    let word = word.replace([' ', '\t'], "");
    if word.is_ascii() { word } else { in_ascii(&word) }
}

fn setup(input: &str) -> Parsed<'_> {
    let command = recognize((complete::tag(SETUP_COMMAND), is_not("/"), char('/')));
    command.map(|text: &str| Token::Setup(one_line(text))).parse(input)
}

fn word(input: &str) -> Parsed<'_> {
    // Old PDN pads its squares to line them up, as in `1- 7`, and people write `32 - 28`.
    let operand = || (digit1, opt((char('/'), char('2'))));
    let closing_cross = (space1, one_of(&CROSSES[..]), space0, digit1, one_of("-–:/."));
    let step = (not(closing_cross), space0, one_of(SIGNS), space0, operand());
    let padded = recognize((operand(), many1_count(step))).map(unspaced);
    let plain = |text: &str| if text.is_ascii() { text.into() } else { in_ascii(text) };
    let promotion = (char('('), one_of("QRBNqrbn"), char(')'));
    let ends = |letter: char| letter.is_whitespace() || matches!(letter, '{' | '}' | '(' | ')' | '[' | ';' | '$');
    alt((padded, recognize((take_till1(ends), opt(promotion))).map(plain))).map(Token::Word).parse(input)
}

/// Reads a move of PDN such as `c3 - d4`. In chess the same text would be two moves.
fn spaced_move(input: &str) -> Parsed<'_> {
    // The last three letters are Cyrillic.
    let (column, row) = (|| one_of("abcdefghABCDEFGHасе"), || one_of("12345678"));
    let route = recognize((column(), opt(row()), many1_count((space0, one_of(SIGNS), space0, column(), row()))));
    verify(route, |text: &str| text.contains(' ')).map(unspaced).map(Token::Word).parse(input)
}

/// `input` is the rest of a line, and begins with no space. Any character begins some token.
pub fn token(input: &str) -> Parsed<'_> {
    let nag = |digits: &str| digits.parse().map_or_else(|_| Token::Comment(format!("${digits}")), Token::Nag);
    // PDN may put a move's mark in brackets.
    let bracketed = delimited(char('('), is_a("!?"), char(')')).map(|mark: &str| Token::Word(mark.into()));
    alt((
        number,
        setup,
        word,
        tag,
        delimited(char('['), is_not("\"]"), char(']')).map(|text: &str| Token::Bracketed(text.into())),
        (char('['), rest).map(|_| Token::BadTag),
        comment,
        preceded(char(';'), rest).map(|text: &str| Token::Comment(text.into())),
        preceded(char('$'), digit0).map(nag),
        bracketed,
        char('(').map(|_| Token::Open),
        char(')').map(|_| Token::Close),
        anychar.map(|_| Token::ReadError("a comment is closed that was never opened")),
    ))
    .parse(input)
}

pub fn ends_in_result(text: &str) -> bool {
    text.split_whitespace()
        .next_back()
        .is_some_and(|word| ["*", "1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1"].contains(&word))
}

fn is_move(word: &str) -> bool {
    let is_prose = |mv: &str| mv.bytes().all(|byte| byte.is_ascii_digit()) || mv.contains(|c| ('i'..='w').contains(&c));
    marks::split(word).mv.is_some_and(|mv| marks::is_safe(mv) && !is_prose(mv))
}

/// A comment that lacks its `}` swallows numbered moves and then the `{` of the next comment. If `comment` looks like
/// that, this returns the last move number in it.
pub fn runs_on(comment: &str) -> Option<MoveNumber> {
    let (before, _) = comment.rsplit_once('{')?;
    let numbered = |word| match number(word) {
        Ok((_, Token::Number(number))) if number.dots > 0 => Some(number),
        _ => None,
    };
    let last = before.split_whitespace().next_back()?.rsplit('.').next()?;
    before.split_whitespace().rev().find_map(numbered).filter(|_| is_move(last))
}

/// Whether some text between two games is the start of movetext, with no tags before it.
fn opens_movetext(text: &str, is_result: fn(&str) -> bool) -> bool {
    let is_first_move = |text| matches!(token(text), Ok((_, Token::Word(word))) if is_move(&word) && !is_result(&word));
    match token(text) {
        Ok((rest, Token::Number(number))) => number.dots > 0 || is_first_move(rest.trim_start()),
        Ok((_, Token::Setup(_))) => true,
        _ => is_first_move(text),
    }
}

/// The tokens of a file, each with its line number.
pub struct Tokens {
    input: Input,
    syntax: Syntax,
    line: Line,
    at: usize,
    peeked: Option<(usize, Token)>,
    /// The lines that begin with `%`, since they were last taken, and their size.
    escaped_lines: (Vec<String>, usize),
}

impl Tokens {
    pub fn new(input: Input, syntax: Syntax) -> Self {
        Self { input, syntax, line: Line::default(), at: 0, peeked: None, escaped_lines: Default::default() }
    }

    pub fn peek(&mut self) -> Option<&(usize, Token)> {
        if self.peeked.is_none() {
            self.peeked = self.read();
        }
        self.peeked.as_ref()
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(&(usize, Token)) -> bool) -> Option<(usize, Token)> {
        if self.peek().is_some_and(wanted) { self.peeked.take() } else { None }
    }

    pub fn take_escaped_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.escaped_lines).0
    }

    /// Reads on between two games, and returns the next comment or the next stretch of a line that begins no game.
    /// `depth` counts the brackets that such text has left open. Moves inside those brackets begin no game.
    pub fn next_remark(&mut self, is_result: fn(&str) -> bool, depth: &mut usize) -> Option<(usize, String)> {
        if self.peeked.is_some() || self.line.is_damaged {
            return None;
        }
        self.skip_space()?;
        let rest = &self.line.text[self.at..];
        if *depth == 0 && (rest.starts_with('{') || is_comment(rest)) {
            let (line, token) = self.next_if(|(_, token)| matches!(token, Token::Comment(_)))?;
            return if let Token::Comment(text) = token { Some((line, text)) } else { None };
        }
        if tag(rest).is_ok() || *depth == 0 && (rest.starts_with('[') || opens_movetext(rest, is_result)) {
            return None;
        }
        let next_tag = rest.find('[').filter(|&at| tag(&rest[at..]).is_ok());
        let next_moves = rest.find(" 1.").filter(|&at| *depth == 0 && !rest[..at].contains(['(', '{']));
        let next_moves = next_moves.filter(|at| rest[at + 3..].split_whitespace().next().is_some_and(is_move));
        let text = &rest[..next_tag.into_iter().chain(next_moves).min().unwrap_or(rest.len())];
        *depth = (*depth + text.matches(['(', '{']).count()).saturating_sub(text.matches([')', '}']).count());
        self.at += text.len();
        Some((self.line.number, text.into()))
    }

    /// Whether the next word stands on a later line than `line`, and is a word of prose and no move.
    pub fn is_before_prose(&mut self, line: usize) -> bool {
        let has_later_line = self.peeked.is_none() && self.skip_space().is_some() && self.line.number > line;
        let word = self.line.text[self.at..].split_whitespace().next().filter(|_| has_later_line);
        word.is_some_and(|word| word.starts_with(char::is_alphabetic) && !is_move(word))
    }

    /// Moves on to the start of the next token, if there is one.
    fn skip_space(&mut self) -> Option<()> {
        while self.line.text[self.at..].trim_start().is_empty() {
            (self.line, self.at) = (self.input.next()?, 0);
            if self.line.text.trim_start().starts_with('%') {
                let (line, (lines, bytes)) = (std::mem::take(&mut self.line), &mut self.escaped_lines);
                *bytes += line.text.len();
                lines.extend((self.input.wants_notes && *bytes <= MOST_BYTES).then(|| one_line(line.text.trim())));
            }
        }
        self.at = self.line.text.len() - self.line.text[self.at..].trim_start().len();
        Some(())
    }

    /// Reads the further lines of a comment. A comment that is never closed ends before the next game's tags, so that
    /// it spoils one game only.
    fn close(&mut self, mut comment: String) -> Token {
        let (mut follows_gap, mut follows_result) = (false, ends_in_result(&comment));
        let opens_game = |line: &Line, follows_gap: bool, follows_result: bool| match tag(&line.text) {
            Ok((_, Token::Tag(name, _))) => follows_gap || follows_result || name == "Event",
            _ => follows_gap && follows_result && line.text.starts_with("1."),
        };
        while let Some(line) = self.input.next_if(|line| !opens_game(line, follows_gap, follows_result)) {
            let end = line.text.find('}');
            comment.extend(["\n", &line.text[..end.unwrap_or(line.text.len())]]);
            follows_gap = line.text.trim().is_empty();
            follows_result = follows_gap && follows_result || ends_in_result(&line.text);
            if let Some(end) = end {
                (self.line, self.at) = (Line { is_damaged: self.line.is_damaged || line.is_damaged, ..line }, end + 1);
                return Token::Comment(comment);
            }
            self.line.is_damaged |= line.is_damaged;
            if comment.len() > MOST_BYTES {
                return Token::ReadError(TOO_LARGE);
            }
        }
        Token::ReadError(UNCLOSED)
    }

    fn read(&mut self) -> Option<(usize, Token)> {
        // The fault follows its line's first token, which may be the one that opens a new game.
        if std::mem::take(&mut self.line.is_damaged) {
            return Some((self.line.number, Token::ReadError(DAMAGED)));
        }
        self.skip_space()?;
        let (number, rest) = (self.line.number, &self.line.text[self.at..]);
        let opens_line = self.line.text[..self.at].trim_end().is_empty();
        let (after, token) = match rest.strip_prefix('#').or(rest.strip_prefix("//")).filter(|_| opens_line) {
            Some(remark) => ("", Token::Comment(remark.into())),
            None if self.syntax == Syntax::Pdn => spaced_move.or(token).parse(rest).ok()?,
            None => token(rest).ok()?,
        };
        self.at = self.line.text.len() - after.len();
        let token = if let Token::Unclosed(comment) = token { self.close(comment) } else { token };
        Some(match token {
            // In the middle of a line, a bad tag cannot be the start of the next game.
            Token::BadTag if !opens_line => (number, Token::ReadError(BAD_TAG)),
            token => (number, token),
        })
    }
}
