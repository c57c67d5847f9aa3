//! Files of Othello positions.

use super::Othello;
use crate::model::notation::quote;
use crate::model::{Notation, Style};
use crate::records::pgn;
use crate::records::suite::lines::{perft, position};
use crate::records::suite::replay::{self, Replay};
use crate::records::suite::{Case, Claim, Entries, Entry, Source, Suite, each_line, listed};
use crate::records::table::fields;

impl Suite for Othello {
    fn read(text: &str, _: &Source) -> Result<Entries, String> {
        if pgn::is_pgn(text) {
            listed(games(text))
        } else {
            each_line(text, |line| transcript(line).map_or_else(|| obf(line), Ok))
        }
    }
}

/// Each game stands for the position at the end of its main line. Its result may be the count of discs.
fn games(text: &str) -> Vec<Entry> {
    let is_result =
        |word: &str| word == "*" || word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('-');
    let play = |replay: &mut Replay<Othello>, word: &str| {
        let is_pass = ["pass", "pa", "ps", "--"].iter().any(|pass| pass.eq_ignore_ascii_case(word));
        replay.position.implied_move().filter(|_| !is_pass).into_iter().for_each(|pass| replay.play(pass));
        replay.position.parse_move(if is_pass { "pass" } else { word }, Style::PLAIN).map(|mv| replay.play(mv))
    };
    pgn::games(text, is_result).map(|game| replay::entry(&game, Replay::of_tags(&game), play)).collect()
}

/// A game's moves, such as `f5d6c3`. No position's text begins with a square.
fn transcript(line: &str) -> Option<Case> {
    let opens_with_square =
        matches!(line.trim_start_matches('"').as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', ..]);
    opens_with_square.then(|| Case { moves: fields(line).join(" "), ..Case::default() })
}

/// `.obf`: the position, then `MOVE:DISCS` for some of its moves.
fn obf(line: &str) -> Result<Case, String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_othello_move_with_the_best_score_is_right() {
        let case = obf("--XO X; G8:+18; h1: 18; PS:-4; % a remark").unwrap();
        assert_eq!(case.start.as_deref(), Some("--XO X"));
        assert_eq!(case.claims, [Claim::Best(vec!["g8".into(), "h1".into()]), Claim::Score(1800)]);
        assert!(obf("--XO X; G8:many").unwrap_err().contains("'G8:many'"));
    }
}
