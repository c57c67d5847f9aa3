//! The search of one node, in outline.

use super::moves::Best;
use super::searcher::{NodeKind, Searcher};
use crate::model::parameters::Hindsight;
use crate::model::{Bound, Depth, Evaluator, MAX_PLY, Move, Score, Tactics, Window};
use crate::runtime::Stopped;
use crate::table::Entry;

/// What is known about a node before any of its moves is tried.
pub struct Node<'a, G: Tactics> {
    pub position: &'a G,
    pub depth: Depth,
    /// The parent expects this node to fail high.
    pub cut_node: bool,
    pub entry: Option<Entry>,
    pub tt_move: Option<G::Move>,
    /// None where the mover is forced.
    pub statics: Option<Statics>,
    /// The mover's static score has risen since its last turn.
    pub is_improving: bool,
    /// The node is, or once was, on a principal variation.
    pub tt_pv: bool,
    /// This is a singular search: the node without its table move.
    pub has_excluded_move: bool,
}

#[derive(Clone, Copy)]
pub struct Statics {
    /// As the evaluator gave it.
    pub raw: Score,
    /// After the correction tables.
    pub eval: Score,
    /// After the table's bound too: the best guess at the node's value.
    pub guess: Score,
}

impl Statics {
    /// How far the evaluator is known to err here. Where that is far, the search prunes less.
    #[inline(always)]
    pub fn correction(self) -> i32 {
        (self.eval.0 - self.raw.0).abs()
    }
}

