//! Mazes on a square grid, walked in four directions.

mod drawing;
mod routes;
pub mod suite;

use std::fmt;
use std::sync::Arc;

use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::puzzle::split_rows;
use crate::model::resources::Flag;
use crate::model::{Full, NotationError, Puzzle, PuzzleState, PuzzleStatus};

const WALL: u8 = b'#';
const FLOOR: u8 = b'.';
const GOAL: u8 = b'G';
const START: u8 = b'S';
const START_ON_GOAL: u8 = b'*';
const FOOTPRINT: u8 = b'o';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    fn name(self) -> &'static str {
        ["n", "e", "s", "w"][self as usize]
    }

    fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// The state of a search: a maze, and the cell that has been reached.
#[derive(Clone)]
pub struct Walker {
    /// A wall follows each row, and a row of walls lies above and below, so no step leaves them.
    cells: Arc<Vec<u8>>,
    stride: usize,
    at: usize,
}

impl Walker {
    fn beside(&self, direction: Direction) -> usize {
        [self.at - self.stride, self.at + 1, self.at + self.stride, self.at - 1][direction as usize]
    }

    fn open_directions(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.cells[self.beside(direction)] != WALL)
    }

    fn has_arrived(&self) -> bool {
        self.cells[self.at] == GOAL
    }

    fn rows(&self, cells: &[u8], separator: &str) -> String {
        let rows = cells[self.stride..cells.len() - self.stride].chunks(self.stride);
        rows.map(|row| String::from_utf8_lossy(&row[..self.stride - 1])).collect::<Vec<_>>().join(separator)
    }
}

impl PuzzleState for Walker {
    type Step = Direction;
    type Move = Direction;

    fn expand(&mut self, steps: &mut Vec<Direction>) -> PuzzleStatus {
        if self.has_arrived() {
            return PuzzleStatus::Solved;
        }
        steps.extend(self.open_directions());
        PuzzleStatus::Open
    }

    fn take(&mut self, step: Direction) {
        self.at = self.beside(step);
    }

    fn take_back(&mut self, step: Direction) {
        self.take(step.opposite());
    }

    fn solution(&self, steps: &[Direction]) -> Vec<Direction> {
        steps.to_vec()
    }

    fn step_text(&self, step: Direction) -> String {
        step.to_string()
    }

    fn sketch(&self) -> Sketch {
        let height = self.cells.len() / self.stride - 2;
        Sketch::new((self.stride - 1, height), "", Palette::PRINT, &|column, row| {
            let cell = (height - row) * self.stride + column;
            let square = match self.cells[cell] {
                WALL => Tile::wall(' '),
                GOAL => Tile::open('G'),
                _ => Tile::open(if cell == self.at { '●' } else { ' ' }),
            };
            Tile { is_marked: cell == self.at, ..square }
        })
    }

    fn state(&self) -> Option<u32> {
        Some(self.at as u32)
    }

    fn jump_to(&mut self, state: u32) {
        self.at = state as usize;
    }
}

#[derive(Clone)]
pub struct Maze {
    walker: Walker,
    walked: Vec<Direction>,
}

impl Puzzle for Maze {
    const NAME: &'static str = "maze";
    const EXAMPLE: &'static str = "S..#...../.#.#.###./.#...#.../.###.#.##/...#...../##.#####./....#...G";
    const WANTS_SHORTEST: bool = true;
    const FLAGS: &'static [Flag] = suite::FLAGS;

    type Move = Direction;
    type State = Walker;

    fn parse(text: &str) -> Result<Self, NotationError> {
        let text: String = text.split_whitespace().collect();
        let (rows, width) = split_rows(&text)?;
        let stride = width + 1;
        if u32::try_from(stride * (rows.len() + 2)).is_err() {
            return Err(NotationError::impossible("the maze has too many cells to number in 32 bits"));
        }
        let (mut cells, mut starts) = (vec![WALL; stride], Vec::new());
        for row in rows {
            for letter in row.chars() {
                cells.push(match u8::try_from(letter.to_ascii_uppercase()) {
                    Ok(cell @ (WALL | FLOOR | GOAL)) => cell,
                    Ok(start @ (START | START_ON_GOAL)) => {
                        starts.push(cells.len());
                        if start == START { FLOOR } else { GOAL }
                    }
                    _ => return Err(NotationError::unexpected("one of # . S G", letter)),
                });
            }
            cells.push(WALL);
        }
        cells.resize(cells.len() + stride, WALL);
        match starts[..] {
            [] => Err(NotationError::Missing("a start, S")),
            [_] if !cells.contains(&GOAL) => Err(NotationError::Missing("a goal, G")),
            [at] => Ok(Self { walker: Walker { cells: Arc::new(cells), stride, at }, walked: Vec::new() }),
            _ => Err(NotationError::impossible(format!("the maze has {} starts", starts.len()))),
        }
    }

    fn text(&self) -> String {
        let mut cells = self.walker.cells.to_vec();
        cells[self.walker.at] = if self.is_solved() { START_ON_GOAL } else { START };
        self.walker.rows(&cells, "/")
    }

    fn diagram(&self) -> String {
        let (mut cells, mut walker) = (self.walker.cells.to_vec(), self.walker.clone());
        for &step in self.walked.iter().rev() {
            walker.take_back(step);
            cells[walker.at] = FOOTPRINT;
        }
        cells[self.walker.at] = if self.is_solved() { GOAL } else { b'@' };
        cells[walker.at] = if self.walker.cells[walker.at] == GOAL { START_ON_GOAL } else { START };
        walker.rows(&cells, "\n")
    }

    fn is_solved(&self) -> bool {
        self.walker.has_arrived()
    }

    fn moves(&self) -> Vec<Direction> {
        self.walker.open_directions().collect()
    }

    fn parse_move(&self, word: &str) -> Option<Direction> {
        self.walker.open_directions().find(|direction| direction.name().eq_ignore_ascii_case(word))
    }

    fn play(&mut self, &direction: &Direction) {
        self.walker.take(direction);
        self.walked.push(direction);
    }

    fn undo(&mut self) -> bool {
        self.walked.pop().map(|direction| self.walker.take_back(direction)).is_some()
    }

    fn puzzle(&self, _: usize) -> Result<Walker, Full> {
        Ok(self.walker.clone())
    }
}
