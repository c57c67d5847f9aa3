//! GGF: a game is one node, whose moves are among its properties. It has no variations and no escapes.

use std::time::Duration;

use super::tokens::{DAMAGED, Token, Tokens};
use super::{COLOURS, header, property};
use crate::model::{NotationError, Score};
use crate::records::input::Input;
use crate::records::replay::{self, Draft, ReadError};
use crate::records::{GameRecord, GameResult, Property, RecordedMove, Refereed, Syntax, Termination};
use crate::records::{append, find, flatten, one_line};

/// GGF gives every disc to the winner of a game that was not counted.
const WHOLE_BOARD: f32 = 64.0;
/// NBoard and NTest refuse a property that they do not know, but pass over this one.
const COMMENT: &str = "CO";

/// Makes text safe inside a value. Some readers look for the `;)` that ends a game before anything else.
fn text(text: &str) -> String {
    one_line(text).replace('[', "(").replace(']', ")").replace(";)", ",)").replace('\\', "/")
}

/// Reads `[[hours:]minutes:]seconds`.
pub fn ggf_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + decimal(part)?))?;
    (seconds >= 0.0).then(|| Duration::from_millis((1000.0 * seconds.min(1e9)).round() as u64))
}

/// Some programs write numbers in their user's locale, with a decimal comma.
fn decimal(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}

/// Reads `move[/score[/time]]`. The move itself stays as it was written.
pub fn ggf_move(value: &str) -> RecordedMove {
    let mut fields = value.split('/');
    let [name, score, time] = [(); 3].map(|()| fields.next().unwrap_or_default());
    let score = decimal(score).map(|discs| Score::estimate((100.0 * discs).round() as i32));
    RecordedMove { is_verbatim: true, score, time: ggf_time(time), ..RecordedMove::new(name.trim()) }
}

fn draft(line: usize, properties: Vec<Property>) -> Result<Draft, ReadError> {
    let mut record = GameRecord { read_as: Some(Syntax::Ggf), ..GameRecord::default() };
    for (name, value) in properties {
        match record.moves.last_mut() {
            // The colour stays among the move's properties, so that the game can check whose turn it is.
            _ if COLOURS.contains(&name.as_str()) => {
                record.moves.push(RecordedMove { properties: vec![(name, String::new())], ..ggf_move(&value) });
            }
            Some(last) if name == COMMENT || name == "C" => append(&mut last.comment, " ", &text(&value)),
            None if name == COMMENT || name == "C" => append(&mut record.comment, " ", &text(&value)),
            _ => record.tags.push((name, text(&value))),
        }
    }
    if record.moves.len() > replay::LONGEST_LINE {
        return Err((line, replay::TOO_LONG.into()));
    }
    record.players = ["PB", "PW"].map(|name| find(&record.tags, name).unwrap_or_default().into());
    Ok(Draft { line, lines: vec![line; record.moves.len()], record, notes: Vec::new() })
}

pub fn ggf_games(input: Input) -> impl Iterator<Item = Result<Draft, ReadError>> {
    let (mut tokens, mut begun, mut follows_fault) = (Tokens::new(input, Syntax::Ggf), None, false);
    std::iter::from_fn(move || {
        let first = begun.take().or_else(|| {
            tokens.seek_game();
            Some(tokens.next()?.0)
        })?;
        // The remains of a damaged game must not become a comment on the next one.
        let preface = Some(tokens.take_text_between()).filter(|_| !std::mem::take(&mut follows_fault));
        let mut properties = Vec::new();
        let fault = loop {
            match tokens.next() {
                Some((_, Token::Node(node))) if properties.len() <= replay::MOST_MOVES => properties.extend(node),
                Some((line, Token::Node(_))) => break (line, replay::TOO_MANY),
                Some((_, Token::Close)) => {
                    let is_damaged = std::mem::take(&mut tokens.has_damage);
                    let texts = [preface.unwrap_or_default(), tokens.trailing_text().0];
                    return Some(draft(first, properties).map(|mut draft| {
                        texts.iter().for_each(|words| append(&mut draft.record.comment, " ", &text(words)));
                        Draft { notes: Vec::from_iter(is_damaged.then(|| DAMAGED.into())), ..draft }
                    }));
                }
                Some((line, Token::ReadError(cause))) => break (line, cause),
                Some((line, Token::Stray)) => break (line, "text stands outside any property"),
                next @ (Some((_, Token::Open)) | None) => {
                    begun = next.map(|(line, _)| line);
                    break (first, "the game is never closed: a ;) is missing");
                }
            }
        };
        (follows_fault, tokens.has_damage) = (true, false);
        Some(Err((fault.0, fault.1.into())))
    })
}

/// Writes the game on one line.
pub fn write_ggf<G: Refereed>(record: &GameRecord, start: &G) -> Result<String, NotationError> {
    let mut tags = if record.read_as == Some(Syntax::Ggf) { record.tags.clone() } else { tags(record, start) };
    // Only the game's name tells a file of GGF from one of SGF.
    if tags.first().is_none_or(|(name, _)| name != "GM") {
        tags.retain(|(name, _)| name != "GM");
        tags.splice(..0, flatten(start.setup_tags(record.style)).filter(|(name, _)| name == "GM"));
    }
    let board = tags.iter().position(|(name, _)| name == "TY" || name == "BO").unwrap_or(tags.len());
    tags.splice(board..board, record.result.iter().map(|end| property("RE", result(end))));
    let comment = |comment: &Option<String>| comment.as_ref().map(|comment| property(COMMENT, comment));
    tags.extend(comment(&record.comment));
    let mut position = start.clone();
    for mv in &record.moves {
        let colour = COLOURS[position.mover().index()];
        let score = mv.score.map_or(String::new(), |score| format!("{:.2}", f64::from(score.0) / 100.0));
        let time = mv.time.map_or(String::new(), |time| format!("{:.3}", time.as_secs_f64()));
        let fields = format!("{}/{score}/{time}", mv.play(&mut position, record.style)?.unwrap_or_default());
        tags.push(property(colour, fields.trim_end_matches('/')));
        tags.extend(comment(&mv.comment));
    }
    Ok(format!("(;{};)\n", tags.iter().map(|(name, value)| format!("{name}[{}]", text(value))).collect::<String>()))
}

/// The game's name comes first, and its board just before the moves.
fn tags<G: Refereed>(record: &GameRecord, start: &G) -> Vec<Property> {
    let (mut tags, board): (Vec<_>, Vec<_>) =
        flatten(start.setup_tags(record.style)).partition(|(name, _)| name == "GM");
    tags.extend(header(record, &[("Event", "PC"), ("Date", "DT"), ("Clock", "TI")]));
    tags.extend(board);
    tags.into_iter().map(|(name, value)| (name, value.replace(';', ","))).collect()
}

fn result(result: &GameResult) -> String {
    let suffix = match result.termination {
        Termination::Normal => "",
        Termination::Time => ":t",
        _ => ":r",
    };
    format!("{:+.3}{suffix}", result.lead.unwrap_or(result.outcome.sign() as f32 * WHOLE_BOARD))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_and_a_time_may_have_a_decimal_comma() {
        let draft = ggf_games(Input::of("(;GM[Othello]B[f5/-1,25/1:02,5];)")).next().unwrap().unwrap();
        let mv = &draft.record.moves[0];
        assert_eq!((&*mv.text, mv.score, mv.time), ("f5", Some(Score(-125)), Some(Duration::from_millis(62_500))));
    }
}
