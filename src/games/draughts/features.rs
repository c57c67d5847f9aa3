//! The NNUE inputs for draughts: which piece stands on which square.
//!
//! Each side sees the board from its own end. There are no other symmetries: a mirror would put the
//! pieces on the light squares.

use super::moves::DraughtsMove;
use super::{Position, Variant};
use crate::games::bits::Bits;
use crate::model::patterns::Patterns;
use crate::model::{Changes, Features, Player};

#[inline(always)]
fn input<V: Variant>(view: Player, owner: Player, is_king: bool, cell: usize) -> u16 {
    let (square, squares) = (V::BOARD.square(cell), V::BOARD.squares);
    let place = if view == Player::First { square - 1 } else { squares - square };
    ((2 * usize::from(owner != view) + usize::from(is_king)) * squares + place) as u16
}

impl<V: Variant> Features for Position<V> {
    const NETWORK: &'static [u8] = V::NETWORK;
    const INPUTS: usize = 4 * V::BOARD.squares;
    const BUCKETS: usize = 4;
    const SCALE: i32 = 60;
    /// So many moves are forced or transpose that shorter openings would often repeat.
    const OPENING_PLIES: usize = V::BOARD.side + 4;
    const LOOK_AHEAD: f32 = match (V::BOARD.side, V::HAS_FLYING_KINGS) {
        (8, false) => 24.0,
        (8, true) => 12.0,
        _ => 4.0,
    };
    const PATTERNS: Option<Patterns<Self>> = Some(Self::PATTERN_LAYOUT);

    #[inline(always)]
    fn each_input(&self, view: Player, mut visit: impl FnMut(u16)) {
        for (owner, pieces) in Player::BOTH.into_iter().zip(self.sides) {
            Bits(pieces).for_each(|cell| visit(input::<V>(view, owner, self.is_king(cell), cell)));
        }
    }

    #[inline(always)]
    fn changes(&self, mv: DraughtsMove, child: &Self, changes: &mut [Changes; 2]) -> [bool; 2] {
        for view in Player::BOTH {
            let Changes { added, removed } = &mut changes[view.index()];
            added.push(input::<V>(view, self.mover, child.is_king(mv.to()), mv.to()));
            removed.push(input::<V>(view, self.mover, self.is_king(mv.from()), mv.from()));
            // A side has twenty pieces at most, so the list has room for them all.
            Bits(mv.taken()).for_each(|cell| removed.push(input::<V>(view, !self.mover, self.is_king(cell), cell)));
        }
        [true; 2]
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        ((self.sides[0] | self.sides[1]).count_ones() as usize).saturating_sub(1) / (V::BOARD.men / 2)
    }
}
