//! Legal move generation. Checks and pins become masks on the destinations, so no move is made just to test it.

use super::Chess;
use super::attacks;
use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};

/// Receives moves a set at a time, so that counting them need not list them.
pub(super) trait Sink {
    fn one(&mut self, mv: ChessMove);

    /// Receives a move to each of `targets`, from the square that `origin` gives for it.
    #[inline(always)]
    fn many(&mut self, targets: Bitboard, origin: impl Fn(Square) -> Square) {
        for to in targets.squares() {
            self.one(ChessMove::plain(origin(to), to));
        }
    }
}

impl<F: FnMut(ChessMove)> Sink for F {
    #[inline(always)]
    fn one(&mut self, mv: ChessMove) {
        self(mv);
    }
}

pub(super) struct Count(pub usize);

impl Sink for Count {
    #[inline(always)]
    fn one(&mut self, _: ChessMove) {
        self.0 += 1;
    }

    #[inline(always)]
    fn many(&mut self, targets: Bitboard, _: impl Fn(Square) -> Square) {
        self.0 += targets.len() as usize;
    }
}

impl Chess {
    /// Generates the `NOISY` moves (captures and promotions), the `QUIET` ones, or both.
    #[inline(always)]
    pub(super) fn generate<const NOISY: bool, const QUIET: bool>(&self, sink: &mut impl Sink) {
        let (us, occupied) = (self.mover, self.occupied());
        let (ours, king) = (self.side(us), self.king(us));
        let captures = if NOISY { self.side(!us) } else { Bitboard::EMPTY };
        let wanted = captures | if QUIET { !occupied } else { Bitboard::EMPTY };
        let check_mask = self.check_mask();
        if !check_mask.is_empty() {
            let pawns = self.pieces(us, Role::Pawn);
            self.pawn_moves::<NOISY, QUIET>(pawns & !self.pinned, check_mask, sink);
            for from in (pawns & self.pinned).squares() {
                self.pawn_moves::<NOISY, QUIET>(from.bit(), check_mask & attacks::ray(king, from), sink);
            }
            let targets = wanted & check_mask;
            for from in (self.pieces(us, Role::Knight) & !self.pinned).squares() {
                sink.many(attacks::knight(from) & targets, |_| from);
            }
            for from in (self.diagonal_sliders() & ours).squares() {
                sink.many(attacks::bishop(from, occupied) & targets & self.pin_mask(from), |_| from);
            }
            for from in (self.straight_sliders() & ours).squares() {
                sink.many(attacks::rook(from, occupied) & targets & self.pin_mask(from), |_| from);
            }
        }
        if NOISY && let Some(to) = self.en_passant.map(|square| Square(square.into())) {
            self.en_passant_captors(to).squares().for_each(|from| sink.one(ChessMove::en_passant(from, to)));
        }
        for to in (attacks::king(king) & wanted).squares() {
            if self.is_safe(to, occupied ^ king.bit()) {
                sink.one(ChessMove::plain(king, to));
            }
        }
        if QUIET && self.checkers.is_empty() {
            for rook in (self.castling & ours).squares() {
                let mv = ChessMove::castling(king, rook);
                if self.may_castle(mv) {
                    sink.one(mv);
                }
            }
        }
    }

    /// Where a piece other than the king must land to leave no check standing.
    #[inline(always)]
    fn check_mask(&self) -> Bitboard {
        match self.checkers {
            Bitboard::EMPTY => Bitboard::FULL,
            checkers if checkers.has_several() => Bitboard::EMPTY,
            checker => checker | attacks::between(self.king(self.mover), checker.first()),
        }
    }

