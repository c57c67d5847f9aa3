//! Forward pruning: giving up on a node, or on a move, without a full search. None of these techniques is sound.

use super::history::NO_MOVE;
use super::moves::Candidate;
use super::node::{Evals, Node};
use super::picker::{MovePicker, Stage};
use super::worker::{NodeType, NonPv, Worker};
use crate::model::{Bound, Depth, Score, Tactics, Window};
use crate::runtime::Stopped;

impl<G: Tactics> Worker<'_, G> {
    /// Returns a score for a node that looks too good or too bad to be worth searching.
    #[inline(always)]
    pub fn prune_node<N: NodeType>(&mut self, node: &Node<G>, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(evals) = node.evals else { return Ok(None) };
        if N::PV || node.has_excluded_move || !self.is_selective || !window.beta.is_estimate() {
            return Ok(None);
        }
        if let Some(score) = self.reverse_futility(node, evals, window) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razoring(node, evals, window)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.fail_low_probcut(node, evals, window)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.multi_probcut(node, evals, window)? {
            return Ok(Some(score));
        }
        self.null_move_pruning(node, evals, window)
    }

    /// Razoring: near the horizon, no quiet move makes up for a large deficit, so only the noisy moves are searched.
    #[inline(always)]
    fn razoring(&mut self, node: &Node<G>, evals: Evals, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(razoring) = self.parameters().razoring else { return Ok(None) };
        let margin = razoring.base + razoring.margin * node.depth;
        if node.depth > razoring.depth || evals.eval + margin >= window.alpha {
            return Ok(None);
        }
        let score = self.razoring_qsearch(node, evals.eval, window)?;
        Ok((score <= window.alpha).then_some(score))
    }

    /// ProbCut for fail-lows: a search of half the depth that lands far below alpha ends the node. Unlike razoring, it
    /// searches quiet moves, and so can see the point of a sacrifice.
    #[inline(always)]
    fn fail_low_probcut(&mut self, node: &Node<G>, evals: Evals, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(probcut) = self.parameters().fail_low_probcut else { return Ok(None) };
        let probcut_alpha = Score::estimate(window.alpha.0 - probcut.margin * node.depth);
        if node.depth < probcut.depth || evals.eval >= probcut_alpha {
            return Ok(None);
        }
        let score = self.search::<NonPv>(node.position, Window::above(probcut_alpha), node.depth / 2, node.cut_node)?;
        Ok((score <= probcut_alpha).then_some(score))
    }

    /// Multi-ProbCut (Buro, 1997): a shallow search stands in for the deep one when it lands far outside the window.
    /// The static evaluation is tried first, with the widest margin.
    #[inline(always)]
    fn multi_probcut(&mut self, node: &Node<G>, evals: Evals, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(probcut) = self.parameters().multi_probcut else { return Ok(None) };
        if let Some(score) = self.static_probcut(node.position, evals.static_eval, window, node.depth) {
            return Ok(Some(score));
        }
        let surplus = evals.static_eval.0 - window.beta.0;
        let margin = |shallow| node.position.probcut_sigma(shallow, node.depth) * probcut.sigma_percent / 100;
        // The shallow depth keeps the node's parity, because scores swing with who makes the last move.
        let depth = node.depth / 4 * 2 + node.depth % 2;
        if depth == 0 || depth == node.depth || surplus.abs() < margin(depth) * probcut.gate_percent / 100 {
            return Ok(None);
        }
        let (probcut_window, expected) = if surplus >= 0 {
            (Window::below(window.beta + margin(depth)), Bound::Lower)
        } else {
            (Window::above(window.alpha - margin(depth)), Bound::Upper)
        };
        let score = self.search::<NonPv>(node.position, probcut_window, depth, node.cut_node)?;
        Ok(expected.settles(score, probcut_window).then_some(score.clamp(window.alpha, window.beta)))
    }

    /// Multi-ProbCut with the static evaluation in place of the shallow search.
    #[inline(always)]
    pub fn static_probcut(&self, position: &G, static_eval: Score, window: Window, depth: Depth) -> Option<Score> {
        let probcut = self.parameters().multi_probcut?;
        let margin = position.probcut_sigma(0, depth) * probcut.sigma_percent / 100 * probcut.static_percent / 100;
        ((static_eval.0 - window.beta.0).abs() > margin).then(|| static_eval.clamp(window.alpha, window.beta))
    }

    /// Reverse futility pruning: near the horizon, an evaluation far above beta is expected to hold.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<G>, evals: Evals, window: Window) -> Option<Score> {
        let rfp = self.parameters().reverse_futility?;
        // A lopsided score often comes from a sacrifice, whose point no static evaluation can see.
        let per_ply = rfp.margin + window.beta.0.abs() / rfp.beta_divisor;
        let offset = rfp.offset + if node.is_improving { rfp.improving } else { 0 };
        let margin = (per_ply * node.depth + evals.correction * rfp.correction_percent / 100 - offset).max(0);
        (node.depth <= rfp.depth && evals.eval - margin >= window.beta && !node.position.is_threatened())
            .then_some(Score((evals.eval.0 + window.beta.0) / 2))
    }

    /// Null-move pruning: if the opponent cannot catch up even with two moves in a row, a real move would cut off too.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node<G>, evals: Evals, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(null_move) = self.parameters().null_move else { return Ok(None) };
        let surplus = evals.eval.0 - window.beta.0;
        let follows_null_move = self.stack(-1).move_index == NO_MOVE;
        if node.depth < null_move.depth
            || !node.cut_node
            || surplus < 0
            || evals.static_eval < window.beta - null_move.slack * node.depth
            || follows_null_move
            || node.position.risks_zugzwang()
            || self.ply < self.null_move_min_ply
        {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        let extra = (surplus / null_move.lead_margin).min(null_move.lead_plies);
        let depth = node.depth - null_move.reduction - node.depth / null_move.depth_divisor - extra;
        self.stack(0).double_extensions = self.stack(-1).double_extensions;
        self.make_move(node.position, None, &child)?;
        let score = -self.search::<NonPv>(&child, -window, depth, !node.cut_node)?;
        self.unmake_move();
        if score < window.beta {
            return Ok(None);
        }
        // Verification search: at a high depth a zugzwang would be costly to miss, so real moves must confirm the
        // cut-off.
        if node.depth >= null_move.verification_depth && self.null_move_min_ply == 0 {
            self.null_move_min_ply = self.ply + 1 + 3 * depth.max(0) as usize / 4;
            let verified = self.search::<NonPv>(node.position, window, depth, false)?;
            self.null_move_min_ply = 0;
            if verified < window.beta {
                return Ok(None);
            }
        }
        // A win that was found after a null move is not proven.
        Ok(Some(if score > Score::MAX_ESTIMATE { window.beta } else { score }))
    }

    /// Whether to skip a move. Late-move and futility pruning also skip all the remaining quiet moves.
    #[inline(always)]
    pub fn prune_move(
        &self,
        node: &Node<G>,
        candidate: &Candidate<G>,
        alpha: Score,
        picker: &mut MovePicker<G>,
    ) -> bool {
        let Some(pruning) = self.parameters().move_pruning else { return false };
        // SEE pruning. The picker has already tested the exchanges of the good noisy moves.
        let loses_more_than =
            |most: i32| picker.stage() > Stage::GoodNoisy && !node.position.see_ge(candidate.mv, -most);
        if candidate.is_noisy || candidate.is_forcing {
            let history = if candidate.is_noisy { candidate.history / pruning.see_history_divisor } else { 0 };
            return loses_more_than((pruning.see_noisy * node.depth + history).max(0));
        }
        let lmr_depth =
            (node.depth - candidate.base_reduction / 1024 + candidate.history / pruning.history_divisor).max(0);
        // Late-move pruning: quiet moves this far down the order rarely matter.
        let most_moves = (pruning.lmp_base + node.depth * node.depth) * pruning.lmp_percent / 100;
        let is_late = candidate.move_count > most_moves / (2 - i32::from(node.is_improving));
        // Futility pruning: a quiet move is not expected to lift the evaluation as far as alpha.
        let is_futile = node.evals.is_some_and(|evals| {
            lmr_depth <= pruning.futility_depth
                && evals.static_eval + pruning.futility_margin * (lmr_depth + 1) <= alpha
                && alpha < Score(pruning.futility_limit)
        });
        if is_late || is_futile {
            picker.skip_quiet();
            return true;
        }
        // History pruning: near the horizon, a move that has often failed is not tried again.
        let has_bad_history =
            node.depth <= pruning.history_depth && candidate.history < -pruning.history_margin * node.depth;
        has_bad_history || loses_more_than(pruning.see_quiet * lmr_depth * lmr_depth / 100)
    }
}
