//! Ways to give up on a node, or on a move, without a full search. None of them is sound.

use super::history::NO_SLOT;
use super::moves::Candidate;
use super::node::{Node, Statics};
use super::picker::{Picker, Stage};
use super::searcher::{NodeKind, OffPv, Searcher};
use crate::model::{Bound, Depth, Evaluator, Score, Selectivity, Window};
use crate::runtime::Stopped;
use crate::search::parameters::{self as p, scaled};

impl<G: Selectivity, E: Evaluator<G>> Searcher<'_, G, E> {
    /// A score for a node that looks too good or too bad to be worth its moves.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node<G>, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(statics) = node.statics else { return Ok(None) };
        if N::PV || node.is_partial || !self.is_selective || !window.beta.is_estimate() {
            return Ok(None);
        }
        if let Some(score) = Self::static_cutoff(node, statics, window) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node, statics, window)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.probable_failure(node, statics, window)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.probable_cutoff(node, statics, window)? {
            return Ok(Some(score));
        }
        self.try_null_move(node, statics, window)
    }

    /// Razoring: near the horizon, no quiet move makes up for a great deficit.
    #[inline(always)]
    fn razor(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(per_ply) = G::TUNING.razoring.map(|margin| scaled(margin, p::razoring_percent())) else {
            return Ok(None);
        };
        let margin = per_ply * node.depth + scaled(per_ply, p::razoring_base_percent());
        if node.depth > p::razoring_depth() || statics.guess + margin >= window.alpha {
            return Ok(None);
        }
        let score = self.best_of_noisy(node, statics.guess, window)?;
        Ok((score <= window.alpha).then_some(score))
    }

    /// ProbCut's lower half, with a plain margin. Unlike razoring it sees a sacrifice through.
    #[inline(always)]
    fn probable_failure(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(per_ply) = G::TUNING.probable_failure else { return Ok(None) };
        let bar = Score::estimate(window.alpha.0 - scaled(per_ply * node.depth, p::probable_failure_percent()));
        if node.depth < p::probable_failure_depth() || statics.guess >= bar {
            return Ok(None);
        }
        let score = self.search::<OffPv>(node.position, Window::above(bar), node.depth / 2, node.expects_cutoff)?;
        Ok((score <= bar).then_some(score))
    }

    /// Multi-ProbCut (Buro, 1997): a shallow search predicts a deep one well enough to stand in for it,
    /// when it lands far outside the window. The static score is asked first, with the widest margin.
    #[inline(always)]
    fn probable_cutoff(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let cutoff = Self::probable_static_cutoff(node.position, statics.eval, window, node.depth);
        if G::TUNING.probable_cutoff.is_none() || cutoff.is_some() {
            return Ok(cutoff);
        }
        let (lead, margin) =
            (statics.eval.0 - window.beta.0, |shallow| Self::probable_margin(node.position, shallow, node.depth));
        // The same parity, because scores swing with whose move is the last.
        let depth = node.depth / 4 * 2 + node.depth % 2;
        if depth == 0 || depth == node.depth || lead.abs() < scaled(margin(depth), p::probcut_gate_percent()) {
            return Ok(None);
        }
        let (probe, believed) = if lead >= 0 {
            (Window::below(window.beta + margin(depth)), Bound::Lower)
        } else {
            (Window::above(window.alpha - margin(depth)), Bound::Upper)
        };
        let score = self.search::<OffPv>(node.position, probe, depth, node.expects_cutoff)?;
        Ok(believed.settles(score, probe).then_some(score.clamp(window.alpha, window.beta)))
    }

    #[inline(always)]
    fn probable_margin(position: &G, shallow: Depth, deep: Depth) -> i32 {
        let confidence = scaled(G::TUNING.probable_cutoff.unwrap_or_default(), p::probcut_percent());
        position.spread(shallow, deep) * confidence / 100
    }

    #[inline(always)]
    pub fn probable_static_cutoff(position: &G, eval: Score, window: Window, depth: Depth) -> Option<Score> {
        G::TUNING.probable_cutoff?;
        let margin = scaled(Self::probable_margin(position, 0, depth), p::probcut_static_percent());
        ((eval.0 - window.beta.0).abs() > margin).then(|| eval.clamp(window.alpha, window.beta))
    }

    #[inline(always)]
    fn static_cutoff(node: &Node<G>, statics: Statics, window: Window) -> Option<Score> {
        let per_ply = scaled(G::TUNING.static_cutoff?, p::rfp_percent());
        // A lopsided score often comes from a sacrifice, whose point no static score can see.
        let doubt = per_ply + window.beta.0.abs() / p::rfp_lopsided_divisor();
        let spared = p::rfp_offset() + if node.is_improving { scaled(per_ply, p::rfp_improving_percent()) } else { 0 };
        let margin = (doubt * node.depth + scaled(statics.correction(), p::rfp_correction_percent()) - spared).max(0);
        (node.depth <= p::rfp_depth() && statics.guess - margin >= window.beta)
            .then_some(Score((statics.guess.0 + window.beta.0) / 2))
    }

    /// If the opponent cannot catch up even with two moves in a row, a real move would cut off too.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(lead_per_ply) = G::TUNING.null_move else { return Ok(None) };
        let lead = statics.guess.0 - window.beta.0;
        let follows_null_move = self.frame(-1).slot == NO_SLOT;
        if node.depth < p::null_move_depth()
            || !node.expects_cutoff
            || lead < 0
            || statics.eval < window.beta - p::null_move_slack() * node.depth
            || follows_null_move
            || node.position.is_delicate()
            || self.ply < self.null_move_floor
        {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        let for_lead = (lead / scaled(lead_per_ply, p::null_move_percent())).min(p::null_move_lead_plies());
        let depth = node.depth - p::null_move_reduction() - node.depth / p::null_move_depth_divisor() - for_lead;
        self.descend(node.position, None, &child)?;
        let score = -self.search::<OffPv>(&child, -window, depth, !node.expects_cutoff)?;
        self.ascend();
        if score < window.beta {
            return Ok(None);
        }
        // Deep in the tree a zugzwang would be costly to miss, so real moves must confirm the result.
        if node.depth >= p::null_move_verification_depth() && self.null_move_floor == 0 {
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
    pub fn prune_move(node: &Node<G>, candidate: &Candidate<G>, alpha: Score, picker: &mut Picker<G>) -> bool {
        let tuning = G::TUNING;
        let loses =
            |most: i32| picker.stage() > Stage::WinningNoisy && !node.position.exchange_reaches(candidate.mv, -most);
        if candidate.is_noisy || candidate.is_forcing {
            return tuning.exchange.is_some_and(|per_ply| {
                loses(
                    scaled(per_ply, p::see_noisy_percent()) * node.depth + candidate.history / p::see_history_divisor(),
                )
            });
        }
        let depth =
            (node.depth - candidate.base_reduction / 1024 + candidate.history / p::pruning_history_divisor()).max(0);
        let is_late = tuning.late_moves.is_some_and(|always| {
            candidate.number
                > scaled(always + node.depth * node.depth, p::lmp_percent()) / (2 - i32::from(node.is_improving))
        });
        let is_futile = tuning.futility.zip(node.statics).is_some_and(|(per_ply, statics)| {
            let margin = scaled(per_ply, p::futility_percent()) * (depth + 1);
            depth <= p::futility_depth() && statics.eval + margin <= alpha && alpha < Score(2000)
        });
        if is_late || is_futile {
            picker.skip_quiet();
            return true;
        }
        let has_bad_record = tuning.late_moves.is_some()
            && node.depth <= p::history_pruning_depth()
            && candidate.history < -p::history_pruning_margin() * node.depth;
        has_bad_record
            || tuning.exchange.is_some_and(|per_ply| loses(scaled(per_ply * depth * depth, p::see_quiet_percent())))
    }
}
