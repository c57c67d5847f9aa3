//! The move loop: extensions, reductions, the PVS re-searches, and the history updates after a cut-off.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::node::Node;
use super::picker::MovePicker;
use super::worker::{NodeType, NonPv, Pv, StackEntry, Worker};
use crate::model::parameters::Lmr;
use crate::model::{Bound, Depth, Evaluator, Move, Score, Tactics, Window};
use crate::runtime::Stopped;

pub struct Best<M> {
    pub score: Score,
    /// There is no best move if none beat alpha.
    pub mv: Option<M>,
    /// The score comes from a singular search, which is too shallow to be stored.
    pub is_multi_cut: bool,
}

/// A move about to be tried.
pub struct Candidate<G: Tactics> {
    pub mv: G::Move,
    /// The move's place in the order, from 1.
    pub move_count: i32,
    pub is_noisy: bool,
    pub is_forcing: bool,
    pub history: i32,
    /// The late-move reduction in 1024ths of a ply, before the adjustments for the kind of node and of move.
    pub base_reduction: i32,
}

/// What a singular search says about the hash move.
enum Singularity {
    /// The extension in plies, which may be zero or negative.
    Extend(Depth),
    /// Another move beats beta too, so the node will cut off one way or another.
    MultiCut(Score),
}

/// The late-move reduction in 1024ths of a ply, which grows with the logarithms of the depth and the move count.
#[inline]
fn base_reduction(depth: Depth, move_count: i32, lmr: Lmr) -> i32 {
    // The values are rounded to integers, so that the platform's logarithm cannot change the search.
    static LOGS: LazyLock<[i32; 64]> =
        LazyLock::new(|| std::array::from_fn(|n| (21.0 * (n.max(1) as f64).ln()) as i32));
    let logs = &*LOGS;
    lmr.base + logs[depth.min(63) as usize] * logs[move_count.min(63) as usize] * lmr.growth_percent / 100
}

