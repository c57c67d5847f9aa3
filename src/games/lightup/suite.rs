//! Files of Light-Up puzzles: drawings, or IDs and addresses, perhaps in a table that also pictures each solution.

use super::drawing;
use crate::records::input::{Input, intact, is_content};
use crate::records::suite::{Case, Claim, Entries, Source, is_header, lines, streamed};
use crate::records::table::fields;

pub fn read_file(mut input: Input, _: &Source) -> Result<Entries, String> {
    let mut is_first = true;
    let next = move || {
        let line = input.find(|line| drawing::is_row(&line.text) || is_content(line.text.trim()))?;
        Some(match std::mem::take(&mut is_first) {
            _ if drawing::is_row(&line.text) => drawing::read(line, &mut input),
            true if is_header(&line.text) => Vec::new(),
            _ => vec![(line.number, intact(&line).and_then(|line| row(line.trim())))],
        })
    };
    streamed(std::iter::from_fn(next).flatten())
}

fn row(line: &str) -> Result<Case, String> {
    let words = fields(line);
    let Some(index) = words.iter().position(|word| word.contains([':', '?'])) else { return lines::plain(line) };
    let (code, rest) = (&words[index], &words[index + 1..]);
    let is_picture = |word: &&String| word.contains(['*', '.']) && word.chars().all(|c| ".*#Bb01234".contains(c));
    let Some(picture) = words.iter().find(is_picture) else {
        // Lamps, moves and counts hold digits. Any other word is a label.
        let has_more = rest.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        return if has_more { lines::plain(line) } else { Ok(Case::at(code)) };
    };
    let (width, height) = size(code).ok_or("a pictured solution needs a puzzle with its size, such as 7x7")?;
    if width.checked_mul(height) != Some(picture.len()) {
        return Err(format!("the solution has {} cells, and the puzzle is {width}x{height}", picture.len()));
    }
    let lamps = picture.match_indices('*').map(|(cell, _)| format!("{},{}", cell % width, cell / width)).collect();
    Ok(Case { claims: vec![Claim::Solution(lamps)], ..Case::at(restore_case(code, picture.as_bytes())) })
}

fn size(code: &str) -> Option<(usize, usize)> {
    let sides = code.split_once('?').map_or(code, |(_, query)| query);
    let mut sides = sides.split(|c: char| !c.is_ascii_digit()).filter(|side| !side.is_empty());
    Some((sides.next()?.parse().ok()?, sides.next()?.parse().ok()?))
}

/// In an ID `B` is a wall and `b` two white cells. If it has lost its case, the picture tells which.
fn restore_case(code: &str, picture: &[u8]) -> String {
    let has_one_case = !code.contains('B') || !code.contains(|letter: char| letter.is_ascii_lowercase());
    let Some((size, body)) = code.split_once(':').filter(|_| has_one_case && !code.contains('/')) else {
        return code.into();
    };
    let mut cell = 0;
    let restore = |letter: char| {
        let is_wall = matches!((letter, picture.get(cell)), ('b' | 'B', Some(b'b' | b'B' | b'#')));
        let letter = if is_wall { 'B' } else { letter.to_ascii_lowercase() };
        cell += if letter.is_ascii_lowercase() { letter as usize % 32 } else { 1 };
        letter
    };
    format!("{size}:{}", body.chars().map(restore).collect::<String>())
}
