//! Legal moves. Checks and pins become masks on the destinations, so nothing is tried and undone.

use super::Chess;
use super::attacks::{self, FILE_A, FILE_H, RANK_1, RANK_8};
use super::piece::{ChessMove, Role, relative};
use crate::games::bits::{Bits, bit, has_several};

/// Receives moves a set at a time, so that counting them need not list them.
pub(super) trait Sink {
    fn one(&mut self, mv: ChessMove);

    /// A move to each of `targets`, from the square that `origin` gives for it.
    #[inline(always)]
    fn many(&mut self, targets: u64, origin: impl Fn(usize) -> usize) {
        for to in Bits(targets) {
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
    fn many(&mut self, targets: u64, _: impl Fn(usize) -> usize) {
        self.0 += targets.count_ones() as usize;
    }
}

impl Chess {
    /// Generates the `NOISY` moves (captures and promotions), the `QUIET` ones, or both.
    #[inline(always)]
    pub(super) fn generate<const NOISY: bool, const QUIET: bool>(&self, sink: &mut impl Sink) {
        let (us, occupied) = (self.mover, self.occupied());
        let (ours, king) = (self.side(us), self.king(us));
        let wanted = if NOISY { self.side(!us) } else { 0 } | if QUIET { !occupied } else { 0 };
        let answers = self.answers_to_check();
        if answers != 0 {
            let pawns = self.pieces(us, Role::Pawn);
            self.pawn_moves::<NOISY, QUIET>(pawns & !self.pinned, answers, sink);
            for from in Bits(pawns & self.pinned) {
                self.pawn_moves::<NOISY, QUIET>(bit(from), answers & attacks::ray(king, from), sink);
            }
            let targets = wanted & answers;
            for from in Bits(self.pieces(us, Role::Knight) & !self.pinned) {
                sink.many(attacks::knight(from) & targets, |_| from);
            }
            for from in Bits(self.diagonal_sliders() & ours) {
                sink.many(attacks::bishop(from, occupied) & targets & self.freedom(from), |_| from);
            }
            for from in Bits(self.straight_sliders() & ours) {
                sink.many(attacks::rook(from, occupied) & targets & self.freedom(from), |_| from);
            }
        }
        if NOISY && let Some(to) = self.en_passant.map(usize::from) {
            Bits(self.en_passant_captors(to)).for_each(|from| sink.one(ChessMove::en_passant(from, to)));
        }
        for to in Bits(attacks::king(king) & wanted) {
            if self.is_safe(to, occupied ^ bit(king)) {
                sink.one(ChessMove::plain(king, to));
            }
        }
        if QUIET && self.checkers == 0 {
            for rook in Bits(self.castling & ours) {
                let mv = ChessMove::castling(king, rook);
                if self.may_castle(mv) {
                    sink.one(mv);
                }
            }
        }
    }

    /// Where a piece other than the king must land to leave no check standing.
    #[inline(always)]
    fn answers_to_check(&self) -> u64 {
        match self.checkers {
            0 => u64::MAX,
            checkers if has_several(checkers) => 0,
            checker => checker | attacks::between(self.king(self.mover), checker.trailing_zeros() as usize),
        }
    }

    /// Where the piece on `from` may go without exposing its king.
    #[inline(always)]
    fn freedom(&self, from: usize) -> u64 {
        if self.pinned & bit(from) == 0 { u64::MAX } else { attacks::ray(self.king(self.mover), from) }
    }

    #[inline(always)]
    fn is_safe(&self, square: usize, occupied: u64) -> bool {
        self.attackers(square, occupied) & self.side(!self.mover) & occupied == 0
    }

    /// The squares that `pawns` reach by one step and by two.
    #[inline(always)]
    fn pushes(&self, pawns: u64) -> (u64, u64) {
        let (us, empty) = (self.mover, !self.occupied());
        let single = attacks::forward(us, pawns) & empty;
        (single, attacks::forward(us, single & RANK_1 << relative(us, 16)) & empty)
    }

    #[inline(always)]
    fn pawn_moves<const NOISY: bool, const QUIET: bool>(&self, pawns: u64, allowed: u64, sink: &mut impl Sink) {
        const LAST_RANKS: u64 = RANK_1 | RANK_8;
        let step = 8 - 16 * self.mover.index() as isize;
        let (single, double) = self.pushes(pawns);
        if NOISY {
            let (ahead, theirs) = (attacks::forward(self.mover, pawns), self.side(!self.mover));
            let west = (ahead & !FILE_A) >> 1 & theirs & allowed;
            let east = (ahead & !FILE_H) << 1 & theirs & allowed;
            sink.many(west & !LAST_RANKS, |to| to.wrapping_add_signed(1 - step));
            sink.many(east & !LAST_RANKS, |to| to.wrapping_add_signed(-1 - step));
            if ahead & LAST_RANKS != 0 {
                for (targets, step) in [(west, step - 1), (east, step + 1), (single & allowed, step)] {
                    for to in Bits(targets & LAST_RANKS) {
                        for role in Role::PROMOTIONS.into_iter().rev() {
                            sink.one(ChessMove::promoting(to.wrapping_add_signed(-step), to, role));
                        }
                    }
                }
            }
        }
        if QUIET {
            sink.many(single & allowed & !LAST_RANKS, |to| to.wrapping_add_signed(-step));
            sink.many(double & allowed, |to| to.wrapping_add_signed(-2 * step));
        }
    }

    /// The pawns that may legally take en passant on `to`. Two pawns leave the rank at once, which
    /// no pin mask covers.
    #[inline(always)]
    pub(super) fn en_passant_captors(&self, to: usize) -> u64 {
        let mut captors = attacks::pawns(!self.mover, bit(to)) & self.pieces(self.mover, Role::Pawn);
        for from in Bits(captors) {
            if !self.is_safe(self.king(self.mover), self.occupied() ^ bit(from) ^ bit(to) ^ bit(to ^ 8)) {
                captors ^= bit(from);
            }
        }
        captors
    }

    #[inline(always)]
    fn may_castle(&self, mv: ChessMove) -> bool {
        let (king_to, rook_to) = mv.castled_squares();
        let others = self.occupied() ^ bit(mv.from()) ^ bit(mv.to());
        let king_path = attacks::between(mv.from(), king_to) | bit(king_to);
        let rook_path = attacks::between(mv.to(), rook_to) | bit(rook_to);
        (king_path | rook_path) & others == 0 && Bits(king_path).all(|square| self.is_safe(square, others))
    }

    /// Whether any 16 bits are a legal move here, mostly without generating the others.
    #[inline]
    pub(super) fn is_legal(&self, mv: ChessMove) -> bool {
        if !mv.is_plain() {
            let mut is_found = false;
            self.generate::<true, true>(&mut |legal| is_found |= legal == mv);
            return is_found;
        }
        let (us, from, to, occupied) = (self.mover, mv.from(), mv.to(), self.occupied());
        if self.side(us) & bit(from) == 0 || self.side(us) & bit(to) != 0 {
            return false;
        }
        let reach = match self.moved_role(mv) {
            Role::Pawn => {
                let (single, double) = self.pushes(bit(from));
                (single | double | attacks::pawns(us, bit(from)) & occupied) & !(RANK_1 | RANK_8)
            }
            Role::Knight => attacks::knight(from),
            Role::Bishop => attacks::bishop(from, occupied),
            Role::Rook => attacks::rook(from, occupied),
            Role::Queen => attacks::bishop(from, occupied) | attacks::rook(from, occupied),
            Role::King => return attacks::king(from) & bit(to) != 0 && self.is_safe(to, occupied ^ bit(from)),
        };
        reach & self.answers_to_check() & self.freedom(from) & bit(to) != 0
    }
}
