//! Material and piece placement, from first principles. It has only to start the learning.

use super::piece::{Role, relative};
use super::{Chess, attacks};
use crate::games::bits::Bits;
use crate::model::{Heuristic, Player, Stateless, cpu};
use crate::network::Evaluated;

/// The weight of the pieces at the start, by which the opening score is blended into the ending's.
const FULL_PHASE: i32 = 24;

impl Chess {
    /// One side's worth in the opening and in the ending.
    #[inline(always)]
    fn worth(&self, side: Player) -> (i32, i32) {
        let (mut opening, mut ending) = (0, 0);
        let (occupied, their_pawns) = (self.occupied(), self.pieces(!side, Role::Pawn));
        let safe = !self.side(side) & !attacks::pawns(!side, their_pawns);
        let their_king = attacks::king(self.king(!side));
        for square in Bits(self.side(side)) {
            let (file, rank) = ((square % 8) as i32, (relative(side, square) / 8) as i32);
            let (inward, centre) = (file.min(7 - file), file.min(7 - file) + rank.min(7 - rank));
            let activity =
                |reach: u64| (reach & safe).count_ones() as i32 + 3 * (reach & their_king).count_ones() as i32;
            let (early, late) = match self.role_at(square).unwrap_or(Role::Pawn) {
                Role::Pawn => {
                    let ahead = attacks::ray(square, if side == Player::First { square + 8 } else { square - 8 });
                    let is_passed = (ahead | attacks::pawns(side, ahead | 1 << square)) & their_pawns == 0;
                    let passing = if is_passed { rank * rank } else { 0 };
                    (75 + inward * inward * rank.min(3) + passing, 100 + 3 * rank + 3 * passing)
                }
                Role::Knight => (290 + 7 * centre + 4 * activity(attacks::knight(square)), 300 + 7 * centre),
                Role::Bishop => {
                    let activity = activity(attacks::bishop(square, occupied));
                    (315 + 3 * centre + 4 * activity, 315 + 2 * centre + 4 * activity)
                }
                Role::Rook => {
                    let activity = activity(attacks::rook(square, occupied));
                    (450 + 3 * inward + 4 * activity, 540 + 4 * activity)
                }
                Role::Queen => {
                    let activity = activity(attacks::bishop(square, occupied) | attacks::rook(square, occupied));
                    (950 + 2 * activity, 980 + 4 * centre + 3 * activity)
                }
                Role::King => {
                    let shelter = (attacks::king(square) & self.pieces(side, Role::Pawn)).count_ones() as i32;
                    (15 * shelter - 25 * rank - 15 * (inward - 1).abs(), 12 * centre)
                }
            };
            opening += early;
            ending += late;
        }
        (opening, ending)
    }
}

impl Heuristic for Chess {
    fn heuristic(&self) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            || {
                let (ours, theirs) = (self.worth(self.mover), self.worth(!self.mover));
                let count = |role| self.all(role).count_ones() as i32;
                let phase = count(Role::Knight) + count(Role::Bishop) + 2 * count(Role::Rook) + 4 * count(Role::Queen);
                let phase = phase.min(FULL_PHASE);
                15 + ((ours.0 - theirs.0) * phase + (ours.1 - theirs.1) * (FULL_PHASE - phase)) / FULL_PHASE
            },
        )
    }
}

impl Evaluated for Chess {
    type Evaluator = Stateless;
}
