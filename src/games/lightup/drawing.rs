//! Puzzles drawn as grids, as `solve` itself draws them.

use super::codes::game_id;
use super::layout::{LONGEST_SIDE, Layout, Square};
use crate::model::notation::quote;
use crate::records::input::{Input, is_comment, is_content};
use crate::records::suite::{Case, Entry};
use crate::records::table::cells;
use crate::runtime::text::Line;

const WHITE: &str = "._-□";
const LAMPS: &str = "*Ll";
const WALLS: &str = "#BbXx■█";

/// Whether a line is a row of a grid. A row may begin with `#` as a comment does, but has no words. An ID or an
/// address is told apart by its `:` or `?`.
pub fn is_row(line: &str) -> bool {
    let mut letters = line.chars().filter(|&letter| !letter.is_whitespace() && !",;|\"".contains(letter)).peekable();
    letters.peek().is_some()
        && letters.all(|letter| letter.is_ascii_digit() || [WHITE, LAMPS, WALLS].iter().any(|set| set.contains(letter)))
}

fn symbols(line: &str) -> Result<Vec<char>, String> {
    let cells = cells(line.trim().trim_matches('|'), false);
    if cells.iter().any(String::is_empty) {
        return Err("a cell is empty: write . for a white one".into());
    }
    Ok(cells.concat().chars().filter(|letter| !letter.is_whitespace()).collect())
}

fn width(line: &Line) -> usize {
    symbols(&line.text).map_or(0, |symbols| symbols.len())
}

fn puzzle(rows: &[Line]) -> Entry {
    let (width, mut squares, mut lamps) = (width(&rows[0]), Vec::new(), String::new());
    let unknown = |sign: char| format!("expected one of . # * or a number up to 4, found {}", quote(&sign.to_string()));
    for (y, row) in rows.iter().enumerate() {
        let mut read = || {
            let symbols = symbols(&row.text)?;
            if symbols.len() != width {
                return Err(format!("expected a row of {width} cells, found {}", symbols.len()));
            } else if width.max(y + 1) > LONGEST_SIDE {
                return Err(format!("a side has more than {LONGEST_SIDE} cells"));
            }
            for (x, symbol) in symbols.into_iter().enumerate() {
                lamps.extend(LAMPS.contains(symbol).then(|| format!(" {x},{y}")));
                squares.push(match symbol {
                    '0'..='4' => Square::Number(symbol as u8 - b'0'),
                    _ if WALLS.contains(symbol) => Square::Wall,
                    _ if WHITE.contains(symbol) || LAMPS.contains(symbol) => Square::White,
                    _ => return Err(unknown(symbol)),
                });
            }
            Ok(())
        };
        if let Err(cause) = read() {
            return (row.number, Err(cause));
        }
    }
    (rows[0].number, Ok(Case::at(game_id(&Layout::new(width, &squares)) + &lamps)))
}

/// The rows from `first` up to a blank line. Comments between them are passed over.
fn block(first: Line, input: &mut Input) -> Vec<Line> {
    let mut rows = vec![first];
    while let Some(line) = input.next_if(|line| is_row(&line.text) || is_comment(line.text.trim())) {
        rows.extend((is_row(&line.text) && rows.len() <= LONGEST_SIDE).then_some(line));
    }
    rows
}

/// Reads one or more grids. Blank lines separate puzzles, unless one follows every row, or the blocks together
/// make a square.
pub fn read(first: Line, input: &mut Input) -> Vec<Entry> {
    let (side, mut blocks) = (width(&first), vec![block(first, input)]);
    let height = |blocks: &[Vec<Line>]| blocks.iter().map(Vec::len).sum::<usize>();
    while height(&blocks) < side.min(LONGEST_SIDE) || height(&blocks) == blocks.len() && blocks.len() <= LONGEST_SIDE {
        while input.next_if(|line| !is_row(&line.text) && !is_content(line.text.trim())).is_some() {}
        let Some(next) = input.next_if(|line| is_row(&line.text) && width(line) == side) else { break };
        blocks.push(block(next, input));
    }
    if height(&blocks) == side || height(&blocks) == blocks.len() {
        blocks = vec![blocks.into_iter().flatten().collect()];
    }
    // A horizontal rule, such as `#####` or `|---|`, is only a separator.
    let is_rule = |row: &Line| row.text.chars().all(|letter| "-| ".contains(letter)) || is_comment(row.text.trim());
    let entry = |rows: &Vec<Line>| match &rows[..] {
        [only] if is_rule(only) => None,
        [only] => Some((
            only.number,
            Err(format!("expected an ID, or a grid of two rows or more, found {}", quote(&only.text))),
        )),
        _ => rows.iter().any(|row| !row.text.trim().chars().all(|letter| letter == '#')).then(|| puzzle(rows)),
    };
    blocks.iter().filter_map(entry).collect()
}
