//! SGF, version 4.

use super::{COLOURS, MARKS, header, property};
use crate::model::{NotationError, Style};
use crate::records::{
    GameRecord, GameResult, Property, RecordedMove, Refereed, Syntax, Termination, flatten, one_line,
};

/// The `AP` of the records that we write. It tells a reader that their komi is in points.
pub const APPLICATION: &str = concat!("Secateur:", env!("CARGO_PKG_VERSION"));

pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// The values are already escaped. Those of one name follow it together.
fn properties(all: &[Property]) -> String {
    let value = |(_, value): &Property| format!("[{value}]");
    let same_name = |same: &[Property]| same[0].0.clone() + &same.iter().map(value).collect::<String>();
    all.chunk_by(|one, other| one.0 == other.0).map(same_name).collect()
}

pub fn write_sgf<G: Refereed>(record: &GameRecord, start: &G) -> Result<String, NotationError> {
    let mut tags = if record.read_as == Some(Syntax::Sgf) { record.tags.clone() } else { root(record, start) };
    tags.extend(record.comment.iter().map(|comment| property("C", escape(comment))));
    let mut text = format!("(;{}", properties(&tags));
    nodes(&record.moves, &mut start.clone(), record.style, &mut text)?;
    Ok(text + ")\n")
}

fn root<G: Refereed>(record: &GameRecord, start: &G) -> Vec<Property> {
    let mut tags = vec![property("FF", 4), property("CA", "UTF-8"), property("AP", APPLICATION)];
    tags.extend(flatten(start.setup_tags(record.style)));
    tags.extend(header(record, &[("Event", "EV"), ("Site", "PC"), ("Round", "RO")]));
    tags.extend(record.result.iter().flat_map(|end| [property("RE", result(end)), property("GC", &end.reason)]));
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
fn nodes<G: Refereed>(
    moves: &[RecordedMove],
    position: &mut G,
    style: Style,
    text: &mut String,
) -> Result<(), NotationError> {
    let mut forks = Vec::new();
    for mv in moves {
        mv.set_up(position, style)?;
        if mv.is_implied {
            mv.play(position, style)?;
            continue;
        }
        let mut branches = String::new();
        for line in mv.variations.iter().filter(|line| !line.is_empty()) {
            branches.push('(');
            nodes(line, &mut *Box::new(position.clone()), style, &mut branches)?;
            branches.push(')');
        }
        if !branches.is_empty() {
            text.push('(');
            forks.push(branches);
        }
        let colour = COLOURS[position.mover().index()];
        let mut all = Vec::from_iter(mv.play(position, style)?.map(|spelled| property(colour, spelled)));
        all.extend(mv.properties.iter().cloned());
        let marks = mv.marks.iter().filter_map(|&mark| MARKS.get(usize::from(mark).checked_sub(1)?));
        all.extend(marks.map(|(name, value)| property(name, value)));
        all.extend(mv.remarks().map(|remarks| property("C", escape(&remarks))));
        text.extend(["\n;", &properties(&all)]);
    }
    text.extend(forks.iter().rev().flat_map(|branches| [")", branches]));
    Ok(())
}
