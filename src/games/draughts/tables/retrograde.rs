//! Retrograde analysis: from the positions that a capture or a blockade decides, back along the quiet moves.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::index::{Material, Sets, flipped, position_of, sets_of};
use super::resolve;
use crate::games::bits::{Bits, bit};
use crate::games::draughts::Draughts;
use crate::games::draughts::board::{BOARD, Direction, FAR_ROWS};
use crate::model::Player;
use crate::model::precomputed::Precomputation;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Two pieces share a square.
    Impossible,
    /// The mover must capture, with this result.
    Capture(i8),
    /// This many moves are not yet known to lose. A position that stays open is a draw.
    Open(u8),
    Won,
    Lost,
}

/// A table and an index in it.
type Place = (Material, u32);

/// The state of every position, indexed by [`Material::slot`] and [`Material::index`].
pub struct Analysis(Vec<Vec<State>>);

/// Visits the positions from which a quiet move leads to `sets`, if no capture forbids it.
fn each_predecessor(sets: Sets, mut visit: impl FnMut(Sets)) {
    let [men, kings, other_men, other_kings] = flipped(sets);
    let empty = BOARD & !(men | kings | other_men | other_kings);
    let [left, right] = Direction::forward(Player::First);
    let behind = |cell: usize| Bits((left.step_back(bit(cell)) | right.step_back(bit(cell))) & empty);
    for to in Bits(men) {
        behind(to).for_each(|from| visit([men ^ bit(to) ^ bit(from), kings, other_men, other_kings]));
    }
    for to in Bits(kings) {
        let origins = Direction::ALL.into_iter().fold(0, |all, way| all | way.slide(bit(to), empty));
        Bits(origins).for_each(|from| visit([men, kings ^ bit(to) ^ bit(from), other_men, other_kings]));
    }
    for to in Bits(kings & FAR_ROWS[0]) {
        behind(to).for_each(|from| visit([men | bit(from), kings ^ bit(to), other_men, other_kings]));
    }
}

impl Analysis {
    /// Returns `None` if the analysis was stopped.
    pub fn up_to(most_pieces: usize, precomputation: &Precomputation) -> Option<Self> {
        let mut analysis = Self(vec![Vec::new(); Material::SLOTS]);
        for pieces in 2..=most_pieces {
            // Quiet moves keep the number of pieces, and captures lead to tables that are done.
            let mut decided = analysis.initialise(pieces);
            let mut plies = 0;
            while decided.iter().any(|positions| !positions.is_empty()) {
                if precomputation.stop.load(Relaxed) {
                    return None;
                }
                plies += 1;
                let [current, mut next] = decided;
                current.into_iter().for_each(|place| analysis.propagate(place, plies, &mut next));
                decided = [next, Vec::new()];
            }
            log::info!("{pieces} pieces: at most {} plies to a capture or the end", plies - 1);
            (precomputation.report)(pieces as f64 / most_pieces as f64);
        }
        Some(analysis)
    }

    /// The results in index order, with `None` for a position that is never probed.
    pub fn results(&self, material: Material) -> impl Iterator<Item = Option<i32>> {
        self.0[material.slot()].iter().map(|state| match state {
            State::Impossible | State::Capture(_) => None,
            State::Open(_) => Some(0),
            State::Won => Some(1),
            State::Lost => Some(-1),
        })
    }

    fn quiet_result(&self, position: &Draughts) -> i32 {
        let (sets, material) = (sets_of(position), Material::of(sets_of(position)));
        let state = self.0[material.slot()][material.index(sets)];
        i32::from(state == State::Won) - i32::from(state == State::Lost)
    }

    /// Fills the tables for this many pieces. Returns the positions with no move, and those that a capture decides.
    fn initialise(&mut self, pieces: usize) -> [Vec<Place>; 2] {
        let mut decided = [Vec::new(), Vec::new()];
        for material in Material::all().filter(|material| material.pieces() == pieces) {
            let first_state = |index| match position_of(material.sets(index)) {
                None => State::Impossible,
                Some(position) if position.must_capture => {
                    State::Capture(resolve(&position, &|position| self.quiet_result(position)) as i8)
                }
                Some(position) if position.can_step() => State::Open(position.count_steps() as u8),
                Some(_) => State::Lost,
            };
            let states: Vec<_> = (0..material.size()).into_par_iter().map(first_state).collect();
            for (index, state) in (0..).zip(&states) {
                if let State::Lost | State::Capture(-1 | 1) = state {
                    decided[usize::from(*state != State::Lost)].push((material, index));
                }
            }
            self.0[material.slot()] = states;
        }
        decided
    }

    /// Propagates a decided position's result to its predecessors, which are `plies` from a capture or the end.
    fn propagate(&mut self, (material, index): Place, plies: usize, decided: &mut Vec<Place>) {
        let is_lost = matches!(self.0[material.slot()][index as usize], State::Lost | State::Capture(-1));
        each_predecessor(material.sets(index as usize), |sets| {
            let material = Material::of(sets);
            let index = material.index(sets);
            let state = &mut self.0[material.slot()][index];
            let State::Open(moves) = *state else { return };
            // Against a lone king, a win that takes too long is a draw.
            let allowance = || position_of(sets)?.ending_plies_left.map(usize::from);
            if !is_lost && moves > 1 {
                *state = State::Open(moves - 1);
            } else if allowance().is_none_or(|most| plies <= most) {
                *state = if is_lost { State::Won } else { State::Lost };
                decided.push((material, index as u32));
            }
        });
    }
}
