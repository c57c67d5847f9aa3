//! Files of Othello positions.

use super::{games, wthor};
use crate::model::notation::quote;
use crate::records::input::Input;
use crate::records::suite::lines::{is_start, perft, position};
use crate::records::suite::{Case, Claim, Entries, Source, each_line, streamed};
use crate::records::table::fields;
use crate::records::{Syntax, pgn, sgf};

pub(super) fn read_file(mut input: Input, source: &Source) -> Result<Entries, String> {
    if wthor::is_wthor(input.head()) {
        return streamed(wthor::games(input, source.path)?.map(games::entry));
    }
    let is_board = |line: &str| line.chars().filter(|&letter| "XOxo*-.".contains(letter)).count() >= 64;
    let syntax = |line: &str, titles| match line {
        _ if pgn::opens(line, titles) => Some(Syntax::Pgn),
        _ if sgf::opens(line) => Some(Syntax::Ggf),
        _ => (is_start(line) || transcript(line).is_some() || is_board(line)).then_some(Syntax::Lines),
    };
    let is_sgf = super::sgf::is_sgf(&String::from_utf8_lossy(input.head()).replace('\0', ""));
    if is_sgf {
        input.use_sections(sgf::game_start);
    }
    match input.sniff(syntax) {
        Some((first, Syntax::Ggf)) if is_sgf => streamed(sgf::Games::new(input.from(first)).map(super::sgf::entry)),
        Some((first, Syntax::Pgn)) => streamed(pgn::Games::new(input.from(first), games::PGN).map(games::entry)),
        Some((_, Syntax::Ggf)) => streamed(sgf::ggf_games(input).map(games::entry)),
        _ => each_line(input, |line| transcript(line).map_or_else(|| obf(line), Ok)),
    }
}

/// Reads a line of moves such as `f5d6c3`. It cannot be a position, since no position's text begins with a square.
fn transcript(line: &str) -> Option<Case> {
    let opens_with_square =
        matches!(line.trim_start_matches('"').as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', ..]);
    opens_with_square.then(|| Case { moves: fields(line).join(" "), ..Case::default() })
}

/// Reads a line of an `.obf` file: the position, and then `MOVE:DISCS` for some of its moves.
fn obf(line: &str) -> Result<Case, String> {
    let (text, rest) = line.split_once(';').unwrap_or((line, ""));
    let (mut case, mut scored) = (position(text), Vec::new());
    case.remarks.extend(Some(rest.trim().to_owned()).filter(|rest| !rest.is_empty()));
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
