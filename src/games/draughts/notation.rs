//! Moves as text, and the board for a person.

use std::borrow::Cow;

use super::moves::DraughtsMove;
use super::{Position, Variant, fen, squares};
use crate::games::bits::{Bits, bit};
use crate::games::grid::{Grid, LETTERS};
use crate::model::{Game, Notation, NotationError, Player, Style};

const CAPTURE_SIGNS: [char; 3] = ['x', 'X', ':'];

/// Replaces the Cyrillic letters that look like Latin ones, which Russian players type without noticing.
pub fn in_latin(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let twin = |letter| "асехАВСЕНКХ".chars().zip("acexABCEHKX".chars()).find(|&(cyrillic, _)| cyrillic == letter);
    text.chars().map(|letter| twin(letter).map_or(letter, |(_, latin)| latin)).collect()
}

/// Cuts a move into its squares. Algebraic ones need no sign between them, and the first may be only a letter.
pub fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut part in text.split(|sign| sign == '-' || CAPTURE_SIGNS.contains(&sign)) {
        while let Some((at, _)) = part.char_indices().skip(1).find(|(_, letter)| letter.is_ascii_alphabetic()) {
            words.push(&part[..at]);
            part = &part[at..];
        }
        words.push(part);
    }
    words
}

impl<V: Variant> Position<V> {
    /// What the piece on the first cell of `route` takes by landing on each of the others in turn.
    pub(super) fn taken_along(&self, route: &[usize]) -> Option<u64> {
        let (empty, mut flies) = (self.empty() | bit(route[0]), V::HAS_FLYING_KINGS && self.is_king(route[0]));
        route.windows(2).try_fold(0, |taken, leg| {
            let (start, end) = (bit(leg[0]), bit(leg[1]));
            flies |= V::CROWNS_IN_PASSING && start & V::BOARD.far_rows[self.mover.index()] != 0;
            let jumped = V::BOARD.directions.into_iter().find_map(|way| {
                let met = if flies { way.obstacles(start, empty) } else { way.step(start) };
                let landings = way.reach(flies, met, empty);
                (met & self.side(!self.mover) & !taken != 0 && landings & end != 0).then_some(met)
            });
            Some(taken | jumped?)
        })
    }

    /// Whether `cells` are a move's two ends, its ends and then what it takes, or its route. A route
    /// lands on empty squares, so it cannot be taken for such a list.
    fn is_named_by(&self, mv: DraughtsMove, cells: &[usize]) -> bool {
        let [from, to, taken @ ..] = cells else { return false };
        let lists_taken = taken.len() == mv.taken().count_ones() as usize
            && taken.iter().fold(0, |set, &cell| set | bit(cell)) == mv.taken();
        let is_route = || cells.last() == Some(&mv.to()) && self.taken_along(cells) == Some(mv.taken());
        *from == mv.from() && (*to == mv.to() && (taken.is_empty() || lists_taken) || is_route())
    }

    pub(super) fn letter(&self, cell: usize) -> char {
        let owner = Player::BOTH.into_iter().find(|&side| self.side(side) & bit(cell) != 0);
        let letter = owner.map_or('.', |side| fen::letter_of::<V>(side).to_ascii_lowercase());
        if self.is_king(cell) { letter.to_ascii_uppercase() } else { letter }
    }

    /// The cells that a move may begin on, if `word` names its start. Players of the algebraic games often write only the
    /// column.
    fn starts_named_by(&self, word: &str) -> Vec<usize> {
        let is_column = |&cell: &usize| V::IS_ALGEBRAIC && squares::name::<V>(cell)[..1].eq_ignore_ascii_case(word);
        squares::parse::<V>(word).into_iter().chain(Bits(self.side(self.mover)).filter(is_column)).collect()
    }
}

impl<V: Variant> Notation for Position<V> {
    const NAME: &'static str = V::NAME;

    fn start(_: u64) -> Self {
        let first = |squares| V::BOARD.all & (bit(V::BOARD.cell(squares + 1)) - 1);
        Self::new([V::BOARD.all ^ first(V::BOARD.squares - V::BOARD.men), first(V::BOARD.men)], 0, Player::First)
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        let text = &in_latin(text.trim());
        if text.contains(':') { Self::from_fen(text) } else { Self::from_letters(text) }
    }

    fn text(&self, _: Style) -> String {
        self.fen()
    }

    fn setup_text(&self, _: Style) -> String {
        if self.king_plies == 0 { self.fen() } else { format!("{}:H{}", self.fen(), self.king_plies) }
    }

    /// The pieces, and beside them the squares' numbers if moves are written with those.
    fn diagram(&self) -> String {
        let (side, width) = (V::BOARD.side, V::BOARD.row);
        if V::IS_ALGEBRAIC {
            let letter = |at| Some(V::BOARD.cell_at(at % side, at / side).map_or(' ', |cell| self.letter(cell)));
            return Grid::from_fn(side, side, letter).diagram(LETTERS);
        }
        let row = |row: usize| {
            let numbers = width * row + 1..=width * row + width;
            let indent = if row.is_multiple_of(2) { "  " } else { "" };
            let letter = |number| self.letter(squares::numbered::<V>(number)).to_string();
            let pieces = indent.to_owned() + &numbers.clone().map(letter).collect::<Vec<_>>().join("   ");
            let numbers: Vec<_> = numbers.map(|number| format!("{number:2}")).collect();
            format!("{pieces:0$}{indent}{1}", 2 * side + 3, numbers.join("  "))
        };
        (0..side).map(row).collect::<Vec<_>>().join("\n")
    }

    fn move_text(&self, mv: DraughtsMove, _: Style) -> String {
        let cells = [mv.from(), mv.to()].into_iter().chain(squares::in_order::<V>(mv.taken()));
        cells.map(squares::name::<V>).collect::<Vec<_>>().join(if mv.is_capture() { "x" } else { "-" })
    }

    fn parse_move(&self, word: &str, _: Style) -> Result<DraughtsMove, NotationError> {
        let illegal = || NotationError::IllegalMove(word.into());
        let latin = in_latin(word);
        let words = words_of(&latin);
        let later: Vec<_> =
            words[1..].iter().map(|word| squares::parse::<V>(word)).collect::<Option<_>>().ok_or_else(illegal)?;
        let lists: Vec<_> = self.starts_named_by(words[0]).iter().map(|&from| [&[from], &later[..]].concat()).collect();
        // Some programs write a capture with a dash, but none writes a plain move with a cross.
        let claims_capture = latin.contains(CAPTURE_SIGNS);
        let mut named = self.moves();
        named.retain(|&mut mv| {
            (mv.is_capture() || !claims_capture) && lists.iter().any(|cells| self.is_named_by(mv, cells))
        });
        // Where captures may differ in length, two ends can also be the whole route of a single jump, which is then meant.
        let is_route = |mv: &DraughtsMove| lists.iter().any(|cells| self.taken_along(cells) == Some(mv.taken()));
        if named.len() > 1 && named.iter().any(is_route) {
            named.retain(|mv| is_route(mv));
        }
        match named[..] {
            [] => Err(illegal()),
            [mv] => self.after(mv).check_captures().map(|()| mv),
            _ => Err(NotationError::unexpected("the taken squares too, as the capture is ambiguous", word)),
        }
    }
}
