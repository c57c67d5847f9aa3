//! Chess and Chess960.

mod attacks;
mod endings;
mod epd;
mod features;
mod fen;
mod magics;
mod movegen;
mod notation;
mod options;
mod parameters;
mod pgn;
mod piece;
mod position;
mod presentation;
mod puzzles;
mod record;
mod san;
mod syzygy;
mod tactics;
#[cfg(test)]
mod tests;

pub use position::Chess;

use crate::games::bits::has_several;
use crate::model::{Game, Outcome, Player, Repetition};
use crate::runtime::cpu;
use movegen::Count;
use piece::{ChessMove, Role};

const FIFTY_MOVES: u16 = 100;
const DARK_SQUARES: u64 = 0xaa55_aa55_aa55_aa55;

impl Chess {
    /// Beside the kings stands one knight at most, or only bishops of one square colour.
    #[inline(always)]
    fn lacks_mating_material(&self) -> bool {
        let (knights, bishops) = (self.all(Role::Knight), self.all(Role::Bishop));
        self.all(Role::Pawn) | self.straight_sliders() == 0
            && (!has_several(knights | bishops)
                || knights == 0 && (bishops & DARK_SQUARES == 0 || bishops & !DARK_SQUARES == 0))
    }

    /// Whether `side` could give mate if the opponent helped, which decides a flag fall (FIDE 6.9).
    fn has_mating_material(&self, side: Player) -> bool {
        let [own, other] = [side, !side].map(|side| self.side(side) & !self.all(Role::King));
        let (knights, bishops) = (self.all(Role::Knight), self.all(Role::Bishop));
        if own & !bishops == 0 {
            // Bishops of one colour need something on the other colour that hems the king in and cannot parry.
            let has_both_colours = bishops & DARK_SQUARES != 0 && bishops & !DARK_SQUARES != 0;
            own != 0 && (has_both_colours || knights | self.all(Role::Pawn) != 0)
        } else if own & !knights == 0 && !has_several(own) {
            // A lone knight needs a piece that hems the king in. A queen would take the knight.
            other & !self.all(Role::Queen) != 0
        } else {
            true
        }
    }
}

impl Game for Chess {
    type Move = ChessMove;

    const REPETITION: Repetition = Repetition::Draws;

    fn mover(&self) -> Player {
        self.mover
    }

    #[inline]
    fn each_move(&self, mut visit: impl FnMut(ChessMove)) {
        self.generate::<true, true>(&mut visit);
    }

    #[inline]
    fn count_moves(&self) -> usize {
        cpu::dispatch(
            #[inline(always)]
            || {
                let mut count = Count(0);
                self.generate::<true, true>(&mut count);
                count.0
            },
        )
    }

    #[inline]
    fn decode(&self, code: u16) -> Option<ChessMove> {
        Some(ChessMove(code)).filter(|&mv| self.is_legal(mv))
    }

    #[inline]
    fn play(&mut self, mv: ChessMove) {
        self.make(mv);
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.count_moves() == 0).then_some(if self.checkers == 0 { Outcome::Draw } else { Outcome::Loss })
    }

    fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    fn is_drawn(&self) -> bool {
        // A mate on the last of the fifty moves stands.
        self.lacks_mating_material() || self.halfmove_clock >= FIFTY_MOVES && self.outcome() != Some(Outcome::Loss)
    }

    fn plies_to_draw(&self) -> usize {
        FIFTY_MOVES.saturating_sub(self.halfmove_clock).into()
    }

    fn with_counters_reset(&self) -> Self {
        let mut position = self.clone();
        position.halfmove_clock = 0;
        position
    }

    fn reversible_plies(&self) -> usize {
        self.halfmove_clock.min(self.plies_since_null).into()
    }
}
