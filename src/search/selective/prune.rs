//! Ways to give up on a node, or on a move, without a full search. None of them is sound.

use super::history::NO_SLOT;
use super::moves::Candidate;
use super::node::{Node, Statics};
use super::picker::{Picker, Stage};
use super::searcher::{NodeKind, OffPv, Searcher};
use crate::model::{Bound, Depth, Score, Tactics, Window};
use crate::runtime::Stopped;

impl<G: Tactics> Searcher<'_, G> {
    /// A score for a node that looks too good or too bad to be worth its moves.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node<G>, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(statics) = node.statics else { return Ok(None) };
        if N::PV || node.has_excluded_move || !self.is_selective || !window.beta.is_estimate() {
            return Ok(None);
        }
        if let Some(score) = self.reverse_futility(node, statics, window) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node, statics, window)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.fail_low_probcut(node, statics, window)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.multi_probcut(node, statics, window)? {
            return Ok(Some(score));
        }
        self.try_null_move(node, statics, window)
    }

    /// Razoring: near the horizon, no quiet move makes up for a great deficit.
    #[inline(always)]
    fn razor(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(razoring) = self.parameters().razoring else { return Ok(None) };
        let margin = razoring.base + razoring.margin * node.depth;
        if node.depth > razoring.depth || statics.guess + margin >= window.alpha {
            return Ok(None);
        }
        let score = self.best_of_noisy(node, statics.guess, window)?;
        Ok((score <= window.alpha).then_some(score))
    }

    /// ProbCut's lower half, with a plain margin. Unlike razoring it sees a sacrifice through.
    #[inline(always)]
    fn fail_low_probcut(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(probcut) = self.parameters().fail_low_probcut else { return Ok(None) };
        let bar = Score::estimate(window.alpha.0 - probcut.margin * node.depth);
        if node.depth < probcut.depth || statics.guess >= bar {
            return Ok(None);
        }
        let score = self.search::<OffPv>(node.position, Window::above(bar), node.depth / 2, node.cut_node)?;
        Ok((score <= bar).then_some(score))
    }

    /// Multi-ProbCut (Buro, 1997): a shallow search predicts a deep one well enough to stand in for it,
    /// when it lands far outside the window. The static score is asked first, with the widest margin.
    #[inline(always)]
    fn multi_probcut(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(probcut) = self.parameters().multi_probcut else { return Ok(None) };
        if let Some(score) = self.static_probcut(node.position, statics.eval, window, node.depth) {
            return Ok(Some(score));
        }
        let lead = statics.eval.0 - window.beta.0;
        let margin = |shallow| node.position.probcut_sigma(shallow, node.depth) * probcut.sigma_percent / 100;
        // The same parity, because scores swing with whose move is the last.
        let depth = node.depth / 4 * 2 + node.depth % 2;
        if depth == 0 || depth == node.depth || lead.abs() < margin(depth) * probcut.gate_percent / 100 {
            return Ok(None);
        }
        let (probe, believed) = if lead >= 0 {
            (Window::below(window.beta + margin(depth)), Bound::Lower)
        } else {
            (Window::above(window.alpha - margin(depth)), Bound::Upper)
        };
        let score = self.search::<OffPv>(node.position, probe, depth, node.cut_node)?;
        Ok(believed.settles(score, probe).then_some(score.clamp(window.alpha, window.beta)))
    }

    /// Multi-ProbCut with the static evaluation in place of the shallow search.
    #[inline(always)]
    pub fn static_probcut(&self, position: &G, eval: Score, window: Window, depth: Depth) -> Option<Score> {
        let probcut = self.parameters().multi_probcut?;
        let margin = position.probcut_sigma(0, depth) * probcut.sigma_percent / 100 * probcut.static_percent / 100;
        ((eval.0 - window.beta.0).abs() > margin).then(|| eval.clamp(window.alpha, window.beta))
    }

    /// Reverse futility pruning: near the horizon, a great lead is not expected to vanish.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<G>, statics: Statics, window: Window) -> Option<Score> {
        let rfp = self.parameters().reverse_futility?;
        // A lopsided score often comes from a sacrifice, whose point no static evaluation can see.
        let per_ply = rfp.margin + window.beta.0.abs() / rfp.beta_divisor;
        let offset = rfp.offset + if node.is_improving { rfp.improving } else { 0 };
        let margin = (per_ply * node.depth + statics.correction() * rfp.correction_percent / 100 - offset).max(0);
        (node.depth <= rfp.depth && statics.guess - margin >= window.beta)
            .then_some(Score((statics.guess.0 + window.beta.0) / 2))
    }

    /// If the opponent cannot catch up even with two moves in a row, a real move would cut off too.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(null_move) = self.parameters().null_move else { return Ok(None) };
        let lead = statics.guess.0 - window.beta.0;
        let follows_null_move = self.frame(-1).slot == NO_SLOT;
        if node.depth < null_move.depth
            || !node.cut_node
            || lead < 0
            || statics.eval < window.beta - null_move.slack * node.depth
            || follows_null_move
            || node.position.risks_zugzwang()
            || self.ply < self.null_move_floor
        {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        let for_lead = (lead / null_move.lead_margin).min(null_move.lead_plies);
        let depth = node.depth - null_move.reduction - node.depth / null_move.depth_divisor - for_lead;
        self.descend(node.position, None, &child)?;
        let score = -self.search::<OffPv>(&child, -window, depth, !node.cut_node)?;
        self.ascend();
        if score < window.beta {
            return Ok(None);
        }
        // Deep in the tree a zugzwang would be costly to miss, so real moves must confirm the result.
        if node.depth >= null_move.verification_depth && self.null_move_floor == 0 {
            self.null_move_floor = self.ply + 1 + 3 * depth.max(0) as usize / 4;
            let confirmed = self.search::<OffPv>(node.position, window, depth, false)?;
            self.null_move_floor = 0;
            if confirmed < window.beta {
                return Ok(None);
            }
        }
        // A win that needs a pass is no win.
        Ok(Some(if score > Score::MAX_ESTIMATE { window.beta } else { score }))
    }

    /// Whether a move is too late, too slow or too costly to try. It may end the quiet moves too.
    #[inline(always)]
    pub fn prune_move(&self, node: &Node<G>, candidate: &Candidate<G>, alpha: Score, picker: &mut Picker<G>) -> bool {
        let Some(pruning) = self.parameters().move_pruning else { return false };
        let loses_more_than =
            |most: i32| picker.stage() > Stage::WinningNoisy && !node.position.see_ge(candidate.mv, -most);
        if candidate.is_noisy || candidate.is_forcing {
            return loses_more_than(pruning.see_noisy * node.depth + candidate.history / pruning.see_history_divisor);
        }
        let lmr_depth =
            (node.depth - candidate.base_reduction / 1024 + candidate.history / pruning.history_divisor).max(0);
        let most_moves = (pruning.lmp_base + node.depth * node.depth) * pruning.lmp_percent / 100;
        let is_late = candidate.number > most_moves / (2 - i32::from(node.is_improving));
        let is_futile = node.statics.is_some_and(|statics| {
            lmr_depth <= pruning.futility_depth
                && statics.eval + pruning.futility_margin * (lmr_depth + 1) <= alpha
                && alpha < Score(pruning.futility_limit)
        });
        if is_late || is_futile {
            picker.skip_quiet();
            return true;
        }
        let has_bad_history =
            node.depth <= pruning.history_depth && candidate.history < -pruning.history_margin * node.depth;
        has_bad_history || loses_more_than(pruning.see_quiet * lmr_depth * lmr_depth / 100)
    }
}
