//! Moves in the order most likely to cut off, generated no sooner than they are needed.

use arrayvec::ArrayVec;

use super::history::{Context, History};
use crate::model::{MAX_MOVES, Tactics, Threats};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    TableMove,
    GenerateNoisy,
    WinningNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    LosingNoisy,
}

/// Room for one node's moves. It lives apart from the picker, which is then cheap to create.
pub struct Buffer<M> {
    moves: ArrayVec<M, MAX_MOVES>,
    /// A rank in the high bits and an index into `moves` in the low ones: the best move is then a
    /// plain maximum, which compiles without branches.
    waiting: ArrayVec<i32, MAX_MOVES>,
    losing: ArrayVec<M, MAX_MOVES>,
}

const INDICES: i32 = MAX_MOVES.next_power_of_two() as i32;

impl<M: Copy> Buffer<M> {
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), waiting: ArrayVec::new(), losing: ArrayVec::new() }
    }

    #[inline(always)]
    fn push(&mut self, mv: M, rank: i32) {
        self.waiting.push(ticket(rank, self.moves.len()));
        self.moves.push(mv);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<M> {
        let mut best = self.waiting.pop()?;
        for other in &mut self.waiting {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some(self.moves[(INDICES - 1 - (best & (INDICES - 1))) as usize])
    }
}

pub struct Picker<G: Tactics> {
    stage: Stage,
    table_move: Option<G::Move>,
    killer: u16,
    played_killer: Option<G::Move>,
    context: Context,
    wants_quiet: bool,
    next_losing: usize,
}

impl<G: Tactics> Picker<G> {
    pub fn new(table_move: Option<G::Move>, killer: u16, context: Context) -> Self {
        let stage = Stage::TableMove;
        Self { stage, table_move, killer, played_killer: None, context, wants_quiet: true, next_losing: 0 }
    }

    pub fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// The stage that the last move came from, or a later one that has yet to give a move.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &G,
        history: &History,
        threats: &Threats,
        buffer: &mut Buffer<G::Move>,
    ) -> Option<G::Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::WinningNoisy;
            self.generate_noisy(position, history, buffer);
        }
        if self.stage == Stage::WinningNoisy {
            while let Some(mv) = buffer.take_best() {
                if position.exchange_reaches(mv, -history.of_noisy(position, mv) / 64) {
                    return Some(mv);
                }
                buffer.losing.push(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(position, history, threats, buffer)
        {
            return Some(mv);
        }
        self.stage = Stage::LosingNoisy;
        self.next_losing += 1;
        buffer.losing.get(self.next_losing - 1).copied()
    }

    fn generate_noisy(&self, position: &G, history: &History, buffer: &mut Buffer<G::Move>) {
        buffer.moves.clear();
        buffer.waiting.clear();
        buffer.losing.clear();
        position.each_noisy(
            #[inline(always)]
            |mv| {
                if Some(mv) != self.table_move {
                    buffer.push(mv, position.promise(mv) + history.of_noisy(position, mv) / 2);
                }
            },
        );
    }

    fn next_quiet(
        &mut self,
        position: &G,
        history: &History,
        threats: &Threats,
        buffer: &mut Buffer<G::Move>,
    ) -> Option<G::Move> {
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            if self.killer != 0 {
                let is_new = |&mv: &G::Move| !position.is_noisy(mv) && Some(mv) != self.table_move;
                self.played_killer = position.decode(self.killer).filter(is_new);
                if self.played_killer.is_some() {
                    return self.played_killer;
                }
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            let first = buffer.moves.len();
            position.each_quiet(|mv| buffer.moves.push(mv));
            for (&mv, index) in buffer.moves[first..].iter().zip(first..) {
                if Some(mv) != self.table_move && Some(mv) != self.played_killer {
                    let merit = history.of_quiet(position, mv, self.context, threats);
                    buffer.waiting.push(ticket(position.promise(mv) + position.urgency(mv, threats) + merit, index));
                }
            }
        }
        buffer.take_best()
    }
}

/// Packs a rank with an index so that, of equal ranks, the earlier move is the greater.
#[inline(always)]
fn ticket(rank: i32, index: usize) -> i32 {
    rank * INDICES + (INDICES - 1 - index as i32)
}
