//! Positions as text: PDN's FEN, and the 51 letters of the Hub protocol.

use super::Draughts;
use super::board::{FAR_ROWS, SQUARES, cell, parse_square, square};
use crate::games::bits::{Bits, bit};
use crate::model::{NotationError, Player, Presented};

const SIDE_LETTERS: [char; 2] = ['W', 'B'];
const MOST_PIECES: u32 = 20;

fn side_of(letter: char) -> Option<Player> {
    Player::BOTH.into_iter().find(|side| SIDE_LETTERS[side.index()].eq_ignore_ascii_case(&letter))
}

/// The pieces that have been read so far.
#[derive(Default)]
struct Setup {
    sides: [u64; 2],
    kings: u64,
}

impl Setup {
    fn put(&mut self, side: Player, is_king: bool, square: usize) -> Result<(), NotationError> {
        let piece = bit(cell(square));
        if (self.sides[0] | self.sides[1]) & piece != 0 {
            return Err(NotationError::impossible(format!("square {square} is given twice")));
        }
        self.sides[side.index()] |= piece;
        self.kings |= if is_king { piece } else { 0 };
        Ok(())
    }

    /// Reads items such as `7`, `K7`, `1-20` and `K1-5`, separated by commas.
    fn put_list(&mut self, side: Player, list: &str) -> Result<(), NotationError> {
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let range = item.strip_prefix(['K', 'k']).unwrap_or(item);
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let [first, last] = [first, last].map(|word| parse_square(word.trim_matches([' ', '\t'])));
            let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) else {
                return Err(NotationError::unexpected("a square from 1 to 50, or a rising range of them", item));
            };
            (first..=last).try_for_each(|square| self.put(side, item.starts_with(['K', 'k']), square))?;
        }
        Ok(())
    }

    /// A composed position need not be reachable, but its pieces must come from one set.
    fn finish(self, mover: Player) -> Result<Draughts, NotationError> {
        for ((pieces, far_row), name) in self.sides.into_iter().zip(FAR_ROWS).zip(Draughts::SIDES) {
            let count = pieces.count_ones();
            if count > MOST_PIECES {
                return Err(NotationError::impossible(format!("{name} has {count} pieces, of {MOST_PIECES} at most")));
            }
            if let Some(square) = Bits(pieces & far_row & !self.kings).map(square).next() {
                return Err(NotationError::impossible(format!("{name} has an uncrowned man on square {square}")));
            }
        }
        let position = Draughts::new(self.sides, self.kings, mover);
        position.check_captures().map(|()| position)
    }
}

impl Draughts {
    /// Also reads the counters that some programs append: `H` for the plies of king moves, and `F` for the move number.
    pub(super) fn from_fen(text: &str) -> Result<Self, NotationError> {
        let mut fields = text.trim_end_matches(['.', ':']).split(':').map(str::trim);
        let turn = fields.next().unwrap_or_default();
        let mover =
            turn.parse().ok().and_then(side_of).ok_or_else(|| NotationError::unexpected("W or B to move", turn))?;
        let (mut setup, mut is_listed, mut king_plies) = (Setup::default(), [false; 2], 0);
        for field in fields {
            let mut letters = field.chars();
            let (label, rest) = (letters.next().unwrap_or(':').to_ascii_uppercase(), letters.as_str());
            match (label, side_of(label), rest.parse::<u32>()) {
                (_, Some(side), _) if !is_listed[side.index()] => {
                    is_listed[side.index()] = true;
                    setup.put_list(side, rest)?;
                }
                ('H', _, Ok(plies)) => king_plies = plies.try_into().unwrap_or(u8::MAX),
                ('F', _, Ok(_)) => {}
                _ => return Err(NotationError::unexpected("one list of pieces for W and one for B", field)),
            }
        }
        match is_listed {
            [false, _] => Err(NotationError::Missing("White's list of pieces")),
            [_, false] => Err(NotationError::Missing("Black's list of pieces")),
            _ => Ok(Self { king_plies, ..setup.finish(mover)? }),
        }
    }

    /// Reads the side to move, and then for each square `w` or `b` (a man), `W` or `B` (a king), or `e`.
    pub(super) fn from_letters(text: &str) -> Result<Self, NotationError> {
        let mut letters = text.chars();
        let turn = letters.next().ok_or(NotationError::Missing("the side to move"))?;
        if letters.clone().count() != SQUARES {
            return Err(NotationError::unexpected("a position such as W:W31-50:B1-20, or Hub's 51 letters", text));
        }
        let mover = side_of(turn).ok_or_else(|| NotationError::unexpected("W or B to move", turn))?;
        let mut setup = Setup::default();
        for (letter, square) in letters.zip(1..).filter(|&(letter, _)| letter != 'e') {
            let side = side_of(letter).ok_or_else(|| NotationError::unexpected("w, b, W, B or e", letter))?;
            setup.put(side, letter.is_ascii_uppercase(), square)?;
        }
        setup.finish(mover)
    }

    /// Lists every square, since not every reader knows ranges.
    pub(super) fn fen(&self) -> String {
        let name = |cell| format!("{}{}", if self.is_king(cell) { "K" } else { "" }, square(cell));
        let [white, black] = self.sides.map(|pieces| Bits(pieces).map(name).collect::<Vec<_>>().join(","));
        format!("{}:W{white}:B{black}", SIDE_LETTERS[self.mover.index()])
    }
}
