//! What the selective search needs to know about chess.

use super::piece::{ChessMove, Role};
use super::position::TURN_KEY;
use super::{Chess, FIFTY_MOVES, attacks};
use crate::games::bits::{Bits, bit};
use crate::model::{Level, Mcts, Outcome, Parameters, Player, Score, Tactics, Threats, mix};
use crate::network::Accumulators;
use crate::solver::Solver;

impl Chess {
    /// The material that a move wins before any reply.
    #[inline(always)]
    fn gain(&self, mv: ChessMove) -> i32 {
        self.captured_role(mv).map_or(0, Role::value)
            + mv.promotion().map_or(0, |role| role.value() - Role::Pawn.value())
    }

    /// Whether a quiet move leads to the position with this key.
    #[cold]
    fn leads_to(&self, key: u64) -> bool {
        let mut is_reached = false;
        self.each_quiet(|mv| is_reached |= self.key_after_plain(mv) == key);
        is_reached
    }
}

impl Tactics for Chess {
    type Evaluator = Accumulators<Self>;
    const BENCH_DEPTH: i32 = 12;
    const IS_SOLVABLE: bool = false;
    /// Fitted to the anchor in `docs/performance.md`.
    const LEVELS: &[Level] = &[(800, 10.0, 16.0), (1350, 200.0, 5.5), (1750, 1500.0, 2.5), (2200, 39_300.0, 0.218)];
    const PARAMETERS: Parameters = super::parameters::PARAMETERS;
    const SMALL_LEAD: i32 = 14;

    #[inline(always)]
    fn move_score(&self, mv: ChessMove) -> i32 {
        16 * self.gain(mv)
    }

    #[inline(always)]
    fn captured_kind(&self, mv: ChessMove) -> usize {
        self.role_at(mv.capture_square()).map_or(6, Role::index)
    }

    #[inline(always)]
    fn key_after(&self, mv: ChessMove) -> Option<u64> {
        Some(self.key_after_plain(mv))
    }

    /// The squares attacked by pawns, by minor pieces too, by rooks too, and by any piece. Then
    /// those from which a pawn, a knight, a bishop and a rook would give check.
    #[inline]
    fn threats(&self) -> Threats {
        let (them, occupied) = (!self.mover, self.occupied());
        let reach = |role, attacks: fn(usize, u64) -> u64| {
            Bits(self.pieces(them, role)).fold(0, |squares, square| squares | attacks(square, occupied))
        };
        let pawns = attacks::pawns(them, self.pieces(them, Role::Pawn));
        let minors = pawns | reach(Role::Knight, |at, _| attacks::knight(at)) | reach(Role::Bishop, attacks::bishop);
        let rooks = minors | reach(Role::Rook, attacks::rook);
        let queens = reach(Role::Queen, |at, occupied| attacks::bishop(at, occupied) | attacks::rook(at, occupied));
        let king = self.king(them);
        let (diagonals, lines) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        [
            [pawns, minors, rooks, rooks | queens | attacks::king(king)],
            [attacks::pawns(them, bit(king)), attacks::knight(king), diagonals, lines],
        ]
    }

    #[inline(always)]
    fn threat_index(&self, mv: ChessMove, [[.., attacked], _]: &Threats) -> usize {
        (2 * (attacked >> mv.from() & 1) + (attacked >> mv.to() & 1)) as usize
    }

    #[inline(always)]
    fn is_forcing(&self, mv: ChessMove, &[_, [pawn, knight, bishop, rook]]: &Threats) -> bool {
        [pawn, knight, bishop, rook, bishop | rook, 0][self.moved_role(mv).index()] & bit(mv.to()) != 0
    }

    #[inline(always)]
    fn threat_score(&self, mv: ChessMove, threats @ &[[pawns, minors, rooks, _], _]: &Threats) -> i32 {
        let role = self.moved_role(mv);
        let by_cheaper = [0, pawns, pawns, minors, rooks, 0][role.index()];
        let escape = (by_cheaper >> mv.from() & 1) as i32 - (by_cheaper >> mv.to() & 1) as i32;
        24 * role.value() * escape + 12_000 * i32::from(self.is_forcing(mv, threats))
    }

