//! The CSV file of lichess's puzzles. A row's first move is the opponent's, and its second is the answer.

use super::{Chess, epd};
use crate::model::{Game, Notation, Outcome, Style};
use crate::records::input::{Input, intact};
use crate::records::replay::Replay;
use crate::records::suite::{Case, Claim, Entry};
use crate::records::table::{cells, under};

const NAMES: [&str; 3] = ["PuzzleId", "FEN", "Moves"];

/// Where the named columns are, if these cells are the header.
fn columns(header: &[String]) -> Option<[usize; 3]> {
    let [id, fen, moves] = NAMES.map(|name| header.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
    Some([id?, fen?, moves?])
}

/// An excerpt of the file has no header, so it is recognised by a row with a name, a FEN and a line of moves.
fn is_row(line: &str) -> bool {
    let [id, fen, moves, ..] = &cells(line, false)[..] else { return false };
    let is_line = moves.contains(' ') && moves.split(' ').all(|word| (4..=5).contains(&word.len()));
    !id.contains(['/', ' ']) && fen.matches('/').count() == 7 && is_line
}

/// Whether the table begins at this line, which follows `titles` lines of other text.
pub fn opens(line: &str, titles: usize) -> bool {
    columns(&cells(line, false)).is_some() || titles == 0 && is_row(line)
}

pub fn read(input: Input, style: Style) -> impl Iterator<Item = Entry> {
    let mut header = Vec::new();
    input.content().filter_map(move |line| {
        let row = cells(&line.text, false);
        // Files that were concatenated each bring their own header.
        if columns(&row).is_some() {
            header = row;
            return None;
        }
        let (row, columns) = (under(&header, row.clone()).unwrap_or(row), columns(&header).unwrap_or([0, 1, 2]));
        Some((line.number, intact(&line).and_then(|_| puzzle(&row, columns, style))))
    })
}

fn puzzle(row: &[String], columns: [usize; 3], style: Style) -> Result<Case, String> {
    let [id, Some(fen), Some(moves)] = columns.map(|column| row.get(column).filter(|cell| !cell.is_empty())) else {
        return Err("expected a puzzle's FEN and its moves".into());
    };
    let mut case = Case { id: id.map(|id| id.replace(char::is_control, " ")), ..Case::at(fen) };
    let (position, style) = epd::set_up(&mut case, style)?;
    let (mut replay, mut words) = (Replay::new(position, style, case), moves.split_whitespace());
    let mut next = |replay: &Replay<Chess>| {
        let word = words.next().ok_or("a puzzle needs the opponent's move and then the answer")?;
        replay.position.parse_move(word, style).map_err(|error| error.to_string())
    };
    replay.make(next(&replay)?);
    let (answer, position) = (next(&replay)?, &replay.position);
    // Where the answer mates, lichess takes any other mate too.
    let mates = |mv| position.after(mv).outcome() == Some(Outcome::Loss);
    let others = position.moves().into_iter().filter(|&mv| mv != answer && mates(answer) && mates(mv));
    let answers = [answer].into_iter().chain(others).map(|mv| position.move_text(mv, style)).collect();
    Ok(Case { claims: vec![Claim::Best(answers)], ..replay.into_case() })
}
