//! Writing SGF, version 4.

use super::tokens::looks_unclosed;
use super::{COLOURS, MARKS, header, property};
use crate::records::spelling::SpelledMove;
use crate::records::{GameRecord, GameResult, Property, Syntax, Tag, Termination, flatten, one_line};

/// The `AP` of the records that we write. It tells a reader that their komi is in points.
pub const APPLICATION: &str = concat!("Secateur:", env!("CARGO_PKG_VERSION"));

pub fn escape(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace(']', "\\]");
    // An escaped `[` shows that text such as `;B[aa` is no move.
    if looks_unclosed(&escaped) { escaped.replace('[', "\\[") } else { escaped }
}

/// Writes properties whose values are already escaped. Neighbours of the same name share it, as in `AB[aa][bb]`.
fn properties(all: &[Property]) -> String {
    let value = |(_, value): &Property| format!("[{value}]");
    let same_name = |same: &[Property]| same[0].0.clone() + &same.iter().map(value).collect::<String>();
    all.chunk_by(|one, other| one.0 == other.0).map(same_name).collect()
}

/// `setup` holds the properties that name the game and set up its start position.
pub fn write_sgf(record: &GameRecord, setup: Vec<Tag>, moves: &[SpelledMove]) -> String {
    let mut tags = if record.read_as == Some(Syntax::Sgf) { record.tags.clone() } else { root(record, setup) };
    if let Some(end) = &record.result {
        tags.push(property("RE", result(end)));
        // A node has each property once, and a record that was read may have a `GC` of its own.
        tags.extend(record.tag("GC").is_none().then(|| property("GC", escape(&one_line(&end.reason)))));
    }
    tags.extend(record.comment.iter().map(|comment| property("C", escape(comment))));
    format!("(;{}{})\n", properties(&tags), nodes(moves))
}

fn root(record: &GameRecord, setup: Vec<Tag>) -> Vec<Property> {
    let mut tags = vec![property("FF", 4), property("CA", "UTF-8"), property("AP", APPLICATION)];
    tags.extend(flatten(setup));
    tags.extend(header(record, &[("Event", "EV"), ("Site", "PC"), ("Round", "RO"), ("TM", "TM"), ("OT", "OT")]));
    tags.into_iter().map(|(name, value)| (name, escape(&one_line(&value)))).collect()
}

fn result(result: &GameResult) -> String {
    let margin = match (result.lead, result.termination) {
        (Some(lead), _) => lead.abs().to_string(),
        (None, Termination::Resignation | Termination::Adjudication) => "R".into(),
        (None, Termination::Time) => "T".into(),
        (None, Termination::IllegalMove | Termination::Abandoned) => "F".into(),
        (None, Termination::Normal) => String::new(),
    };
    result.outcome.choose([Some("W"), None, Some("B")]).map_or("0".into(), |winner| format!("{winner}+{margin}"))
}

/// At a move with variations the tree forks, and the rest of the line is its first branch.
fn nodes(moves: &[SpelledMove]) -> String {
    let (mut text, mut forks) = (String::new(), Vec::new());
    for SpelledMove { recorded: mv, mover, text: spelled, variations } in moves {
        let lines = variations.iter().filter(|line| !line.is_empty());
        let branches: String = lines.map(|line| format!("({})", nodes(line))).collect();
        if !branches.is_empty() {
            text.push('(');
            forks.push(branches);
        }
        let mut all = Vec::from_iter(spelled.iter().map(|spelled| property(COLOURS[mover.index()], spelled)));
        all.extend(mv.properties.iter().cloned());
        let marks = mv.marks.iter().filter_map(|&mark| MARKS.get(usize::from(mark).checked_sub(1)?));
        all.extend(marks.map(|(name, value)| property(name, value)));
        all.extend(mv.remarks().map(|remarks| property("C", escape(&remarks))));
        text.extend(["\n;", &properties(&all)]);
    }
    text.extend(forks.iter().rev().flat_map(|branches| [")", branches]));
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::input::Input;
    use crate::records::sgf::Games;

    #[test]
    fn text_that_ends_like_a_move_or_a_game_stays_text() {
        for text in ["a;W[b", "]\\;B[", "see (;GM[1"] {
            let mut games = Games::new(Input::of(&format!("(;FF[4]C[{}];B[aa])", escape(text))));
            assert_eq!(games.next().unwrap().unwrap().record.comment.as_deref(), Some(text));
        }
    }
}
