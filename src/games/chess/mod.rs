//! Chess and Chess960.

mod attacks;
mod bitboard;
mod endings;
mod epd;
mod features;
mod fen;
mod levels;
mod magics;
mod move_inputs;
mod movegen;
mod notation;
mod options;
mod parameters;
mod pgn;
mod piece;
mod polyglot;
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

use crate::model::{Game, Outcome, Player, Repetition};
use crate::runtime::cpu;
use movegen::Count;
use piece::ChessMove;

/// The value of the halfmove clock at which the fifty-move rule draws the game.
const FIFTY_MOVES: u16 = 100;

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
        (self.count_moves() == 0).then_some(if self.checkers.is_empty() { Outcome::Draw } else { Outcome::Loss })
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
