//! Replays the Othello games that the PGN, GGF and WTHOR readers have parsed.

use super::Othello;
use crate::model::notation::quote;
use crate::model::{Game, Notation, NotationError, Presented, Style};
use crate::records::pgn::PgnRules;
use crate::records::replay::{self, Draft, ReadError, Replay};
use crate::records::sgf::COLOURS;
use crate::records::suite::Entry;
use crate::records::{GameRecord, Syntax};

/// In Othello's PGN a result may be the count of discs, such as `36-28`.
pub const PGN: PgnRules = PgnRules {
    syntax: Syntax::Pgn,
    sides: Othello::SIDES,
    is_result: |word| {
        ["*", "1/2-1/2"].contains(&word) || word.split('-').map(|discs| discs.parse::<u8>().is_ok()).eq([true, true])
    },
    terminator: |result| result,
};

/// The start position of a GGF game. Its `TY` tag is the board's size, with a letter for each change to the rules.
fn ggf_start(record: &GameRecord) -> Result<Option<&str>, String> {
    if let Some(game) = record.tag("GM").filter(|game| !["othello", "reversi"].contains(&&*game.to_ascii_lowercase())) {
        return Err(format!("the game {} is not Othello", quote(game)));
    }
    let kind = record.tag("TY").unwrap_or("8").to_ascii_lowercase();
    let board = record.tag("BO").map(|board| board.split_once(char::is_whitespace).unwrap_or((board, "")));
    let typed = kind.split(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty());
    match [typed, board.map(|(size, _)| size)].into_iter().flatten().find(|&size| size != "8") {
        Some(size) => Err(format!("the board {} is not played here, only 8×8", quote(size))),
        None if kind.contains('a') => Err("anti-Othello is not played here".into()),
        None => Ok(board.map(|(_, squares)| squares)),
    }
}

fn start(record: &GameRecord) -> Result<Replay<Othello>, String> {
    Replay::at(if record.read_as == Some(Syntax::Ggf) { ggf_start(record)? } else { record.start_tag() })
}

fn read_move(replay: &mut Replay<Othello>) -> Result<(), NotationError> {
    let is_pass = ["pass", "pa", "ps", "--"].iter().any(|pass| pass.eq_ignore_ascii_case(&replay.mv().text));
    if !is_pass {
        replay.imply();
    }
    let mv = replay.position.parse_move(if is_pass { "pass" } else { &replay.mv().text }, Style::PLAIN)?;
    if replay.mv_mut().properties.pop().is_some_and(|(colour, _)| colour != COLOURS[replay.position.mover().index()]) {
        return Err(NotationError::Refused(format!("move {} is played out of turn", quote(&replay.mv().text))));
    }
    replay.play(mv);
    Ok(())
}

pub fn entry(draft: Result<Draft, ReadError>) -> Entry {
    replay::entry(draft, start, read_move)
}