    /// Where the piece on `from` may go without exposing its king.
    #[inline(always)]
    fn pin_mask(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::ray(self.king(self.mover), from) } else { Bitboard::FULL }
    }

    #[inline(always)]
    fn is_safe(&self, square: Square, occupied: Bitboard) -> bool {
        (self.attackers(square, occupied) & self.side(!self.mover) & occupied).is_empty()
    }

    /// The squares that `pawns` reach by one step and by two.
    #[inline(always)]
    pub(super) fn pushes(&self, pawns: Bitboard) -> (Bitboard, Bitboard) {
        let (us, empty) = (self.mover, !self.occupied());
        let single = pawns.forward(us) & empty;
        (single, (single & Bitboard::rank(us, 2)).forward(us) & empty)
    }

    #[inline(always)]
    fn pawn_moves<const NOISY: bool, const QUIET: bool>(
        &self,
        pawns: Bitboard,
        allowed: Bitboard,
        sink: &mut impl Sink,
    ) {
        let back = |to: Square, step: isize| Square(to.0.wrapping_add_signed(-step));
        let step = 8 - 16 * self.mover.index() as isize;
        let (single, double) = self.pushes(pawns);
        if NOISY {
            let (ahead, theirs) = (pawns.forward(self.mover), self.side(!self.mover));
            let (west, east) = ahead.sideways();
            let (west, east) = (west & theirs & allowed, east & theirs & allowed);
            sink.many(west & !Bitboard::BACK_RANKS, |to| back(to, step - 1));
            sink.many(east & !Bitboard::BACK_RANKS, |to| back(to, step + 1));
            if ahead.intersects(Bitboard::BACK_RANKS) {
                for (targets, step) in [(west, step - 1), (east, step + 1), (single & allowed, step)] {
                    for to in (targets & Bitboard::BACK_RANKS).squares() {
                        for role in Role::PROMOTIONS.into_iter().rev() {
                            sink.one(ChessMove::promoting(back(to, step), to, role));
                        }
                    }
                }
            }
        }
        if QUIET {
            sink.many(single & allowed & !Bitboard::BACK_RANKS, |to| back(to, step));
            sink.many(double & allowed, |to| back(to, 2 * step));
        }
    }

    /// The pawns that may legally take en passant on `to`. Two pawns leave the rank at once, which
    /// no pin mask covers.
    #[inline(always)]
    pub(super) fn en_passant_captors(&self, to: Square) -> Bitboard {
        let mut captors = attacks::pawns(!self.mover, to.bit()) & self.pieces(self.mover, Role::Pawn);
        for from in captors.squares() {
            let occupied = self.occupied() ^ from.bit() ^ to.bit() ^ to.en_passant_partner().bit();
            if !self.is_safe(self.king(self.mover), occupied) {
                captors ^= from.bit();
            }
        }
        captors
    }

    #[inline(always)]
    fn may_castle(&self, mv: ChessMove) -> bool {
        let (king_to, rook_to) = mv.castled_squares();
        let others = self.occupied() ^ mv.from().bit() ^ mv.to().bit();
        let king_path = attacks::between(mv.from(), king_to) | king_to.bit();
        let rook_path = attacks::between(mv.to(), rook_to) | rook_to.bit();
        !others.intersects(king_path | rook_path) && king_path.squares().all(|square| self.is_safe(square, others))
    }

    /// Whether an arbitrary 16-bit code is a legal move. A plain move is checked without generating the other moves.
    #[inline]
    pub(super) fn is_legal(&self, mv: ChessMove) -> bool {
        if !mv.is_plain() {
            let mut is_found = false;
            self.generate::<true, true>(&mut |legal| is_found |= legal == mv);
            return is_found;
        }
        let (us, from, to, occupied) = (self.mover, mv.from(), mv.to(), self.occupied());
        if !self.side(us).contains(from) || self.side(us).contains(to) {
            return false;
        }
        let reach = match self.moved_role(mv) {
            Role::Pawn => {
                let (single, double) = self.pushes(from.bit());
                (single | double | attacks::pawns(us, from.bit()) & occupied) & !Bitboard::BACK_RANKS
            }
            Role::Knight => attacks::knight(from),
            Role::Bishop => attacks::bishop(from, occupied),
            Role::Rook => attacks::rook(from, occupied),
            Role::Queen => attacks::bishop(from, occupied) | attacks::rook(from, occupied),
            Role::King => return attacks::king(from).contains(to) && self.is_safe(to, occupied ^ from.bit()),
        };
        (reach & self.check_mask() & self.pin_mask(from)).contains(to)
    }
}
