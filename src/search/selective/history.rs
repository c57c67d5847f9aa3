//! The history tables of one thread: main, continuation and capture history for moves, and correction history for the
//! static evaluation.

use bytemuck::{Zeroable, write_zeroes};

use crate::model::{CAPTURED_KINDS, HISTORY_INDICES, Move, Player, THREAT_INDICES, Tactics, Threats};

/// A history entry. An update shrinks as the value nears ±`LIMIT` (history gravity), so that old results fade.
#[derive(Clone, Copy, Zeroable)]
struct HistoryEntry<const LIMIT: i32>(i16);

impl<const LIMIT: i32> HistoryEntry<LIMIT> {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn update(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

type MoveEntry = HistoryEntry<16384>;

const CODES: usize = 4096;
const CORRECTION_ENTRIES: usize = 16384;

/// The history index of a move that was not made: a null move, or a move before the root.
pub const NO_MOVE: usize = HISTORY_INDICES;

/// The history indices of the moves made one, two and four plies ago.
pub type LastMoves = [usize; 3];

/// A quiet move's index in the main history: by mover, by [`Tactics::threat_index`] and by code.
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
    /// The main (butterfly) history: how often a quiet move has cut off.
    main: [MoveEntry; Player::BOTH.len() * THREAT_INDICES * CODES],
    /// Continuation history: how often a quiet move has cut off after a given earlier move.
    continuation: [[MoveEntry; HISTORY_INDICES]; HISTORY_INDICES + 1],
    /// The rows of `continuation` that are not all zero. After a short search they are few, so clearing is quick.
    is_written: [bool; HISTORY_INDICES],
    /// Capture history: how often a noisy move has cut off, by what it takes.
    noisy: [[MoveEntry; CAPTURED_KINDS]; HISTORY_INDICES],
    /// Correction history: how far searches have landed from the static evaluation. Each mover has two tables for pairs
    /// of recent moves, and five for the game's [`Tactics::correction_keys`].
    correction: [[[HistoryEntry<1024>; CORRECTION_ENTRIES]; 7]; 2],
}

impl History {
    pub fn clear(&mut self) {
        let Self { main, continuation, is_written, noisy, correction } = self;
        let written = continuation.iter_mut().zip(&*is_written).filter(|(_, is_written)| **is_written);
        written.for_each(|(row, _)| write_zeroes(row));
        write_zeroes(main);
        write_zeroes(is_written);
        write_zeroes(noisy);
        write_zeroes(correction);
    }

    #[inline(always)]
    pub fn quiet_score<G: Tactics>(&self, position: &G, mv: G::Move, recent: LastMoves, threats: &Threats) -> i32 {
        let move_index = position.history_index(mv);
        let [one_ply, two_ply, four_ply] = recent.map(|earlier| self.continuation[earlier][move_index].get());
        self.main[QuietKey::of(position, mv, threats).0].get() + one_ply + two_ply + four_ply / 2
    }

    #[inline(always)]
    pub fn noisy_score<G: Tactics>(&self, position: &G, mv: G::Move) -> i32 {
        self.noisy[position.history_index(mv)][position.captured_kind(mv)].get()
    }

    #[inline]
    pub fn update<G: Tactics>(&mut self, position: &G, mv: G::Move, recent: LastMoves, threats: &Threats, bonus: i32) {
        let move_index = position.history_index(mv);
        if position.is_noisy(mv) {
            self.noisy[move_index][position.captured_kind(mv)].update(bonus);
        } else {
            self.update_quiet(QuietKey::of(position, mv, threats), move_index, recent, bonus);
        }
    }

    #[inline]
    pub fn update_quiet(&mut self, key: QuietKey, move_index: usize, recent: LastMoves, bonus: i32) {
        self.main[key.0].update(bonus);
        for earlier in recent.into_iter().filter(|&earlier| earlier != NO_MOVE) {
            self.continuation[earlier][move_index].update(bonus);
            self.is_written[earlier] = true;
        }
    }

    /// Updates the main history alone, for a reason that says nothing about the earlier moves.
    #[inline]
    pub fn update_main(&mut self, key: QuietKey, bonus: i32) {
        self.main[key.0].update(bonus);
    }

    /// The sum of the correction history's entries for a position.
    #[inline(always)]
    pub fn correction_sum<G: Tactics>(&self, position: &G, recent: LastMoves) -> i32 {
        let tables = &self.correction[position.mover().index()];
        let mut sum = 0;
        each_correction(position, recent, |table, index| sum += tables[table][index].get());
        sum
    }

    #[inline]
    pub fn update_correction<G: Tactics>(&mut self, position: &G, recent: LastMoves, bonus: i32) {
        let tables = &mut self.correction[position.mover().index()];
        each_correction(position, recent, |table, index| tables[table][index].update(bonus));
    }
}

/// Visits each correction table, with the position's index in it. A game with no correction keys uses no table.
#[inline(always)]
fn each_correction<G: Tactics>(position: &G, [last, second, fourth]: LastMoves, mut visit: impl FnMut(usize, usize)) {
    let keys = position.correction_keys();
    if keys.len() > 0 {
        // Multiplying by a prime spreads the pairs of moves over the table.
        let pair = |earlier: usize| (last * 1021 + earlier) % CORRECTION_ENTRIES;
        visit(0, pair(second));
        visit(1, pair(fourth));
        for (table, key) in (2..).zip(keys) {
            visit(table, key as usize % CORRECTION_ENTRIES);
        }
    }
}
