//! The table of lichess's puzzles. A row's first move is the opponent's, and its second is the answer.

use super::{Chess, epd};
use crate::model::{Notation, Style};
use crate::records::suite::replay::Replay;
use crate::records::suite::{Case, Claim, Entry, content};
use crate::records::table::cells;

const NAMES: [&str; 3] = ["PuzzleId", "FEN", "Moves"];
const MOST_TITLES: usize = 5;

/// Where the named columns are, if this line is the header.
fn header(line: &str) -> Option<[usize; 3]> {
    let cells = cells(line, false);
    let [id, fen, moves] = NAMES.map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
    Some([id?, fen?, moves?])
}

/// A piece of the table has no header, and shows by a name, a FEN and a line of moves.
fn is_row(line: &str) -> bool {
    let [id, fen, moves, ..] = &cells(line, false)[..] else { return false };
    let is_line = moves.contains(' ') && moves.split(' ').all(|word| (4..=5).contains(&word.len()));
    !id.contains(['/', ' ']) && fen.matches('/').count() == 7 && is_line
}

/// None if the text is no such table.
pub fn read(text: &str, style: Style) -> Option<Vec<Entry>> {
    let below_header = |(index, (_, line))| Some((index + 1, header(line)?));
    let headless = || content(text).next().filter(|(_, line)| is_row(line)).map(|_| (0, [0, 1, 2]));
    let (skipped, columns) =
        content(text).take(MOST_TITLES + 1).enumerate().find_map(below_header).or_else(headless)?;
    Some(content(text).skip(skipped).map(|(number, line)| (number, puzzle(line, columns, style))).collect())
}

fn puzzle(line: &str, columns: [usize; 3], style: Style) -> Result<Case, String> {
    let cells = cells(line, false);
    let [Some(id), Some(fen), Some(moves)] = columns.map(|column| cells.get(column)) else {
        return Err("expected a puzzle's name, its FEN and its moves".into());
    };
    let mut case = Case { id: Some(id.replace(char::is_control, " ")), ..Case::at(fen) };
    let (position, style) = epd::set_up(&mut case, style)?;
    let (mut replay, mut words) = (Replay::new(position, style, case), moves.split_whitespace());
    let mut next = |replay: &Replay<Chess>| {
        let word = words.next().ok_or("a puzzle needs the opponent's move and then the answer")?;
        replay.position.parse_move(word, style).map_err(|error| error.to_string())
    };
    replay.play(next(&replay)?);
    let answer = replay.position.move_text(next(&replay)?, style);
    Ok(Case { claims: vec![Claim::Best(vec![answer])], ..replay.case })
}
