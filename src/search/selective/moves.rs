//! The loop over a node's moves: how deep each is searched, and what its result teaches.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::node::Node;
use super::picker::Picker;
use super::searcher::{Frame, NodeKind, OffPv, OnPv, Searcher};
use crate::model::parameters::Lmr;
use crate::model::{Bound, Depth, Move, Score, Tactics, Window};
use crate::runtime::Stopped;

pub struct Best<M> {
    pub score: Score,
    /// None if no move beat alpha.
    pub mv: Option<M>,
}

/// A move about to be tried.
pub struct Candidate<G: Tactics> {
    pub mv: G::Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_noisy: bool,
    pub is_forcing: bool,
    pub history: i32,
    /// In 1024ths of a ply, by its place in the search alone.
    pub base_reduction: i32,
}

/// What a search without the table's move says about it.
enum Singularity {
    Extend(Depth),
    /// Other moves beat beta too, so the node will cut off one way or another (multi-cut).
    Cutoff(Score),
}

/// 1024ths of a ply that grow with the logarithms of both the depth and the move's number.
#[inline]
fn base_reduction(depth: Depth, number: i32, lmr: Lmr) -> i32 {
    // Rounded to integers, so that the platform's logarithm cannot change the search.
    static LOGS: LazyLock<[i32; 64]> =
        LazyLock::new(|| std::array::from_fn(|n| (21.0 * (n.max(1) as f64).ln()) as i32));
    let logs = &*LOGS;
    lmr.base + logs[depth.min(63) as usize] * logs[number.min(63) as usize] * lmr.growth_percent / 100
}

