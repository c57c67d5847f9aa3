//! The line formats that many games' files share.

use super::Case;
use crate::model::MAX_PLY;
use crate::model::notation::quote;

/// Reads the line that every game accepts: `TEXT` or `startpos`, then perhaps `moves ...`, and then perhaps
/// perft counts such as `;D1 20`.
pub fn plain(line: &str) -> Result<Case, String> {
    let (text, rest) = line.split_once(';').unwrap_or((line, ""));
    let mut case = position(text);
    for part in rest.split(';').map(str::trim).filter(|part| !part.is_empty()) {
        case.perft.push(perft(part)?.ok_or_else(|| format!("expected a count such as D1 20, found {}", quote(part)))?);
    }
    Ok(case)
}

/// Reads the arguments of the protocol's `position` command. The words `position` and `fen` are optional.
pub fn position(text: &str) -> Case {
    let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
    let words = text.split_whitespace().map(|word| word.trim_matches('"'));
    let words: Vec<_> = words.skip_while(|word| is(word, "position") || is(word, "fen")).collect();
    let (start, moves) = words.split_at(words.iter().position(|word| is(word, "moves")).unwrap_or(words.len()));
    let start = Some(start.join(" ")).filter(|start| !is(start, "startpos"));
    Case { start, moves: moves.get(1..).unwrap_or_default().join(" "), ..Case::default() }
}

/// Whether a line begins at the start position, and so is in this format.
pub fn is_start(line: &str) -> bool {
    line.split([' ', ';', '"']).take(3).any(|word| word.eq_ignore_ascii_case("startpos"))
}

/// Reads a perft count such as `D3 8902`. Returns None if the text does not begin with `D` and a number.
pub fn perft(part: &str) -> Result<Option<(usize, u64)>, String> {
    let (name, count) = part.split_once(char::is_whitespace).unwrap_or((part, ""));
    let Some(depth) = name.strip_prefix(['D', 'd']).and_then(|depth| depth.parse().ok()) else { return Ok(None) };
    match count.trim().parse() {
        Ok(count) if depth <= MAX_PLY => Ok(Some((depth, count))),
        _ => Err(format!("expected a depth up to {MAX_PLY} and its count, found {}", quote(part))),
    }
}