impl<G: Tactics> Worker<'_, G> {
    #[inline(always)]
    pub fn search_moves<N: NodeType>(&mut self, node: &Node<G>, mut window: Window) -> Result<Best<G::Move>, Stopped> {
        let position = node.position;
        self.stack(0).threats = position.threats();
        let mut picker = MovePicker::new(node.tt_move, self.stack(0).killer, self.recent(0));
        picker.looks_ahead = self.parameters().lookahead.is_some_and(|lookahead| node.depth >= lookahead.depth);
        let mut best = Best { score: -Score::INFINITE, mv: None, is_multi_cut: false };
        let mut fail_lows = ArrayVec::<G::Move, 32>::new();
        let is_root = self.is_root::<N>();
        let is_prunable = !is_root && self.is_selective && !position.risks_zugzwang();
        let mut move_count = 0;
        while let Some(mv) =
            self.next_move(&mut picker, position).or_else(|| self.next_remote_move(&mut picker, position, best.score))
        {
            if mv.code() == self.stack(0).excluded || is_root && !self.admits_root_move(mv, move_count) {
                continue;
            }
            move_count += 1;
            let mut candidate = self.candidate(node, mv, move_count);
            if N::PV && !is_root && best.mv.is_some() {
                candidate.base_reduction += self.parameters().lmr.map_or(0, |lmr| lmr.raised_alpha);
            }
            let may_prune = is_prunable && !best.score.is_known_loss();
            if may_prune && self.prune_move(node, &candidate, window.alpha, &mut picker) {
                continue;
            }
            let extension = match self.singular_extension::<N>(node, mv, window)? {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(score) => return Ok(Best { score, mv: None, is_multi_cut: true }),
            };
            let child = position.after(mv);
            if self.path.forbids(position, &child) {
                move_count -= 1;
                continue;
            }

            if Self::SHALLOWEST_PROBE > 0 && node.depth > Self::SHALLOWEST_PROBE {
                self.tt.prefetch(child.key());
            }
            let nodes_before = self.meter.nodes();
            // At the root, a move that is preferred among draws need only equal a draw to become the best move.
            let mut move_window = window;
            if is_root && best.score == Score::DRAW && best.mv.is_some_and(|best| self.wins_a_tie(mv, best)) {
                move_window.alpha = Score::DRAW - 1;
            }
            self.stack(0).double_extensions = self.stack(-1).double_extensions + u8::from(extension > 1);
            self.make_move(position, Some(mv), &child)?;
            let score = self.search_child::<N>(node, &candidate, &child, move_window, extension)?;
            self.unmake_move();
            debug_assert!(score.is_valid());

            if is_root {
                self.record_root_move(mv, score, move_window, self.meter.nodes() - nodes_before);
            }
            best.score = best.score.max(score);
            if score > move_window.alpha {
                best.mv = Some(mv);
                if N::PV {
                    self.update_pv(mv);
                }
                if score >= window.beta {
                    self.update_histories(node, mv, &fail_lows);
                    break;
                }
                window.alpha = score;
            } else if !fail_lows.is_full() {
                fail_lows.push(mv);
            }
        }
        if move_count == 0 {
            let outcome = position.outcome().filter(|_| !node.has_excluded_move);
            best.score = outcome.map_or(window.alpha, |outcome| Score::of(outcome, self.ply));
        } else if best.mv.is_none() && !node.has_excluded_move && node.cut_node {
            self.reward_previous_move(node.depth);
        }
        Ok(best)
    }

    #[inline(always)]
    fn candidate(&mut self, node: &Node<G>, mv: G::Move, move_count: i32) -> Candidate<G> {
        let is_noisy = node.position.is_noisy(mv);
        let (recent, threats) = (self.recent(0), self.stack(0).threats);
        let history = if is_noisy {
            self.history.noisy_score(node.position, mv)
        } else {
            let prior = self.parameters().policy.map_or(0, |policy| policy.pruning * node.position.move_score(mv));
            self.history.quiet_score(node.position, mv, recent, &threats) + prior
        };
        let base_reduction = self.parameters().lmr.map_or(0, |lmr| base_reduction(node.depth, move_count, lmr));
        let is_forcing = node.position.is_forcing(mv, &threats);
        Candidate { mv, move_count, is_noisy, is_forcing, history, base_reduction }
    }

    /// Singular extension (Anantharaman, Campbell and Hsu): the hash move is extended if a search without it shows that
    /// no other move comes close.
    #[inline(always)]
    fn singular_extension<N: NodeType>(
        &mut self,
        node: &Node<G>,
        mv: G::Move,
        window: Window,
    ) -> Result<Singularity, Stopped> {
        let (Some(singular), Some(tt_entry)) = (self.parameters().singular, node.tt_entry) else {
            return Ok(Singularity::Extend(0));
        };
        if self.is_root::<N>() || node.tt_move != Some(mv) || !self.may_extend() {
            return Ok(Singularity::Extend(0));
        }
        if node.depth < singular.depth {
            // The node is too shallow for a singular search. A move that cut off in spite of a poor evaluation is
            // probably the only good one.
            let looks_poor =
                node.evals.is_some_and(|evals| evals.static_eval + singular.shallow_margin <= window.alpha);
            return Ok(Singularity::Extend(Depth::from(looks_poor && tt_entry.bound == Bound::Lower)));
        }
        let is_too_shallow = tt_entry.depth < node.depth - singular.tt_slack;
        if is_too_shallow || tt_entry.bound == Bound::Upper || !tt_entry.score.is_estimate() {
            return Ok(Singularity::Extend(0));
        }
        let (singular_beta, depth) = (tt_entry.score - singular.margin * node.depth / 16, (node.depth - 1) / 2);
        self.stack(0).excluded = mv.code();
        let score = self.search::<NonPv>(node.position, Window::below(singular_beta), depth, node.cut_node)?;
        self.stack(0).excluded = 0;
        Ok(if score < singular_beta {
            let is_double = !N::PV
                && score < singular_beta - singular.double_margin
                && i32::from(self.stack(-1).double_extensions) < singular.double_limit;
            Singularity::Extend(1 + Depth::from(is_double))
        } else if !N::PV && score >= window.beta && score.is_estimate() {
            Singularity::MultiCut(score)
        } else if tt_entry.score >= window.beta || node.cut_node {
            // Negative extension: the hash move is not the only good one, and the node is likely to cut off anyway.
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        })
    }

    /// Principal variation search: the first move gets the whole window. A later move must first beat alpha in a null
    /// window, at a reduced depth and then at the full one.
    #[inline(always)]
    fn search_child<N: NodeType>(
        &mut self,
        node: &Node<G>,
        candidate: &Candidate<G>,
        child: &G,
        window: Window,
        extension: Depth,
    ) -> Result<Score, Stopped> {
        let mut depth = node.depth - 1 + extension;
        if !N::PV || candidate.move_count > 1 {
            let null_window = -Window::above(window.alpha);
            let reduced = (depth - self.late_move_reduction::<N>(node, candidate, child)).max(1).min(depth);
            self.stack(-1).reduction = depth - reduced;
            let mut score = -self.search::<NonPv>(child, null_window, reduced, reduced < depth || !node.cut_node)?;
            self.stack(-1).reduction = 0;
            if score > window.alpha && reduced < depth {
                // A reduced move that beats alpha by a wide margin is searched again one ply deeper than usual.
                let wide = self.parameters().lmr.map_or(0, |lmr| lmr.deeper_margin) + 2 * depth;
                depth += Depth::from(score > window.alpha + wide);
                score = -self.search::<NonPv>(child, null_window, depth, !node.cut_node)?;
            }
            if !N::PV || score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<Pv>(child, -window, depth, false)?)
    }

    /// Late-move reduction (LMR): the plies to take from a move that the ordering expects to fail low. The move has
    /// been made, so `stack(0)` is the child's entry.
    #[inline(always)]
    fn late_move_reduction<N: NodeType>(&mut self, node: &Node<G>, candidate: &Candidate<G>, child: &G) -> Depth {
        let Some(lmr) = self.parameters().lmr else { return 0 };
        // The move has been made, so a move of the root leads to ply 1.
        if !self.is_selective || node.depth < 2 || candidate.move_count <= 1 + i32::from(N::PV && self.ply == 1) {
            return 0;
        }
        let tt_move_is_noisy = node.tt_move.is_some_and(|mv| node.position.is_noisy(mv));
        let adjustments = [
            (node.cut_node, lmr.cut_node),
            (!node.is_improving, lmr.not_improving),
            (tt_move_is_noisy && !candidate.is_noisy, lmr.noisy_tt_move),
            (self.stack(0).cutoffs > 3, lmr.many_cutoffs),
            (node.tt_pv, -lmr.tt_pv),
            (N::PV, -lmr.pv),
            (candidate.is_noisy, -lmr.noisy),
            (child.is_forced(), -lmr.check),
        ];
        let adjustment: i32 = adjustments.into_iter().map(|(applies, amount)| i32::from(applies) * amount).sum();
        let correction = self.parameters().correction.zip(node.evals);
        let adjustment = adjustment + correction.map_or(0, |(by, evals)| by.lmr_base - by.lmr_slope * evals.correction);
        let lookahead = self.parameters().lookahead.filter(|lookahead| node.depth >= lookahead.depth).zip(node.evals);
        let adjustment = adjustment
            + lookahead.map_or(0, |(lookahead, evals)| {
                let loss = evals.raw_eval.0 + self.evaluator.evaluate(child).0;
                lookahead.reduction * (loss - lookahead.slack) / 100
            });
        (candidate.base_reduction + adjustment - candidate.history / lmr.history_divisor).max(0) / 1024
    }

    #[inline]
    fn history_bonus(&self, depth: Depth) -> i32 {
        let history = self.parameters().history;
        (history.bonus * depth - history.offset).min(history.limit)
    }

    /// After a cut-off, `mv` earns a history bonus, and the killer's place if it is quiet. The moves that failed low
    /// before it earn a malus, but a noisy cut-off says nothing against quiet moves.
    #[inline]
    fn update_histories(&mut self, node: &Node<G>, mv: G::Move, fail_lows: &[G::Move]) {
        let (position, recent, bonus) = (node.position, self.recent(0), self.history_bonus(node.depth));
        let is_quiet = !position.is_noisy(mv);
        let stack_entry = self.stack(0);
        stack_entry.cutoffs = stack_entry.cutoffs.saturating_add(1);
        if is_quiet {
            stack_entry.killer = mv.code();
        }
        let threats = stack_entry.threats;
        if !is_quiet || !fail_lows.is_empty() || node.depth > self.parameters().history.easy_depth {
            self.history.update(position, mv, recent, &threats, bonus);
        }
        for &fail_low in fail_lows.iter().filter(|&&fail_low| is_quiet || position.is_noisy(fail_low)) {
            self.history.update(position, fail_low, recent, &threats, -bonus);
        }
    }

    /// An expected cut node has failed low, so the opponent's last move earns a history bonus.
    #[inline]
    pub fn reward_previous_move(&mut self, depth: Depth) {
        let (StackEntry { quiet, move_index, .. }, recent) = (*self.stack(-1), self.recent(-1));
        if let Some(key) = quiet {
            self.history.update_quiet(key, move_index, recent, self.history_bonus(depth));
        }
    }
}
