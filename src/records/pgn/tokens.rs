//! The tokens of PGN and PDN, as programs and people really write them.

use nom::branch::alt;
use nom::bytes::complete::{is_a, take_till, take_till1, take_while1};
use nom::character::complete::{anychar, char, digit0, digit1, one_of, space0, space1};
use nom::combinator::{opt, recognize, value};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag(&'a str, &'a str),
    BadTag,
    /// A move's number, and whether its dots say that the second player moves.
    Number(&'a str, bool),
    /// A move, a mark or a result.
    Word(&'a str),
    Open,
    Close,
    /// A comment or a numeric annotation.
    Aside,
    Fault(&'static str),
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// Many programs leave the quotes within a value unescaped, so it ends only at a quote before `]`.
pub fn tag(input: &str) -> Parsed<'_, Token<'_>> {
    let name = take_while1(|letter: char| letter.is_alphanumeric() || letter == '_');
    let (rest, name) = delimited((char('['), space0), name, (space0, char('"'))).parse(input)?;
    let mut is_escaped = false;
    for (at, letter) in rest.char_indices().take_while(|&(_, letter)| letter != '\n') {
        let after = || rest[at + 1..].trim_start_matches(' ').strip_prefix(']');
        // A backslash before the line's last quote can only belong to the value.
        let ends = |after: &&str| !is_escaped || after.is_empty() || after.starts_with('\n');
        if let Some(after) = (letter == '"').then(after).flatten().filter(ends) {
            return Ok((after, Token::Tag(name, &rest[..at])));
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    Err(nom::Err::Error(()))
}

/// One that is never closed ends before the next game's tags, so that it spoils one game only.
fn comment(input: &str) -> Parsed<'_, Token<'_>> {
    let (mut rest, _) = char('{').parse(input)?;
    loop {
        let (after, text) = take_till(|letter| letter == '}' || letter == '\n').parse(rest)?;
        if let Some(after) = after.strip_prefix('}') {
            return Ok((after, Token::Aside));
        }
        rest = after.strip_prefix('\n').unwrap_or(after);
        let opens_game = |(_, token)| text.trim().is_empty() || matches!(token, Token::Tag("Event", _));
        if rest.is_empty() || tag(rest).is_ok_and(opens_game) {
            return Ok((rest, Token::Fault("a comment is never closed")));
        }
    }
}

fn number(input: &str) -> Parsed<'_, Token<'_>> {
    let dots = (is_a(".…"), opt((space1, is_a(".…"))));
    (digit1, recognize(dots)).map(|(digits, dots)| Token::Number(digits, dots != ".")).parse(input)
}

fn word(input: &str) -> Parsed<'_, Token<'_>> {
    // Old PDN pads its squares to line them up, as in `1- 7`.
    let padded = recognize((digit1, one_of("-x"), space1, digit1));
    let promotion = (char('('), one_of("QRBNqrbn"), char(')'));
    let plain =
        recognize((take_till1(|letter: char| letter.is_whitespace() || "{}()[;$".contains(letter)), opt(promotion)));
    alt((padded, plain)).map(Token::Word).parse(input)
}

/// `input` begins with no space. Any character begins some token.
pub fn token(input: &str) -> Parsed<'_, Token<'_>> {
    let rest_of_line = || take_till(|letter| letter == '\n');
    alt((
        tag,
        value(Token::BadTag, preceded(char('['), rest_of_line())),
        comment,
        value(Token::Aside, preceded(char(';'), rest_of_line())),
        value(Token::Aside, preceded(char('$'), digit0)),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
        number,
        word,
        value(Token::Fault("a comment is closed that was never opened"), anychar),
    ))
    .parse(input)
}
