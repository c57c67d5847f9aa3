//! Othello on two bitboards, with a pattern network and an endgame solver.

mod evaluation;
mod features;
mod games;
mod kernels;
mod notation;
mod parameters;
mod pattern_inputs;
mod patterns;
mod presentation;
mod record;
mod sgf;
mod sigma;
mod solver;
mod suite;
mod tactics;
#[cfg(test)]
mod tests;
mod wthor;

use super::bits::{Bits, bit};
use crate::model::{Game, LeafQuery, Mcts, Move, Outcome, Player, Random, Value, mix, playout};
use kernels::{Kernels, with_kernels};

/// The score of one disc.
const DISC: i32 = 100;
const FILE_A: u64 = 0x0101_0101_0101_0101;
const CORNERS: u64 = 0x8100_0000_0000_0081;

/// A square, or [`Placement::PASS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement(u8);

impl Placement {
    const PASS: Self = Self(64);
}

impl Move for Placement {
    fn code(self) -> u16 {
        u16::from(self.0) + 1
    }
}

/// The discs, as the mover sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    own: u64,
    other: u64,
}

impl Board {
    #[inline(always)]
    fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline(always)]
    fn after(self, square: usize, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own ^ flips ^ bit(square) }
    }

    /// The mover's lead in discs if the game ends here. Empty squares go to the winner.
    #[inline(always)]
    fn final_lead(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empty().count_ones() as i32
    }

    #[inline(always)]
    fn key(self) -> u64 {
        mix(self.own) ^ mix(!self.other).rotate_left(32)
    }

    /// One of the board's eight mirrored and rotated images. Image 0 is the board itself.
    #[inline(always)]
    fn image(self, image: usize) -> Self {
        let transform = |mut discs: u64| {
            if image & 1 != 0 {
                discs = discs.swap_bytes();
            }
            if image & 2 != 0 {
                discs = discs.reverse_bits();
            }
            if image & 4 != 0 {
                // Transposes by swapping ever smaller blocks across the diagonal.
                for (shift, mask) in
                    [(28, 0x0f0f_0f0f_0000_0000), (14, 0x3333_0000_3333_0000), (7, 0x5500_5500_5500_5500)]
                {
                    let differing = mask & (discs ^ discs << shift);
                    discs ^= differing ^ differing >> shift;
                }
            }
            discs
        };
        Self { own: transform(self.own), other: transform(self.other) }
    }
}

/// Black is [`Player::First`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Othello {
    board: Board,
    /// The squares where the mover may play.
    legal: u64,
    mover: Player,
}

impl Othello {
    fn new(board: Board, mover: Player) -> Self {
        Self { board, legal: with_kernels!(kernels => kernels.mobility(board.own, board.other)), mover }
    }

    fn must_pass(&self) -> bool {
        self.legal == 0 && Self::new(self.board.passed(), !self.mover).legal != 0
    }

    fn empties(&self) -> u32 {
        self.board.empty().count_ones()
    }

    fn discs_of(&self, player: Player) -> u64 {
        if player == self.mover { self.board.own } else { self.board.other }
    }

    fn owner(&self, square: usize) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.discs_of(player) & bit(square) != 0)
    }

    #[inline]
    fn playout_move(&self, random: &mut Random) -> Option<Placement> {
        match Bits(self.legal).nth(random.below(self.legal.count_ones() as usize)) {
            Some(square) => Some(Placement(square as u8)),
            None => self.must_pass().then_some(Placement::PASS),
        }
    }
}

impl Game for Othello {
    type Move = Placement;

    const ENDS_IN_MARGIN: bool = true;
    const LARGEST_MARGIN: i32 = 64 * DISC;

    fn mover(&self) -> Player {
        self.mover
    }

    #[inline]
    fn each_move(&self, mut visit: impl FnMut(Placement)) {
        Bits(self.legal).for_each(|square| visit(Placement(square as u8)));
        if self.must_pass() {
            visit(Placement::PASS);
        }
    }

    fn count_moves(&self) -> usize {
        self.legal.count_ones() as usize + usize::from(self.must_pass())
    }

    fn decode(&self, code: u16) -> Option<Placement> {
        let is_legal = match code {
            1..=64 => self.legal & bit(usize::from(code) - 1) != 0,
            65 => self.must_pass(),
            _ => false,
        };
        is_legal.then(|| Placement(code as u8 - 1))
    }

    #[inline]
    fn play(&mut self, mv: Placement) {
        let (board, square) = (self.board, usize::from(mv.0));
        (self.board, self.legal) = with_kernels!(kernels => {
            let child = match mv {
                Placement::PASS => board.passed(),
                _ => board.after(square, kernels.flips(board.own, board.other, square)),
            };
            (child, kernels.mobility(child.own, child.other))
        });
        self.mover = !self.mover;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.legal == 0 && !self.must_pass()).then(|| Outcome::Margin(DISC * self.board.final_lead()))
    }

    /// The key leaves out the colours, because the value depends only on which discs are the mover's.
    #[inline]
    fn key(&self) -> u64 {
        self.board.key()
    }
}

impl Mcts for Othello {
    fn evaluate_leaf(self, query: &mut LeafQuery<Placement>) -> Value {
        playout(self, &mut query.random, Self::playout_move)
    }
}
