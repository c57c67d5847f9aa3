//! Material and placement, from first principles. It has only to start the learning.

use super::Draughts;
use super::board::{Direction, square};
use crate::games::bits::Bits;
use crate::model::{Heuristic, Player, Stateless};
use crate::network::Evaluated;

impl Draughts {
    /// One side's worth, with `pieces` on the board.
    fn worth(&self, side: Player, pieces: i32) -> i32 {
        let (men, kings) = (self.side(side) & !self.kings, (self.side(side) & self.kings).count_ones() as i32);
        let (mut worth, mut lean) = (if kings > 0 { 130 + 150 * kings } else { 0 }, 0);
        for cell in Bits(men) {
            let place = if side == Player::First { 50 - square(cell) } else { square(cell) - 1 } as i32;
            let (row, column) = (place / 5, place % 5 * 2 + 1 - place / 5 % 2);
            let inward = column.min(9 - column);
            let guard = if row == 0 { inward * pieces / 16 } else { 0 };
            let advance = row * (30 - pieces) / 10 + [0, 0, 0, 0, 0, 0, 4, 20, 50, 0][row as usize];
            worth += 100 + inward.min(3) * 2 + guard + advance;
            lean += 2 * column - 9;
        }
        let backed: u32 = Direction::forward(side).map(|way| (way.step(men) & men).count_ones()).iter().sum();
        worth + backed as i32 - lean.abs() / 2
    }
}

impl Heuristic for Draughts {
    fn heuristic(&self) -> i32 {
        let pieces = (self.sides[0] | self.sides[1]).count_ones() as i32;
        let lead = self.worth(self.mover, pieces) - self.worth(!self.mover, pieces);
        let behind = if lead > 0 { !self.mover } else { self.mover };
        let is_drawish = self.side(behind) & self.kings != 0;
        if !is_drawish {
            lead
        } else if self.side(!behind).count_ones() <= 3 {
            lead / 8
        } else {
            lead * 2 / 3
        }
    }
}

impl Evaluated for Draughts {
    type Evaluator = Stateless;
}
