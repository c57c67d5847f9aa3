//! Past the horizon: plays out noisy moves until the static score can be believed.

use super::node::Node;
use super::picker::{Picker, Stage};
use super::searcher::{NodeKind, OffPv, Searcher};
use crate::model::parameters::MovePruning;
use crate::model::{Bound, Evaluator, Move, Score, Tactics, Window};
use crate::runtime::Stopped;
use crate::table::Entry;

impl<G: Tactics> Searcher<'_, G> {
    pub fn quiesce<N: NodeKind>(&mut self, position: &G, window: Window) -> Result<Score, Stopped> {
        if let Some(score) = self.settle::<N>(position, window) {
            return Ok(score);
        }
        // Nothing here is worth a look at the table, or a place in it.
        if !G::PARAMETERS.has_quiescence {
            return Ok(self.evaluator.evaluate(position));
        }
        if G::PARAMETERS.probes_tablebase_at_leaves
            && let Some(score) = self.tablebase_score::<N>(position)
        {
            return Ok(score);
        }
        let entry = self.probe(position);
        if let Some(score) = Self::tt_cutoff::<N>(position, entry, window, 0) {
            return Ok(score);
        }
        let statics = self.statics(position, entry);
        self.frame(0).eval = statics.map(|statics| statics.eval);
        let mut record = Entry {
            mv: 0,
            // Unless forced, the mover may decline every noisy move and stand pat.
            score: statics.map_or(-Score::INFINITE, |statics| statics.guess),
            eval: statics.map_or(Score::DRAW, |statics| statics.raw),
            depth: 0,
            bound: Bound::Lower,
            tt_pv: entry.is_some_and(|entry| entry.tt_pv),
        };
        if record.score < window.beta {
            let tt_move = entry.filter(|entry| entry.mv != 0).and_then(|entry| position.decode(entry.mv));
            self.playout::<N>(position, tt_move, window, &mut record)?;
        } else if entry.is_some() {
            return Ok(record.score);
        }
        self.table.store(position.key(), self.ply, record);
        Ok(record.score)
    }

    /// Quiescence for a node that has been entered and evaluated already.
    #[inline(always)]
    pub fn best_of_noisy(&mut self, node: &Node<G>, stand_pat: Score, window: Window) -> Result<Score, Stopped> {
        let mut record =
            Entry { mv: 0, score: stand_pat, eval: stand_pat, depth: 0, bound: Bound::Lower, tt_pv: false };
        self.playout::<OffPv>(node.position, node.tt_move, window, &mut record)?;
        Ok(record.score)
    }

    /// Improves `record`, which holds the stand-pat score, by the moves that may matter.
    #[inline(always)]
    fn playout<N: NodeKind>(
        &mut self,
        position: &G,
        tt_move: Option<G::Move>,
        mut window: Window,
        record: &mut Entry,
    ) -> Result<(), Stopped> {
        let is_forced = position.is_forced();
        let stand_pat = record.score;
        self.frame(0).threats = Default::default();
        window.alpha = window.alpha.max(stand_pat);
        let mut picker = Picker::new(tt_move.filter(|&mv| is_forced || position.is_noisy(mv)), 0, self.context(0));
        let is_prunable = !(is_forced && position.risks_zugzwang());
        let (pruning, mut tried) = (self.parameters().move_pruning, 0);
        loop {
            // Until one move has escaped a forced loss, every move must be tried.
            let may_prune = is_prunable && !record.score.is_known_loss();
            if may_prune {
                picker.skip_quiet();
            }
            let Some(mv) = self.next_move(&mut picker, position) else { break };
            let is_late =
                |pruning: MovePruning| picker.stage() == Stage::LosingNoisy || tried >= pruning.quiescence_moves;
            if may_prune && pruning.is_some_and(is_late) {
                break;
            }
            let is_futile =
                |pruning: MovePruning| stand_pat + pruning.quiescence_margin <= window.alpha && !position.see_ge(mv, 1);
            if !is_forced && pruning.is_some_and(is_futile) {
                continue;
            }
            tried += 1;
            let child = position.after(mv);
            self.descend(position, Some(mv), &child)?;
            let score = -self.quiesce::<N>(&child, -window)?;
            self.ascend();
            debug_assert!(score.is_valid());
            record.score = record.score.max(score);
            if score > window.alpha {
                record.mv = mv.code();
                if N::PV {
                    self.extend_line(mv);
                }
                if score >= window.beta {
                    return Ok(());
                }
                window.alpha = score;
            }
        }
        record.bound = Bound::Upper;
        if is_forced && tried == 0 {
            record.score = position.outcome().map_or(window.alpha, |outcome| Score::of(outcome, self.ply));
        }
        Ok(())
    }
}
