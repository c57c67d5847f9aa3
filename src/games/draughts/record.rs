//! How draughts games are written in PDN, and how they are adjudicated.

use super::Draughts;
use super::board::{BOARD, CELLS, square};
use super::moves::DraughtsMove;
use crate::games::bits::{Bits, bit};
use crate::model::{Game, Notation, Style, WdlModel};
use crate::records::suite::Reader;
use crate::records::{Refereed, Syntax, Tag, tag};

/// PDN's number for the international rules.
const GAME_TYPE: u8 = 20;
/// The rows are chosen by the number of pieces on the board. `tests/peers/odds.py` fits this table.
const WDL_MODEL: [(u32, f32, f32); 3] = [(8, 90.0, 15.0), (20, 47.0, 11.0), (36, 34.0, 11.0)];

impl Draughts {
    /// Continues `route` to the end of a capture. Nearer landings are tried first, because where the
    /// piece goes straight on, PDN names the square just behind the one taken.
    fn route(&self, mv: DraughtsMove, route: &[usize]) -> Option<Vec<usize>> {
        let (taken, &last) = (self.taken_along(route).filter(|taken| taken & !mv.taken() == 0)?, route.last()?);
        if taken == mv.taken() {
            return (last == mv.to()).then(|| route.to_vec());
        }
        let nearest_first = (1..CELLS).flat_map(|distance| [last.wrapping_sub(distance), last + distance]);
        let mut landings = nearest_first.filter(|&cell| cell < CELLS && BOARD & bit(cell) != 0);
        landings.find_map(|cell| self.route(mv, &[route, &[cell]].concat()))
    }
}

impl Refereed for Draughts {
    const READ: Reader = super::suite::read_file;
    const SYNTAX: Syntax = Syntax::Pdn;

    const OPENING_PLIES: usize = 8;
    const LEVEL_SCORE: i32 = 60;
    const DECISIVE_SCORE: Option<i32> = Some(600);
    const DRAWN_SCORE: Option<i32> = Some(5);

    const REVIEW_SCALE: f32 = 60.0;

    fn setup_tags(&self, _: Style) -> Vec<Tag> {
        let fen = (self.fen() != Self::start(0).fen()).then(|| tag("FEN", self.fen()));
        [tag("GameType", GAME_TYPE)].into_iter().chain(fen).collect()
    }

    /// Writes the two ends of a move, or its whole route if another capture has the same ends.
    fn record_move(&self, mv: DraughtsMove, _: Style) -> String {
        let ends = |mv: DraughtsMove| vec![mv.from(), mv.to()];
        let is_ambiguous = self.moves().into_iter().any(|other| other != mv && ends(other) == ends(mv));
        let cells = is_ambiguous.then(|| self.route(mv, &[mv.from()])).flatten().unwrap_or_else(|| ends(mv));
        let squares: Vec<_> = cells.into_iter().map(|cell| square(cell).to_string()).collect();
        squares.join(if mv.is_capture() { "x" } else { "-" })
    }

    fn wdl_model(&self) -> Option<WdlModel> {
        Some(WdlModel::by_material(&WDL_MODEL, (self.sides[0] | self.sides[1]).count_ones()))
    }

    fn hub_position(&self) -> Option<String> {
        let squares = Bits(BOARD).map(|cell| self.letter(cell)).map(|letter| if letter == '.' { 'e' } else { letter });
        Some([['W', 'B'][self.mover.index()]].into_iter().chain(squares).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Random;

    #[test]
    fn every_written_move_reads_back_and_only_ambiguous_ones_have_a_route() {
        let (style, mut random, mut routes) = (Style::default(), Random::new(1), 0);
        for _ in 0..300 {
            let mut position = Draughts::start(0);
            while let Some(played) = random.pick(&position.moves()).filter(|_| !position.is_drawn()) {
                for mv in position.moves() {
                    let word = position.record_move(mv, style);
                    assert_eq!(position.parse_move(&word, style), Ok(mv), "{word} in {}", position.fen());
                    if let [from, _, .., to] = word.split('x').collect::<Vec<_>>()[..] {
                        assert!(position.parse_move(&format!("{from}x{to}"), style).is_err());
                        routes += 1;
                    }
                }
                position.play(played);
            }
        }
        assert!(routes > 0);
    }
}
