//! Chess for a person: the board, SAN, and what is wrong with a move.

use super::notation::{parse_square, square_name};
use super::piece::{ChessMove, Role, relative};
use super::{Chess, FIFTY_MOVES, attacks};
use crate::games::bits::{Bits, bit};
use crate::games::grid::LETTERS;
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{Game, NotationError, Outcome, Player, Presented};

/// The solid figures, which take a colour. The selector keeps the pawn from turning into an emoji.
const FIGURES: [&str; 6] = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];
const NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// What a word says of a move, whether or not there is such a move.
struct Attempt {
    role: Option<Role>,
    /// A file, a rank, both or neither.
    origin: String,
    to: usize,
}

impl Attempt {
    /// `bare` has no punctuation or `x`.
    fn read(bare: &str) -> Option<Self> {
        let bare = bare.strip_suffix(|letter| Role::from_letter(letter).is_some()).unwrap_or(bare);
        let (rest, to) = bare.split_at_checked(bare.len().checked_sub(2)?)?;
        let is_file = rest.starts_with('b') || parse_square(rest).is_some();
        let role = rest.chars().next().filter(|_| !is_file).and_then(Role::from_letter);
        let origin = rest[usize::from(role.is_some())..].to_ascii_lowercase();
        let is_origin = (0..64).any(|square| square_name(square).contains(&origin));
        is_origin.then_some(Self { role, origin, to: parse_square(to)? })
    }
}

impl Chess {
    /// Whether the mover's piece could make the move if no king had to be kept safe.
    fn reaches(&self, from: usize, to: usize) -> bool {
        let attacks = self.attackers(to, self.occupied()) & bit(from) != 0;
        if self.role_at(from) != Some(Role::Pawn) {
            return attacks;
        }
        let step = |squares| attacks::forward(self.mover, squares) & !self.occupied();
        let double = if relative(self.mover, from) / 8 == 1 { step(step(bit(from))) } else { 0 };
        attacks && self.role_at(to).is_some() || (step(bit(from)) | double) & bit(to) != 0
    }

    fn castling_objection(&self, is_short: bool) -> String {
        let king = self.king(self.mover);
        let Some(rook) = Bits(self.castling & self.side(self.mover)).find(|&rook| (rook > king) == is_short) else {
            return "you have no right to castle on that side".into();
        };
        let (king_to, rook_to) = ChessMove::castling(king, rook).castled_squares();
        let way = attacks::between(king, king_to) | attacks::between(rook, rook_to) | bit(king_to) | bit(rook_to);
        match Bits(way & self.occupied() & !bit(king) & !bit(rook)).next() {
            Some(square) => format!("the piece on {} is in the way", square_name(square)),
            None if self.checkers != 0 => "you cannot castle out of check".into(),
            None => "your king would cross or land on an attacked square".into(),
        }
    }

    fn move_objection(&self, Attempt { role, origin, to }: Attempt) -> String {
        let (from, target) = (parse_square(&origin), square_name(to));
        match from.map(|from| (self.role_at(from), self.side(self.mover) & bit(from) != 0)) {
            Some((None, _)) => return format!("there is no piece on {origin}"),
            Some((Some(role), false)) => return format!("the {} on {origin} is not yours", NAMES[role.index()]),
            _ => {}
        }
        let role = role.or(from.and_then(|from| self.role_at(from))).unwrap_or(Role::Pawn);
        let name = NAMES[role.index()];
        // A pawn that is given no file goes straight on.
        let origin = if role == Role::Pawn && origin.is_empty() { &target[..1] } else { &origin };
        let pieces: Vec<_> =
            Bits(self.pieces(self.mover, role)).filter(|&square| square_name(square).contains(origin)).collect();
        let fitting = self.moves().into_iter().filter(|mv| pieces.contains(&mv.from()) && mv.to() == to);
        let spellings: Vec<_> = fitting.map(|mv| self.san(mv)).collect();
        if !spellings.is_empty() {
            return format!("write {}", spellings.join(" or "));
        }
        let is_castling = |from: usize| role == Role::King && from / 8 == to / 8 && from.abs_diff(to) == 2;
        match from {
            Some(from) if is_castling(from) => self.castling_objection(to > from),
            _ if self.side(self.mover) & bit(to) != 0 => format!("a piece of your own stands on {target}"),
            _ if pieces.iter().any(|&from| self.reaches(from, to)) => {
                format!("your king would {} in check", if self.checkers == 0 { "be" } else { "still be" })
            }
            Some(_) if !pieces.is_empty() => format!("the {name} on {origin} cannot reach {target}"),
            _ => format!("no such {name} of yours can reach {target}"),
        }
    }
}

impl Presented for Chess {
    const SIDES: [&'static str; 2] = ["White", "Black"];
    const INSTRUCTIONS: &'static str = "Write a move as Nf3 or g1f3, castling as O-O, and a promotion as e8=Q.";
    const HAS_ENDS: bool = true;

    fn sketch(&self, last: Option<ChessMove>) -> Option<Sketch> {
        let ends = |mv: ChessMove| [mv.from(), if mv.is_castling() { mv.castled_squares().0 } else { mv.to() }];
        Some(Sketch::new((8, 8), LETTERS, Palette::WOOD, &|file, rank| {
            let at = 8 * rank + file;
            let owner = Player::BOTH.into_iter().find(|&side| self.side(side) & bit(at) != 0);
            let square = self.role_at(at).map_or(Tile::new('.', ' ', None), |role| {
                let is_white = owner == Some(Player::First);
                let letter = if is_white { role.letter().to_ascii_uppercase() } else { role.letter() };
                Tile::new(letter, FIGURES[role.index()], owner)
            });
            let is_marked = last.is_some_and(|mv| ends(mv).contains(&at));
            Tile { is_dark: (file + rank) % 2 == 0, is_marked, ..square }
        }))
    }

    fn caption(&self) -> Option<String> {
        (self.checkers != 0 && self.outcome().is_none()).then(|| "Check.".into())
    }

    fn ending(&self) -> Option<&'static str> {
        match self.outcome() {
            Some(Outcome::Loss) => Some("checkmate"),
            Some(_) => Some("stalemate"),
            None if self.lacks_mating_material() => Some("insufficient material"),
            None => (self.halfmove_clock >= FIFTY_MOVES).then_some("the fifty-move rule"),
        }
    }

    fn familiar_move(&self, mv: ChessMove) -> String {
        self.san(mv)
    }

    fn parse_familiar(&self, word: &str) -> Result<ChessMove, NotationError> {
        self.parse_san(word)
    }

    fn objection(&self, word: &str) -> Option<String> {
        let bare: String = word.chars().filter(|mark| !"xX:-=()+#!?".contains(*mark)).collect();
        match bare.to_ascii_lowercase().replace('0', "o").as_str() {
            "oo" => Some(self.castling_objection(true)),
            "ooo" => Some(self.castling_objection(false)),
            _ => Attempt::read(&bare).map(|attempt| self.move_objection(attempt)),
        }
    }
}
