//! Connect Four, on any board that fits a 64-bit bitboard.

mod book;
mod geometry;
mod notation;
mod presentation;
mod solver;
mod suite;
mod tactics;
#[cfg(test)]
mod tests;

use super::bits::{Bits, bit};
use crate::model::{Game, LeafQuery, Mcts, Move, Outcome, Player, Random, Value, mix, playout};
use geometry::{Geometry, specialised};

/// The cell where a disc lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drop(u8);

impl Drop {
    fn cell(self) -> u64 {
        bit(self.0.into())
    }
}

impl Move for Drop {
    fn code(self) -> u16 {
        u16::from(self.0) + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConnectFour {
    geometry: Geometry,
    /// The mover's discs.
    own: u64,
    /// The discs of both players.
    filled: u64,
    mover: Player,
    winner: Option<Player>,
}

impl ConnectFour {
    #[inline(always)]
    fn legal(&self) -> u64 {
        if self.winner.is_some() { 0 } else { self.geometry.playable(self.filled) }
    }

    fn empties(&self) -> u32 {
        self.geometry.size() - self.filled.count_ones()
    }

    /// The sum `own + filled` encodes each column's height and discs, so it is different for every position.
    fn key_of(&self, own: u64, filled: u64) -> u64 {
        mix(own + filled) ^ mix(!self.geometry.cells)
    }

    fn owner(&self, column: usize, row: usize) -> Option<Player> {
        let cell = bit(column * (self.geometry.height as usize + 1) + row);
        (self.filled & cell != 0).then(|| if self.own & cell != 0 { self.mover } else { !self.mover })
    }

    #[inline]
    fn playout_move(&self, random: &mut Random) -> Option<Drop> {
        // Drawing again when the column is full is quicker than counting the open ones.
        let open = Some(self.legal()).filter(|&open| open != 0)?;
        let mut draws =
            std::iter::repeat_with(|| open & self.geometry.column(random.below(self.geometry.width as usize) as u32));
        draws.find(|&cell| cell != 0).map(|cell| Drop(cell.trailing_zeros() as u8))
    }
}

impl Game for ConnectFour {
    type Move = Drop;

    fn mover(&self) -> Player {
        self.mover
    }

    #[inline]
    fn each_move(&self, visit: impl FnMut(Drop)) {
        Bits(self.legal()).map(|cell| Drop(cell as u8)).for_each(visit);
    }

    fn count_moves(&self) -> usize {
        self.legal().count_ones() as usize
    }

    fn decode(&self, code: u16) -> Option<Drop> {
        (matches!(code, 1..=64) && self.legal() & bit(usize::from(code) - 1) != 0).then(|| Drop(code as u8 - 1))
    }

    #[inline]
    fn play(&mut self, mv: Drop) {
        let has_won = specialised!(geometry = self.geometry => geometry.has_four(self.own | mv.cell()));
        self.winner = has_won.then_some(self.mover);
        self.own ^= self.filled;
        self.filled |= mv.cell();
        self.mover = !self.mover;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        Outcome::of_contest(self.winner, self.mover, self.filled == self.geometry.cells)
    }

    fn key(&self) -> u64 {
        self.key_of(self.own, self.filled)
    }

    fn symmetric_key(&self) -> u64 {
        self.key().wrapping_add(self.key_of(self.geometry.mirrored(self.own), self.geometry.mirrored(self.filled)))
    }
}

impl Mcts for ConnectFour {
    fn evaluate_leaf(self, query: &mut LeafQuery<Drop>) -> Value {
        playout(self, &mut query.random, Self::playout_move)
    }
}
