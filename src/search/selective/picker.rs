//! Move ordering by staged generation: the hash move, good noisy moves, the killer, quiet moves, bad noisy moves,
//! and remote moves. A stage's moves are generated only if no earlier move has cut off.

use arrayvec::ArrayVec;

use super::history::{History, LastMoves};
use crate::model::{Evaluator, MAX_MOVES, Parameters, Tactics, Threats};
use crate::runtime::cpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
    Remote,
}

/// Room for one node's moves. It lives apart from the picker, which is then cheap to create.
pub struct MoveBuffer<M> {
    /// The moves of the current stage, and how many have yet to be taken.
    moves: ArrayVec<M, MAX_MOVES>,
    waiting: usize,
    /// Each key has a move's score in its high bits and the move's index in its low bits. The best move is then a plain
    /// maximum, which vector instructions find without branches.
    sort_keys: [i32; MAX_MOVES + LANES],
    bad_noisy: ArrayVec<M, MAX_MOVES>,
}

const INDICES: i32 = MAX_MOVES.next_power_of_two() as i32;
const LANES: usize = 8;
const TAKEN: i32 = i32::MIN;

impl<M: Copy> MoveBuffer<M> {
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), waiting: 0, sort_keys: [TAKEN; _], bad_noisy: ArrayVec::new() }
    }

    /// Scores the generated moves. A move with no score is left out.
    #[inline(always)]
    fn score_moves(&mut self, mut score_of: impl FnMut(M) -> Option<i32>) {
        let mut waiting = 0;
        for ((sort_key, &mv), index) in self.sort_keys.iter_mut().zip(&self.moves).zip(0..) {
            // Of two moves with equal scores, the earlier has the greater key.
            *sort_key = match score_of(mv) {
                Some(score) => score * INDICES + (INDICES - 1 - index),
                None => TAKEN,
            };
            waiting += usize::from(*sort_key != TAKEN);
        }
        self.waiting = waiting;
        self.sort_keys[self.moves.len()..][..LANES].fill(TAKEN);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<M> {
        self.waiting = self.waiting.checked_sub(1)?;
        let mut best = [TAKEN; LANES];
        for lanes in &self.sort_keys.as_chunks::<LANES>().0[..self.moves.len().div_ceil(LANES)] {
            best = std::array::from_fn(|lane| best[lane].max(lanes[lane]));
        }
        let index = (INDICES - 1 - (best.into_iter().fold(TAKEN, i32::max) & (INDICES - 1))) as usize;
        self.sort_keys[index] = TAKEN;
        Some(self.moves[index])
    }
}

/// The static evaluation after a move, for the player who makes it.
fn eval_after<G: Tactics>(position: &G, mv: G::Move, evaluator: &mut G::Evaluator) -> i32 {
    let child = position.after(mv);
    evaluator.push(position, Some(mv), &child);
    let eval = evaluator.evaluate(&child);
    evaluator.pop();
    -eval.0
}

pub struct MovePicker<G: Tactics> {
    stage: Stage,
    tt_move: Option<G::Move>,
    killer: u16,
    played_killer: Option<G::Move>,
    recent: LastMoves,
    wants_quiet: bool,
    next_bad: usize,
    /// Whether the quiet moves are also sorted by the evaluation after them.
    pub looks_ahead: bool,
}

impl<G: Tactics> MovePicker<G> {
    pub fn new(tt_move: Option<G::Move>, killer: u16, recent: LastMoves) -> Self {
        let stage = Stage::TtMove;
        Self { stage, tt_move, killer, played_killer: None, recent, wants_quiet: true, next_bad: 0, looks_ahead: false }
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
        evaluator: &mut G::Evaluator,
        buffer: &mut MoveBuffer<G::Move>,
    ) -> Option<G::Move> {
        if G::HAS_REMOTE_MOVES && self.stage == Stage::Remote {
            return None;
        }
        let weight = parameters.policy.map_or(1, |policy| policy.order);
        let lookahead = parameters.lookahead.filter(|_| self.looks_ahead);
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(position, history, weight, buffer);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = buffer.take_best() {
                if position.see_ge(mv, -history.noisy_score(position, mv) / parameters.history.see_divisor) {
                    return Some(mv);
                }
                buffer.bad_noisy.push(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = cpu::dispatch(
                #[inline(always)]
                || {
                    self.next_quiet(
                        position,
                        history,
                        threats,
                        buffer,
                        #[inline(always)]
                        |mv| {
                            weight * position.move_score(mv)
                                + lookahead.map_or(0, |lookahead| lookahead.order * eval_after(position, mv, evaluator))
                        },
                    )
                },
            )
        {
            return Some(mv);
        }
        self.stage = Stage::BadNoisy;
        self.next_bad += 1;
        buffer.bad_noisy.get(self.next_bad - 1).copied()
    }

    /// Gives the moves that [`MovePicker::next`] has left out, once that has run dry.
    pub fn next_remote(
        &mut self,
        position: &G,
        with_hopeless: bool,
        buffer: &mut MoveBuffer<G::Move>,
    ) -> Option<G::Move> {
        if std::mem::replace(&mut self.stage, Stage::Remote) != Stage::Remote {
            buffer.moves.clear();
            position.each_remote(with_hopeless, |mv| buffer.moves.push(mv));
            buffer.moves.retain(|&mut mv| ![self.tt_move, self.played_killer].contains(&Some(mv)));
        }
        buffer.moves.pop()
    }

    fn generate_noisy(&self, position: &G, history: &History, weight: i32, buffer: &mut MoveBuffer<G::Move>) {
        buffer.moves.clear();
        buffer.bad_noisy.clear();
        cpu::dispatch(
            #[inline(always)]
            || {
                position.each_noisy(
                    #[inline(always)]
                    |mv| buffer.moves.push(mv),
                );
                buffer.score_moves(
                    #[inline(always)]
                    |mv| {
                        (Some(mv) != self.tt_move)
                            .then_some(weight * position.move_score(mv) + history.noisy_score(position, mv) / 2)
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
        buffer: &mut MoveBuffer<G::Move>,
        mut static_score: impl FnMut(G::Move) -> i32,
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
            let (tried, recent) = ([self.tt_move, self.played_killer], self.recent);
            buffer.score_moves(
                #[inline(always)]
                |mv| {
                    let history_score = history.quiet_score(position, mv, recent, threats);
                    let is_new = Some(mv) != tried[0] && Some(mv) != tried[1];
                    is_new.then_some(static_score(mv) + position.threat_score(mv, threats) + history_score)
                },
            );
        }
        buffer.take_best()
    }
}
