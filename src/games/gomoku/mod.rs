//! Gomoku: the first to have five stones in a row wins. `docs/gomoku.md` states the rules that we follow.

mod cells;
mod features;
mod notation;
mod ordering;
mod parameters;
mod position;
mod presentation;
mod shapes;
mod suite;
mod tactics;
#[cfg(test)]
mod tests;

pub use position::Gomoku;

use crate::model::{Game, Move, Outcome, Player};
use crate::runtime::cpu;
use shapes::Threat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u16);

impl Cell {
    #[inline(always)]
    fn index(self) -> usize {
        self.0.into()
    }
}

impl Move for Cell {
    #[inline(always)]
    fn code(self) -> u16 {
        self.0 + 1
    }
}

impl Game for Gomoku {
    type Move = Cell;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, mut visit: impl FnMut(Cell)) {
        if self.winner.is_none() {
            self.empty.each(|cell| visit(Cell(cell as u16)));
        }
    }

    fn count_moves(&self) -> usize {
        if self.winner.is_some() {
            0
        } else {
            usize::from(self.width) * usize::from(self.height) - usize::from(self.stones)
        }
    }

    #[inline]
    fn decode(&self, code: u16) -> Option<Cell> {
        let cell = Cell(code.wrapping_sub(1));
        (self.winner.is_none() && self.empty.contains(cell.index())).then_some(cell)
    }

    fn play(&mut self, cell: Cell) {
        self.winner = (self.pattern(self.mover, cell.index()).threat == Threat::Five).then_some(self.mover);
        cpu::dispatch(
            #[inline(always)]
            || self.put(self.mover, cell.index()),
        );
        self.mover = !self.mover;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        Outcome::of_contest(self.winner, self.mover, self.count_moves() == 0)
    }

    #[inline]
    fn key(&self) -> u64 {
        if self.mover == Player::First { self.key } else { !self.key }
    }
}
