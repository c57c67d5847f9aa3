//! The inputs of the move model: what a player sees of each move without calculating.
//!
//! Every square is seen from the mover's end of the board. Any change to the inputs needs a new version of the file.

use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};
use super::{Chess, attacks};
use crate::model::{Game, Imitable, MoveInputs, Player, Tactics};

const ROLES: usize = Role::ALL.len();
/// An exchange is graded by how many of these thresholds it reaches, from losing a queen to winning one.
const EXCHANGES: [i32; 8] = [-600, -350, -150, 0, 1, 150, 350, 600];
/// The grade of an exchange that neither wins nor loses.
const EVEN: usize = 4;
/// The number of grades of what a capture can win, from nothing to a queen.
const GAINS: usize = EXCHANGES.len() + 1 - EVEN;
const STAGES: usize = 3;

/// For each square, the grade of what the best capture or promotion there wins.
struct Gains([u8; 64]);

impl Gains {
    fn for_mover(position: &Chess) -> Self {
        let mut gains = [0; 64];
        position.each_noisy(|mv| {
            let gain = &mut gains[mv.to().index()];
            *gain = position.exchange_grade(mv).saturating_sub(EVEN).max(usize::from(*gain)) as u8;
        });
        Self(gains)
    }

    /// The threats of the side that has just moved. A check leaves no time for others.
    fn for_opponent(position: &Chess) -> Self {
        let passed = position.null_move().filter(|_| position.checkers.is_empty());
        passed.map_or(Self([0; 64]), |passed| Self::for_mover(&passed))
    }

    fn on(&self, square: Square) -> usize {
        self.0[square.index()].into()
    }

    fn best(&self) -> usize {
        self.0.into_iter().fold(0, u8::max).into()
    }
}

/// What the inputs of all the moves of a position share.
struct Glance<'a> {
    position: &'a Chess,
    stage: usize,
    /// What the opponent threatens to win, and what the mover can win now.
    dangers: Gains,
    chances: Gains,
    /// The opponent's last move, and the mover's own.
    last_moves: [Option<ChessMove>; 2],
}

impl Chess {
    fn exchange_grade(&self, mv: ChessMove) -> usize {
        EXCHANGES.partition_point(|&threshold| self.see_ge(mv, threshold))
    }

    /// The index of the role on a square, or `ROLES` if it is empty.
    fn role_index(&self, square: Square) -> usize {
        self.role_at(square).map_or(ROLES, Role::index)
    }

    /// Numbers the pieces of `side` from 0, and then the opponent's.
    fn piece_index(&self, square: Square, side: Player) -> usize {
        self.role_index(square) + ROLES * usize::from(!self.side(side).contains(square))
    }

    /// The squares that the piece on `square` attacks.
    fn reach(&self, square: Square) -> Bitboard {
        let side = if self.side(self.mover).contains(square) { self.mover } else { !self.mover };
        let (diagonals, lines) = (attacks::bishop(square, self.occupied()), attacks::rook(square, self.occupied()));
        match self.role_at(square) {
            None => Bitboard::EMPTY,
            Some(Role::Pawn) => attacks::pawns(side, square.bit()),
            Some(Role::Knight) => attacks::knight(square),
            Some(Role::Bishop) => diagonals,
            Some(Role::Rook) => lines,
            Some(Role::Queen) => diagonals | lines,
            Some(Role::King) => attacks::king(square),
        }
    }

    pub(super) fn attackers_of(&self, side: Player, square: Square) -> Bitboard {
        self.attackers(square, self.occupied()) & self.side(side)
    }

    /// The role of a piece of `side`, the role of its cheapest attacker, and the number of its defenders.
    fn safety(&self, side: Player, square: Square) -> [usize; 3] {
        let cheapest = self.attackers_of(!side, square).squares().map(|at| self.role_index(at)).min();
        [self.role_index(square), cheapest.unwrap_or(ROLES), self.attackers_of(side, square).len() as usize]
    }

    /// Tells which sides have pawns on the file of `square`.
    fn file_state(&self, square: Square) -> usize {
        let file = Bitboard(Bitboard::FILE_A.0 << square.file());
        let has_pawn = |side| usize::from(self.pieces(side, Role::Pawn).intersects(file));
        2 * has_pawn(self.mover) + has_pawn(!self.mover)
    }

