//! The slots of a grid, and the clue that belongs to each.

use super::words::LONGEST_WORD;
use crate::model::NotationError;
use crate::model::notation::quote;

pub const OPEN: char = '.';
pub const BLOCK: char = '#';

pub struct Slot {
    pub is_across: bool,
    pub cells: Vec<usize>,
    pub clue: Option<Vec<char>>,
}

/// The across slots, then the down slots, each in reading order of their first cells.
pub fn find(cells: &[char], width: usize, across: &str, down: &str) -> Result<Vec<Slot>, NotationError> {
    let place = |cell: usize| format!("{},{}", cell % width, cell / width);
    let (mut slots, mut is_covered) = (Vec::new(), vec![false; cells.len()]);
    for (is_across, name, list) in [(true, "across", across), (false, "down", down)] {
        let runs = runs(cells, width, is_across);
        let clues: Vec<_> = list.split(',').filter(|&clue| !clue.is_empty() && clue != "-").collect();
        if clues.len() != runs.len() {
            let cause = format!("the grid has {} {name} slots, but {} {name} clues", runs.len(), clues.len());
            return Err(NotationError::impossible(cause));
        }
        for (cells, text) in runs.into_iter().zip(clues) {
            let clue: Option<Vec<_>> = (text != "?").then(|| text.chars().collect());
            let slot = || format!("the {name} slot at {} has {} cells", place(cells[0]), cells.len());
            if cells.len() > LONGEST_WORD {
                return Err(NotationError::impossible(format!("{}, and {LONGEST_WORD} is the most", slot())));
            } else if clue.iter().flatten().any(|letter| !letter.is_alphabetic()) {
                return Err(NotationError::unexpected("letters or ? for a clue", text));
            } else if clue.as_ref().is_some_and(|clue| clue.len() != cells.len()) {
                return Err(NotationError::impossible(format!("{}, but its clue is {}", slot(), quote(text))));
            }
            cells.iter().for_each(|&cell| is_covered[cell] = true);
            slots.push(Slot { is_across, cells, clue });
        }
    }
    match (0..cells.len()).find(|&cell| cells[cell] == OPEN && !is_covered[cell]) {
        Some(cell) => Err(NotationError::impossible(format!("the open cell at {} is in no slot", place(cell)))),
        None => Ok(slots),
    }
}

fn runs(cells: &[char], width: usize, is_across: bool) -> Vec<Vec<usize>> {
    let step = if is_across { 1 } else { width };
    let is_at_edge = |cell: usize| if is_across { cell.is_multiple_of(width) } else { cell < width };
    let run_from = |first: usize| {
        let end = if is_across { first - first % width + width } else { cells.len() };
        (first..end).step_by(step).take_while(|&cell| cells[cell] != BLOCK).collect::<Vec<_>>()
    };
    let firsts = (0..cells.len()).filter(|&cell| is_at_edge(cell) || cells[cell - step] == BLOCK);
    firsts.map(run_from).filter(|run| run.len() >= 2).collect()
}
