//! The quiescence search: past the horizon, noisy moves are searched until the static evaluation can be trusted.

use super::node::Node;
use super::picker::{MovePicker, Stage};
use super::worker::{NodeType, NonPv, Worker};
use crate::model::parameters::MovePruning;
use crate::model::{Bound, Evaluator, Move, Score, Tactics, Window};
use crate::runtime::Stopped;
use crate::table::TtEntry;

impl<G: Tactics> Worker<'_, G> {
    pub fn qsearch<N: NodeType>(&mut self, position: &G, window: Window) -> Result<Score, Stopped> {
        if let Some(score) = self.enter_node::<N>(position, window) {
            return Ok(score);
        }
        // Without noisy moves, evaluating costs less than using the table would.
        if !G::PARAMETERS.has_quiescence {
            return Ok(self.evaluator.evaluate(position));
        }
        if G::PARAMETERS.probes_tablebase_at_leaves
            && let Some(score) = self.tablebase_score::<N>(position)
        {
            return Ok(score);
        }
        if let Some(reply) = position.single_reply() {
            return self.search_single_reply::<N>(position, reply, window, 0, false);
        }
        let tt_entry = if G::PARAMETERS.probes_tt_at_leaves { self.probe_tt(position) } else { None };
        if let Some(score) = Self::tt_cutoff::<N>(position, tt_entry, window, 0) {
            return Ok(score);
        }
        let evals = self.evaluate(position, tt_entry);
        self.stack(0).static_eval = evals.map(|evals| evals.static_eval);
        let mut result = TtEntry {
            mv: 0,
            // Unless forced, the mover may decline every noisy move and stand pat.
            score: evals.map_or(-Score::INFINITE, |evals| evals.eval),
            raw_eval: evals.map_or(Score::DRAW, |evals| evals.raw_eval),
            depth: 0,
            bound: Bound::Lower,
            tt_pv: tt_entry.is_some_and(|entry| entry.tt_pv),
        };
        if result.score < window.beta {
            let tt_move = tt_entry.filter(|entry| entry.mv != 0).and_then(|entry| position.decode(entry.mv));
            self.qsearch_moves::<N>(position, tt_move, window, &mut result)?;
        } else if tt_entry.is_some() {
            return Ok(result.score);
        }
        if G::PARAMETERS.probes_tt_at_leaves {
            self.tt.store(position.key(), self.ply, result);
        }
        Ok(result.score)
    }

    /// The quiescence search of a node that has already been entered and evaluated.
    #[inline(always)]
    pub fn razoring_qsearch(&mut self, node: &Node<G>, stand_pat: Score, window: Window) -> Result<Score, Stopped> {
        let mut result =
            TtEntry { mv: 0, score: stand_pat, raw_eval: stand_pat, depth: 0, bound: Bound::Lower, tt_pv: false };
        self.qsearch_moves::<NonPv>(node.position, node.tt_move, window, &mut result)?;
        Ok(result.score)
    }

    /// The move loop of the quiescence search. On entry, `result` holds the stand-pat score.
    #[inline(always)]
    fn qsearch_moves<N: NodeType>(
        &mut self,
        position: &G,
        tt_move: Option<G::Move>,
        mut window: Window,
        result: &mut TtEntry,
    ) -> Result<(), Stopped> {
        let is_forced = position.is_forced();
        let stand_pat = result.score;
        self.stack(0).threats = Default::default();
        window.alpha = window.alpha.max(stand_pat);
        let mut picker = MovePicker::new(tt_move.filter(|&mv| is_forced || position.is_noisy(mv)), 0, self.recent(0));
        // As in the main search, a side that risks zugzwang has few moves, so none of its forced ones is pruned.
        let is_prunable = !(is_forced && position.risks_zugzwang());
        let (pruning, mut tried) = (self.parameters().move_pruning, 0);
        loop {
            // Until one move has escaped a forced loss, every move must be tried.
            let may_prune = is_prunable && !result.score.is_known_loss();
            if may_prune {
                picker.skip_quiet();
            }
            let Some(mv) = self.next_move(&mut picker, position) else { break };
            // The bad noisy moves are pruned, and so is every move after the first few.
            let is_late = |pruning: MovePruning| picker.stage() == Stage::BadNoisy || tried >= pruning.quiescence_moves;
            if may_prune && pruning.is_some_and(is_late) {
                break;
            }
            // Futility (delta) pruning: far below alpha, a move must win material.
            let is_futile =
                |pruning: MovePruning| stand_pat + pruning.quiescence_margin <= window.alpha && !position.see_ge(mv, 1);
            if !is_forced && pruning.is_some_and(is_futile) {
                continue;
            }
            tried += 1;
            let child = position.after(mv);
            self.make_move(position, Some(mv), &child)?;
            let score = -self.qsearch::<N>(&child, -window)?;
            self.unmake_move();
            debug_assert!(score.is_valid());
            result.score = result.score.max(score);
            if score > window.alpha {
                result.mv = mv.code();
                if N::PV {
                    self.update_pv(mv);
                }
                if score >= window.beta {
                    return Ok(());
                }
                window.alpha = score;
            }
        }
        result.bound = Bound::Upper;
        if is_forced && tried == 0 {
            result.score = position.outcome().map_or(window.alpha, |outcome| Score::of(outcome, self.ply));
        }
        Ok(())
    }
}
