//! The NNUE inputs for Othello: each square's disc, and where each side could play.
//!
//! Mobility decides most of the game, and a single layer could not work it out from the discs.

use super::kernels::{Kernels, with_kernels};
use super::{Board, DISC, Othello, Placement, pattern_inputs, patterns};
use crate::games::bits::Bits;
use crate::model::patterns::{NetworkLayout, Patterns, TableLayout};
use crate::model::{Changes, Features, Player};

impl Features for Othello {
    const NETWORK: &'static [u8] = include_bytes!(env!("OTHELLO_NETWORK"));
    /// A plane each for own discs, the opponent's, own moves and the opponent's.
    const INPUTS: usize = 4 * 64;
    const BUCKETS: usize = 15;
    const SCALE: i32 = 24 * DISC;
    const SYMMETRIES: usize = 8;
    const OPENING_PLIES: usize = 10;
    const LOOK_AHEAD: f32 = 20.0;
    const PATTERNS: Option<Patterns<Self>> = Some(Patterns {
        pieces: |position| [position.board.own, position.board.other, 0],
        tables: Some(TableLayout { weights: patterns::WEIGHTS, lookups: patterns::weights_of }),
        network: NetworkLayout { rows: pattern_inputs::ROWS, rate: 0.07, inputs: pattern_inputs::inputs_of },
    });

    fn image(input: u16, image: usize) -> u16 {
        input / 64 * 64 + Board { own: 1 << (input % 64), other: 0 }.image(image).own.trailing_zeros() as u16
    }

    #[inline(always)]
    fn each_input(&self, view: Player, mut visit: impl FnMut(u16)) {
        let Board { own, other } = if view == self.mover { self.board } else { self.board.passed() };
        let moves = with_kernels!(kernels => [kernels.mobility(own, other), kernels.mobility(other, own)]);
        for (plane, squares) in [own, other, moves[0], moves[1]].into_iter().enumerate() {
            Bits(squares).for_each(|square| visit((64 * plane + square) as u16));
        }
    }

    #[inline(always)]
    fn changes(&self, _: Placement, child: &Self, changes: &mut [Changes; 2]) -> [bool; 2] {
        let replies = |board: Board| with_kernels!(kernels => kernels.mobility(board.other, board.own));
        // The mover's discs, the opponent's, and then their moves.
        let before = [self.board.own, self.board.other, self.legal, replies(self.board)];
        let after = [child.board.other, child.board.own, replies(child.board), child.legal];
        let mut is_complete = true;
        for (plane, (before, after)) in before.into_iter().zip(after).enumerate() {
            for (view, plane) in [(self.mover, plane), (!self.mover, plane ^ 1)] {
                let Changes { added, removed } = &mut changes[view.index()];
                for (list, squares) in [(added, after & !before), (removed, before & !after)] {
                    Bits(squares).for_each(|square| is_complete &= list.try_push((64 * plane + square) as u16).is_ok());
                }
            }
        }
        [is_complete; 2]
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        (self.empties() as usize / 4).min(Self::BUCKETS - 1)
    }
}
