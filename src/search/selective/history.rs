//! What one thread has learned about moves and about its static scores.

use bytemuck::{Zeroable, write_zeroes};

use crate::model::parameters::Correction;
use crate::model::{CAPTURED_KINDS, HISTORY_INDICES, Move, Player, Score, THREAT_INDICES, Tactics, Threats};

/// A running measure that saturates softly at ±`LIMIT`, so that old lessons fade.
#[derive(Clone, Copy, Zeroable)]
struct Tally<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Tally<LIMIT> {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn nudge(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

type Merit = Tally<16384>;

const CODES: usize = 4096;
const STRUCTURES: usize = 16384;

/// The slot of a move that was not made: a null move, or one before the root.
pub const NO_SLOT: usize = HISTORY_INDICES;

/// The slots of the moves made one, two and four plies ago.
pub type Context = [usize; 3];

/// Where the table of quiet moves keeps one: by mover, by exposure and by code.
#[derive(Clone, Copy)]
pub struct QuietKey(usize);

impl QuietKey {
    #[inline(always)]
    pub fn of<G: Tactics>(position: &G, mv: G::Move, threats: &Threats) -> Self {
        let kind = position.mover().index() * THREAT_INDICES + position.threat_index(mv, threats);
        Self(kind * CODES + usize::from(mv.code()) % CODES)
    }
}

#[derive(Zeroable)]
pub struct History {
    /// How often a quiet move has cut off.
    quiet: [Merit; Player::BOTH.len() * THREAT_INDICES * CODES],
    /// The same, as a reply or a follow-up to an earlier move.
    continuation: [[Merit; HISTORY_INDICES]; HISTORY_INDICES + 1],
    /// The rows of `continuation` that are not all zero. After a short search they are few.
    is_written: [bool; HISTORY_INDICES],
    noisy: [[Merit; CAPTURED_KINDS]; HISTORY_INDICES],
    /// By mover, and by a structure or a pair of recent moves: how far searches have landed from the static score.
    correction: [[[Tally<1024>; STRUCTURES]; 7]; 2],
}

impl History {
    pub fn clear(&mut self) {
        let Self { quiet, continuation, is_written, noisy, correction } = self;
        let written = continuation.iter_mut().zip(&*is_written).filter(|(_, is_written)| **is_written);
        written.for_each(|(row, _)| write_zeroes(row));
        write_zeroes(quiet);
        write_zeroes(is_written);
        write_zeroes(noisy);
        write_zeroes(correction);
    }

    #[inline(always)]
    pub fn of_quiet<G: Tactics>(&self, position: &G, mv: G::Move, context: Context, threats: &Threats) -> i32 {
        let slot = position.history_index(mv);
        let [reply, follow_up, plan] = context.map(|earlier| self.continuation[earlier][slot].get());
        self.quiet[QuietKey::of(position, mv, threats).0].get() + reply + follow_up + plan / 2
    }

    #[inline(always)]
    pub fn of_noisy<G: Tactics>(&self, position: &G, mv: G::Move) -> i32 {
        self.noisy[position.history_index(mv)][position.captured_kind(mv)].get()
    }

    #[inline]
    pub fn reward<G: Tactics>(&mut self, position: &G, mv: G::Move, context: Context, threats: &Threats, bonus: i32) {
        let slot = position.history_index(mv);
        if position.is_noisy(mv) {
            self.noisy[slot][position.captured_kind(mv)].nudge(bonus);
        } else {
            self.reward_quiet(QuietKey::of(position, mv, threats), slot, context, bonus);
        }
    }

    #[inline]
    pub fn reward_quiet(&mut self, key: QuietKey, slot: usize, context: Context, bonus: i32) {
        self.quiet[key.0].nudge(bonus);
        for earlier in context.into_iter().filter(|&earlier| earlier != NO_SLOT) {
            self.continuation[earlier][slot].nudge(bonus);
            self.is_written[earlier] = true;
        }
    }

    /// Updates a quiet move's own entry, for a reason that says nothing about the moves before it.
    #[inline]
    pub fn update_quiet_alone(&mut self, key: QuietKey, bonus: i32) {
        self.quiet[key.0].nudge(bonus);
    }

    /// A static score, less the error that like positions have shown.
    #[inline(always)]
    pub fn corrected<G: Tactics>(
        &self,
        position: &G,
        context: Context,
        raw: Score,
        correction: Option<Correction>,
    ) -> Score {
        let tables = &self.correction[position.mover().index()];
        let mut sum = 0;
        each_likeness(position, context, |table, place| sum += tables[table][place].get());
        let error = correction.map_or(0, |correction| sum / correction.divisor);
        // Adjusted last, so that a known draw stays one.
        position.scale_eval(Score::estimate(raw.0 + error))
    }

    #[inline]
    pub fn update_correction<G: Tactics>(&mut self, position: &G, context: Context, bonus: i32) {
        let tables = &mut self.correction[position.mover().index()];
        each_likeness(position, context, |table, place| tables[table][place].nudge(bonus));
    }
}

/// Visits each correction table, with the position's place in it. A game with no structures uses none.
#[inline(always)]
fn each_likeness<G: Tactics>(position: &G, [last, before, plan]: Context, mut visit: impl FnMut(usize, usize)) {
    let structures = position.correction_keys();
    if structures.len() > 0 {
        visit(0, (last * 1021 + before) % STRUCTURES);
        visit(1, (last * 1021 + plan) % STRUCTURES);
        for (table, key) in (2..).zip(structures) {
            visit(table, key as usize % STRUCTURES);
        }
    }
}
