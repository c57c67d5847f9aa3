//! Moves in the order most likely to cut off, generated no sooner than they are needed.

use arrayvec::ArrayVec;

use super::history::{Context, History};
use crate::model::{MAX_MOVES, Parameters, Tactics, Threats};
use crate::runtime::cpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    TtMove,
    GenerateNoisy,
    WinningNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    LosingNoisy,
}

/// Room for one node's moves. It lives apart from the picker, which is then cheap to create.
pub struct Buffer<M> {
    /// The moves of the current stage, and how many have yet to be taken.
    moves: ArrayVec<M, MAX_MOVES>,
    waiting: usize,
    /// For each, its rank in the high bits and its index in the low ones. The best move is then a
    /// plain maximum, which vector instructions find without branches.
    tickets: [i32; MAX_MOVES + LANES],
    losing: ArrayVec<M, MAX_MOVES>,
}

const INDICES: i32 = MAX_MOVES.next_power_of_two() as i32;
const LANES: usize = 8;
const TAKEN: i32 = i32::MIN;

impl<M: Copy> Buffer<M> {
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), waiting: 0, tickets: [TAKEN; _], losing: ArrayVec::new() }
    }

    /// Queues `moves`. One with no rank is left out.
    #[inline(always)]
    fn rank(&mut self, rank_of: impl Fn(M) -> Option<i32>) {
        let mut waiting = 0;
        for ((ticket, &mv), index) in self.tickets.iter_mut().zip(&self.moves).zip(0..) {
            // Of equal ranks, the earlier move has the greater ticket.
            *ticket = match rank_of(mv) {
                Some(rank) => rank * INDICES + (INDICES - 1 - index),
                None => TAKEN,
            };
            waiting += usize::from(*ticket != TAKEN);
        }
        self.waiting = waiting;
        self.tickets[self.moves.len()..][..LANES].fill(TAKEN);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<M> {
        self.waiting = self.waiting.checked_sub(1)?;
        let mut best = [TAKEN; LANES];
        for lanes in &self.tickets.as_chunks::<LANES>().0[..self.moves.len().div_ceil(LANES)] {
            best = std::array::from_fn(|lane| best[lane].max(lanes[lane]));
        }
        let index = (INDICES - 1 - (best.into_iter().fold(TAKEN, i32::max) & (INDICES - 1))) as usize;
        self.tickets[index] = TAKEN;
        Some(self.moves[index])
    }
}

pub struct Picker<G: Tactics> {
    stage: Stage,
    tt_move: Option<G::Move>,
    killer: u16,
    played_killer: Option<G::Move>,
    context: Context,
    wants_quiet: bool,
    next_losing: usize,
}

impl<G: Tactics> Picker<G> {
    pub fn new(tt_move: Option<G::Move>, killer: u16, context: Context) -> Self {
        let stage = Stage::TtMove;
        Self { stage, tt_move, killer, played_killer: None, context, wants_quiet: true, next_losing: 0 }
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
        parameters: &Parameters,
        buffer: &mut Buffer<G::Move>,
    ) -> Option<G::Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::WinningNoisy;
            self.generate_noisy(position, history, buffer);
        }
        if self.stage == Stage::WinningNoisy {
            while let Some(mv) = buffer.take_best() {
                if position.see_ge(mv, -history.of_noisy(position, mv) / parameters.history.see_divisor) {
                    return Some(mv);
                }
                buffer.losing.push(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = cpu::dispatch(
                #[inline(always)]
                || self.next_quiet(position, history, threats, buffer),
            )
        {
            return Some(mv);
        }
        self.stage = Stage::LosingNoisy;
        self.next_losing += 1;
        buffer.losing.get(self.next_losing - 1).copied()
    }

    fn generate_noisy(&self, position: &G, history: &History, buffer: &mut Buffer<G::Move>) {
        buffer.moves.clear();
        buffer.losing.clear();
        cpu::dispatch(
            #[inline(always)]
            || {
                position.each_noisy(
                    #[inline(always)]
                    |mv| buffer.moves.push(mv),
                );
                buffer.rank(
                    #[inline(always)]
                    |mv| {
                        (Some(mv) != self.tt_move)
                            .then_some(position.move_score(mv) + history.of_noisy(position, mv) / 2)
                    },
                );
            },
        );
    }

    #[inline(always)]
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
                let is_new = |&mv: &G::Move| !position.is_noisy(mv) && Some(mv) != self.tt_move;
                self.played_killer = position.decode(self.killer).filter(is_new);
                if self.played_killer.is_some() {
                    return self.played_killer;
                }
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            buffer.moves.clear();
            position.each_quiet(
                #[inline(always)]
                |mv| buffer.moves.push(mv),
            );
            let (tried, context) = ([self.tt_move, self.played_killer], self.context);
            buffer.rank(
                #[inline(always)]
                |mv| {
                    let merit = history.of_quiet(position, mv, context, threats);
                    let is_new = Some(mv) != tried[0] && Some(mv) != tried[1];
                    is_new.then_some(position.move_score(mv) + position.threat_score(mv, threats) + merit)
                },
            );
        }
        buffer.take_best()
    }
}
