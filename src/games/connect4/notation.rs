//! Boards like `7/7/7/7/7/3x3 o`, and columns numbered from 1.

use super::{ConnectFour, Drop, Geometry};
use crate::games::bits::bit;
use crate::games::grid::{self, Grid};
use crate::model::{Notation, NotationError, Player, Style};

const COLUMNS: &str = "123456789";

impl ConnectFour {
    fn grid(&self) -> Grid<char> {
        let (width, height) = (self.geometry.width as usize, self.geometry.height as usize);
        Grid::from_fn(width, height, |cell| {
            let cell = bit(cell % width * (height + 1) + cell / width);
            (self.filled & cell != 0)
                .then(|| grid::letter_of(if self.own & cell != 0 { self.mover } else { !self.mover }))
        })
    }
}

impl Notation for ConnectFour {
    const NAME: &'static str = "connect4";

    fn start(_: u64) -> Self {
        Self { geometry: Geometry::STANDARD, own: 0, filled: 0, mover: Player::First, winner: None }
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        let mut words = text.split_whitespace().peekable();
        let board = words.next().ok_or(NotationError::Missing("a board"))?;
        let grid = Grid::parse_stones(board, 63)?;
        if grid.width > COLUMNS.len() || grid.width * (grid.height + 1) > 64 {
            return Err(NotationError::unexpected("up to 9 columns, with width × (height + 1) at most 64", board));
        }
        let mover = grid::take_mover(&mut words).unwrap_or_else(|| grid.implied_mover());
        NotationError::expect_end(words)?;

        let geometry = Geometry::new(grid.width as u32, grid.height as u32);
        let mut discs = [0; 2];
        for (cell, owner) in grid.pieces() {
            discs[owner.index()] |= bit(cell % grid.width * (grid.height + 1) + cell / grid.width);
        }
        let filled = discs[0] | discs[1];
        let floating = filled & !(filled << 1 | geometry.bottom);
        if floating != 0 {
            return Err(NotationError::impossible(format!(
                "a disc floats in column {}",
                geometry.column_of(floating) + 1
            )));
        }
        let winner = grid::winner(discs.map(|discs| geometry.has_four(discs)))?;
        Ok(Self { geometry, own: discs[mover.index()], filled, mover, winner })
    }

    fn text(&self, _: Style) -> String {
        format!("{} {}", self.grid().text(), grid::letter_of(self.mover))
    }

    fn diagram(&self) -> String {
        self.grid().diagram(COLUMNS)
    }

    fn move_text(&self, mv: Drop, _: Style) -> String {
        (self.geometry.column_of(mv.cell()) + 1).to_string()
    }

    fn split_moves(word: &str) -> Vec<&str> {
        let is_glued = word.bytes().all(|byte| byte.is_ascii_digit());
        if is_glued { word.split_inclusive(|_| true).collect() } else { vec![word] }
    }
}
