//! A position inside the solver, and all that can be said of it without searching.

use super::zugzwang;
use crate::games::bits::has_several;
use crate::games::connect4::Geometry;
use crate::model::mix;

/// With more discs than this on the board, a position's mirror image hardly ever comes up.
const MIRRORED_DISCS: i32 = 16;

/// A position in which the mover cannot win at once, because the solver never plays a move that allows that.
#[derive(Clone, Copy)]
pub struct Node {
    pub own: u64,
    pub filled: u64,
    /// The cells where the opponent would complete a four.
    pub threats: u64,
    /// The moves that do not lose at once.
    pub moves: u64,
    pub key: u64,
    pub empties: i32,
    /// Whether `key` is the key of the mirror image.
    is_mirrored: bool,
}

/// Hashes all that matters for the rest of the game: the heights, and the fours that each side can still make.
/// Positions that differ only in dead discs share the key. Also tells whether each side has any such four.
#[inline(always)]
fn live_key(geometry: Geometry, own: u64, filled: u64) -> (u64, [bool; 2]) {
    const FACTORS: [[u64; 4]; 2] = [[mix(1), mix(2), mix(3), mix(4)], [mix(5), mix(6), mix(7), mix(8)]];
    let (mut key, mut can_win) = (mix(filled) ^ geometry.cells, [false; 2]);
    for (side, blockers) in [own ^ filled, own].into_iter().enumerate() {
        for (fours, factor) in geometry.fours(geometry.cells & !blockers).into_iter().zip(FACTORS[side]) {
            let product = u128::from(fours) * u128::from(factor);
            key = key.wrapping_add(product as u64 ^ (product >> 64) as u64);
            can_win[side] |= fours != 0;
        }
    }
    (key, can_win)
}

impl Node {
    #[inline(always)]
    pub fn new(geometry: Geometry, own: u64, filled: u64, threats: u64, empties: i32) -> Self {
        let playable = geometry.playable(filled);
        let blocks = playable & threats;
        let candidates = if blocks == 0 {
            playable
        } else if has_several(blocks) {
            0
        } else {
            blocks
        };
        Self { own, filled, threats, moves: candidates & !(threats >> 1), key: 0, empties, is_mirrored: false }
    }

    #[inline(always)]
    pub fn after(&self, geometry: Geometry, cell: u64) -> Self {
        let filled = self.filled | cell;
        Self::new(geometry, self.own ^ self.filled, filled, geometry.threats(self.own | cell, filled), self.empties - 1)
    }

    /// Sets the key, and tells whether the mover and the opponent can still make a four.
    #[inline(always)]
    pub fn compute_key(&mut self, geometry: Geometry) -> [bool; 2] {
        let (mut own, mut filled) = (self.own, self.filled);
        if geometry.size() as i32 - self.empties <= MIRRORED_DISCS {
            let mirrored = (geometry.mirrored(filled), geometry.mirrored(own));
            self.is_mirrored = mirrored < (filled, own);
            (filled, own) = mirrored.min((filled, own));
        }
        let can_win;
        (self.key, can_win) = live_key(geometry, own, filled);
        can_win
    }

    /// Converts a column to the orientation of this node's key, or back.
    #[inline(always)]
    pub fn stored_column(&self, geometry: Geometry, column: u32) -> u32 {
        if self.is_mirrored { geometry.width - 1 - column } else { column }
    }

    #[inline(always)]
    pub fn is_turn_of(&self, ancestor: &Self) -> bool {
        (self.empties ^ ancestor.empties) & 1 == 0
    }

    #[inline(always)]
    pub fn for_ancestor(&self, ancestor: &Self, value: i32) -> i32 {
        if self.is_turn_of(ancestor) { value } else { -value }
    }

    /// Plays out forced moves. Returns a bound that decides the test against `beta` if the rules give one.
    /// Otherwise the error is the first node with a choice of moves, ready to be searched.
    #[inline(always)]
    pub fn resolve(&self, geometry: Geometry, mut beta: i32) -> Result<i32, Self> {
        let mut node = *self;
        let value = loop {
            if node.moves == 0 {
                break 1 - node.empties;
            }
            // Neither side can win with its next move.
            let (lower, upper) = ((3 - node.empties).min(0), (node.empties - 2).max(0));
            if lower >= beta || upper < beta {
                break if lower >= beta { lower } else { upper };
            }
            if !has_several(node.moves) {
                (node, beta) = (node.after(geometry, node.moves), 1 - beta);
                continue;
            }
            if let Some(upper) = zugzwang::upper_bound(geometry, &node, beta) {
                break upper;
            }
            match node.compute_key(geometry) {
                [false, _] if beta > 0 => break 0,
                [_, false] if beta <= 0 => break 0,
                _ => return Err(node),
            }
        };
        Ok(node.for_ancestor(self, value))
    }

    /// How good the move to `child` looks, by the threats that the mover then has.
    #[inline(always)]
    pub fn move_score(&self, geometry: Geometry, child: &Self) -> i32 {
        let count = |cells: u64| cells.count_ones() as i32;
        let own_rows = if self.empties % 2 == 1 { geometry.rows_like_top() } else { !geometry.rows_like_top() };
        // A threat right above one of the opponent's never comes into play.
        let threats = child.threats & !(self.threats << 1);
        let lasting = threats & !geometry.playable(child.filled);
        24 * count(threats) + 24 * count(lasting) + 40 * count(lasting & own_rows) + 80 * count(threats & threats << 1)
    }
}
