//! Draughts for a person: the board, and what is wrong with a move.

use super::moves::DraughtsMove;
use super::notation::{in_latin, words_of};
use super::{Position, Variant, squares};
use crate::games::bits::bit;
use crate::games::grid::LETTERS;
use crate::model::presentation::{Colour, Palette, Sketch, Surface, Tile};
use crate::model::{Game, Player, Presented, Style};
use crate::records::Refereed;

impl<V: Variant> Presented for Position<V> {
    const SIDES: [&'static str; 2] = Self::SIDE_TAGS;
    const INSTRUCTIONS: &'static str = V::INSTRUCTIONS;
    const HAS_ENDS: bool = true;

    fn sketch(&self, last: Option<DraughtsMove>) -> Option<Sketch> {
        let touched = last.map_or(0, |mv| bit(mv.from()) | bit(mv.to()) | mv.taken());
        let pieces = if V::BLACK_BEGINS { [Colour::BLACK, Colour::WHITE] } else { [Colour::WHITE, Colour::BLACK] };
        let palette = Palette { surface: Surface::DarkSquares, pieces, ..Palette::WOOD };
        let sketch = Sketch::new((V::BOARD.side, V::BOARD.side), LETTERS, palette, &|column, row| {
            let Some(at) = V::BOARD.cell_at(column, row) else { return Tile::new(' ', ' ', None) };
            let number = (!V::IS_ALGEBRAIC).then(|| squares::number::<V>(at));
            let owner = Player::BOTH.into_iter().find(|&side| self.side(side) & bit(at) != 0);
            let glyph = owner.map_or(' ', |_| if self.is_king(at) { '♛' } else { '●' });
            let square = Tile::new(self.letter(at), glyph, owner);
            Tile { is_dark: true, is_marked: touched & bit(at) != 0, number, ..square }
        });
        Some(if V::IS_ALGEBRAIC {
            sketch
        } else {
            Sketch { row_labels: Vec::new(), column_labels: Vec::new(), ..sketch }
        })
    }

    fn ending(&self) -> Option<&'static str> {
        match self.ending_plies_left {
            _ if !self.is_drawn() => None,
            Some(0) => Some("the limit on moves in this ending"),
            _ => Some("the limit on moves without progress"),
        }
    }

    fn familiar_move(&self, mv: DraughtsMove) -> String {
        self.record_move(mv, Style::PLAIN)
    }

    fn objection(&self, word: &str) -> Option<String> {
        let latin = in_latin(word);
        let words = words_of(&latin);
        let is_like_square = |word: &&str| {
            let digits = word.strip_prefix(|letter: char| V::IS_ALGEBRAIC && letter.is_ascii_alphabetic());
            digits.unwrap_or(word).parse::<usize>().is_ok()
        };
        let [from, .., to] = words[..] else { return None };
        let cells: Option<Vec<_>> = words.iter().map(|word| squares::parse::<V>(word)).collect();
        let Some(&[start, .., end]) = cells.as_deref() else {
            let numbers = format!("the squares are numbered from 1 to {}", V::BOARD.squares);
            let cause =
                if V::IS_ALGEBRAIC { "the game is played on the dark squares from a1 to h8".into() } else { numbers };
            return words.iter().all(is_like_square).then_some(cause);
        };
        let moves = self.moves();
        let fitting = moves.iter().filter(|mv| (mv.from(), mv.to()) == (start, end));
        let spellings: Vec<_> = fitting.map(|&mv| self.familiar_move(mv)).collect();
        let own_capture = moves.iter().find(|mv| mv.from() == start);
        let example = own_capture.map_or(String::new(), |&mv| format!(", as in {}", self.familiar_move(mv)));
        Some(match moves.first().map_or(0, |mv| mv.taken().count_ones()) {
            _ if self.side(self.mover) & bit(start) == 0 => format!("you have no piece on {from}"),
            _ if !spellings.is_empty() => format!("write {}", spellings.join(" or ")),
            0 if self.empty() & bit(end) == 0 => format!("a piece stands on {to}"),
            0 if self.is_king(start) && V::HAS_FLYING_KINGS => "a king moves along a free diagonal".into(),
            0 if self.is_king(start) => "a king moves one square diagonally".into(),
            0 => "a man moves one square diagonally forward".into(),
            _ if !V::MUST_TAKE_MOST => format!("you must capture, and go on jumping for as long as you can{example}"),
            1 => format!("you must capture{example}"),
            most => format!("you must capture, and take {most} pieces{example}"),
        })
    }
}
