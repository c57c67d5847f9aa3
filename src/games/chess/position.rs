//! The board, and what a move does to it.

use super::attacks;
use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};
use crate::model::{Player, Random, mix};

/// The Zobrist keys, indexed by side, role and square.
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
    by_role: [Bitboard; 6],
    by_side: [Bitboard; 2],
    roles: [Option<Role>; 64],
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    pub(super) checkers: Bitboard,
    /// The mover's pieces that shield its king.
    pub(super) pinned: Bitboard,
    pub(super) key: u64,
    /// The Zobrist keys of White's non-pawn pieces, of Black's, and of all pawns. They index the correction history.
    pub(super) partial_keys: [u64; 3],
    pub(super) mover: Player,
    /// The number of the en passant square, in a byte to keep positions small. It is set only when the capture
    /// is legal, because otherwise the position is no different for the repetition rule.
    pub(super) en_passant: Option<u8>,
    /// The square that a pawn has just skipped, whether or not it can be captured there. Only book keys need it.
    pub(super) skipped: Option<u8>,
    pub(super) halfmove_clock: u16,
    pub(super) plies_since_null: u16,
    pub(super) move_number: u16,
    /// The opponent's last move, and the mover's own before that. A position that was set up has neither.
    pub(super) last_moves: [ChessMove; 2],
}

impl Chess {
    pub(super) fn empty(mover: Player) -> Self {
        Self {
            by_role: [Bitboard::EMPTY; 6],
            by_side: [Bitboard::EMPTY; 2],
            roles: [None; 64],
            castling: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: if mover == Player::First { 0 } else { TURN_KEY },
            partial_keys: [0; 3],
            mover,
            en_passant: None,
            skipped: None,
            halfmove_clock: 0,
            plies_since_null: u16::MAX,
            move_number: 1,
            last_moves: [ChessMove::NONE; 2],
        }
    }

    #[inline(always)]
    pub(super) fn side(&self, side: Player) -> Bitboard {
        self.by_side[side.index()]
    }

    #[inline(always)]
    pub(super) fn all(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    #[inline(always)]
    pub(super) fn pieces(&self, side: Player, role: Role) -> Bitboard {
        self.side(side) & self.all(role)
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    #[inline(always)]
    pub(super) fn diagonal_sliders(&self) -> Bitboard {
        self.all(Role::Bishop) | self.all(Role::Queen)
    }

    #[inline(always)]
    pub(super) fn straight_sliders(&self) -> Bitboard {
        self.all(Role::Rook) | self.all(Role::Queen)
    }

    #[inline(always)]
    pub(super) fn king(&self, side: Player) -> Square {
        Square(self.pieces(side, Role::King).first().index())
    }

    #[inline(always)]
    pub(super) fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.index()]
    }

    #[inline(always)]
    pub(super) fn moved_role(&self, mv: ChessMove) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    #[inline(always)]
    pub(super) fn captured_role(&self, mv: ChessMove) -> Option<Role> {
        if mv.is_castling() { None } else { self.role_at(mv.capture_square()) }
    }