    #[inline(always)]
    fn history_index(&self, mv: ChessMove) -> usize {
        (self.mover.index() * 6 + self.moved_role(mv).index()) * 64 + mv.to()
    }

    fn expected_moves(&self) -> u32 {
        31
    }

    #[inline]
    fn is_noisy(&self, mv: ChessMove) -> bool {
        if mv.is_plain() { self.role_at(mv.to()).is_some() } else { !mv.is_castling() }
    }

    #[inline(always)]
    fn each_noisy(&self, mut visit: impl FnMut(ChessMove)) {
        self.generate::<true, false>(&mut visit);
    }

    #[inline(always)]
    fn each_quiet(&self, mut visit: impl FnMut(ChessMove)) {
        self.generate::<false, true>(&mut visit);
    }

    fn is_forced(&self) -> bool {
        self.checkers != 0
    }

    fn quick_outcome(&self) -> Option<Outcome> {
        None
    }

    /// Static exchange evaluation: each side in turn recaptures with its cheapest piece, or stops.
    #[inline]
    fn see_ge(&self, mv: ChessMove, threshold: i32) -> bool {
        if mv.is_castling() {
            return threshold <= 0;
        }
        // `surplus` is how far the side that just took is ahead of its goal, should it lose its piece.
        let mut surplus = self.gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        surplus -= mv.promotion().unwrap_or(self.moved_role(mv)).value();
        if surplus >= 0 {
            return true;
        }
        let square = mv.to();
        let mut occupied = self.occupied() & !bit(mv.from()) & !bit(mv.capture_square());
        let mut attackers = self.attackers(square, occupied) & occupied;
        let mut taker = self.mover;
        while surplus < 0 {
            let candidates = attackers & self.side(!taker);
            if candidates == 0 {
                break;
            }
            // A mask of the roles finds the cheapest with no branch to mispredict.
            let present = |mask, role: Role| mask | u32::from(candidates & self.all(role) != 0) << role.index();
            let role = Role::ALL[Role::ALL.into_iter().fold(1 << 5, present).trailing_zeros() as usize];
            if role == Role::King && attackers & self.side(taker) != 0 {
                break;
            }
            taker = !taker;
            surplus = -surplus - 1 - role.value();
            occupied ^= bit((candidates & self.all(role)).trailing_zeros() as usize);
            attackers |= attacks::bishop(square, occupied) & self.diagonal_sliders()
                | attacks::rook(square, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        taker == self.mover
    }

    #[inline]
    fn risks_zugzwang(&self) -> bool {
        self.side(self.mover) & !(self.all(Role::Pawn) | self.all(Role::King)) == 0
    }

    #[inline]
    fn has_check_extension(&self) -> bool {
        self.is_forced()
    }

    fn null_move(&self) -> Option<Self> {
        let mut child = self.clone();
        child.pass();
        Some(child)
    }

    #[inline(always)]
    fn correction_keys(&self) -> impl ExactSizeIterator<Item = u64> {
        let [white, black, pawns] = self.structures;
        let with_kings = |pieces: u64| {
            let pieces = pieces | self.all(Role::King);
            mix(mix(pieces) ^ pieces & self.side(Player::First))
        };
        let minors = self.all(Role::Knight) | self.all(Role::Bishop);
        [white, black, pawns, with_kings(minors), with_kings(self.straight_sliders())].into_iter()
    }

    /// The opponent's moves must have cancelled out. That is rare, so ours are seldom generated.
    #[inline(always)]
    fn has_upcoming_repetition(&self, earlier: &[u64]) -> bool {
        let [rest @ .., parent] = earlier else { return false };
        let mut their_changes = self.key ^ parent ^ TURN_KEY;
        rest.as_rchunks().1.iter().rev().any(|&[target, next]| {
            their_changes ^= target ^ next ^ TURN_KEY;
            their_changes == 0 && self.leads_to(target)
        })
    }

    /// An advantage fades as the fifty-move rule nears, which makes the search seek progress.
    #[inline]
    fn scale_eval(&self, score: Score) -> Score {
        let score = self.known_ending(score);
        Score(score.0 * (256 - i32::from(self.halfmove_clock.min(FIFTY_MOVES))) / 256)
    }
}

impl Solver for Chess {}
impl Mcts for Chess {}
