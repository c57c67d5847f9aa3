//! The board, and what a move does to it.

use super::attacks::{self, RANK_1};
use super::piece::{ChessMove, Role, relative};
use crate::games::bits::{Bits, bit, has_several};
use crate::model::{Player, Random, mix};

static PIECE_KEYS: [[[u64; 64]; 6]; 2] = {
    let mut keys = [[[0; 64]; 6]; 2];
    let mut random = Random::new(0xc4e55);
    let mut index = 0;
    while index < 768 {
        keys[index / 384][index / 64 % 6][index % 64] = random.word();
        index += 1;
    }
    keys
};
pub(super) const TURN_KEY: u64 = mix(u64::MAX);

/// A position of chess or Chess960. White is [`Player::First`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chess {
    by_role: [u64; 6],
    by_side: [u64; 2],
    roles: [Option<Role>; 64],
    /// The rooks that may still castle.
    pub(super) castling: u64,
    pub(super) checkers: u64,
    /// The mover's pieces that shield its king.
    pub(super) pinned: u64,
    pub(super) key: u64,
    /// Hashes of White's pieces, of Black's, and of all pawns.
    pub(super) structures: [u64; 3],
    pub(super) mover: Player,
    /// Set only when the capture is legal: otherwise the position is no different for repetition.
    pub(super) en_passant: Option<u8>,
    pub(super) halfmove_clock: u16,
    pub(super) plies_since_null: u16,
    pub(super) move_number: u16,
}

impl Chess {
    pub(super) fn empty(mover: Player) -> Self {
        Self {
            by_role: [0; 6],
            by_side: [0; 2],
            roles: [None; 64],
            castling: 0,
            checkers: 0,
            pinned: 0,
            key: if mover == Player::First { 0 } else { TURN_KEY },
            structures: [0; 3],
            mover,
            en_passant: None,
            halfmove_clock: 0,
            plies_since_null: u16::MAX,
            move_number: 1,
        }
    }

    #[inline(always)]
    pub(super) fn side(&self, side: Player) -> u64 {
        self.by_side[side.index()]
    }

    #[inline(always)]
    pub(super) fn all(&self, role: Role) -> u64 {
        self.by_role[role.index()]
    }

