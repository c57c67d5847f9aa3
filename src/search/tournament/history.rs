//! What one thread has learned about moves and about its static scores.

use bytemuck::{Zeroable, write_zeroes};

use crate::model::{Depth, EXPOSURES, Move, MoveOrder, Player, SLOTS, Score, Selectivity, Threats, VICTIMS};
use crate::search::parameters as p;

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
pub const NO_SLOT: usize = SLOTS;

/// The slots of the moves made one, two and four plies ago.
pub type Context = [usize; 3];

/// Where the table of quiet moves keeps one: by mover, by exposure and by code.
#[derive(Clone, Copy)]
pub struct QuietKey(usize);

impl QuietKey {
    #[inline(always)]
    pub fn of<G: MoveOrder>(position: &G, mv: G::Move, threats: &Threats) -> Self {
        let kind = position.mover().index() * EXPOSURES + position.exposure(mv, threats);
        Self(kind * CODES + usize::from(mv.code()) % CODES)
    }
}

#[derive(Zeroable)]
pub struct History {
    /// How often a quiet move has cut off.
    quiet: [Merit; Player::BOTH.len() * EXPOSURES * CODES],
    /// The same, as a reply or a follow-up to an earlier move.
    continuation: [[Merit; SLOTS]; SLOTS + 1],
    /// The rows of `continuation` that are not all zero. After a short search they are few.
    is_written: [bool; SLOTS],
    noisy: [[Merit; VICTIMS]; SLOTS],
    /// By mover, and by a structure or a pair of recent moves: how far searches have landed from the static score.
    correction: [[[Tally<1024>; STRUCTURES]; 7]; 2],
}

/// How much a cut-off at this depth teaches.
pub fn bonus<G: Selectivity>(depth: Depth) -> i32 {
    (p::scaled(G::TUNING.history_bonus, p::history_bonus_percent()) * depth - p::history_bonus_offset())
        .min(p::history_bonus_limit())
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
    pub fn of_quiet<G: MoveOrder>(&self, position: &G, mv: G::Move, context: Context, threats: &Threats) -> i32 {
        let slot = position.slot(mv);
        let [reply, follow_up, plan] = context.map(|earlier| self.continuation[earlier][slot].get());
        self.quiet[QuietKey::of(position, mv, threats).0].get() + reply + follow_up + plan / 2
    }

    #[inline(always)]
    pub fn of_noisy<G: MoveOrder>(&self, position: &G, mv: G::Move) -> i32 {
        self.noisy[position.slot(mv)][position.victim(mv)].get()
    }

    #[inline]
    pub fn reward<G: MoveOrder>(&mut self, position: &G, mv: G::Move, context: Context, threats: &Threats, bonus: i32) {
        let slot = position.slot(mv);
        if position.is_noisy(mv) {
            self.noisy[slot][position.victim(mv)].nudge(bonus);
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

    /// Rewards a quiet move for the static score that it gained, which says nothing of its context.
    #[inline]
    pub fn reward_gain(&mut self, key: QuietKey, gain: i32) {
        let bonus = (p::gain_bonus_slope() * gain).clamp(-p::gain_bonus_limit(), p::gain_bonus_limit());
        self.quiet[key.0].nudge(bonus + p::gain_bonus_offset());
    }

    /// A static score, less the error that like positions have shown.
    #[inline(always)]
    pub fn corrected<G: Selectivity>(&self, position: &G, context: Context, raw: Score) -> Score {
        let tables = &self.correction[position.mover().index()];
        let mut sum = 0;
        each_likeness(position, context, |table, place| sum += tables[table][place].get());
        let error = sum / p::scaled(G::TUNING.correction_divisor, p::correction_divisor_percent());
        // Adjusted last, so that a known draw stays one.
        position.adjust(Score::estimate(raw.0 + error))
    }

    #[inline]
    pub fn learn_error<G: Selectivity>(&mut self, position: &G, context: Context, error: i32, depth: Depth) {
        let (tables, bonus) =
            (&mut self.correction[position.mover().index()], error * depth / p::correction_bonus_divisor());
        each_likeness(position, context, |table, place| tables[table][place].nudge(bonus));
    }
}

/// Visits each correction table, with the position's place in it. A game with no structures uses none.
#[inline(always)]
fn each_likeness<G: Selectivity>(position: &G, [last, before, plan]: Context, mut visit: impl FnMut(usize, usize)) {
    let structures = position.structures();
    if structures.len() > 0 {
        visit(0, (last * 1021 + before) % STRUCTURES);
        visit(1, (last * 1021 + plan) % STRUCTURES);
        for (table, key) in (2..).zip(structures) {
            visit(table, key as usize % STRUCTURES);
        }
    }
}
