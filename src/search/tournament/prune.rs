//! Ways to give up on a node, or on a move, without a full search. None of them is sound.

use super::history::NO_SLOT;
use super::moves::Candidate;
use super::node::{Node, Statics};
use super::picker::{Picker, Stage};
use super::searcher::{NodeKind, OffPv, Searcher};
use crate::model::{Bound, Evaluator, Score, Stopped, Tactics, Window};

impl<G: Tactics, E: Evaluator<G>> Searcher<'_, G, E> {
    /// A score for a node that looks too good or too bad to be worth its moves.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node<G>, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(statics) = node.statics else { return Ok(None) };
        if N::PV || node.is_partial || !self.is_selective || window.beta.is_decisive() {
            return Ok(None);
        }
        if let Some(score) = Self::static_cutoff(node, statics, window) {
            return Ok(Some(score));
        }
        if let Some(score) = self.probable_cutoff(node, statics, window)? {
            return Ok(Some(score));
        }
        self.try_null_move(node, statics, window)
    }

    /// ProbCut (Buro, 1995): a shallow search predicts a deep one well enough to stand in for it,
    /// when it lands far outside the window.
    #[inline(always)]
    fn probable_cutoff(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(margin) = G::TUNING.probable_cutoff.filter(|_| node.depth >= 2) else { return Ok(None) };
        // The same parity, because scores swing with whose move is the last.
        let depth = if node.depth < 4 { 0 } else { node.depth / 4 * 2 - node.depth % 2 };
        let margin = margin + margin * (node.depth - depth) / 8;
        let (probe, believed) = if statics.eval >= window.beta {
            (Window::below(window.beta + margin), Bound::Lower)
        } else {
            (Window::above(window.alpha - margin), Bound::Upper)
        };
        if (statics.eval.0 - window.beta.0).abs() < margin / 3 {
            return Ok(None);
        }
        let score = self.search::<OffPv>(node.position, probe, depth, node.expects_cutoff)?;
        Ok(believed.settles(score, probe).then_some(score.clamp(window.alpha, window.beta)))
    }

    #[inline(always)]
    fn static_cutoff(node: &Node<G>, statics: Statics, window: Window) -> Option<Score> {
        let per_ply = G::TUNING.static_cutoff?;
        // A lopsided score often comes from a sacrifice, whose point no static score can see.
        let doubt = per_ply + window.beta.0.abs() / 8;
        let margin = doubt * node.depth - if node.is_improving { per_ply * 3 / 4 } else { 0 };
        (node.depth <= 4 && statics.guess - margin >= window.beta)
            .then_some(Score((statics.guess.0 + window.beta.0) / 2))
    }

    /// If the opponent cannot catch up even with two moves in a row, a real move would cut off too.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<G>, statics: Statics, window: Window) -> Result<Option<Score>, Stopped> {
        let Some(lead_per_ply) = G::TUNING.null_move else { return Ok(None) };
        let lead = statics.guess.0 - window.beta.0;
        let follows_null_move = self.frame(-1).slot == NO_SLOT;
        if node.depth < 3
            || lead < 0
            || statics.eval < window.beta - 12 * node.depth
            || follows_null_move
            || self.ply < self.null_move_floor
        {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        let depth = node.depth - 3 - node.depth / 4 - (lead / lead_per_ply).min(1);
        self.descend(node.position, None, &child)?;
        let score = -self.search::<OffPv>(&child, -window, depth, !node.expects_cutoff)?;
        self.ascend();
        if score < window.beta {
            return Ok(None);
        }
        // Deep in the tree a zugzwang would be costly to miss, so real moves must confirm the result.
        if node.depth >= 14 && self.null_move_floor == 0 {
            self.null_move_floor = self.ply + 1 + 3 * depth.max(0) as usize / 4;
            let confirmed = self.search::<OffPv>(node.position, window, depth, false)?;
            self.null_move_floor = 0;
            if confirmed < window.beta {
                return Ok(None);
            }
        }
        // A win that needs a pass is no win.
        Ok(Some(if score.is_win() { window.beta } else { score }))
    }

    /// Whether a move is too late, too slow or too costly to try. It may end the quiet moves too.
    #[inline(always)]
    pub fn prune_move(node: &Node<G>, candidate: &Candidate<G>, alpha: Score, picker: &mut Picker<G>) -> bool {
        let tuning = G::TUNING;
        let loses =
            |most: i32| picker.stage() > Stage::WinningNoisy && !node.position.exchange_reaches(candidate.mv, -most);
        if candidate.is_forcing && node.depth >= 3 {
            return false;
        }
        if candidate.is_noisy || candidate.is_forcing {
            return tuning.exchange.is_some_and(|per_ply| loses(per_ply * node.depth + candidate.history / 64));
        }
        let depth = (node.depth - candidate.base_reduction / 1024 + candidate.history / 8192).max(0);
        let is_late = tuning.late_moves.is_some_and(|always| {
            candidate.number > (always + node.depth * node.depth) / (2 - i32::from(node.is_improving))
        });
        let is_futile = tuning.futility.zip(node.statics).is_some_and(|(per_ply, statics)| {
            depth <= 8 && statics.eval + per_ply * (depth + 1) <= alpha && alpha < Score(2000)
        });
        if is_late || is_futile {
            picker.skip_quiet();
            return true;
        }
        let has_bad_record = tuning.late_moves.is_some() && node.depth <= 4 && candidate.history < -3500 * node.depth;
        has_bad_record || tuning.exchange.is_some_and(|per_ply| loses(per_ply * depth * depth / 4))
    }
}
