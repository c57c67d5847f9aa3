//! Files of Connect Four positions.

use std::fs::File;

use crate::model::notation::quote;
use crate::records::input::Input;
use crate::records::suite::lines::plain;
use crate::records::suite::{Case, Claim, Entries, Source, each_row};
use crate::records::table::fields;

const FROM_ZERO: &str = "the file counts its columns from 0, and they must be counted from 1";
/// The highest score in Pons' files, which is that of a win with four discs.
const BEST_SCORE: i8 = 18;

pub(super) fn read_file(mut input: Input, source: &Source) -> Result<Entries, String> {
    // Lines that happen to lack a 0 would otherwise be read a column to the left.
    let has_zero = |line: &str| row(line).first().is_some_and(|moves| is_columns(moves) && moves.contains('0'));
    // A file is scanned to its end, and a pipe as far as it has arrived.
    let file = Some(source.path).filter(|path| path.is_file()).and_then(|path| File::open(path).ok());
    let mut is_from_zero = match file {
        Some(file) => Input::new(file).any(|line| line.text.contains('0') && has_zero(&line.text)),
        None => input.arrived().any(has_zero),
    };
    each_row(input, move |line| {
        if !is_from_zero && has_zero(line) {
            is_from_zero = true;
            return Err(format!("{FROM_ZERO}; the rows above were read as if they were"));
        }
        if is_from_zero && row(line).first().is_some_and(|moves| is_columns(moves)) {
            Err(FROM_ZERO.into())
        } else {
            pons(line)
        }
    })
}

/// Splits a line into fields. A row for the empty board has a blank first field, which is put back here.
fn row(line: &str) -> Vec<String> {
    let mut words = fields(line);
    let is_score = matches!(&words[..], [only] if only.parse::<i8>().is_ok_and(|score| (-BEST_SCORE..=BEST_SCORE).contains(&score)));
    if is_score && line.trim_start_matches([' ', '"']).starts_with([',', '\t', '|']) {
        words.insert(0, String::new());
    }
    words
}

fn is_columns(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads a line of Pascal Pons' test sets: the columns played, and then a score. That is 0 for a draw, or else
/// 22 less the winner's discs at the end, negated if the mover loses.
fn pons(line: &str) -> Result<Case, String> {
    let words = row(line);
    let Some((moves, rest)) = words.split_first().filter(|(moves, _)| is_columns(moves)) else {
        return plain(line.trim());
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
    Ok(Case {
        moves: moves.clone(),
        claims,
        remarks: Vec::from_iter(rest.iter().map(|score| format!("score {score}"))),
        ..Case::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pons_scores_become_the_movers_own_moves() {
        // Each winner ends with four discs: at once, after the loser's move, and in two moves.
        for (line, claim) in [("121212 18", 1), ("22334 -18", -1), ("3344 18", 2), ("1212123 18", 1)] {
            assert_eq!(pons(line).unwrap().claims, [Claim::Mate(claim)], "{line}");
        }
        assert_eq!(pons("4453\t0").unwrap().claims, [Claim::Score(0)]);
        assert!(
            [",1", "\t1"]
                .map(|line| pons(line).unwrap())
                .iter()
                .all(|case| case.moves.is_empty() && case.claims == [Claim::Mate(21)])
        );
        assert!(pons("4453 21").is_err() && pons("4453 x").is_err());
    }
}
