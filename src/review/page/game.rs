//! One reviewed game as the page takes it. `assets/data.js` describes the fields.

use serde_json::{Value, json};

use super::frames::{self, Cursor, Tiles};
use crate::engine::{GameId, Options, Position};
use crate::model::{NotationError, Player, for_player};
use crate::records::judgement::{Judgement, Severity};
use crate::records::notes::{own_mark, own_words};
use crate::records::summary::{Summary, player_name};
use crate::records::{GameRecord, RecordedMove, Syntax};
use crate::review::{ReviewedMove, rounded};

/// The first of these tags that says anything. PGN has question marks for what is unknown.
fn known_tag<'a>(record: &'a GameRecord, names: &[&str]) -> Option<&'a str> {
    let tags = names.iter().filter_map(|name| record.tag(name));
    tags.map(|value| value.trim_end_matches(['?', '.', '*'])).find(|value| !value.is_empty())
}

/// The players and the result.
pub fn title(record: &GameRecord, sides: [&str; 2]) -> String {
    let names = Player::BOTH.map(|player| player_name(record, player).unwrap_or(sides[player.index()].into()));
    let result = known_tag(record, &["Result", "RE"]).map_or(String::new(), |result| format!(", {result}"));
    names.join(" – ") + &result
}

pub fn describe(game: GameId, seed: u64, record: &GameRecord, moves: &[ReviewedMove]) -> Result<Value, NotationError> {
    let (conventions, options) = (game.conventions(), Options { seed, style: record.style, ..Options::default() });
    let mut cursor = Cursor::new(Position::new(game, record.start.as_deref(), &options)?);
    // Games that are written in PGN's way number their moves in pairs, and have scores that people know.
    let is_like_pgn = matches!(conventions.syntax, Syntax::Pgn | Syntax::Pdn);
    let mut number = cursor.position.first_move_number();
    let (board, mut tiles) = (frames::board(&cursor.position), Tiles::default());

    let mut plies = vec![json!({"frame": tiles.frame(&mut cursor)})];
    let mut comments = vec![Vec::from_iter(own_words(&record.comment))];
    let (mut reviewed, mut setup) = (moves.iter().peekable(), None);
    for (index, mv) in record.moves.iter().enumerate() {
        if let Some(text) = &mv.position {
            setup = Some(text);
        }
        if let Some(review) = reviewed.next_if(|review| review.judgement.index == index) {
            let mut ply = verdict(review, mv);
            if let Some(text) = setup.take() {
                cursor.position = Position::new(game, Some(text), &options)?;
                ply["setup"] = tiles.frame(&mut cursor);
            }
            if review.judgement.severity.is_some() {
                ply["lesson"] = lesson(review, &cursor, &mut tiles)?;
            }
            (ply["frame"], ply["number"]) = (tiles.step(&mut cursor, &mv.text)?, number.into());
            ply["score"] = is_like_pgn.then(|| review.judgement.eval(Player::First)).into();
            number += usize::from(!is_like_pgn || review.judgement.player == Player::Second);
            plies.push(ply);
            comments.push(Vec::new());
        }
        comments[plies.len() - 1].extend([&mv.preface, &mv.comment].into_iter().filter_map(own_words));
    }
    // PGN's lines are broken to fit a width, and only a blank line is the writer's own.
    let unwrap = |text: String| text.split("\n\n").map(|part| part.replace('\n', " ")).collect::<Vec<_>>().join("\n\n");
    for (ply, text) in plies.iter_mut().zip(comments.iter().map(|parts| parts.join("\n\n"))) {
        ply["comment"] = (!text.is_empty()).then(|| if is_like_pgn { unwrap(text) } else { text }).into();
    }

    let judgements: Vec<_> = moves.iter().map(|mv| mv.judgement.clone()).collect();
    plies[0]["chance"] = rounded(judgements.first().map_or(0.5, Judgement::chance_before), 3).into();
    let player = |player: Player| {
        let summary = Summary::of(player, &judgements);
        json!({
            "side": conventions.sides[player.index()],
            "name": player_name(record, player),
            "accuracy": summary.as_ref().map(|summary| summary.accuracy.round() as u32),
            "counts": summary.map(|summary| summary.counts).unwrap_or_default(),
        })
    };
    let about = [&["Event", "EV"], &["Date", "DT"]].map(|names| known_tag(record, names));
    let mut data = json!({
        "about": about.into_iter().flatten().collect::<Vec<_>>(),
        "players": Player::BOTH.map(player),
        "unit": conventions.lead_unit,
        "paired": is_like_pgn,
        "board": board,
        "tiles": tiles.list(),
        "plies": plies,
    });
    drop_nulls(&mut data);
    Ok(data)
}

/// What the review says of a move. The chances, the lead and the owners are for the first player.
fn verdict(ReviewedMove { judgement, owners, .. }: &ReviewedMove, mv: &RecordedMove) -> Value {
    let Judgement { player, lead, .. } = *judgement;
    let digit = |&owner: &f32| char::from(b'0' + (4.0 * (for_player(player, owner) + 1.0)).round() as u8);
    json!({
        "player": player.index(),
        "chance": rounded(judgement.chance_of(Player::First), 3),
        "loss": rounded(judgement.loss(), 3),
        "best": judgement.lines[0].moves[0] == mv.text,
        "mark": judgement.severity.map(Severity::name),
        "ownMark": own_mark(mv),
        "missedMate": judgement.missed_mate,
        "lead": lead.map(|lead| rounded(for_player(player, lead.after), 1)),
        "leadLost": lead.and_then(|lead| lead.lost_text()),
        "exact": lead.map(|lead| lead.is_exact),
        "owners": owners.as_ref().map(|owners| owners.iter().map(digit).collect::<String>()),
    })
}

/// The lines and the moves that the page offers at a marked move. The cursor stands before that move.
fn lesson(review: &ReviewedMove, cursor: &Cursor, tiles: &mut Tiles) -> Result<Value, NotationError> {
    let good: Result<Value, _> = review.good_lines.iter().map(|line| tiles.line(cursor, line)).collect();
    let refutation = tiles.line(cursor, &review.judgement.played.moves)?;
    Ok(json!({"good": good?, "refutation": refutation, "choices": frames::choices(&cursor.position)?}))
}

/// Most fields are empty at most moves, and would make up half of the page.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
