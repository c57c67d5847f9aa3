//! Moves as text, and the board for a person.

use super::Draughts;
use super::board::{BOARD, Direction, cell, parse_square, square};
use super::moves::DraughtsMove;
use crate::games::bits::{Bits, bit};
use crate::model::{Game, Notation, NotationError, Player, Style};

impl Draughts {
    /// What the piece on the first cell of `route` takes by landing on each of the others in turn.
    pub(super) fn taken_along(&self, route: &[usize]) -> Option<u64> {
        let (empty, is_king) = (self.empty() | bit(route[0]), self.is_king(route[0]));
        route.windows(2).try_fold(0, |taken, leg| {
            let (start, end) = (bit(leg[0]), bit(leg[1]));
            let jumped = Direction::ALL.into_iter().find_map(|way| {
                let met = if is_king { way.obstacles(start, empty) } else { way.step(start) };
                let landings = if is_king { way.slide(met, empty) } else { way.step(met) & empty };
                (met & self.side(!self.mover) & !taken != 0 && landings & end != 0).then_some(met)
            });
            Some(taken | jumped?)
        })
    }

    /// Whether `cells` are a move's two ends, its ends and then what it takes, or its route. For
    /// one capture these differ in length, and all legal captures are equally long.
    fn is_named_by(&self, mv: DraughtsMove, cells: &[usize]) -> bool {
        let [from, to, taken @ ..] = cells else { return false };
        let lists_taken = taken.len() == mv.taken().count_ones() as usize
            && taken.iter().fold(0, |set, &cell| set | bit(cell)) == mv.taken();
        let is_route = || cells.last() == Some(&mv.to()) && self.taken_along(cells) == Some(mv.taken());
        *from == mv.from() && (*to == mv.to() && (taken.is_empty() || lists_taken) || is_route())
    }

    pub(super) fn letter(&self, cell: usize) -> char {
        let owner = Player::BOTH.into_iter().find(|&side| self.side(side) & bit(cell) != 0);
        let letter = owner.map_or('.', |side| ['w', 'b'][side.index()]);
        if self.is_king(cell) { letter.to_ascii_uppercase() } else { letter }
    }
}

impl Notation for Draughts {
    const NAME: &'static str = "draughts";

    fn start(_: u64) -> Self {
        let before = |square| bit(cell(square)) - 1;
        Self::new([BOARD & !before(31), BOARD & before(21)], 0, Player::First)
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        let text = text.trim();
        if text.contains(':') { Self::from_fen(text) } else { Self::from_letters(text) }
    }

    fn text(&self, _: Style) -> String {
        self.fen()
    }

    /// The pieces, and beside them the squares' numbers.
    fn diagram(&self) -> String {
        let row = |row: usize| {
            let squares = 5 * row + 1..=5 * row + 5;
            let indent = if row.is_multiple_of(2) { "  " } else { "" };
            let pieces: Vec<_> = squares.clone().map(|square| self.letter(cell(square)).to_string()).collect();
            let numbers: Vec<_> = squares.map(|square| format!("{square:2}")).collect();
            format!("{:23}{indent}{}", format!("{indent}{}", pieces.join("   ")), numbers.join("  "))
        };
        (0..10).map(row).collect::<Vec<_>>().join("\n")
    }

    fn move_text(&self, mv: DraughtsMove, _: Style) -> String {
        let cells = [mv.from(), mv.to()].into_iter().chain(Bits(mv.taken()));
        cells.map(|cell| square(cell).to_string()).collect::<Vec<_>>().join(if mv.is_capture() { "x" } else { "-" })
    }

    fn parse_move(&self, word: &str, _: Style) -> Result<DraughtsMove, NotationError> {
        let illegal = || NotationError::IllegalMove(word.into());
        let cells = word.split(['-', 'x', 'X']).map(|square| parse_square(square).map(cell));
        let cells: Vec<_> = cells.collect::<Option<_>>().ok_or_else(illegal)?;
        // Some programs write a capture with a dash, but none writes a plain move with a cross.
        let claims_capture = word.contains(['x', 'X']);
        let mut named = self.moves();
        named.retain(|&mut mv| (mv.is_capture() || !claims_capture) && self.is_named_by(mv, &cells));
        match named[..] {
            [] => Err(illegal()),
            [mv] => self.after(mv).check_captures().map(|()| mv),
            _ => Err(NotationError::unexpected("the taken squares too, as the capture is ambiguous", word)),
        }
    }
}
