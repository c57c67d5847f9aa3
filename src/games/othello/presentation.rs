//! How Othello is shown to a person.

use super::{Othello, Placement};
use crate::games::bits::bit;
use crate::games::grid::{self, LETTERS};
use crate::model::presentation::{Colour, Palette, Sketch, Surface, Tile};
use crate::model::{Player, Presented};

const BAIZE: Palette = Palette {
    surface: Surface::Cloth,
    grounds: [Colour(0, 2, 0); 2],
    marked: Colour(3, 3, 0),
    pieces: [Colour::BLACK, Colour::WHITE],
    neutral: Colour(1, 4, 1),
};

impl Presented for Othello {
    const SIDES: [&'static str; 2] = ["Black", "White"];
    const INSTRUCTIONS: &'static str = "Trap a line of discs between two of yours to flip it; the most discs win. \
        Black (x) moves first. Write a square, such as f5.";

    fn sketch(&self, last: Option<Placement>) -> Option<Sketch> {
        let mut sketch = Sketch::new((8, 8), LETTERS, BAIZE, &|column, row| {
            let at = 8 * (7 - row) + column;
            Tile { is_marked: last == Some(Placement(at as u8)), ..grid::stone(self.owner(at)) }
        });
        sketch.row_labels.reverse();
        Some(sketch)
    }

    fn caption(&self) -> Option<String> {
        let [black, white] = Player::BOTH.map(|player| self.discs_of(player).count_ones());
        Some(format!("Black has {black}, White has {white}."))
    }

    fn objection(&self, word: &str) -> Option<String> {
        if word.eq_ignore_ascii_case("pass") {
            return Some("you may pass only when you have no move".into());
        }
        Some(match grid::find_cell(word, LETTERS, (8, 8))? {
            Ok((column, row)) if self.board.empty() & bit(8 * row + column) == 0 => grid::TAKEN.into(),
            Ok(_) => "it would flip no disc".into(),
            Err(cause) => cause,
        })
    }
}
