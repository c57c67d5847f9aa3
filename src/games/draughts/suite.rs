//! Files of draughts positions.

use super::Draughts;
use crate::model::MAX_PLY;
use crate::model::notation::quote;
use crate::records::suite::lines::{plain, tag};
use crate::records::suite::{Case, Entries, Entry, Source, Suite, content, each_line, listed};
use crate::records::table::{cells, fields};

impl Suite for Draughts {
    fn read(text: &str, _: &Source) -> Result<Entries, String> {
        if has_fen_tags(text) { listed(fen_tags(text)) } else { each_line(text, fen_or_row) }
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

fn has_fen_tags(text: &str) -> bool {
    content(text).next().is_some_and(|(_, line)| line.starts_with('['))
}

/// The set-up positions of a PDN file.
fn fen_tags(text: &str) -> Vec<Entry> {
    content(text)
        .filter_map(|(number, line)| Some((number, Ok(Case::at(tag(line, "FEN")?.trim_end_matches('.'))))))
        .collect()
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
        let (line, case) = fen_tags("[Event \"?\"]\n[fen \"B:W31:B1.\"]\n1. 1-6").remove(0);
        assert_eq!((line, case.unwrap().start.as_deref()), (2, Some("B:W31:B1")));
    }
}
