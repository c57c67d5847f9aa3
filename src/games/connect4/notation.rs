//! Boards like `7/7/7/7/7/3x3 o`, and columns numbered from 1.

use super::{ConnectFour, Drop, Geometry};
use crate::games::bits::bit;
use crate::games::grid::{self, Grid};
use crate::games::pockets;
use crate::model::{Notation, NotationError, Player, Style};
use crate::records::Refereed;
use crate::records::suite::Reader;

const CFOUR: Style = Style::variant("cfour");
pub(super) const COLUMNS: &str = "123456789";

impl ConnectFour {
    fn grid(&self) -> Grid<char> {
        let (width, height) = (self.geometry.width as usize, self.geometry.height as usize);
        Grid::from_fn(width, height, |cell| self.owner(cell % width, cell / width).map(grid::letter_of))
    }
}

fn read_stones(text: &str) -> Result<(Grid<Player>, Player), NotationError> {
    let mut words = text.split_whitespace().peekable();
    let grid = Grid::parse_stones(words.next().ok_or(NotationError::Missing("a board"))?, 63)?;
    let mover = grid::take_mover(&mut words).unwrap_or_else(|| grid.implied_mover());
    NotationError::expect_end(words)?;
    Ok((grid, mover))
}

impl Notation for ConnectFour {
    const NAME: &'static str = "connect4";
    const STYLES: &'static [Style] = &[CFOUR];

    fn start(_: u64) -> Self {
        Self { geometry: Geometry::STANDARD, own: 0, filled: 0, mover: Player::First, winner: None }
    }

    fn parse(text: &str, style: Style) -> Result<Self, NotationError> {
        let (grid, mover) = if style == CFOUR { pockets::parse(text, 63)? } else { read_stones(text)? };
        if grid.width > COLUMNS.len() || grid.width * (grid.height + 1) > 64 {
            return Err(NotationError::unexpected("up to 9 columns, with width × (height + 1) at most 64", text));
        }
        let geometry = Geometry::new(grid.width as u32, grid.height as u32);
        let mut discs = [0; 2];
        for (cell, owner) in grid.pieces() {
            discs[owner.index()] |= bit(cell % grid.width * (grid.height + 1) + cell / grid.width);
        }
        let filled = discs[0] | discs[1];
        let floating = filled & !(filled << 1 | geometry.bottom);
        if floating != 0 {
            let column = geometry.column_of(floating) + 1;
            return Err(NotationError::impossible(format!("a disc floats in column {column}")));
        }
        let winner = grid::winner(discs.map(|discs| geometry.has_four(discs)))?;
        Ok(Self { geometry, own: discs[mover.index()], filled, mover, winner })
    }

    fn text(&self, style: Style) -> String {
        if style == CFOUR {
            return pockets::text(&self.grid(), self.mover);
        }
        format!("{} {}", self.grid().text(), grid::letter_of(self.mover))
    }

    fn diagram(&self) -> String {
        self.grid().diagram(COLUMNS)
    }

    fn move_text(&self, mv: Drop, style: Style) -> String {
        let (column, row) = (self.geometry.column_of(mv.cell()), u32::from(mv.0) % (self.geometry.height + 1));
        match style {
            CFOUR => pockets::drop_text(row as usize * COLUMNS.len() + column as usize, COLUMNS.len()),
            _ => (column + 1).to_string(),
        }
    }

    fn split_moves(word: &str) -> Vec<&str> {
        let is_glued = word.bytes().all(|byte| byte.is_ascii_digit());
        if is_glued { word.split_inclusive(|_| true).collect() } else { vec![word] }
    }
}

impl Refereed for ConnectFour {
    const READ: Reader = super::suite::read_file;
    const OPENING_PLIES: usize = 6;
}
