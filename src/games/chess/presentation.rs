//! Chess for a person: the board, SAN, and what is wrong with a move.

use super::bitboard::Square;
use super::piece::{ChessMove, Role};
use super::{Chess, FIFTY_MOVES, attacks};
use crate::games::grid::LETTERS;
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{Game, NotationError, Outcome, Player, Presented};

/// The solid figures can be drawn in either colour. The variation selector keeps the pawn from turning into an emoji.
const FIGURES: [&str; 6] = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];
const NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// What a word says of a move, whether or not there is such a move.
struct Attempt {
    role: Option<Role>,
    /// As much of the origin as was written: a file, a rank, both or neither.
    origin: String,
    to: Square,
}

impl Attempt {
    /// The caller has removed all punctuation and any `x` from `bare`.
    fn read(bare: &str) -> Option<Self> {
        let bare = bare.strip_suffix(|letter| Role::from_letter(letter).is_some()).unwrap_or(bare);
        let (rest, to) = bare.split_at_checked(bare.len().checked_sub(2)?)?;
        let is_file = rest.starts_with('b') || Square::parse(rest).is_some();
        let role = rest.chars().next().filter(|_| !is_file).and_then(Role::from_letter);
        let origin = rest[usize::from(role.is_some())..].to_ascii_lowercase();
        let is_origin = (0..64).any(|square| Square(square).name().contains(&origin));
        is_origin.then_some(Self { role, origin, to: Square::parse(to)? })
    }
}

impl Chess {
    /// Whether the mover's piece could make the move if no king had to be kept safe.
    fn is_pseudo_legal(&self, from: Square, to: Square) -> bool {
        let attacks = self.attackers(to, self.occupied()).contains(from);
        if self.role_at(from) != Some(Role::Pawn) {
            return attacks;
        }
        let (single, double) = self.pushes(from.bit());
        attacks && self.role_at(to).is_some() || (single | double).contains(to)
    }

    fn castling_objection(&self, is_short: bool) -> String {
        let (king, rooks) = (self.king(self.mover), self.castling & self.side(self.mover));
        let Some(rook) = rooks.squares().find(|&rook| (rook > king) == is_short) else {
            return "you have no right to castle on that side".into();
        };
        let (king_to, rook_to) = ChessMove::castling(king, rook).castled_squares();
        let way = attacks::between(king, king_to) | attacks::between(rook, rook_to) | king_to.bit() | rook_to.bit();
        match (way & self.occupied() & !king.bit() & !rook.bit()).squares().next() {
            Some(square) => format!("the piece on {} is in the way", square.name()),
            None if !self.checkers.is_empty() => "you cannot castle out of check".into(),
            None => "your king would cross or land on an attacked square".into(),
        }
    }

    fn move_objection(&self, Attempt { role, origin, to }: Attempt) -> String {
        let (from, target) = (Square::parse(&origin), to.name());
        match from.map(|from| (self.role_at(from), self.side(self.mover).contains(from))) {
            Some((None, _)) => return format!("there is no piece on {origin}"),
            Some((Some(role), false)) => return format!("the {} on {origin} is not yours", NAMES[role.index()]),
            _ => {}
        }
        let role = role.or(from.and_then(|from| self.role_at(from))).unwrap_or(Role::Pawn);
        let name = NAMES[role.index()];
        // A pawn that is given no file goes straight on.
        let origin = if role == Role::Pawn && origin.is_empty() { &target[..1] } else { &origin };
        let pieces: Vec<_> =
            self.pieces(self.mover, role).squares().filter(|&square| square.name().contains(origin)).collect();
        let fitting = self.moves().into_iter().filter(|mv| pieces.contains(&mv.from()) && mv.to() == to);
        let spellings: Vec<_> = fitting.map(|mv| self.san(mv)).collect();
        if !spellings.is_empty() {
            return format!("write {}", spellings.join(" or "));
        }
        let is_castling = |from: Square| role == Role::King && from.rank() == to.rank() && from.distance(to) == 2;
        match from {
            Some(from) if is_castling(from) => self.castling_objection(to > from),
            _ if self.side(self.mover).contains(to) => format!("a piece of your own stands on {target}"),
            _ if pieces.iter().any(|&from| self.is_pseudo_legal(from, to)) => {
                format!("your king would {} in check", if self.checkers.is_empty() { "be" } else { "still be" })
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
            let at = Square::new(file, rank);
            let owner = Player::BOTH.into_iter().find(|&side| self.side(side).contains(at));
            let figure = self.role_at(at).map_or(" ", |role| FIGURES[role.index()]);
            let square = Tile::new(self.letter_at(at).unwrap_or('.'), figure, owner);
            let is_marked = last.is_some_and(|mv| ends(mv).contains(&at));
            Tile { is_dark: (file + rank) % 2 == 0, is_marked, ..square }
        }))
    }

    fn caption(&self) -> Option<String> {
        (!self.checkers.is_empty() && self.outcome().is_none()).then(|| "Check.".into())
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
