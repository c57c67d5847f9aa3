//! What the selective search needs to know about chess.

use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};
use super::position::TURN_KEY;
use super::{Chess, FIFTY_MOVES, attacks, levels};
use crate::model::{Depth, Imitable, Level, Mcts, Outcome, Parameters, Player, Random, Score, Tactics, Threats, mix};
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

    const PARAMETERS: Parameters = super::parameters::PARAMETERS;
    const BENCH_DEPTH: Depth = 12;
    const IS_SOLVABLE: bool = false;
    const HAS_MATE_SOLVER: bool = true;
    const SMALL_LEAD: i32 = 14;
    const LEVELS: &[Level] = levels::LEVELS;

    // The strength levels.

    fn move_logits(&self, moves: &[ChessMove]) -> Option<Vec<f32>> {
        Some(levels::MOVE_MODEL.logits(&self.describe(moves)))
    }

    fn with_oversight(&self, random: &mut Random) -> Option<Self> {
        self.without_one_piece(random)
    }

    // Evaluation.

    /// An advantage fades as the fifty-move rule nears, which makes the search seek progress.
    #[inline]
    fn scale_eval(&self, score: Score) -> Score {
        let score = self.known_ending(score);
        Score(score.0 * (256 - i32::from(self.halfmove_clock.min(FIFTY_MOVES))) / 256)
    }

    #[inline(always)]
    fn correction_keys(&self) -> impl ExactSizeIterator<Item = u64> {
        let [white, black, pawns] = self.partial_keys;
        let with_kings = |pieces: Bitboard| {
            let pieces = pieces | self.all(Role::King);
            mix(mix(pieces.0) ^ (pieces & self.side(Player::First)).0)
        };
        let minors = self.all(Role::Knight) | self.all(Role::Bishop);
        [white, black, pawns, with_kings(minors), with_kings(self.straight_sliders())].into_iter()
    }

    // Quiescence.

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
        !self.checkers.is_empty()
    }

    /// Telling mate or stalemate takes move generation, so the search is left to find them.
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
        let mut occupied = self.occupied() & !mv.from().bit() & !mv.capture_square().bit();
        let mut attackers = self.attackers(square, occupied) & occupied;
        let mut taker = self.mover;
        while surplus < 0 {
            let candidates = attackers & self.side(!taker);
            if candidates.is_empty() {
                break;
            }
            // A mask of the roles finds the cheapest with no branch to mispredict.
            let present = |mask, role: Role| mask | u32::from(candidates.intersects(self.all(role))) << role.index();
            let role = Role::ALL[Role::ALL.into_iter().fold(1 << 5, present).trailing_zeros() as usize];
            if role == Role::King && attackers.intersects(self.side(taker)) {
                break;
            }
            taker = !taker;
            surplus = -surplus - 1 - role.value();
            occupied ^= (candidates & self.all(role)).first().bit();
            attackers |= self.sliding_attackers(square, occupied);
            attackers &= occupied;
        }
        taker == self.mover
    }

    // Move ordering.

    #[inline(always)]
    fn move_score(&self, mv: ChessMove) -> i32 {
        16 * self.gain(mv)
    }

    #[inline(always)]
    fn history_index(&self, mv: ChessMove) -> usize {
        (self.mover.index() * 6 + self.moved_role(mv).index()) * 64 + mv.to().index()
    }

    #[inline(always)]
    fn captured_kind(&self, mv: ChessMove) -> usize {
        self.role_at(mv.capture_square()).map_or(6, Role::index)
    }

    /// The first row holds the squares that the opponent attacks with pawns, with minor pieces or less, with rooks or
    /// less, and with any piece. The second holds the squares from which a pawn, knight, bishop or rook gives check.
    #[inline]
    fn threats(&self) -> Threats {
        let (them, occupied) = (!self.mover, self.occupied());
        let reach = |role, attacks: fn(Square, Bitboard) -> Bitboard| {
            self.pieces(them, role).squares().fold(Bitboard::EMPTY, |all, square| all | attacks(square, occupied))
        };
        let pawns = attacks::pawns(them, self.pieces(them, Role::Pawn));
        let minors = pawns | reach(Role::Knight, |at, _| attacks::knight(at)) | reach(Role::Bishop, attacks::bishop);
        let rooks = minors | reach(Role::Rook, attacks::rook);
        let queens = reach(Role::Queen, |at, occupied| attacks::bishop(at, occupied) | attacks::rook(at, occupied));
        let king = self.king(them);
        let (diagonals, lines) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let attacked = [pawns.0, minors.0, rooks.0, (rooks | queens | attacks::king(king)).0];
        [attacked, [attacks::pawns(them, king.bit()).0, attacks::knight(king).0, diagonals.0, lines.0]]
    }

    #[inline(always)]
    fn threat_index(&self, mv: ChessMove, [[.., attacked], _]: &Threats) -> usize {
        (2 * (attacked >> mv.from().0 & 1) + (attacked >> mv.to().0 & 1)) as usize
    }

    #[inline(always)]
    fn threat_score(&self, mv: ChessMove, threats @ &[[pawns, minors, rooks, _], _]: &Threats) -> i32 {
        let role = self.moved_role(mv);
        let by_cheaper = [0, pawns, pawns, minors, rooks, 0][role.index()];
        let escape = (by_cheaper >> mv.from().0 & 1) as i32 - (by_cheaper >> mv.to().0 & 1) as i32;
        24 * role.value() * escape + 12_000 * i32::from(self.is_forcing(mv, threats))
    }

    #[inline(always)]
    fn key_after(&self, mv: ChessMove) -> Option<u64> {
        Some(self.key_after_plain(mv))
    }

    // Pruning and extensions.

    #[inline(always)]
    fn is_forcing(&self, mv: ChessMove, &[_, [pawn, knight, bishop, rook]]: &Threats) -> bool {
        Bitboard([pawn, knight, bishop, rook, bishop | rook, 0][self.moved_role(mv).index()]).contains(mv.to())
    }

    #[inline]
    fn risks_zugzwang(&self) -> bool {
        !self.side(self.mover).intersects(!(self.all(Role::Pawn) | self.all(Role::King)))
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

    /// A repetition needs the opponent's moves to have cancelled out. That is rare, so moves are seldom generated here.
    #[inline(always)]
    fn has_upcoming_repetition(&self, earlier: &[u64]) -> bool {
        let [rest @ .., parent] = earlier else { return false };
        let mut their_changes = self.key ^ parent ^ TURN_KEY;
        rest.as_rchunks().1.iter().rev().any(|&[target, next]| {
            their_changes ^= target ^ next ^ TURN_KEY;
            their_changes == 0 && self.leads_to(target)
        })
    }

    // The length of the game.

    fn expected_moves(&self) -> u32 {
        31
    }
}

impl Solver for Chess {}
impl Mcts for Chess {}
