//! How Connect Four is shown to a person.

use super::notation::COLUMNS;
use super::{ConnectFour, Drop};
use crate::games::bits::bit;
use crate::games::grid;
use crate::model::Presented;
use crate::model::presentation::{Colour, Palette, Sketch, Surface, Tile};

const FRAME: Palette = Palette {
    surface: Surface::Holes,
    grounds: [Colour(0, 0, 3); 2],
    marked: Colour(1, 2, 5),
    pieces: [Colour(5, 0, 0), Colour(5, 5, 0)],
    neutral: Colour(2, 3, 5),
};

impl Presented for ConnectFour {
    const SIDES: [&'static str; 2] = ["Red", "Yellow"];
    const INSTRUCTIONS: &'static str = "Four in a line win; Red (x) moves first. Write a column's number, such as 4.";

    fn sketch(&self, last: Option<Drop>) -> Option<Sketch> {
        let (width, height) = (self.geometry.width as usize, self.geometry.height as usize);
        let sketch = Sketch::new((width, height), COLUMNS, FRAME, &|column, row| {
            let cell = bit(column * (height + 1) + row);
            Tile { is_marked: last.is_some_and(|mv| mv.cell() == cell), ..grid::stone(self.owner(column, row)) }
        });
        Some(Sketch { row_labels: Vec::new(), ..sketch })
    }

    fn objection(&self, word: &str) -> Option<String> {
        let (column, width) = (word.parse::<u32>().ok()?, self.geometry.width);
        let is_column = (1..=width).contains(&column);
        Some(if is_column { "that column is full".into() } else { format!("the columns are 1 to {width}") })
    }
}
