//! Puzzles as one word: Simon Tatham's game IDs, and puzz.link addresses.

use std::iter::repeat_n;

use super::layout::{LONGEST_SIDE, Layout, Square};
use crate::model::NotationError;

/// What one character stands for: perhaps a wall, then a run of white cells.
type Symbol = (Option<Square>, usize);

pub fn read(word: &str) -> Result<Layout, NotationError> {
    let word = word.replace("%3A", ":").replace("%3a", ":");
    match word.split_once('?') {
        Some((_, query)) => read_address(&query.to_ascii_lowercase()),
        // A link to Tatham's web page ends in `#` and the ID.
        None => read_id(word.split_once('#').filter(|(page, _)| page.contains('/')).map_or(&word, |(_, id)| id)),
    }
}

fn read_id(id: &str) -> Result<Layout, NotationError> {
    let expected = "a game ID such as 3x3:d4d, or a puzz.link address";
    let (size, body) = id.split_once(':').ok_or_else(|| NotationError::unexpected(expected, id))?;
    // The generator's settings may follow the size.
    let size = size.split(|c: char| c.is_ascii_alphabetic() && !c.eq_ignore_ascii_case(&'x')).next().unwrap_or(size);
    let (width, height) = size.split_once(['x', 'X']).unwrap_or((size, size));
    let symbol = |letter: char| match letter {
        'B' => Ok((Some(Square::Wall), 0)),
        '0'..='4' => Ok((Some(Square::Number(letter as u8 - b'0')), 0)),
        'a'..='z' | 'A'..='Z' => Ok((None, letter as usize % 32)),
        _ => Err(NotationError::unexpected("a letter or a number up to 4", letter)),
    };
    build(side(width)?, side(height)?, &body.chars().map(symbol).collect::<Result<Vec<_>, _>>()?, 0)
}

fn read_address(query: &str) -> Result<Layout, NotationError> {
    let fields: Vec<_> = query.trim_end_matches('/').split('/').collect();
    let ["akari" | "lightup" | "akari_edit" | "lightup_edit", .., width, height, body] = fields[..] else {
        return Err(NotationError::unexpected("akari/WIDTH/HEIGHT/CELLS after the ? of the address", query));
    };
    let symbol = |letter: char| match letter.to_digit(36) {
        Some(code @ 0..=14) => Ok((Some(Square::Number(code as u8 % 5)), code as usize / 5)),
        Some(code @ 16..) => Ok((None, code as usize - 15)),
        _ if letter == '.' => Ok((Some(Square::Wall), 0)),
        _ => Err(NotationError::unexpected("a cell of a puzz.link address", letter)),
    };
    let symbols = body.chars().map(symbol).collect::<Result<Vec<_>, _>>()?;
    // A number near the end carries white cells that may lie past it.
    let slack = symbols.last().filter(|(wall, _)| wall.is_some()).map_or(0, |&(_, run)| run);
    build(side(width)?, side(height)?, &symbols, slack)
}

fn side(word: &str) -> Result<usize, NotationError> {
    let length = word.parse().ok().filter(|length| (1..=LONGEST_SIDE).contains(length));
    length.ok_or_else(|| NotationError::unexpected("a side of 1 to 1000 cells", word))
}

fn build(width: usize, height: usize, symbols: &[Symbol], slack: usize) -> Result<Layout, NotationError> {
    let area = width * height;
    let cells: usize = symbols.iter().map(|&(wall, run)| usize::from(wall.is_some()) + run).sum();
    if !(area..=area + slack).contains(&cells) {
        return Err(NotationError::impossible(format!("{width}x{height} is {area} cells, but {cells} are described")));
    }
    let squares = symbols.iter().flat_map(|&(wall, run)| wall.into_iter().chain(repeat_n(Square::White, run)));
    Ok(Layout::new(width, &squares.take(area).collect::<Vec<_>>()))
}

pub fn game_id(layout: &Layout) -> String {
    let mut body = Vec::new();
    for cell in layout.cells() {
        match (layout.squares[cell], body.last_mut()) {
            (Square::White, Some(run @ b'a'..=b'y')) => *run += 1,
            (Square::White, _) => body.push(b'a'),
            (Square::Wall, _) => body.push(b'B'),
            (Square::Number(lamps), _) => body.push(b'0' + lamps),
        }
    }
    format!("{}x{}:{}", layout.width, layout.height, String::from_utf8_lossy(&body))
}
