//! One simulation: selection, expansion, evaluation and backup.

use super::bounds::Bounds;
use super::cache::{self, Cache};
use super::memory::Memory;
use super::node::{Node, WIN, points_of};
use super::selection::{self, DynamicKomi};
use super::tree::Tree;
use crate::model::{LeafQuery, Mcts, Move, Path, Random, Repetition, Score, Value};
use crate::search::Task;

/// One thread's state for running simulations.
pub struct Simulator<'a, G: Mcts> {
    tree: &'a Tree,
    /// A search that may need all of a leaf's moves does without the cache.
    cache: Option<&'a Cache>,
    task: &'a Task<'a, G>,
    /// Whether expansion is delayed and narrowed to save memory. That would only slow a proof, which needs its whole
    /// tree.
    limits_growth: bool,
    query: LeafQuery<G::Move>,
    path: Path,
    /// The nodes of this simulation, from the root down.
    visited: Vec<&'a Node>,
    /// The deepest ply of the tree that this thread has been to.
    pub seldepth: usize,
}

impl<'a, G: Mcts> Simulator<'a, G> {
    pub fn new(task: &'a Task<'a, G>, Memory { tree, cache, .. }: &'a Memory<G>, random: Random) -> Self {
        let (path, limits_growth) = (task.path.clone(), !super::seeks_proof(task.goal));
        let (cache, query) = (cache.as_ref().filter(|_| limits_growth && task.bans.is_empty()), LeafQuery::new(random));
        Self { tree, cache, task, limits_growth, query, path, visited: Vec::new(), seldepth: 1 }
    }

    /// The simulation begins with the root's child `first`, if there is one.
    pub fn simulate(&mut self, first: Option<&'a Node>) {
        let mut position = self.task.root.clone();
        let (leaf, value) = self.select_leaf(&mut position, first);
        // Another thread may have proved the last open child, and not yet told the parent.
        let is_changed = if leaf.children().is_empty() {
            self.path.outcome(&position).is_some_and(|outcome| leaf.narrow(Bounds::exactly(Score::of(outcome, 0))))
        } else {
            self.prove(self.visited.len() - 1)
        };
        if is_changed {
            (0..self.visited.len() - 1).rev().take_while(|&ply| self.prove(ply)).count();
        }
        let value = match value {
            Some(value) => value,
            // The leaf's bounds will replace the win rate, and only a search with a policy needs the lead.
            None if leaf.bounds().is_exact() && !G::HAS_POLICY => Value::default(),
            None => position.evaluate_leaf(&mut self.query),
        };
        self.back_up(value);
    }

    /// Selection: follows the best children to a leaf, and expands at most one node on the way. Also returns the leaf's
    /// value, if that came with the priors.
    fn select_leaf(&mut self, position: &mut G, mut first: Option<&'a Node>) -> (&'a Node, Option<Value>) {
        let mut node = self.tree.root();
        loop {
            let is_growing = node.children().is_empty() && self.should_expand(node, position) && node.claim_expansion();
            let value = if is_growing { self.expand(node, position) } else { None };
            let child = if value.is_none() { first.take().or_else(|| self.select_child(node)) } else { None };
            node.add_visit();
            self.visited.push(node);
            let Some(child) = child else { return (node, value) };
            let mv = position.decode(child.code()).expect("a child was made from a legal move");
            self.path.advance(position, mv);
            node = child;
        }
    }

    fn should_expand(&self, leaf: &Node, position: &G) -> bool {
        let wait = self.task.parameters().uct.expansion_visits as u32;
        let delay = if self.limits_growth { self.tree.expansion_delay() } else { 1 };
        leaf.stats().visits() >= (wait * delay).max(delay - 1)
            && !self.tree.is_full()
            && self.path.outcome(position).is_none()
    }