    /// The bishops, rooks and queens of both sides that would attack `square` if only `occupied` blocked them.
    #[inline(always)]
    pub(super) fn sliding_attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// The pieces of both sides that would attack `square` if only `occupied` blocked them.
    #[inline(always)]
    pub(super) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawns(Player::First, square.bit()) & self.pieces(Player::Second, Role::Pawn)
            | attacks::pawns(Player::Second, square.bit()) & self.pieces(Player::First, Role::Pawn)
            | attacks::knight(square) & self.all(Role::Knight)
            | attacks::king(square) & self.all(Role::King)
            | self.sliding_attackers(square, occupied)
    }

    #[inline(always)]
    fn toggle(&mut self, side: Player, role: Role, square: Square) {
        self.by_role[role.index()] ^= square.bit();
        self.by_side[side.index()] ^= square.bit();
        let key = PIECE_KEYS[side.index()][role.index()][square.index()];
        self.key ^= key;
        self.partial_keys[if role == Role::Pawn { 2 } else { side.index() }] ^= key;
    }

    #[inline(always)]
    pub(super) fn put(&mut self, side: Player, role: Role, square: Square) {
        self.toggle(side, role, square);
        self.roles[square.index()] = Some(role);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, side: Player, role: Role, square: Square) {
        self.toggle(side, role, square);
        self.roles[square.index()] = None;
    }

    #[inline(always)]
    pub(super) fn set_castling(&mut self, rooks: Bitboard) {
        if rooks != self.castling {
            self.key ^= mix(self.castling.0) ^ mix(rooks.0);
            self.castling = rooks;
        }
    }

    /// Records that a pawn has just skipped `square`. The key changes only if the pawn can legally be captured there.
    #[inline(always)]
    pub(super) fn set_en_passant(&mut self, square: Square) {
        self.skipped = Some(square.0 as u8);
        if !self.en_passant_captors(square).is_empty() {
            self.en_passant = Some(square.0 as u8);
            self.key ^= mix(square.bit().0);
        }
    }

    #[inline(always)]
    fn switch_sides(&mut self) {
        self.skipped = None;
        if let Some(square) = self.en_passant.take() {
            self.key ^= mix(Square(square.into()).bit().0);
        }
        self.move_number = self.move_number.saturating_add(self.mover.index() as u16);
        self.mover = !self.mover;
        self.key ^= TURN_KEY;
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (king, theirs) = (self.king(self.mover), self.side(!self.mover));
        let leapers = attacks::knight(king) & self.all(Role::Knight)
            | attacks::pawns(self.mover, king.bit()) & self.all(Role::Pawn);
        self.checkers = leapers & theirs;
        self.pinned = Bitboard::EMPTY;
        for slider in (self.sliding_attackers(king, Bitboard::EMPTY) & theirs).squares() {
            let shields = attacks::between(king, slider) & self.occupied();
            if shields.is_empty() {
                self.checkers |= slider.bit();
            } else if !shields.has_several() {
                self.pinned |= shields & !theirs;
            }
        }
    }

    /// The key after a move. It is exact only for a plain move that changes no castling or en passant right.
    #[inline(always)]
    pub(super) fn key_after_plain(&self, mv: ChessMove) -> u64 {
        let (ours, victim) = (&PIECE_KEYS[self.mover.index()][self.moved_role(mv).index()], self.role_at(mv.to()));
        let taken = PIECE_KEYS[(!self.mover).index()][victim.map_or(0, Role::index)][mv.to().index()];
        self.key ^ TURN_KEY ^ ours[mv.from().index()] ^ ours[mv.to().index()] ^ (taken * u64::from(victim.is_some()))
    }

    #[inline(always)]
    pub(super) fn make(&mut self, mv: ChessMove) {
        let (us, from, to, role) = (self.mover, mv.from(), mv.to(), self.moved_role(mv));
        let captured = self.captured_role(mv);
        self.remove(us, role, from);
        if mv.is_castling() {
            let (king, rook) = mv.castled_squares();
            self.remove(us, Role::Rook, to);
            self.put(us, Role::King, king);
            self.put(us, Role::Rook, rook);
        } else {
            if let Some(victim) = captured {
                self.remove(!us, victim, mv.capture_square());
            }
            self.put(us, mv.promotion().unwrap_or(role), to);
        }
        let home_rank = if role == Role::King { Bitboard::rank(us, 0) } else { Bitboard::EMPTY };
        self.set_castling(self.castling & !(from.bit() | to.bit() | home_rank));
        let is_irreversible = role == Role::Pawn || captured.is_some();
        self.halfmove_clock = if is_irreversible { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.plies_since_null = self.plies_since_null.saturating_add(1);
        self.last_moves = [mv, self.last_moves[0]];
        self.switch_sides();
        if role == Role::Pawn && from.0 ^ to.0 == 16 {
            self.set_en_passant(to.en_passant_partner());
        }
        self.find_checks_and_pins();
    }

    pub(super) fn pass(&mut self) {
        self.plies_since_null = 0;
        self.switch_sides();
        self.find_checks_and_pins();
    }
}
