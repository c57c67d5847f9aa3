//! How the m,n,k games are shown to a person.

use super::cells::STRIDE;
use super::{Cell, TicTacToe};
use crate::games::grid::{self, LETTERS};
use crate::model::Presented;
use crate::model::presentation::{Palette, Sketch, Tile};

impl Presented for TicTacToe {
    const INSTRUCTIONS: &'static str = "The first to make a line wins. Write a cell, such as b2.";

    fn sketch(&self, last: Option<Cell>) -> Option<Sketch> {
        Some(Sketch::new((self.width.into(), self.height.into()), LETTERS, Palette::PAPER, &|column, row| {
            let at = row * STRIDE + column;
            let owner = self.owner(at);
            let glyph = owner.map_or(' ', |player| grid::letter_of(player).to_ascii_uppercase());
            let square = Tile::new(owner.map_or('.', grid::letter_of), glyph, owner);
            let is_marked = last.is_some_and(|Cell(cell)| usize::from(cell) == at);
            Tile { is_dark: (column + row) % 2 == 0, is_marked, ..square }
        }))
    }

    fn caption(&self) -> Option<String> {
        Some(format!("A line is {}{} long.", if self.is_exact { "exactly " } else { "" }, self.length))
    }

    fn objection(&self, word: &str) -> Option<String> {
        let cell = grid::find_cell(word, LETTERS, (self.width.into(), self.height.into()))?;
        Some(cell.err().unwrap_or(grid::TAKEN.into()))
    }
}
