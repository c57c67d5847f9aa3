//! What the selective search needs to know about draughts.

use std::sync::Arc;

use super::moves::DraughtsMove;
use super::tables::BuiltIn;
use super::{Position, Variant, parameters};
use crate::model::{CAPTURED_KINDS, Depth, Game, Mcts, Parameters, Score, Tablebase, Tactics, Threats, mix};
use crate::network::NnueOrPatterns;
use crate::network::pattern_network::PatternNetwork;
use crate::solver::Solver;

impl<V: Variant> Tactics for Position<V> {
    type Evaluator = NnueOrPatterns<Self, Arc<PatternNetwork>>;

    const PARAMETERS: Parameters = if V::HAS_FLYING_KINGS { parameters::FLYING_KINGS } else { parameters::CHECKERS };
    const BENCH_DEPTH: Depth = 12;
    const IS_SOLVABLE: bool = false;
    const SMALL_LEAD: i32 = 6;

    // Evaluation.

    /// An advantage fades as a move counter runs out, which makes the search seek progress.
    #[inline]
    fn scale_eval(&self, score: Score) -> Score {
        Score(score.0 * (14 + 50 * self.plies_to_draw() as i32 / i32::from(V::KING_PLIES)) / 64)
    }

    #[inline]
    fn correction_keys(&self) -> impl ExactSizeIterator<Item = u64> {
        let [white, black] = self.sides;
        let material = [white, black, white & self.kings, black & self.kings]
            .into_iter()
            .fold(0, |counts, set| counts << 8 | u64::from(set.count_ones()));
        [white & !self.kings, black & !self.kings, material].map(mix).into_iter()
    }

    // Quiescence.

    #[inline]
    fn is_noisy(&self, mv: DraughtsMove) -> bool {
        mv.is_capture()
    }

    #[inline]
    fn each_noisy(&self, visit: impl FnMut(DraughtsMove)) {
        if self.must_capture {
            self.each_capture(visit);
        }
    }

    #[inline]
    fn each_quiet(&self, visit: impl FnMut(DraughtsMove)) {
        if !self.must_capture {
            self.each_step(visit);
        }
    }

    fn is_forced(&self) -> bool {
        self.must_capture
    }

    // Move ordering.

    /// Kings that are won or made set moves apart, and so does the number of pieces taken, where that can differ.
    #[inline]
    fn move_score(&self, mv: DraughtsMove) -> i32 {
        let taken = if V::MUST_TAKE_MOST { 0 } else { mv.taken().count_ones() as i32 };
        8000 * (taken + i32::from(self.crowns(mv)) + i32::from(mv.taken() & self.kings != 0))
    }

    /// Moves share an index if they reach the same cell in the same manner. The manners are a man's step (from the
    /// left or the right, safe or not), a king's step, a man's capture and a king's capture.
    #[inline]
    fn history_index(&self, mv: DraughtsMove) -> usize {
        let manner = match (mv.is_capture(), self.is_king(mv.from())) {
            (false, false) => ((mv.from() ^ mv.to()) & 1) + 2 * usize::from(self.offers_capture(mv)),
            (false, true) => 4,
            (true, is_king) => 5 + usize::from(is_king),
        };
        (self.mover.index() * 7 + manner) * V::BOARD.cells + mv.to()
    }

    #[inline]
    fn captured_kind(&self, mv: DraughtsMove) -> usize {
        (mv.taken().count_ones() as usize).min(CAPTURED_KINDS - 1)
    }

    #[inline]
    fn threat_index(&self, mv: DraughtsMove, _threats: &Threats) -> usize {
        usize::from(self.offers_capture(mv)) + 2 * usize::from(self.threatens_capture(mv))
    }

    // Pruning and extensions.

    #[inline]
    fn is_threatened(&self) -> bool {
        self.opponent_can_jump(self.side(self.mover), self.empty())
    }

    #[inline]
    fn single_reply(&self) -> Option<DraughtsMove> {
        if self.must_capture { self.only_capture() } else { None }
    }

    // The length of the game.

    /// Many moves are forced, and cost no time.
    fn expected_moves(&self) -> u32 {
        12 + (self.sides[0] | self.sides[1]).count_ones() / 2
    }
}

impl<V: Variant> Solver for Position<V> {
    const TABLEBASE: Option<&'static dyn Tablebase<Self>> = Some(&BuiltIn);
}

impl<V: Variant> Mcts for Position<V> {}
