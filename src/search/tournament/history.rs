//! What one thread has learned about moves and about its static scores.

use bytemuck::Zeroable;

use crate::model::{Depth, Move, SLOTS, Score, Tactics, VICTIMS};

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

#[derive(Zeroable)]
pub struct History {
    /// By mover and move: how often a quiet move has cut off.
    quiet: [[Merit; CODES]; 2],
    /// The same, as a reply or a follow-up to an earlier move.
    continuation: [[Merit; SLOTS]; SLOTS + 1],
    noisy: [[Merit; VICTIMS]; SLOTS],
    /// By mover and structure: how far searches have landed from the static score.
    correction: [[[Tally<1024>; STRUCTURES]; 3]; 2],
}

/// How much a cut-off at this depth teaches.
pub fn bonus(depth: Depth) -> i32 {
    (220 * depth - 110).min(2000)
}

impl History {
    #[inline(always)]
    pub fn of_quiet<G: Tactics>(&self, position: &G, mv: G::Move, context: Context) -> i32 {
        let slot = position.slot(mv);
        let [reply, follow_up, plan] = context.map(|earlier| self.continuation[earlier][slot].get());
        self.quiet[position.mover().index()][usize::from(mv.code()) % CODES].get() + reply + follow_up + plan / 2
    }

    #[inline(always)]
    pub fn of_noisy<G: Tactics>(&self, position: &G, mv: G::Move) -> i32 {
        self.noisy[position.slot(mv)][position.victim(mv)].get()
    }

    #[inline]
    pub fn reward<G: Tactics>(&mut self, position: &G, mv: G::Move, context: Context, bonus: i32) {
        let slot = position.slot(mv);
        if position.is_noisy(mv) {
            self.noisy[slot][position.victim(mv)].nudge(bonus);
        } else {
            self.reward_quiet(position.mover().index(), mv.code(), slot, context, bonus);
        }
    }

    #[inline]
    pub fn reward_quiet(&mut self, mover: usize, code: u16, slot: usize, context: Context, bonus: i32) {
        self.quiet[mover][usize::from(code) % CODES].nudge(bonus);
        for earlier in context.into_iter().filter(|&earlier| earlier != NO_SLOT) {
            self.continuation[earlier][slot].nudge(bonus);
        }
    }

    /// A static score, less the error that like positions have shown.
    #[inline(always)]
    pub fn corrected<G: Tactics>(&self, position: &G, raw: Score) -> Score {
        let tables = &self.correction[position.mover().index()];
        let error = position
            .structures()
            .map_or(0, |keys| tables.iter().zip(keys).map(|(table, key)| table[key as usize % STRUCTURES].get()).sum());
        Score::estimate(position.damp(raw).0 + error / 20)
    }

    #[inline]
    pub fn learn_error<G: Tactics>(&mut self, position: &G, error: i32, depth: Depth) {
        let Some(keys) = position.structures() else { return };
        for (table, key) in self.correction[position.mover().index()].iter_mut().zip(keys) {
            table[key as usize % STRUCTURES].nudge(error * depth / 6);
        }
    }
}
