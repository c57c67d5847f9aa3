//! PGN's export format, and PDN 3.0, which differs from it only in how a game ends.

use crate::model::{NotationError, Player, Style};
use crate::records::{GameRecord, Recorded, RecordedMove, Syntax, Termination, one_line};

const LINE_WIDTH: usize = 79;
/// The tags that PGN requires first, and that a record has no field for.
const ROSTER: [&str; 3] = ["Event", "Site", "Round"];

pub fn write<G: Recorded>(record: &GameRecord, start: &G) -> Result<String, NotationError> {
    let (result, terminator) = match (G::SYNTAX, &record.result) {
        // A result such as 1-1 could be taken for a move, so PDN ends every game with a star.
        (Syntax::Pdn, Some(result)) => (result.outcome.choose(["0-2", "1-1", "2-0"]), "*"),
        _ => (record.result_text(), record.result_text()),
    };
    let [event, site, round] = ROSTER.map(|name| (name, record.tag(name).unwrap_or("?")));
    let date = record.date.map_or("????.??.??".into(), |date| date.strftime("%Y.%m.%d").to_string());
    let [white, black] = &record.players;
    let setup = start.setup_tags(record.style);

    let mut tags = vec![event, site, ("Date", &date), round, ("White", white), ("Black", black), ("Result", result)];
    tags.extend(setup.iter().flat_map(|(name, values)| values.iter().map(|value| (*name, value.as_str()))));
    let others = record.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    tags.extend(others.filter(|(name, _)| !ROSTER.contains(name)));
    tags.extend(record.result.iter().map(|result| ("Termination", termination(result.termination))));

    let mut tokens = Vec::new();
    movetext(&record.moves, start.clone(), start.move_number(), record.style, &mut tokens)?;
    tokens.extend(record.result.iter().map(|result| comment(&result.reason)));
    tokens.push(terminator.into());

    let quoted = |value| one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
    let header: Vec<_> = tags.iter().map(|(name, value)| format!("[{name} \"{}\"]", quoted(value))).collect();
    Ok(format!("{}\n\n{}\n\n", header.join("\n"), wrap(&tokens)))
}

fn termination(termination: Termination) -> &'static str {
    match termination {
        Termination::Normal | Termination::Resignation => "normal",
        Termination::Adjudication => "adjudication",
        Termination::Time => "time forfeit",
        Termination::IllegalMove => "rules infraction",
        Termination::Abandoned => "abandoned",
    }
}

/// A comment has no way to escape a brace.
fn comment(text: &str) -> String {
    format!("{{{}}}", one_line(text).replace('{', "(").replace('}', ")"))
}

fn movetext<G: Recorded>(
    moves: &[RecordedMove],
    mut position: G,
    mut number: usize,
    style: Style,
    tokens: &mut Vec<String>,
) -> Result<(), NotationError> {
    let mut is_interrupted = true;
    for mv in moves {
        let before = position.clone();
        let spelled = mv.play(&mut position, style)?;
        tokens.push(match before.mover() {
            Player::First => format!("{number}. {spelled}"),
            Player::Second if is_interrupted => format!("{number}... {spelled}"),
            Player::Second => spelled,
        });
        let length = tokens.len();
        tokens.extend(mv.remarks().as_deref().map(comment));
        for line in &mv.variations {
            tokens.push("(".into());
            movetext(line, before.clone(), number, style, tokens)?;
            tokens.push(")".into());
        }
        // PDN lets the number be left out after a comment, and some of its readers stumble over it.
        is_interrupted = !mv.variations.is_empty() || tokens.len() > length && matches!(G::SYNTAX, Syntax::Pgn);
        number += before.mover().index();
    }
    Ok(())
}

/// A comment is never broken, since its next line could begin with `%` or `[` and be misread.
fn wrap(tokens: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for token in tokens {
        match lines.last_mut() {
            Some(line) if line.len() + token.len() < LINE_WIDTH => line.extend([" ", token]),
            _ => lines.push(token.clone()),
        }
    }
    lines.join("\n")
}
