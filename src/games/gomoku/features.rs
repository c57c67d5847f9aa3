//! The NNUE inputs for gomoku: the shapes that each player could make on each empty cell, and the room round each stone.
//!
//! No input names a cell, so one network serves every size of board and sees no difference between mirror images. An
//! input counts once for each cell that has it.

use super::cells::{AMPLE_ROOM, LONGEST_SIDE};
use super::shapes::COMBINATIONS;
use super::{Cell, Gomoku};
use crate::model::{Changes, Features, Player};

/// Each player has this many inputs.
const HALF: usize = COMBINATIONS + AMPLE_ROOM + 1;

#[inline(always)]
pub(super) fn seen(view: Player, owner: Player, input: u16) -> u16 {
    input + if owner == view { 0 } else { HALF as u16 }
}

impl Gomoku {
    #[inline(always)]
    fn stone_input(&self, cell: usize) -> u16 {
        (COMBINATIONS + self.room(cell)) as u16
    }
}

impl Features for Gomoku {
    const NETWORK: &'static [u8] = include_bytes!(env!("GOMOKU_NETWORK"));
    const INPUTS: usize = 2 * HALF;
    const BUCKETS: usize = 4;
    const SCALE: i32 = 200;
    const OPENING_PLIES: usize = 4;
    const LOOK_AHEAD: f32 = 8.0;
    /// Most large errors are forced wins that the network has yet to learn.
    const HUBER: Option<f32> = None;
    const LEARNS_FROM_MATES: bool = true;

    fn each_input(&self, view: Player, mut visit: impl FnMut(u16)) {
        for cell in (0..self.height.into()).flat_map(|row: usize| (row * LONGEST_SIDE..).take(self.width.into())) {
            self.owner(cell).into_iter().for_each(|owner| visit(seen(view, owner, self.stone_input(cell))));
            for (player, input) in Player::BOTH.map(|player| (player, self.pattern(player, cell).input)) {
                if input != 0 {
                    visit(seen(view, player, input));
                }
            }
        }
    }

    #[inline(always)]
    fn changes(&self, mv: Cell, child: &Self, [first, second]: &mut [Changes; 2]) -> [bool; 2] {
        let Changes { added, removed } = &child.last_changes;
        for (list, inputs) in [(&mut first.added, added), (&mut first.removed, removed)] {
            list.try_extend_from_slice(inputs).expect("the lists have the same capacity");
        }
        first.added.push(seen(Player::First, self.mover, self.stone_input(mv.index())));
        for (list, inputs) in [(&mut second.added, &first.added), (&mut second.removed, &first.removed)] {
            list.try_extend_from_slice(inputs).expect("the lists have the same capacity");
            for input in list.as_mut_slice() {
                *input = if *input < HALF as u16 { *input + HALF as u16 } else { *input - HALF as u16 };
            }
        }
        [true; 2]
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        2 * usize::from(self.faces_open_three()) + usize::from(self.has_fours(self.mover))
    }
}
