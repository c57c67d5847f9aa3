//! Files of Othello positions.

use super::Othello;
use crate::model::notation::quote;
use crate::records::suite::lines::{perft, position};
use crate::records::suite::{Case, Claim, Entries, Source, Suite, each_line};

impl Suite for Othello {
    fn read(text: &str, _: &Source) -> Result<Entries, String> {
        each_line(text, obf)
    }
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
