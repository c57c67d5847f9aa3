//! The mate with bishop and knight. It is too long for self-play to find, so no network learns it.

use super::Chess;
use super::piece::Role;
use crate::model::{Player, Score};

fn distance(from: usize, to: usize) -> i32 {
    (from % 8).abs_diff(to % 8).max((from / 8).abs_diff(to / 8)) as i32
}

impl Chess {
    /// For the mover, if one side has just those pieces and the other none. The lone king must be
    /// driven to a corner of the bishop's colour.
    #[inline]
    pub(super) fn bishop_and_knight_score(&self) -> Option<Score> {
        let (bishop, knight) = (self.all(Role::Bishop), self.all(Role::Knight));
        let pair = self.occupied() ^ self.all(Role::King);
        if pair != bishop | knight || !bishop.is_power_of_two() || !knight.is_power_of_two() {
            return None;
        }
        let strong = Player::BOTH.into_iter().find(|&side| self.side(side) & pair == pair)?;
        let (lone, bishop) = (self.king(!strong), bishop.trailing_zeros() as usize);
        // Mirrored, if need be, to make a1 and h8 the mating corners.
        let mirrored = if (bishop / 8 + bishop % 8).is_multiple_of(2) { lone } else { lone ^ 7 };
        let cornered = (mirrored / 8 + mirrored % 8).abs_diff(7) as i32;
        let nearness = 14 - distance(lone, self.king(strong)) - distance(lone, knight.trailing_zeros() as usize) / 2;
        let lead = 400 + 100 * cornered + 15 * nearness;
        Some(Score(if strong == self.mover { lead } else { -lead }))
    }
}
