//! How draughts games are written in PDN, and how they are adjudicated.

use super::moves::DraughtsMove;
use super::variant::International;
use super::{Position, Variant, fen, squares};
use crate::games::bits::bit;
use crate::model::{Game, Notation, Style, WdlModel};
use crate::records::suite::Reader;
use crate::records::{Refereed, Syntax, Tag, tag};

/// The odds in international draughts. The rows are chosen by the number of pieces on the board. `tests/peers/odds.py` fits this table.
const WDL_MODEL: [(u32, f32, f32); 3] = [(8, 90.0, 15.0), (20, 47.0, 11.0), (36, 34.0, 11.0)];

impl<V: Variant> Position<V> {
    const IS_INTERNATIONAL: bool = V::GAME_TYPE == International::GAME_TYPE;

    /// Continues `route` to the end of a capture. Nearer landings are tried first, because where the
    /// piece goes straight on, PDN names the square just behind the one taken.
    fn route(&self, mv: DraughtsMove, route: &[usize]) -> Option<Vec<usize>> {
        let (taken, &last) = (self.taken_along(route).filter(|taken| taken & !mv.taken() == 0)?, route.last()?);
        if taken == mv.taken() {
            return (last == mv.to()).then(|| route.to_vec());
        }
        let nearest_first = (1..V::BOARD.cells).flat_map(|distance| [last.wrapping_sub(distance), last + distance]);
        let mut landings = nearest_first.filter(|&cell| cell < V::BOARD.cells && V::BOARD.all & bit(cell) != 0);
        landings.find_map(|cell| self.route(mv, &[route, &[cell]].concat()))
    }
}

impl<V: Variant> Refereed for Position<V> {
    const READ: Reader = super::suite::read_file::<V>;
    const SYNTAX: Syntax = Syntax::Pdn;
    const SIDE_TAGS: [&'static str; 2] = if V::BLACK_BEGINS { ["Black", "White"] } else { ["White", "Black"] };
    const RESULT_TAGS: [&'static str; 3] =
        if Self::IS_INTERNATIONAL { ["0-2", "1-1", "2-0"] } else { ["0-1", "1/2-1/2", "1-0"] };

    const OPENING_PLIES: usize = V::BOARD.side - 2;
    const LEVEL_SCORE: i32 = 60;
    const DECISIVE_SCORE: Option<i32> = Some(600);
    const DRAWN_SCORE: Option<i32> = Some(5);

    const REVIEW_SCALE: f32 = 60.0;

    fn setup_tags(&self, style: Style) -> Vec<Tag> {
        let fen = (self.fen() != Self::start(0).fen()).then(|| tag("FEN", self.setup_text(style)));
        [tag("GameType", V::GAME_TYPE)].into_iter().chain(fen).collect()
    }

    /// Writes the two ends of a move, or its whole route if another capture has the same ends.
    fn record_move(&self, mv: DraughtsMove, _: Style) -> String {
        let ends = |mv: DraughtsMove| vec![mv.from(), mv.to()];
        let is_ambiguous = self.moves().into_iter().any(|other| other != mv && ends(other) == ends(mv));
        let cells = is_ambiguous.then(|| self.route(mv, &[mv.from()])).flatten().unwrap_or_else(|| ends(mv));
        let names: Vec<_> = cells.into_iter().map(squares::name::<V>).collect();
        names.join(if mv.is_capture() { V::CAPTURE_SIGN } else { "-" })
    }

    fn wdl_model(&self) -> Option<WdlModel> {
        Self::IS_INTERNATIONAL.then(|| WdlModel::by_material(&WDL_MODEL, (self.sides[0] | self.sides[1]).count_ones()))
    }

    fn hub_position(&self) -> Option<String> {
        let letters = squares::in_order::<V>(V::BOARD.all).map(|cell| self.letter(cell));
        Some([fen::letter_of::<V>(self.mover)].into_iter().chain(letters).collect::<String>().replace('.', "e"))
    }
}
