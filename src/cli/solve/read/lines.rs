//! Formats with one position a line.

use super::{content, fields};
use crate::cli::solve::case::{Case, Claim, Entry};
use crate::model::MAX_PLY;
use crate::model::notation::quote;

/// Any game: `TEXT` or `startpos`, perhaps `moves ...`, and perhaps counts such as `;D1 20`.
pub fn plain(line: &str) -> Result<Case, String> {
    let (text, rest) = line.split_once(';').unwrap_or((line, ""));
    let mut case = position(text);
    for part in rest.split(';').map(str::trim).filter(|part| !part.is_empty()) {
        case.perft.push(perft(part)?.ok_or_else(|| format!("expected a count such as D1 20, found {}", quote(part)))?);
    }
    Ok(case)
}

/// What follows `position` in the protocol; that word and `fen` may be there or not.
pub fn position(text: &str) -> Case {
    let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
    let words = text.split_whitespace().map(|word| word.trim_matches('"'));
    let words: Vec<_> = words.skip_while(|word| is(word, "position") || is(word, "fen")).collect();
    let (start, moves) = words.split_at(words.iter().position(|word| is(word, "moves")).unwrap_or(words.len()));
    let start = Some(start.join(" ")).filter(|start| !is(start, "startpos"));
    Case { start, moves: moves.get(1..).unwrap_or_default().join(" "), ..Case::default() }
}

/// Reads `D3 8902`. Anything that does not open with `D` and a number is none.
pub fn perft(part: &str) -> Result<Option<(usize, u64)>, String> {
    let (name, count) = part.split_once(char::is_whitespace).unwrap_or((part, ""));
    let Some(depth) = name.strip_prefix(['D', 'd']).and_then(|depth| depth.parse().ok()) else { return Ok(None) };
    match count.trim().parse() {
        Ok(count) if depth <= MAX_PLY => Ok(Some((depth, count))),
        _ => Err(format!("expected a depth up to {MAX_PLY} and its count, found {}", quote(part))),
    }
}

/// `.obf`: the position, then `MOVE:DISCS` for some of its moves.
pub fn othello(line: &str) -> Result<Case, String> {
    let (text, rest) = line.split_once(';').unwrap_or((line, ""));
    let (mut case, mut scored) = (position(text), Vec::new());
    let parts = rest.split('%').next().unwrap_or(rest).split(';');
    for part in parts.map(str::trim).filter(|part| !part.is_empty()) {
        let Some((mv, discs)) = part.split_once(':') else {
            case.perft.push(perft(part)?.ok_or_else(|| format!("expected MOVE:SCORE, found {}", quote(part)))?);
            continue;
        };
        let discs =
            discs.trim().parse::<i8>().map_err(|_| format!("expected a score in discs, found {}", quote(part)))?;
        let mv = mv.trim().to_ascii_lowercase();
        scored.push((if mv == "pa" || mv == "ps" { "pass".into() } else { mv }, i32::from(discs)));
    }
    if let Some(best) = scored.iter().map(|&(_, discs)| discs).max() {
        let moves = scored.into_iter().filter(|&(_, discs)| discs == best).map(|(mv, _)| mv).collect();
        case.claims = vec![Claim::Best(moves), Claim::Score(100 * best)];
    }
    Ok(case)
}

/// Pons' lines: the columns played, then 0 for a draw, or 22 less the winner's discs at the end.
pub fn connect_four(line: &str) -> Result<Case, String> {
    let words: Vec<_> = fields(line).collect();
    let Some((moves, rest)) = words.split_first().filter(|(moves, _)| moves.bytes().all(|b| b.is_ascii_digit())) else {
        return plain(line);
    };
    let claim = |word: &str| {
        let (score, played) = (i64::from(word.parse::<i8>().ok()?), moves.len() as i64);
        let winners_discs = if score > 0 { played / 2 } else { played - played / 2 };
        let left = 22 - score.abs() - winners_discs;
        if score == 0 { Some(Claim::Score(0)) } else { (left >= 0).then(|| Claim::Mate(left * score.signum())) }
    };
    let claims = match rest {
        [] => Some(Vec::new()),
        [score] => claim(score).map(|claim| vec![claim]),
        _ => None,
    };
    let claims =
        claims.ok_or_else(|| format!("expected a score that these moves allow, found {}", quote(&rest.join(" "))))?;
    Ok(Case { moves: (*moves).into(), claims, ..Case::default() })
}