    /// Whether a pawn of the mover would be a passed pawn on `square`.
    fn is_passed(&self, square: Square) -> bool {
        let rank = |square: Square| square.relative(self.mover).rank();
        let stops = |pawn: Square| pawn.file().abs_diff(square.file()) <= 1 && rank(pawn) > rank(square);
        !self.pieces(!self.mover, Role::Pawn).squares().any(stops)
    }
}

impl Glance<'_> {
    fn relative(&self, square: Square) -> Square {
        square.relative(self.position.mover)
    }

    fn describe_position(&self, inputs: &mut MoveInputs) {
        let (position, us) = (self.position, self.position.mover);
        let piece = |square| [position.piece_index(square, us), self.relative(square).0];
        inputs.table([2 * ROLES, 64], position.occupied().squares().map(piece));
        let last = self.last_moves[0].map(ChessMove::to);
        inputs.table([ROLES + 1, 64], last.map(|to| [position.role_index(to), self.relative(to).0]));
        let material = |side| Role::ALL.map(|role| role.value() * position.pieces(side, role).len() as i32);
        let lead = material(us).iter().sum::<i32>() - material(!us).iter().sum::<i32>();
        inputs.table([STAGES, EXCHANGES.len() + 1], [[self.stage, EXCHANGES.partition_point(|&grade| lead >= grade)]]);
        inputs.table([2, GAINS, GAINS], [[position.is_forced().into(), self.dangers.best(), self.chances.best()]]);
    }

    /// Where the piece comes from and goes to, and what stands near those squares.
    fn describe_squares(&self, mv: ChessMove, inputs: &mut MoveInputs) {
        let (position, us) = (self.position, self.position.mover);
        let (role, from, to) = (position.moved_role(mv).index(), self.relative(mv.from()), self.relative(mv.to()));
        inputs.table([ROLES, 64], [[role, from.0]]);
        inputs.table([STAGES, ROLES, 64], [[self.stage, role, to.0]]);
        inputs.table([ROLES, 8, 15], [[role, to.file().abs_diff(from.file()), 7 + to.rank() - from.rank()]]);
        inputs.table([2, STAGES], mv.is_castling().then_some([usize::from(to > from), self.stage]));
        inputs.table([ROLES], mv.promotion().map(|role| [role.index()]));
        for (centre, radius) in [(mv.from(), 1), (mv.to(), 2)] {
            let widen = |area: Bitboard, _| area.squares().fold(area, |area, square| area | attacks::king(square));
            let near = (0..radius).fold(centre.bit(), widen) & position.occupied() & !mv.from().bit();
            let cell = |square: Square| {
                let rank = radius + self.relative(square).rank() - self.relative(centre).rank();
                [role, position.piece_index(square, us), radius + square.file() - centre.file(), rank]
            };
            inputs.table([ROLES, 2 * ROLES, 2 * radius + 1, 2 * radius + 1], near.squares().map(cell));
        }
        for king in [us, !us].map(|side| position.king(side)) {
            let [before, after] = [mv.from(), mv.to()].map(|square| square.distance(king) as usize);
            inputs.table(
                [STAGES, ROLES, 8, 3],
                [[self.stage, role, after, usize::from(after >= before) + usize::from(after > before)]],
            );
        }
        inputs.table([ROLES, 4, 4], [[role, position.file_state(mv.from()), position.file_state(mv.to())]]);
        let is_passed = role == Role::Pawn.index() && position.is_passed(mv.to());
        inputs.table([STAGES, 8], is_passed.then_some([self.stage, to.rank()]));
    }

    /// What the move takes, risks, saves and threatens.
    fn describe_tactics(&self, mv: ChessMove, child: &Chess, inputs: &mut MoveInputs) {
        let (position, us) = (self.position, self.position.mover);
        let (role, from) = (position.moved_role(mv).index(), mv.from());
        let to = if mv.is_castling() { mv.castled_squares().0 } else { mv.to() };
        let (victim, exchange) = (position.captured_role(mv).map_or(ROLES, Role::index), position.exchange_grade(mv));
        let is_safe = usize::from(exchange >= EVEN);
        inputs.table([ROLES, ROLES + 1, EXCHANGES.len() + 1], [[role, victim, exchange]]);
        inputs.table([GAINS, EXCHANGES.len() + 1], [[self.chances.best(), exchange]]);
        inputs.table([ROLES, GAINS, 2], [[role, self.dangers.on(from), is_safe]]);
        inputs.table([ROLES, ROLES + 1, 3], [position.safety(us, from)]);
        inputs.table([ROLES, ROLES + 1, 3], [child.safety(us, to)]);

        let mut dangers = Gains::for_mover(child);
        // The exchange on the move's own square has been counted.
        dangers.0[to.index()] = 0;
        inputs.table([GAINS, GAINS, 2], [[self.dangers.best(), dangers.best(), usize::from(victim < ROLES)]]);
        inputs.table([GAINS, GAINS, 2], [[self.chances.best(), Gains::for_opponent(child).best(), is_safe]]);
        inputs.table([ROLES, 2, 4], child.is_forced().then(|| [role, is_safe, child.count_moves()]));
        inputs.table([2], (child.checkers & !to.bit()).squares().map(|_| [is_safe]));
        inputs.table([ROLES, 2], [[role, child.pinned.len() as usize]]);

        let (before, after) = (position.reach(from), child.reach(to));
        let target = |square| {
            let is_ours = child.side(us).contains(square);
            // A piece of ours matters if it is attacked, and one of theirs if it is not defended.
            let is_covered = !child.attackers_of(!us, square).is_empty();
            [role, child.role_index(square), usize::from(is_ours), usize::from(is_covered)]
        };
        for targets in [after & !before, before & !after] {
            inputs.table([ROLES, ROLES, 2, 2], (targets & child.occupied() & !to.bit()).squares().map(target));
        }
        for (reach, own) in [(before, position.side(us)), (after, child.side(us))] {
            inputs.table([ROLES, 12], [[role, (reach & !own).len() as usize]]);
            inputs.table([ROLES, 4], [[role, (reach & attacks::king(position.king(!us))).len() as usize]]);
        }
    }

    /// How the move answers the opponent's last move, and how it follows the mover's own.
    fn describe_history(&self, mv: ChessMove, child: &Chess, inputs: &mut MoveInputs) {
        let (position, [theirs, ours]) = (self.position, self.last_moves);
        let (role, from, to) = (position.moved_role(mv).index(), mv.from(), mv.to());
        for last in self.last_moves {
            inputs.table([8, 8], last.map(|last| [from, to].map(|square| square.distance(last.to()) as usize)));
        }
        let is_safe = usize::from(position.see_ge(mv, 0));
        let follows_capture = usize::from(position.halfmove_clock == 0);
        let takes = theirs.filter(|last| last.to() == to);
        inputs.table([ROLES + 1, 2, 2], takes.map(|_| [position.role_index(to), follows_capture, is_safe]));
        let answer = |last: ChessMove| {
            let (flees, hits_back) = (position.reach(last.to()).contains(from), child.reach(to).contains(last.to()));
            [role, flees.into(), hits_back.into()]
        };
        inputs.table([ROLES, 2, 2], theirs.map(answer));
        let again = ours.filter(|last| last.to() == from);
        inputs.table([ROLES, 2, 2], again.map(|last| [role, (last.from() == to).into(), self.dangers.on(from)]));
        inputs.table([ROLES], ours.filter(|last| last.from() == to).map(|_| [role]));
    }
}

impl Imitable for Chess {
    const MOVE_INPUTS: usize = 8580;

    fn describe(&self, moves: &[ChessMove]) -> MoveInputs {
        let pieces = (self.occupied() & !self.all(Role::Pawn) & !self.all(Role::King)).len();
        let glance = Glance {
            position: self,
            stage: usize::from(pieces < 12) + usize::from(pieces < 6),
            dangers: Gains::for_opponent(self),
            chances: Gains::for_mover(self),
            last_moves: self.last_moves.map(|mv| Some(mv).filter(|&mv| mv != ChessMove::NONE)),
        };
        let mut inputs = MoveInputs::default();
        glance.describe_position(&mut inputs);
        for &mv in moves {
            let child = self.after(mv);
            inputs.start_move();
            glance.describe_squares(mv, &mut inputs);
            glance.describe_tactics(mv, &child, &mut inputs);
            glance.describe_history(mv, &child, &mut inputs);
            debug_assert_eq!(inputs.size(), Self::MOVE_INPUTS);
        }
        inputs
    }

    fn without_history(&self) -> Self {
        let mut position = self.clone();
        position.last_moves = [ChessMove::NONE; 2];
        position
    }
}
