//! Files of draughts positions.

use super::Draughts;
use crate::model::notation::quote;
use crate::model::{MAX_PLY, Notation, Style};
use crate::records::pgn::{self, TextGame};
use crate::records::suite::lines::plain;
use crate::records::suite::replay::{self, Replay};
use crate::records::suite::{Case, Entries, Entry, Source, Suite, each_line, listed};
use crate::records::table::{cells, fields};

impl Suite for Draughts {
    fn read(text: &str, _: &Source) -> Result<Entries, String> {
        if pgn::is_pgn(text) { listed(pdn(text)) } else { each_line(text, fen_or_row) }
    }
}

/// A PDN FEN, or a table's row: a name, the FEN, and its counts from depth 1 on.
fn fen_or_row(line: &str) -> Result<Case, String> {
    let cells = cells(line, true);
    let words: Vec<_> = cells.iter().flat_map(|cell| cell.split_whitespace()).filter(|&word| word != ",").collect();
    let is_counts = |word: &str| word.chars().all(|c| c.is_ascii_digit() || c == ',');
    match words[..] {
        [ref name @ .., fen, counts] if fen.matches(':').count() >= 2 && !fen.ends_with(',') && is_counts(counts) => {
            let counts = fields(counts)
                .into_iter()
                .map(|count| count.parse().map_err(|_| format!("count {} is too large", quote(&count))));
            let perft = (1..=MAX_PLY).zip(counts.collect::<Result<Vec<_>, _>>()?).collect();
            let id = Some(name.join(" ").trim_end_matches(',').to_owned()).filter(|name| !name.is_empty());
            Ok(Case { id, perft, ..Case::at(fen) })
        }
        _ => plain(line.trim_end_matches('.')),
    }
}

/// PDN's numbers for other rules than the international ones.
const VARIANTS: [(&str, &str); 13] = [
    ("21", "English"),
    ("22", "Italian"),
    ("23", "American pool"),
    ("24", "Spanish"),
    ("25", "Russian"),
    ("26", "Brazilian"),
    ("27", "Canadian"),
    ("28", "Portuguese"),
    ("29", "Czech"),
    ("30", "Turkish"),
    ("31", "Thai"),
    ("40", "Frisian"),
    ("41", "Spantsiretti"),
];

fn start(game: &TextGame) -> Result<Replay<Draughts>, String> {
    let variant =
        game.tag("Variant").filter(|name| !["standard", "from position"].contains(&&*name.to_ascii_lowercase()));
    let refusal = |name| Err(format!("{name} is not played here, only international draughts"));
    match (game.tag("GameType").and_then(|value| value.split(',').next()).map(str::trim), variant) {
        (None | Some("20"), None) => Replay::of_tags(game),
        (_, Some(name)) => refusal(format!("the variant {}", quote(name))),
        (Some(number), None) => match VARIANTS.iter().find(|(known, _)| *known == number) {
            Some((_, name)) => refusal(format!("{name} draughts (GameType {number})")),
            None => refusal(format!("GameType {}", quote(number))),
        },
    }
}

/// Each game stands for the position at the end of its main line.
fn pdn(text: &str) -> Vec<Entry> {
    let is_result = |word: &str| ["*", "2-0", "0-2", "1-1", "0-0", "1-0", "0-1", "1/2-1/2"].contains(&word);
    let play = |replay: &mut Replay<Draughts>, word: &str| {
        replay.position.parse_move(&word.replace(' ', "").replace(':', "x"), Style::PLAIN).map(|mv| replay.play(mv))
    };
    pgn::games(text, is_result).map(|game| replay::entry(&game, start(&game), play)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draughts_positions_come_bare_in_tables_or_in_tags() {
        let row = fen_or_row("two men\tW:W31,32:B1\t4,8").unwrap();
        assert_eq!((row.id.as_deref(), row.start.as_deref()), (Some("two men"), Some("W:W31,32:B1")));
        assert_eq!(row.perft, [(1, 4), (2, 8)]);
        assert_eq!(fen_or_row("W:W31:B1, 2.").unwrap().start.as_deref(), Some("W:W31:B1, 2"));
        let [(line, Ok(case)), (_, Err(cause))] =
            &pdn("[Event \"?\"]\n[fen \"B:W31:B1.\"]\n1... 1- 6! 1-1\n[GameType \"21\"]")[..]
        else {
            panic!()
        };
        assert_eq!((*line, case.start.as_deref(), case.moves.trim()), (1, Some("B:W31:B1"), "1-6"));
        assert!(cause.contains("English"));
    }
}
