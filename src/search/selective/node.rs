//! The search of one node, in outline.

use super::moves::Best;
use super::worker::{NodeType, Worker};
use crate::model::parameters::Hindsight;
use crate::model::{Bound, Depth, Evaluator, MAX_PLY, Move, Score, Tactics, Window};
use crate::runtime::Stopped;
use crate::table::TtEntry;

/// Within so many plies of a draw by a move counter, the hash table gives no cutoffs.
const NEAR_DRAW: usize = 8;

/// What is known about a node before any of its moves is tried.
pub struct Node<'a, G: Tactics> {
    pub position: &'a G,
    pub depth: Depth,
    /// The parent expects this node to fail high.
    pub cut_node: bool,
    pub tt_entry: Option<TtEntry>,
    pub tt_move: Option<G::Move>,
    /// There are no evaluations where the mover is forced, as in check.
    pub evals: Option<Evals>,
    /// The static evaluation has risen since the mover's last turn.
    pub is_improving: bool,
    /// The node is, or once was, on a principal variation.
    pub tt_pv: bool,
    /// This is a singular search, which leaves out the hash move.
    pub has_excluded_move: bool,
}

/// A node's evaluation, at three stages of refinement.
#[derive(Clone, Copy)]
pub struct Evals {
    /// The evaluator's output, which the transposition table stores.
    pub raw_eval: Score,
    /// The raw evaluation after correction history and the game's own scaling.
    pub static_eval: Score,
    /// The static evaluation, or the table's score where its bound shows that to be nearer the truth.
    pub eval: Score,
    /// The size of the correction history's share. Where that is large, the search prunes less.
    pub correction: i32,
}

