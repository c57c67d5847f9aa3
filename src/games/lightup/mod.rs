//! Light-Up (Akari): place lamps so that every white cell is lit, no lamp shines on another, and
//! each numbered wall has that many lamps beside it.

mod clauses;
mod codes;
mod drawing;
mod layout;
mod order;
mod propagation;
mod solver;
pub mod suite;

use std::sync::Arc;

use crate::model::puzzle::parse_cell;
use crate::model::{Full, NotationError, Puzzle};
use layout::{Lamp, Layout, Square};
use solver::Cdcl;

#[derive(Clone)]
pub struct LightUp {
    layout: Arc<Layout>,
    lamps: Vec<usize>,
    /// For a white cell, the lamps that shine on it; for a wall, the lamps beside it.
    counts: Vec<u8>,
    /// The number of dark cells, plus the lamps that the numbers still lack. The puzzle is solved at 0.
    unmet: usize,
}

impl LightUp {
    fn new(layout: Layout) -> Self {
        let want = |&square| match square {
            Square::White => 1,
            Square::Wall => 0,
            Square::Number(lamps) => usize::from(lamps),
        };
        let (counts, unmet) = (vec![0; layout.squares.len()], layout.squares.iter().map(want).sum());
        Self { layout: Arc::new(layout), lamps: Vec::new(), counts, unmet }
    }

    fn admits_lamp(&self, cell: usize) -> bool {
        let is_met = |wall: usize| self.layout.squares[wall] == Square::Number(self.counts[wall]);
        self.layout.is_white(cell) && self.counts[cell] == 0 && !self.layout.beside(cell).into_iter().any(is_met)
    }

    fn switch(&mut self, lamp: usize, is_on: bool) {
        let layout = &self.layout;
        let numbers = layout.beside(lamp).into_iter().filter(|&wall| layout.number(wall).is_some());
        for cell in layout.seen_from(lamp).chain([lamp]).chain(numbers) {
            let before = self.counts[cell];
            self.counts[cell] = if is_on { before + 1 } else { before - 1 };
            if !layout.is_white(cell) || before.min(self.counts[cell]) == 0 {
                self.unmet = if is_on { self.unmet - 1 } else { self.unmet + 1 };
            }
        }
    }
}

impl Puzzle for LightUp {
    const NAME: &'static str = "lightup";
    const EXAMPLE: &'static str = "7x7:1e0dBc1h1h2cBd2eB";
    const MOVES_COMMUTE: bool = true;

    type Move = Lamp;
    type State = Cdcl;

    fn parse(text: &str) -> Result<Self, NotationError> {
        let mut words = text.split_whitespace();
        let mut board = Self::new(codes::read(words.next().ok_or(NotationError::Missing("a game ID"))?)?);
        for word in words {
            let lamp =
                board.parse_move(word).ok_or_else(|| NotationError::unexpected("a free cell for a lamp", word))?;
            board.play(&lamp);
        }
        Ok(board)
    }

    fn text(&self) -> String {
        let lamps = self.lamps.iter().map(|&cell| format!(" {}", self.layout.lamp(cell)));
        [codes::game_id(&self.layout)].into_iter().chain(lamps).collect()
    }

    fn diagram(&self) -> String {
        let symbol = |square: &Square| match *square {
            Square::White => '.',
            Square::Wall => '#',
            Square::Number(lamps) => char::from(b'0' + lamps),
        };
        let mut symbols: Vec<_> = self.layout.squares.iter().map(symbol).collect();
        self.lamps.iter().for_each(|&cell| symbols[cell] = '*');
        let row = |y| symbols[self.layout.cell(0, y)..][..self.layout.width].iter().flat_map(|&symbol| [' ', symbol]);
        (0..self.layout.height).map(|y| row(y).skip(1).collect::<String>()).collect::<Vec<_>>().join("\n")
    }

    fn is_solved(&self) -> bool {
        self.unmet == 0
    }

    fn moves(&self) -> Vec<Lamp> {
        self.layout.cells().filter(|&cell| self.admits_lamp(cell)).map(|cell| self.layout.lamp(cell)).collect()
    }

    fn parse_move(&self, word: &str) -> Option<Lamp> {
        let (x, y) = parse_cell(word).filter(|&(x, y)| x < self.layout.width && y < self.layout.height)?;
        Some(self.layout.cell(x, y)).filter(|&cell| self.admits_lamp(cell)).map(|cell| self.layout.lamp(cell))
    }

    fn play(&mut self, lamp: &Lamp) {
        let cell = self.layout.cell(lamp.x.into(), lamp.y.into());
        self.switch(cell, true);
        self.lamps.push(cell);
    }

    fn undo(&mut self) -> bool {
        self.lamps.pop().map(|cell| self.switch(cell, false)).is_some()
    }

    fn puzzle(&self, bytes: usize) -> Result<Cdcl, Full> {
        Cdcl::new(&self.layout, &self.lamps, bytes)
    }
}
