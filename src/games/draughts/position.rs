//! The pieces and the move counters, and how a move changes them.

use super::board::{BOARD, FAR_ROWS};
use super::moves::DraughtsMove;
use crate::games::bits::{Bits, bit, has_several};
use crate::model::{Player, mix};

/// The game is drawn after this many plies in which only kings move and nothing is captured.
pub const KING_PLIES: u8 = 50;
/// One or two pieces must catch a lone king within this many plies.
const SHORT_ENDING_PLIES: u8 = 10;
/// Three pieces must catch a lone king within this many plies.
const LONG_ENDING_PLIES: u8 = 32;

/// The Zobrist keys, indexed by side, by whether the piece is a king, and by cell.
static PIECE_KEYS: [[[u64; 64]; 2]; 2] = {
    let mut keys = [[[0; 64]; 2]; 2];
    let mut index = 0;
    while index < 256 {
        keys[index / 128][index / 64 % 2][index % 64] = mix(mix(index as u64));
        index += 1;
    }
    keys
};
const TURN_KEY: u64 = mix(mix(256));

/// A position of international draughts. White is [`Player::First`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draughts {
    pub(super) sides: [u64; 2],
    pub(super) kings: u64,
    pub(super) key: u64,
    pub(super) mover: Player,
    /// This is cached because the search asks several times at each node.
    pub(super) must_capture: bool,
    /// The plies since a man moved or a piece was taken.
    pub(super) king_plies: u8,
    /// The plies until an ending against a lone king is drawn, if this is one.
    pub(super) ending_plies_left: Option<u8>,
}

impl Draughts {
    pub(super) fn new(sides: [u64; 2], kings: u64, mover: Player) -> Self {
        let key = if mover == Player::First { 0 } else { TURN_KEY };
        let mut position =
            Self { sides, kings, key, mover, must_capture: false, king_plies: 0, ending_plies_left: None };
        for side in Player::BOTH {
            Bits(position.side(side)).for_each(|cell| position.key ^= position.piece_key(side, cell));
        }
        position.must_capture = position.can_capture();
        position.ending_plies_left = position.ending_plies();
        position
    }

    #[inline(always)]
    pub(super) fn side(&self, side: Player) -> u64 {
        self.sides[side.index()]
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        BOARD ^ self.sides[0] ^ self.sides[1]
    }

    #[inline(always)]
    pub(super) fn is_king(&self, cell: usize) -> bool {
        self.kings & bit(cell) != 0
    }

    /// Whether a move ends with a man on the far row. One that only passes through it stays a man.
    #[inline(always)]
    pub(super) fn crowns(&self, mv: DraughtsMove) -> bool {
        !self.is_king(mv.from()) && FAR_ROWS[self.mover.index()] & bit(mv.to()) != 0
    }

    #[inline(always)]
    fn piece_key(&self, side: Player, cell: usize) -> u64 {
        PIECE_KEYS[side.index()][usize::from(self.is_king(cell))][cell % 64]
    }

    /// The plies that the rules allow this material, if it is a lone king against a few pieces
    /// with a king among them.
    #[inline(always)]
    pub(super) fn ending_plies(&self) -> Option<u8> {
        let [white, black] = self.sides;
        if white & self.kings == 0 || black & self.kings == 0 || has_several(white) && has_several(black) {
            return None;
        }
        match (white | black).count_ones() {
            ..=3 => Some(SHORT_ENDING_PLIES),
            4 => Some(LONG_ENDING_PLIES),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn make(&mut self, mv: DraughtsMove) {
        let (mover, from, to, taken) = (self.mover, mv.from(), mv.to(), mv.taken());
        let (was_king, is_crowned) = (self.is_king(from), self.crowns(mv));
        self.key ^= TURN_KEY ^ self.piece_key(mover, from);
        for cell in Bits(taken) {
            self.key ^= self.piece_key(!mover, cell);
        }
        // A capture may end where it began, and the two bits then cancel.
        self.sides[mover.index()] ^= bit(from) ^ bit(to);
        self.sides[(!mover).index()] ^= taken;
        self.kings = self.kings & !(taken | bit(from)) | u64::from(was_king || is_crowned) << to;
        self.key ^= self.piece_key(mover, to);
        self.mover = !mover;
        self.must_capture = self.can_capture();

        self.king_plies = if was_king && taken == 0 { self.king_plies.saturating_add(1) } else { 0 };
        self.ending_plies_left = match self.ending_plies_left {
            Some(left) if taken == 0 => Some(left.saturating_sub(1)),
            _ => self.ending_plies(),
        };
    }
}