impl<G: Tactics> Worker<'_, G> {
    /// The least depth at which the transposition table is probed, and so worth prefetching for.
    pub const SHALLOWEST_PROBE: Depth =
        if Self::HAS_FRONTIER { 2 } else { !G::PARAMETERS.probes_tt_at_leaves as Depth };

    /// Fail-soft principal variation search. The score is for the mover.
    pub fn search<N: NodeType>(
        &mut self,
        position: &G,
        window: Window,
        depth: Depth,
        cut_node: bool,
    ) -> Result<Score, Stopped> {
        if depth <= 0 {
            return self.qsearch::<N>(position, window);
        }
        if let Some(score) = self.enter_node::<N>(position, window) {
            return Ok(score);
        }
        if Self::HAS_FRONTIER && !N::PV && depth == 1 {
            return self.search_frontier(position, window);
        }

        if !self.is_root::<N>()
            && let Some(reply) = position.single_reply()
        {
            return self.search_single_reply::<N>(position, reply, window, depth, cut_node);
        }

        // Check extension: a forced node has few moves, and the check may be one of a series. It comes before the probe,
        // since the table holds extended depths.
        let may_extend = !self.is_root::<N>() && self.stack(0).excluded == 0 && self.may_extend();
        let depth = depth + Depth::from(position.is_forced() && may_extend && position.has_check_extension());

        let tt_entry = self.probe_tt(position);
        // A shallow cut-off where none was expected is cheap to check, and often wrong.
        let may_cut_off = cut_node || depth > self.parameters().tt_cut_node_depth;
        if let Some(score) = Self::tt_cutoff::<N>(position, tt_entry, window, depth)
            && (may_cut_off || score < window.beta || score.is_decisive())
        {
            return Ok(score);
        }
        if let Some(score) = self.tablebase_score::<N>(position) {
            return Ok(score);
        }

        // Evaluate the position, and try to cut off before any move is searched.
        let node = self.prepare_node::<N>(position, tt_entry, depth, cut_node);
        if let Some(score) = self.prune_node::<N>(&node, window)? {
            return Ok(score);
        }

        let best = self.search_moves::<N>(&node, window)?;
        self.store_result::<N>(&node, &best, window);
        Ok(best.score)
    }

    /// Single-reply extension. A node with one move has nothing to order or prune, and its child's entry in the
    /// transposition table serves it too.
    #[inline(always)]
    pub fn search_single_reply<N: NodeType>(
        &mut self,
        position: &G,
        reply: G::Move,
        window: Window,
        depth: Depth,
        cut_node: bool,
    ) -> Result<Score, Stopped> {
        let (child, child_depth) = (position.after(reply), depth - Depth::from(!self.may_extend()));
        if Self::SHALLOWEST_PROBE > 0 && child_depth >= Self::SHALLOWEST_PROBE {
            self.tt.prefetch(child.key());
        }
        self.stack(0).static_eval = None;
        self.stack(0).double_extensions = self.stack(-1).double_extensions;
        self.stack(1).killer = 0;
        self.stack(2).cutoffs = 0;
        self.make_move(position, Some(reply), &child)?;
        let score = -self.search::<N>(&child, -window, child_depth, !N::PV && !cut_node)?;
        self.unmake_move();
        if N::PV && score > window.alpha {
            self.update_pv(reply);
        }
        if cut_node && score <= window.alpha {
            self.reward_previous_move(depth + 1);
        }
        Ok(score)
    }

    /// Enters a node, and returns its score if that needs no search: at the end of the game, or by mate distance.
    #[inline(always)]
    pub fn enter_node<N: NodeType>(&mut self, position: &G, window: Window) -> Option<Score> {
        debug_assert!(window.is_valid() && (N::PV || window.is_null()), "{window:?}");
        if N::PV {
            self.pv[self.ply].clear();
            self.seldepth = self.seldepth.max(self.ply);
        }
        if self.is_root::<N>() {
            return None;
        }
        if let Some(outcome) = position.quick_outcome() {
            return Some(Score::of(outcome, self.ply));
        }
        // A PV node is searched all the same, to get its line.
        if !N::PV
            && let Some(mate) = position.evident_mate()
        {
            return Some(mate.seen_from_root(self.ply));
        }
        if self.path.is_drawn_within(position, self.ply) {
            return Some(Score::DRAW);
        }
        // Upcoming repetition (van Kervinck, 2013): a mover who can repeat a position has at least a draw.
        if !N::PV
            && window.beta <= Score::DRAW
            && self.stack(0).excluded == 0
            && position.has_upcoming_repetition(self.path.recent(position, self.ply.saturating_sub(1)))
        {
            return Some(Score::DRAW);
        }
        if self.ply >= MAX_PLY {
            return Some(self.evaluator.evaluate(position));
        }
        // Mate distance pruning: nothing here can beat a quicker win that is already in hand. The window is not
        // narrowed, so that an exact mate score always comes with its whole line.
        let (worst, best) = (Score::loss_at(self.ply), Score::win_at(self.ply + 1));
        if worst >= window.beta { Some(worst) } else { (best <= window.alpha).then_some(best) }
    }

    /// Probes the transposition table. A singular search ignores the entry, which counts on the excluded move.
    #[inline(always)]
    pub fn probe_tt(&mut self, position: &G) -> Option<TtEntry> {
        if self.stack(0).excluded != 0 {
            return None;
        }
        let mut tt_entry = self.tt.probe(position.key(), self.ply)?;
        // A stored win is void if a move counter would draw first.
        if tt_entry.score.plies_to_end().is_some_and(|end| end.saturating_sub(self.ply) > position.plies_to_draw()) {
            (tt_entry.score, tt_entry.depth) = (Score::estimate(tt_entry.score.0), -1);
        }
        Some(tt_entry)
    }

    /// Transposition table cut-off: the stored score, if its bound answers the window, and it is deep enough or a mate.
    /// A PV node is always searched, to get its line. So is a node near a draw by a move counter, which the key omits.
    #[inline(always)]
    pub fn tt_cutoff<N: NodeType>(position: &G, entry: Option<TtEntry>, window: Window, depth: Depth) -> Option<Score> {
        let TtEntry { score, bound, depth: tt_depth, .. } = entry?;
        let is_proof = score.is_decisive() && window.beta.is_estimate();
        let is_settled = !N::PV && (tt_depth >= depth || is_proof) && bound.settles(score, window);
        (is_settled && position.plies_to_draw() > NEAR_DRAW).then_some(score)
    }

    #[inline(always)]
    pub fn tablebase_score<N: NodeType>(&self, position: &G) -> Option<Score> {
        let result = self.task.tablebase.filter(|_| !self.is_root::<N>())?.result(position)?;
        self.task.control.count_tablebase_hits(1);
        // A mate on the board is worth more than the tablebase can say.
        Some(position.outcome().map_or(Score::of_tablebase(result, self.ply), |outcome| Score::of(outcome, self.ply)))
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &G, tt_entry: Option<TtEntry>) -> Option<Evals> {
        if position.is_forced() {
            return None;
        }
        let raw_eval = tt_entry.map_or_else(|| self.evaluator.evaluate(position), |entry| entry.raw_eval);
        let recent = self.recent(0);
        let sum = self.history.correction_sum(position, recent);
        let error = self.parameters().correction.map_or(0, |correction| sum / correction.divisor);
        // The game's scaling comes last, so that a known draw stays a draw.
        let static_eval = position.scale_eval(Score::estimate(raw_eval.0 + error));
        let refines = |tt_entry: &TtEntry| {
            let wrong_way = if tt_entry.score > static_eval { Bound::Upper } else { Bound::Lower };
            tt_entry.bound != wrong_way && tt_entry.depth >= 0 && tt_entry.score.is_estimate()
        };
        let eval = tt_entry.filter(refines).map_or(static_eval, |entry| entry.score);
        Some(Evals { raw_eval, static_eval, eval, correction: error.abs() })
    }

    /// Evaluates a node, and adjusts its depth.
    #[inline(always)]
    fn prepare_node<'a, N: NodeType>(
        &mut self,
        position: &'a G,
        tt_entry: Option<TtEntry>,
        mut depth: Depth,
        cut_node: bool,
    ) -> Node<'a, G> {
        let tt_move = if self.is_root::<N>() {
            Some(self.root_moves[self.pv_index].mv)
        } else {
            tt_entry.filter(|entry| entry.mv != 0).and_then(|entry| position.decode(entry.mv))
        };
        let has_excluded_move = self.stack(0).excluded != 0;
        let evals = self.evaluate(position, tt_entry);
        let static_eval = evals.map(|evals| evals.static_eval);
        let earlier = self.stack(-2).static_eval.or(self.stack(-4).static_eval);
        self.stack(0).static_eval = static_eval;
        self.stack(1).killer = 0;
        self.stack(2).cutoffs = 0;
        if let Some(hindsight) = self.parameters().hindsight.filter(|_| !has_excluded_move) {
            depth += self.apply_hindsight(static_eval, depth, hindsight);
        }
        // Internal iterative reduction: without a hash move the order is poor, and a shallower search finds one
        // cheaply.
        let lacks_tt_move = tt_move.is_none() && !has_excluded_move && (N::PV || cut_node);
        if self.is_selective && lacks_tt_move && self.parameters().lmr.is_some_and(|lmr| depth >= lmr.iir_depth) {
            depth -= 1;
        }
        Node {
            position,
            depth,
            cut_node,
            tt_entry,
            tt_move,
            evals,
            is_improving: static_eval > earlier,
            tt_pv: N::PV || tt_entry.is_some_and(|entry| entry.tt_pv),
            has_excluded_move,
        }
    }

    /// Updates the history of the opponent's last quiet move by the evaluation that it gained. Returns the hindsight
    /// extension or reduction: a ply that makes up for a late-move reduction which now looks too harsh or too mild.
    #[inline(always)]
    fn apply_hindsight(&mut self, static_eval: Option<Score>, depth: Depth, hindsight: Hindsight) -> Depth {
        let previous = self.stack(-1);
        let reduction = std::mem::take(&mut previous.reduction);
        let (Some(before), Some(now), Some(key)) = (previous.static_eval, static_eval, previous.quiet) else {
            return 0;
        };
        let gain = -now.0 - before.0;
        let bonus = (hindsight.bonus_slope * gain).clamp(-hindsight.bonus_limit, hindsight.bonus_limit);
        self.history.update_main(key, bonus + hindsight.bonus_offset);
        let was_harsh = reduction >= hindsight.extension_plies && gain > 0;
        let was_mild = reduction >= hindsight.reduction_plies && depth >= 2 && gain < -hindsight.reduction_margin;
        Depth::from(was_harsh) - Depth::from(was_mild)
    }

    /// Stores a node's result in the transposition table, and updates the correction history with it.
    #[inline(always)]
    fn store_result<N: NodeType>(&mut self, node: &Node<G>, best: &Best<G::Move>, window: Window) {
        // A search that left moves out says nothing about the position itself.
        if node.has_excluded_move || best.is_multi_cut || self.is_root::<N>() && self.pv_index > 0 {
            return;
        }
        let bound = window.bound_of(best.score);
        let tt_entry = TtEntry {
            mv: best.mv.map_or(0, Move::code),
            score: best.score,
            raw_eval: node.evals.map_or(Score::DRAW, |evals| evals.raw_eval),
            depth: node.depth,
            bound,
            tt_pv: node.tt_pv,
        };
        self.tt.store(node.position.key(), self.ply, tt_entry);

        if let (Some(Evals { static_eval, .. }), Some(correction)) = (node.evals, self.parameters().correction) {
            // An upper bound above the evaluation, or a lower bound below it, does not show it to be wrong.
            let wrong_way = if best.score > static_eval { Bound::Upper } else { Bound::Lower };
            if bound != wrong_way && !best.mv.is_some_and(|mv| node.position.is_noisy(mv)) {
                let recent = self.recent(0);
                let bonus = (best.score.0 - static_eval.0) * node.depth / correction.bonus_divisor;
                self.history.update_correction(node.position, recent, bonus);
            }
        }
    }
}
