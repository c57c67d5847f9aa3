//! The table of lichess's puzzles. Its first move is the opponent's, and its second is the answer.

use super::epd;
use crate::model::{Notation, Style};
use crate::records::suite::replay::Replay;
use crate::records::suite::{Case, Claim};
use crate::records::table::cells;

/// A row opens with a name, a FEN and two moves or more.
fn columns(line: &str) -> Option<[String; 3]> {
    let [id, fen, moves] = cells(line, false).first_chunk().cloned()?;
    let is_line = moves.split(' ').count() >= 2 && moves.split(' ').all(|word| (4..=5).contains(&word.len()));
    (!id.contains(['/', ' ']) && fen.matches('/').count() == 7 && is_line).then_some([id, fen, moves])
}

pub fn is_row(line: &str) -> bool {
    columns(line).is_some()
}

pub fn read(line: &str, style: Style) -> Result<Case, String> {
    let [id, fen, moves] = columns(line).ok_or("expected a puzzle's name, its FEN and its moves")?;
    let mut case = Case { id: Some(id.replace(char::is_control, " ")), ..Case::at(fen) };
    let (position, style) = epd::set_up(&mut case, style)?;
    let (mut replay, mut words) = (Replay::new(position, style, case), moves.split(' '));
    let mut next = |replay: &Replay<super::Chess>| {
        replay.position.parse_move(words.next().unwrap_or_default(), style).map_err(|error| error.to_string())
    };
    replay.play(next(&replay)?);
    let answer = replay.position.move_text(next(&replay)?, style);
    Ok(Case { claims: vec![Claim::Best(vec![answer])], ..replay.case })
}
