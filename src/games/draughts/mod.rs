//! International, English, Russian and Brazilian draughts. `docs/draughts.md` states the rules that we follow.

mod board;
mod features;
mod fen;
#[cfg(test)]
mod mailbox;
mod movegen;
mod moves;
mod notation;
mod parameters;
mod patterns;
mod pdn;
mod position;
mod presentation;
mod record;
mod squares;
mod suite;
mod tables;
mod tactics;
#[cfg(test)]
mod tests;
mod variant;

use crate::games::bits::bit;
use crate::model::{Game, Move, Outcome, Player, Repetition, Tactics};
use crate::runtime::cpu;
use moves::DraughtsMove;
use position::Position;
use variant::Variant;

pub type Draughts = Position<variant::International>;
pub type Checkers = Position<variant::English>;
pub type Russian = Position<variant::Russian>;
pub type Brazilian = Position<variant::Brazilian>;

impl<V: Variant> Game for Position<V> {
    type Move = DraughtsMove;

    const REPETITION: Repetition = Repetition::Draws;

    fn mover(&self) -> Player {
        self.mover
    }

    #[inline]
    fn each_move(&self, visit: impl FnMut(DraughtsMove)) {
        if self.must_capture { self.each_capture(visit) } else { self.each_step(visit) }
    }

    #[inline]
    fn count_moves(&self) -> usize {
        if self.must_capture {
            return self.count_captures();
        }
        cpu::dispatch(
            #[inline(always)]
            || self.count_steps(),
        )
    }

    #[inline]
    fn decode(&self, code: u16) -> Option<DraughtsMove> {
        if code >= DraughtsMove::FIRST_CAPTURE_CODE {
            let mut found = None;
            self.each_noisy(|mv| found = found.or((mv.code() == code).then_some(mv)));
            return found;
        }
        let (from, to) = (usize::from(code / 64), usize::from(code % 64));
        let is_legal =
            !self.must_capture && self.side(self.mover) & bit(from) != 0 && self.steps_from(from) & bit(to) != 0;
        is_legal.then(|| DraughtsMove::quiet(from, to))
    }

    #[inline]
    fn play(&mut self, mv: DraughtsMove) {
        self.make(mv);
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (!self.must_capture && !self.can_step()).then_some(Outcome::Loss)
    }

    fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    fn is_drawn(&self) -> bool {
        // A win on the last move allowed stands.
        self.plies_to_draw() == 0 && self.outcome().is_none()
    }

    /// The limit on an ending is lifted too, since it is too short to show what a move leads to.
    fn with_counters_reset(&self) -> Self {
        let mut position = self.clone();
        (position.king_plies, position.ending_plies_left) = (0, self.ending_plies_left.map(|_| u8::MAX));
        position
    }

    fn reversible_plies(&self) -> usize {
        self.king_plies.into()
    }

    #[inline]
    fn plies_to_draw(&self) -> usize {
        V::KING_PLIES.saturating_sub(self.king_plies).min(self.ending_plies_left.unwrap_or(u8::MAX)).into()
    }
}
