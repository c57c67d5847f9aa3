//! The `nom` parsers that the dialects share. Any white space separates words.

use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize, rest, verify};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

pub type Parsed<'a, T> = IResult<&'a str, T, ()>;

pub fn word(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

/// Matches a whole word, in any letter case.
pub fn keyword<'a>(name: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// Takes the words before the first one that `ends` accepts, or all of them. The spacing between them is kept.
pub fn words_until<'a>(ends: impl Fn(&str) -> bool) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    recognize(many0_count(verify(word, move |found: &str| !ends(found)))).map(str::trim)
}

pub fn remainder(input: &str) -> Parsed<'_, &str> {
    rest.map(str::trim).parse(input)
}

/// Parses a word that is a whole number. A number that is too large saturates.
pub fn integer(input: &str) -> Parsed<'_, i64> {
    let digits = all_consuming((opt(one_of("+-")), digit1));
    let value = |(sign, digits): (_, &str)| digits.parse().unwrap_or(i64::MAX) * if sign == Some('-') { -1 } else { 1 };
    word.and_then(digits).map(value).parse(input)
}

pub fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)).map_or(text, str::trim)
}

/// Parses an option's `name NAME [value VALUE]`.
pub fn setting(input: &str) -> Parsed<'_, (&str, &str)> {
    let name = preceded(keyword("name"), words_until(|word| word.eq_ignore_ascii_case("value")));
    let value = opt(preceded(keyword("value"), remainder)).map(|value| unquoted(value.unwrap_or_default()));
    (name, value).parse(input)
}