    /// Expansion: gives a leaf its children. With a policy, it returns the value that came with their priors.
    fn expand(&mut self, leaf: &Node, position: &G) -> Option<Value> {
        let (ply, mover) = (self.visited.len(), position.mover());
        let is_wanted = |mv| !self.task.bans.iter().any(|ban| ban.covers(ply, mover, mv));
        let Some(puct) = self.task.parameters().puct else {
            let mut moves = self.path.moves(position);
            self.query.random.shuffle(&mut moves);
            let wanted: Vec<_> = moves.iter().filter(|&&mv| is_wanted(mv)).map(|mv| (mv.code(), 0.0)).collect();
            self.tree.expand(leaf, &wanted, wanted.len() < moves.len());
            return None;
        };
        let (value, ranked) = self.cache.and_then(|cache| cache.get(position.key())).unwrap_or_else(|| {
            let evaluation = self.query.evaluate_with_priors(position, &position.moves());
            self.cache.iter().for_each(|cache| cache.put(position.key(), &evaluation));
            evaluation
        });
        // Superko takes long to check, so only the moves that are kept pay for it.
        let is_legal = |mv| is_wanted(mv) && !self.path.forbids(position, &position.after(mv));
        let listed = ranked.len().min(self.cache.map_or(usize::MAX, |_| cache::MOST_MOVES));
        let legal = ranked[..listed].iter().filter(|&&(code, _)| position.decode(code).is_some_and(is_legal));
        let width = if self.limits_growth { puct.width as usize } else { usize::MAX };
        let kept: Vec<_> = legal.take(width).copied().collect();
        let is_cut = kept.len() == width || self.cache.is_some() && listed == cache::MOST_MOVES;
        self.tree.expand(leaf, &kept, is_cut || !self.task.bans.is_empty());
        Some(value)
    }

    fn select_child(&self, node: &Node) -> Option<&'a Node> {
        let uct = self.task.parameters().uct;
        let Some(puct) = self.task.parameters().puct else {
            return self.best_child(node, selection::ucb1(uct, node.stats()));
        };
        let (lead, win_rate) = (self.tree.root().lead(), self.tree.root().stats().win_rate());
        let komi = DynamicKomi {
            even_lead: if self.visited.len().is_multiple_of(2) { -lead } else { lead },
            scale: self.task.root.lead_scale(),
            // In a close game the win rate is the better guide.
            weight: selection::fraction(puct.lead_percent) * (2.0 * win_rate - 1.0).powi(2),
        };
        self.best_child(node, selection::puct(uct, puct, node, komi))
    }

    /// The child with the highest score, among those that could still change the node's value.
    #[inline(always)]
    fn best_child(&self, node: &Node, score_of: impl Fn(&Node) -> f32) -> Option<&'a Node> {
        let assured = node.bounds().lower;
        let (mut best, mut highest) = (None, f32::MIN);
        for child in self.tree.children(node) {
            let bounds = child.bounds();
            if bounds == Bounds::UNKNOWN || bounds.for_parent().could_beat(assured) {
                let score = score_of(child);
                if score > highest {
                    (best, highest) = (Some(child), score);
                }
            }
        }
        best
    }

    fn prove(&self, ply: usize) -> bool {
        self.tree.prove(self.visited[ply], if ply == 0 { self.task.line_count() } else { 1 })
    }

    /// Backup: adds a value, which is for the mover at the leaf, to each visited node from the leaf up.
    fn back_up(&mut self, Value { share: win_rate, mut lead }: Value) {
        let mut points = points_of(win_rate);
        self.seldepth = self.seldepth.max(self.visited.len() - 1);
        while let Some(node) = self.visited.pop() {
            let ply = self.visited.len();
            if G::HAS_POLICY {
                lead = -lead;
                node.update_lead(lead);
            }
            points = WIN - node.bounds().correct(points);
            node.add_points(points);
            if ply > 0 && G::REPETITION != Repetition::Impossible {
                self.path.pop();
            }
        }
    }
}