impl<G: Tactics> Searcher<'_, G> {
    pub fn search<N: NodeKind>(
        &mut self,
        position: &G,
        window: Window,
        depth: Depth,
        cut_node: bool,
    ) -> Result<Score, Stopped> {
        if depth <= 0 {
            return self.quiesce::<N>(position, window);
        }
        if let Some(score) = self.settle::<N>(position, window) {
            return Ok(score);
        }
        if Self::HAS_FRONTIER && !N::PV && depth == 1 {
            return self.search_frontier(position, window);
        }
        let entry = self.probe(position);
        // A shallow cut-off where none was expected is cheap to check, and often wrong.
        let may_cut_off = cut_node || depth > self.parameters().tt_cut_node_depth;
        if let Some(score) = Self::tt_cutoff::<N>(position, entry, window, depth)
            && (may_cut_off || score < window.beta)
        {
            return Ok(score);
        }
        if let Some(score) = self.tablebase_score::<N>(position) {
            return Ok(score);
        }
        let node = self.appraise::<N>(position, entry, depth, cut_node);
        if let Some(score) = self.prune_node::<N>(&node, window)? {
            return Ok(score);
        }
        let best = self.search_moves::<N>(&node, window)?;
        self.remember::<N>(&node, &best, window);
        Ok(best.score)
    }

    /// Enters a node, and gives its score if that needs no search.
    #[inline(always)]
    pub fn settle<N: NodeKind>(&mut self, position: &G, window: Window) -> Option<Score> {
        debug_assert!(window.is_valid() && (N::PV || window.is_null()), "{window:?}");
        if N::PV {
            self.lines[self.ply].clear();
            self.seldepth = self.seldepth.max(self.ply);
        }
        if N::ROOT {
            return None;
        }
        if let Some(outcome) = position.quick_outcome() {
            return Some(Score::of(outcome, self.ply));
        }
        if self.path.is_drawn_within(position, self.ply) {
            return Some(Score::DRAW);
        }
        // Upcoming repetition (van Kervinck, 2013): a draw that is one move away is as good as had.
        if !N::PV
            && window.beta <= Score::DRAW
            && self.frame(0).excluded == 0
            && position.has_upcoming_repetition(self.path.recent(position, self.ply.saturating_sub(1)))
        {
            return Some(Score::DRAW);
        }
        if self.ply >= MAX_PLY {
            return Some(self.evaluator.evaluate(position));
        }
        // Mate distance: nothing here can beat a quicker win that is already in hand. The window is
        // not narrowed, so that an exact mate score always comes with its whole line.
        let (worst, best) = (Score::loss_at(self.ply), Score::win_at(self.ply + 1));
        if worst >= window.beta { Some(worst) } else { (best <= window.alpha).then_some(best) }
    }

    #[inline(always)]
    pub fn probe(&mut self, position: &G) -> Option<Entry> {
        if self.frame(0).excluded != 0 {
            return None;
        }
        let mut entry = self.table.probe(position.key(), self.ply)?;
        // A stored win is void if a move counter would draw first.
        if entry.score.plies_to_end().is_some_and(|end| end.saturating_sub(self.ply) > position.plies_to_draw()) {
            (entry.score, entry.depth) = (Score::estimate(entry.score.0), -1);
        }
        Some(entry)
    }

    /// The stored score, if it is deep enough to answer. A PV node is always searched, for its line.
    #[inline(always)]
    pub fn tt_cutoff<N: NodeKind>(position: &G, entry: Option<Entry>, window: Window, depth: Depth) -> Option<Score> {
        let entry = entry?;
        (!N::PV && entry.depth >= depth && entry.bound.settles(entry.score, window) && position.plies_to_draw() > 8)
            .then_some(entry.score)
    }

    #[inline(always)]
    pub fn tablebase_score<N: NodeKind>(&self, position: &G) -> Option<Score> {
        let result = self.task.tablebase.filter(|_| !N::ROOT)?.result(position)?;
        self.task.control.count_tablebase_hits(1);
        // A mate on the board is worth more than the table can say.
        Some(position.outcome().map_or(Score::of_table(result, self.ply), |outcome| Score::of(outcome, self.ply)))
    }

    #[inline(always)]
    pub fn statics(&mut self, position: &G, entry: Option<Entry>) -> Option<Statics> {
        if position.is_forced() {
            return None;
        }
        let raw = entry.map_or_else(|| self.evaluator.evaluate(position), |entry| entry.eval);
        let context = self.context(0);
        let eval = self.history.corrected(position, context, raw, self.parameters().correction);
        let refines = |entry: &Entry| {
            let wrong_way = if entry.score > eval { Bound::Upper } else { Bound::Lower };
            entry.bound != wrong_way && entry.depth >= 0 && entry.score.is_estimate()
        };
        Some(Statics { raw, eval, guess: entry.filter(refines).map_or(eval, |entry| entry.score) })
    }

    #[inline(always)]
    fn appraise<'a, N: NodeKind>(
        &mut self,
        position: &'a G,
        entry: Option<Entry>,
        mut depth: Depth,
        cut_node: bool,
    ) -> Node<'a, G> {
        let tt_move = if N::ROOT {
            Some(self.root_moves[self.line_index].mv)
        } else {
            entry.filter(|entry| entry.mv != 0).and_then(|entry| position.decode(entry.mv))
        };
        let has_excluded_move = self.frame(0).excluded != 0;
        let statics = self.statics(position, entry);
        let eval = statics.map(|statics| statics.eval);
        let earlier = self.frame(-2).eval.or(self.frame(-4).eval);
        self.frame(0).eval = eval;
        self.frame(1).killer = 0;
        self.frame(2).cutoffs = 0;
        if let Some(hindsight) = self.parameters().hindsight.filter(|_| !has_excluded_move) {
            depth += self.judge_in_hindsight(eval, depth, hindsight);
        }
        // A forced node has few moves, and the blow that forced it may be one of a series.
        if statics.is_none() && !N::ROOT && !has_excluded_move && self.may_extend() && position.has_check_extension() {
            depth += 1;
        }
        // Without a table move the order is poor, and a shallower search is a cheap way to get one.
        let lacks_guidance = tt_move.is_none() && !has_excluded_move && (N::PV || cut_node);
        if self.is_selective && lacks_guidance && self.parameters().lmr.is_some_and(|lmr| depth >= lmr.iir_depth) {
            depth -= 1;
        }
        Node {
            position,
            depth,
            cut_node,
            entry,
            tt_move,
            statics,
            is_improving: eval > earlier,
            tt_pv: N::PV || entry.is_some_and(|entry| entry.tt_pv),
            has_excluded_move,
        }
    }

    /// Learns from the static score that the opponent's quiet move gained. Returns the plies that
    /// make up for a reduction which now looks too harsh, or too mild.
    #[inline(always)]
    fn judge_in_hindsight(&mut self, eval: Option<Score>, depth: Depth, hindsight: Hindsight) -> Depth {
        let previous = self.frame(-1);
        let reduction = std::mem::take(&mut previous.reduction);
        let (Some(before), Some(eval), Some(key)) = (previous.eval, eval, previous.quiet) else { return 0 };
        let gain = -eval.0 - before.0;
        let bonus = (hindsight.bonus_slope * gain).clamp(-hindsight.bonus_limit, hindsight.bonus_limit);
        self.history.update_quiet_alone(key, bonus + hindsight.bonus_offset);
        let was_harsh = reduction >= hindsight.extension_plies && gain > 0;
        let was_mild = reduction >= hindsight.reduction_plies && depth >= 2 && gain < -hindsight.reduction_margin;
        Depth::from(was_harsh) - Depth::from(was_mild)
    }

    #[inline(always)]
    fn remember<N: NodeKind>(&mut self, node: &Node<G>, best: &Best<G::Move>, window: Window) {
        // A search that left moves out says nothing about the position itself.
        if node.has_excluded_move || N::ROOT && self.line_index > 0 {
            return;
        }
        let bound = window.bound_of(best.score);
        let entry = Entry {
            mv: best.mv.map_or(0, Move::code),
            score: best.score,
            eval: node.statics.map_or(Score::DRAW, |statics| statics.raw),
            depth: node.depth,
            bound,
            tt_pv: node.tt_pv,
        };
        self.table.store(node.position.key(), self.ply, entry);

        let (Some(Statics { eval, .. }), Some(correction)) = (node.statics, self.parameters().correction) else {
            return;
        };
        let contradicts_eval = bound != if best.score > eval { Bound::Upper } else { Bound::Lower };
        if contradicts_eval && !best.mv.is_some_and(|mv| node.position.is_noisy(mv)) {
            let context = self.context(0);
            let bonus = (best.score.0 - eval.0) * node.depth / correction.bonus_divisor;
            self.history.update_correction(node.position, context, bonus);
        }
    }
}