    #[inline(always)]
    pub(super) fn pieces(&self, side: Player, role: Role) -> u64 {
        self.side(side) & self.all(role)
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> u64 {
        self.by_side[0] | self.by_side[1]
    }

    #[inline(always)]
    pub(super) fn diagonal_sliders(&self) -> u64 {
        self.all(Role::Bishop) | self.all(Role::Queen)
    }

    #[inline(always)]
    pub(super) fn straight_sliders(&self) -> u64 {
        self.all(Role::Rook) | self.all(Role::Queen)
    }

    #[inline(always)]
    pub(super) fn king(&self, side: Player) -> usize {
        self.pieces(side, Role::King).trailing_zeros() as usize % 64
    }

    #[inline(always)]
    pub(super) fn role_at(&self, square: usize) -> Option<Role> {
        self.roles[square % 64]
    }

    #[inline(always)]
    pub(super) fn moved_role(&self, mv: ChessMove) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    #[inline(always)]
    pub(super) fn captured_role(&self, mv: ChessMove) -> Option<Role> {
        if mv.is_castling() { None } else { self.role_at(mv.capture_square()) }
    }

    pub(super) fn home_rank(side: Player) -> u64 {
        RANK_1 << relative(side, 0)
    }

    /// The pieces of both sides that would attack `square` if only `occupied` blocked them.
    #[inline(always)]
    pub(super) fn attackers(&self, square: usize, occupied: u64) -> u64 {
        attacks::pawns(Player::First, bit(square)) & self.pieces(Player::Second, Role::Pawn)
            | attacks::pawns(Player::Second, bit(square)) & self.pieces(Player::First, Role::Pawn)
            | attacks::knight(square) & self.all(Role::Knight)
            | attacks::king(square) & self.all(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    #[inline(always)]
    fn toggle(&mut self, side: Player, role: Role, square: usize) {
        self.by_role[role.index()] ^= bit(square);
        self.by_side[side.index()] ^= bit(square);
        let key = PIECE_KEYS[side.index()][role.index()][square % 64];
        self.key ^= key;
        self.structures[if role == Role::Pawn { 2 } else { side.index() }] ^= key;
    }

    #[inline(always)]
    pub(super) fn put(&mut self, side: Player, role: Role, square: usize) {
        self.toggle(side, role, square);
        self.roles[square % 64] = Some(role);
    }

    #[inline(always)]
    fn lift(&mut self, side: Player, role: Role, square: usize) {
        self.toggle(side, role, square);
        self.roles[square % 64] = None;
    }

    #[inline(always)]
    pub(super) fn set_castling(&mut self, rooks: u64) {
        if rooks != self.castling {
            self.key ^= mix(self.castling) ^ mix(rooks);
            self.castling = rooks;
        }
    }

    /// Notes that a pawn has just skipped `square`.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: usize) {
        if self.en_passant_captors(square) != 0 {
            self.en_passant = Some(square as u8);
            self.key ^= mix(bit(square));
        }
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= mix(bit(square.into()));
        }
        self.move_number = self.move_number.saturating_add(self.mover.index() as u16);
        self.mover = !self.mover;
        self.key ^= TURN_KEY;
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (king, theirs) = (self.king(self.mover), self.side(!self.mover));
        let leapers = attacks::knight(king) & self.all(Role::Knight)
            | attacks::pawns(self.mover, bit(king)) & self.all(Role::Pawn);
        self.checkers = leapers & theirs;
        self.pinned = 0;
        let in_line =
            attacks::bishop(king, 0) & self.diagonal_sliders() | attacks::rook(king, 0) & self.straight_sliders();
        for slider in Bits(in_line & theirs) {
            let shields = attacks::between(king, slider) & self.occupied();
            if shields == 0 {
                self.checkers |= bit(slider);
            } else if !has_several(shields) {
                self.pinned |= shields & !theirs;
            }
        }
    }

    /// Right unless the move is special, or changes a right to castle or to take en passant.
    #[inline(always)]
    pub(super) fn key_after_plain(&self, mv: ChessMove) -> u64 {
        let (ours, victim) = (&PIECE_KEYS[self.mover.index()][self.moved_role(mv).index()], self.role_at(mv.to()));
        let taken = PIECE_KEYS[(!self.mover).index()][victim.map_or(0, Role::index)][mv.to()];
        self.key ^ TURN_KEY ^ ours[mv.from()] ^ ours[mv.to()] ^ (taken * u64::from(victim.is_some()))
    }

    #[inline(always)]
    pub(super) fn make(&mut self, mv: ChessMove) {
        let (us, from, to, role) = (self.mover, mv.from(), mv.to(), self.moved_role(mv));
        let captured = self.captured_role(mv);
        self.lift(us, role, from);
        if mv.is_castling() {
            let (king, rook) = mv.castled_squares();
            self.lift(us, Role::Rook, to);
            self.put(us, Role::King, king);
            self.put(us, Role::Rook, rook);
        } else {
            if let Some(victim) = captured {
                self.lift(!us, victim, mv.capture_square());
            }
            self.put(us, mv.promotion().unwrap_or(role), to);
        }
        let disturbed = bit(from) | bit(to) | if role == Role::King { Self::home_rank(us) } else { 0 };
        self.set_castling(self.castling & !disturbed);
        let is_irreversible = role == Role::Pawn || captured.is_some();
        self.halfmove_clock = if is_irreversible { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.plies_since_null = self.plies_since_null.saturating_add(1);
        self.hand_over();
        if role == Role::Pawn && from ^ to == 16 {
            self.offer_en_passant(to ^ 8);
        }
        self.find_checks_and_pins();
    }

    pub(super) fn pass(&mut self) {
        self.plies_since_null = 0;
        self.hand_over();
        self.find_checks_and_pins();
    }
}