/// A PDN FEN, or a table's row: a name, the FEN, and its counts from depth 1 on.
pub fn draughts(line: &str) -> Result<Case, String> {
    let words: Vec<_> = line.split(|c: char| c.is_whitespace() || ";|\"".contains(c)).collect();
    let words: Vec<_> = words.into_iter().filter(|word| !word.trim_matches(',').is_empty()).collect();
    let is_counts = |word: &str| word.chars().all(|c| c.is_ascii_digit() || c == ',');
    match words[..] {
        [ref name @ .., fen, counts] if fen.matches(':').count() >= 2 && !fen.ends_with(',') && is_counts(counts) => {
            let counts =
                fields(counts).map(|count| count.parse().map_err(|_| format!("count {} is too large", quote(count))));
            let perft = (1..=MAX_PLY).zip(counts.collect::<Result<Vec<_>, _>>()?).collect();
            let id = Some(name.join(" ").trim_end_matches(',').to_owned()).filter(|name| !name.is_empty());
            Ok(Case { id, perft, ..Case::at(fen) })
        }
        _ => plain(line.trim_end_matches('.')),
    }
}

/// The value of a line such as `[FEN "W:W31:B1"]`, if that is the tag's name.
pub fn tag<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (found, value) = line.strip_prefix('[')?.split_once('"')?;
    found.trim().eq_ignore_ascii_case(name).then(|| value.rsplit_once('"').map_or(value, |(value, _)| value))
}

pub fn has_fen_tags(text: &str) -> bool {
    content(text).next().is_some_and(|(_, line)| line.starts_with('['))
}

/// The set-up positions of a PDN file.
pub fn fen_tags(text: &str) -> Vec<Entry> {
    content(text)
        .filter_map(|(number, line)| Some((number, Ok(Case::at(tag(line, "FEN")?.trim_end_matches('.'))))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_othello_move_with_the_best_score_is_right() {
        let case = othello("--XO X; G8:+18; h1: 18; PS:-4; % a remark").unwrap();
        assert_eq!(case.start.as_deref(), Some("--XO X"));
        assert_eq!(case.claims, [Claim::Best(vec!["g8".into(), "h1".into()]), Claim::Score(1800)]);
        assert!(othello("--XO X; G8:many").unwrap_err().contains("'G8:many'"));
    }

    #[test]
    fn pons_scores_become_the_movers_own_moves() {
        // Each winner ends with four discs: at once, after the loser's move, and in two moves.
        for (line, claim) in [("121212 18", 1), ("22334 -18", -1), ("3344 18", 2), ("1212123 18", 1)] {
            assert_eq!(connect_four(line).unwrap().claims, [Claim::Mate(claim)], "{line}");
        }
        assert_eq!(connect_four("4453\t0").unwrap().claims, [Claim::Score(0)]);
        assert!(connect_four("4453 21").is_err() && connect_four("4453 x").is_err());
    }

    #[test]
    fn draughts_positions_come_bare_in_tables_or_in_tags() {
        let row = draughts("two men\tW:W31,32:B1\t4,8").unwrap();
        assert_eq!((row.id.as_deref(), row.start.as_deref()), (Some("two men"), Some("W:W31,32:B1")));
        assert_eq!(row.perft, [(1, 4), (2, 8)]);
        assert_eq!(draughts("W:W31:B1, 2.").unwrap().start.as_deref(), Some("W:W31:B1, 2"));
        let (line, case) = fen_tags("[Event \"?\"]\n[fen \"B:W31:B1.\"]\n1. 1-6").remove(0);
        assert_eq!((line, case.unwrap().start.as_deref()), (2, Some("B:W31:B1")));
    }
}
