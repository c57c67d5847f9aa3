//! Draughts for a person: the board, and what is wrong with a move.

use super::Draughts;
use super::board::{SQUARES, cell};
use super::moves::DraughtsMove;
use crate::games::bits::bit;
use crate::model::presentation::{Palette, Sketch, Surface, Tile};
use crate::model::{Game, Player, Presented, Style};
use crate::records::Refereed;

const BOARD: Palette = Palette { surface: Surface::DarkSquares, ..Palette::WOOD };

impl Presented for Draughts {
    const SIDES: [&'static str; 2] = ["White", "Black"];
    const INSTRUCTIONS: &'static str =
        "Write a move as 32-28, and a capture as 28x19. You must take as many pieces as you can.";
    const HAS_ENDS: bool = true;

    fn sketch(&self, last: Option<DraughtsMove>) -> Option<Sketch> {
        let touched = last.map_or(0, |mv| bit(mv.from()) | bit(mv.to()) | mv.taken());
        let sketch = Sketch::new((10, 10), "", BOARD, &|column, row| {
            if (column + row) % 2 == 1 {
                return Tile::new(' ', ' ', None);
            }
            let number = 5 * (9 - row) + column / 2 + 1;
            let at = cell(number);
            let owner = Player::BOTH.into_iter().find(|&side| self.side(side) & bit(at) != 0);
            let glyph = owner.map_or(' ', |_| if self.is_king(at) { '♛' } else { '●' });
            let square = Tile::new(self.letter(at), glyph, owner);
            Tile { is_dark: true, is_marked: touched & bit(at) != 0, number: Some(number), ..square }
        });
        Some(Sketch { row_labels: Vec::new(), ..sketch })
    }

    fn ending(&self) -> Option<&'static str> {
        self.is_drawn().then_some("the limit on moves without progress")
    }

    fn familiar_move(&self, mv: DraughtsMove) -> String {
        self.record_move(mv, Style::PLAIN)
    }

    fn objection(&self, word: &str) -> Option<String> {
        let squares: Vec<usize> = word.split(['-', 'x', 'X']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let [from, .., to] = squares[..] else { return None };
        if squares.iter().any(|square| !(1..=SQUARES).contains(square)) {
            return Some(format!("the squares are numbered from 1 to {SQUARES}"));
        }
        let (start, end, moves) = (cell(from), cell(to), self.moves());
        let fitting = moves.iter().filter(|mv| (mv.from(), mv.to()) == (start, end));
        let spellings: Vec<_> = fitting.map(|&mv| self.familiar_move(mv)).collect();
        Some(match moves.first().map_or(0, |mv| mv.taken().count_ones()) {
            _ if self.side(self.mover) & bit(start) == 0 => format!("you have no piece on {from}"),
            _ if !spellings.is_empty() => format!("write {}", spellings.join(" or ")),
            0 if self.empty() & bit(end) == 0 => format!("a piece stands on {to}"),
            0 if self.is_king(start) => "a king moves along a free diagonal".into(),
            0 => "a man moves one square diagonally forward".into(),
            1 => "you must capture".into(),
            most => format!("you must capture, and take {most} pieces"),
        })
    }
}
