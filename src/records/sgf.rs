//! SGF (FF[4]) and GGF: records made of `NAME[value]` properties.

use super::{GameRecord, GameResult, Recorded, RecordedMove, Tag, Termination, one_line, tag};
use crate::model::{NotationError, Style};

/// By player.
const COLOURS: [&str; 2] = ["B", "W"];
/// What GGF gives for a game that was not counted: every disc.
const WHOLE_BOARD: f32 = 64.0;

fn properties(tags: &[Tag], escape: fn(&str) -> String) -> String {
    let property = |(name, values): &Tag| {
        values.iter().fold(name.to_string(), |text, value| text + "[" + &escape(&one_line(value)) + "]")
    };
    tags.iter().filter(|(_, values)| !values.is_empty()).map(property).collect()
}

/// What both syntaxes say of a game, with the `renamed` tags under their new names.
fn header(record: &GameRecord, renamed: &[(&str, &'static str)]) -> Vec<Tag> {
    let mut tags: Vec<_> = renamed.iter().filter_map(|&(old, new)| Some(tag(new, record.tag(old)?))).collect();
    tags.extend(record.date.map(|date| tag("DT", date)));
    tags.extend([tag("PB", &record.players[0]), tag("PW", &record.players[1])]);
    tags
}

fn sgf_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

pub fn write_sgf<G: Recorded>(record: &GameRecord, start: &G) -> Result<String, NotationError> {
    let mut tags = vec![tag("FF", 4), tag("CA", "UTF-8")];
    tags.extend(start.setup_tags(record.style));
    tags.extend(header(record, &[("Event", "EV"), ("Site", "PC"), ("Round", "RO")]));
    tags.extend(record.result.iter().flat_map(|result| [tag("RE", sgf_result(result)), tag("GC", &result.reason)]));
    Ok(format!("(;{}{})\n", properties(&tags, sgf_text), nodes(&record.moves, start.clone(), record.style)?))
}

fn sgf_result(result: &GameResult) -> String {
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
fn nodes<G: Recorded>(moves: &[RecordedMove], mut position: G, style: Style) -> Result<String, NotationError> {
    let (mut text, mut forks) = (String::new(), Vec::new());
    for mv in moves {
        let branches = mv.variations.iter().filter(|line| !line.is_empty());
        let branches = branches.map(|line| Ok(format!("({})", nodes(line, position.clone(), style)?)));
        let branches = branches.collect::<Result<String, NotationError>>()?;
        if !branches.is_empty() {
            text.push('(');
            forks.push(branches);
        }
        let mut tags = vec![tag(COLOURS[position.mover().index()], mv.play(&mut position, style)?)];
        tags.extend(mv.remarks().map(|remarks| tag("C", remarks)));
        text.extend(["\n;", &properties(&tags, sgf_text)]);
    }
    Ok(forks.iter().rev().fold(text, |text, branches| text + ")" + branches))
}

/// GGF has no escapes, and some readers look for the `;)` that ends a game before anything else.
fn ggf_text(text: &str) -> String {
    text.replace('[', "(").replace(']', ")").replace(';', ",").replace('\\', "/")
}

/// A game a line. GGF has no place for variations, or for a comment on a move.
pub fn write_ggf<G: Recorded>(record: &GameRecord, start: &G) -> Result<String, NotationError> {
    // The game's name comes first, and its board just before the moves.
    let (mut tags, board): (Vec<_>, Vec<_>) =
        start.setup_tags(record.style).into_iter().partition(|(name, _)| *name == "GM");
    tags.extend(header(record, &[("Event", "PC"), ("Clock", "TI")]));
    tags.extend(record.result.iter().map(|result| tag("RE", ggf_result(result))));
    tags.extend(board);
    let mut position = start.clone();
    for mv in &record.moves {
        let colour = COLOURS[position.mover().index()];
        let score = mv.score.map_or(String::new(), |score| format!("{:.2}", f64::from(score.0) / 100.0));
        let time = mv.time.map_or(String::new(), |time| format!("{:.3}", time.as_secs_f64()));
        let fields = format!("{}/{score}/{time}", mv.play(&mut position, record.style)?);
        tags.push(tag(colour, fields.trim_end_matches('/')));
    }
    Ok(format!("(;{};)\n", properties(&tags, ggf_text)))
}

fn ggf_result(result: &GameResult) -> String {
    let suffix = match result.termination {
        Termination::Normal => "",
        Termination::Time => ":t",
        Termination::Resignation | Termination::Adjudication | Termination::IllegalMove | Termination::Abandoned => {
            ":r"
        }
    };
    format!("{:+.3}{suffix}", result.lead.unwrap_or(result.outcome.sign() as f32 * WHOLE_BOARD))
}