impl<G: Tactics> Searcher<'_, G> {
    #[inline(always)]
    pub fn search_moves<N: NodeKind>(&mut self, node: &Node<G>, mut window: Window) -> Result<Best<G::Move>, Stopped> {
        let position = node.position;
        self.frame(0).threats = position.threats();
        let mut picker = Picker::new(node.tt_move, self.frame(0).killer, self.context(0));
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let mut failures = ArrayVec::<G::Move, 32>::new();
        let is_prunable = !N::ROOT && self.is_selective && !position.risks_zugzwang();
        let mut number = 0;
        while let Some(mv) = self.next_move(&mut picker, position) {
            if mv.code() == self.frame(0).excluded || N::ROOT && !self.admits_root_move(mv, number) {
                continue;
            }
            number += 1;
            let mut candidate = self.candidate(node, mv, number);
            if N::PV && !N::ROOT && best.mv.is_some() {
                candidate.base_reduction += self.parameters().lmr.map_or(0, |lmr| lmr.raised_alpha);
            }
            let may_prune = is_prunable && !best.score.is_known_loss();
            if may_prune && self.prune_move(node, &candidate, window.alpha, &mut picker) {
                continue;
            }
            let extension = match self.singularity::<N>(node, mv, window)? {
                Singularity::Extend(plies) => plies,
                Singularity::Cutoff(score) => return Ok(Best { score, mv: None }),
            };
            let child = position.after(mv);
            if self.path.forbids(position, &child) {
                number -= 1;
                continue;
            }

            if Self::HAS_FRONTIER && node.depth > 2 {
                self.table.prefetch(child.key());
            }
            let nodes_before = self.meter.nodes();
            let mut bar = window;
            if N::ROOT && best.score == Score::DRAW && best.mv.is_some_and(|best| self.wins_a_tie(mv, best)) {
                bar.alpha = Score::DRAW - 1;
            }
            self.frame(0).double_extensions = self.frame(-1).double_extensions + u8::from(extension > 1);
            self.descend(position, Some(mv), &child)?;
            let score = self.search_child::<N>(node, &candidate, &child, bar, extension)?;
            self.ascend();
            debug_assert!(score.is_valid());

            if N::ROOT {
                self.record_root_move(mv, score, bar, self.meter.nodes() - nodes_before);
            }
            best.score = best.score.max(score);
            if score > bar.alpha {
                best.mv = Some(mv);
                if N::PV {
                    self.extend_line(mv);
                }
                if score >= window.beta {
                    self.learn_from_cutoff(node, mv, &failures);
                    break;
                }
                window.alpha = score;
            } else if !failures.is_full() {
                failures.push(mv);
            }
        }
        if number == 0 {
            let outcome = position.outcome().filter(|_| !node.has_excluded_move);
            best.score = outcome.map_or(window.alpha, |outcome| Score::of(outcome, self.ply));
        } else if best.mv.is_none() && !node.has_excluded_move {
            self.credit_previous_move(node);
        }
        Ok(best)
    }

    #[inline(always)]
    fn candidate(&mut self, node: &Node<G>, mv: G::Move, number: i32) -> Candidate<G> {
        let is_noisy = node.position.is_noisy(mv);
        let (context, threats) = (self.context(0), self.frame(0).threats);
        let history = if is_noisy {
            self.history.of_noisy(node.position, mv)
        } else {
            self.history.of_quiet(node.position, mv, context, &threats)
        };
        let base_reduction = self.parameters().lmr.map_or(0, |lmr| base_reduction(node.depth, number, lmr));
        Candidate { mv, number, is_noisy, is_forcing: node.position.is_forcing(mv, &threats), history, base_reduction }
    }

    /// Extends the table's move if no other comes close to it (Anantharaman, Campbell and Hsu).
    #[inline(always)]
    fn singularity<N: NodeKind>(
        &mut self,
        node: &Node<G>,
        mv: G::Move,
        window: Window,
    ) -> Result<Singularity, Stopped> {
        let (Some(singular), Some(entry)) = (self.parameters().singular, node.entry) else {
            return Ok(Singularity::Extend(0));
        };
        let is_deep = entry.depth >= node.depth - singular.tt_slack;
        let is_trusted = is_deep && entry.bound != Bound::Upper && entry.score.is_estimate();
        if N::ROOT || node.tt_move != Some(mv) || !self.may_extend() {
            return Ok(Singularity::Extend(0));
        }
        if node.depth < singular.depth {
            // Too shallow for a search to tell. A move that cut off where the position looks poor is likely the only one.
            let looks_poor = node.statics.is_some_and(|statics| statics.eval + singular.shallow_margin <= window.alpha);
            return Ok(Singularity::Extend(Depth::from(looks_poor && entry.bound == Bound::Lower)));
        }
        if !is_trusted {
            return Ok(Singularity::Extend(0));
        }
        let bar = entry.score - singular.margin * node.depth / 16;
        self.frame(0).excluded = mv.code();
        let rest = self.search::<OffPv>(node.position, Window::below(bar), (node.depth - 1) / 2, node.cut_node)?;
        self.frame(0).excluded = 0;
        Ok(if rest < bar {
            let stands_alone = !N::PV
                && rest < bar - singular.double_margin
                && i32::from(self.frame(-1).double_extensions) < singular.double_limit;
            Singularity::Extend(1 + Depth::from(stands_alone))
        } else if !N::PV && rest >= window.beta && rest.is_estimate() {
            Singularity::Cutoff(rest)
        } else if entry.score >= window.beta || node.cut_node {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        })
    }

    /// The first move gets the whole window. A later one must first beat alpha in a null window,
    /// at a reduced depth and then at the full one.
    #[inline(always)]
    fn search_child<N: NodeKind>(
        &mut self,
        node: &Node<G>,
        candidate: &Candidate<G>,
        child: &G,
        window: Window,
        extension: Depth,
    ) -> Result<Score, Stopped> {
        let mut depth = node.depth - 1 + extension;
        if !N::PV || candidate.number > 1 {
            let probe = -Window::above(window.alpha);
            let reduced = (depth - self.reduction::<N>(node, candidate, child)).max(1).min(depth);
            self.frame(-1).reduction = depth - reduced;
            let mut score = -self.search::<OffPv>(child, probe, reduced, reduced < depth || !node.cut_node)?;
            self.frame(-1).reduction = 0;
            if score > window.alpha && reduced < depth {
                // A reduced move that wins by a wide margin is a surprise worth a closer look.
                let wide = self.parameters().lmr.map_or(0, |lmr| lmr.deeper_margin) + 2 * depth;
                depth += Depth::from(score > window.alpha + wide);
                score = -self.search::<OffPv>(child, probe, depth, !node.cut_node)?;
            }
            if !N::PV || score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<OnPv>(child, -window, depth, false)?)
    }

    /// Late-move reduction: the plies to take from a move that the order expects to fail.
    #[inline(always)]
    fn reduction<N: NodeKind>(&mut self, node: &Node<G>, candidate: &Candidate<G>, child: &G) -> Depth {
        let Some(lmr) = self.parameters().lmr else { return 0 };
        if !self.is_selective || node.depth < 2 || candidate.number <= 1 + i32::from(N::ROOT) {
            return 0;
        }
        let tt_move_is_noisy = node.tt_move.is_some_and(|mv| node.position.is_noisy(mv));
        let adjustments = [
            (node.cut_node, lmr.cut_node),
            (!node.is_improving, lmr.not_improving),
            (tt_move_is_noisy && !candidate.is_noisy, lmr.noisy_tt_move),
            (self.frame(0).cutoffs > 3, lmr.many_cutoffs),
            (node.tt_pv, -lmr.tt_pv),
            (N::PV, -lmr.pv),
            (candidate.is_noisy, -lmr.noisy),
            (child.is_forced(), -lmr.check),
        ];
        let adjustment: i32 = adjustments.into_iter().map(|(applies, amount)| i32::from(applies) * amount).sum();
        let corrected = self.parameters().correction.zip(node.statics);
        let adjustment = adjustment
            + corrected
                .map_or(0, |(correction, statics)| correction.lmr_base - correction.lmr_slope * statics.correction());
        (candidate.base_reduction + adjustment - candidate.history / lmr.history_divisor).max(0) / 1024
    }

    #[inline]
    fn history_bonus(&self, depth: Depth) -> i32 {
        let history = self.parameters().history;
        (history.bonus * depth - history.offset).min(history.limit)
    }

    #[inline]
    fn learn_from_cutoff(&mut self, node: &Node<G>, mv: G::Move, failures: &[G::Move]) {
        let (position, context, bonus) = (node.position, self.context(0), self.history_bonus(node.depth));
        let is_quiet = !position.is_noisy(mv);
        let frame = self.frame(0);
        frame.cutoffs = frame.cutoffs.saturating_add(1);
        if is_quiet {
            frame.killer = mv.code();
        }
        let threats = frame.threats;
        if !is_quiet || !failures.is_empty() || node.depth > self.parameters().history.easy_depth {
            self.history.reward(position, mv, context, &threats, bonus);
        }
        for &failure in failures.iter().filter(|&&failure| is_quiet || position.is_noisy(failure)) {
            self.history.reward(position, failure, context, &threats, -bonus);
        }
    }

    /// When no move helps, the opponent's last one was good.
    #[inline]
    fn credit_previous_move(&mut self, node: &Node<G>) {
        let (Frame { quiet, slot, .. }, context) = (*self.frame(-1), self.context(-1));
        if let Some(key) = quiet.filter(|_| node.cut_node) {
            self.history.reward_quiet(key, slot, context, self.history_bonus(node.depth));
        }
    }
}
