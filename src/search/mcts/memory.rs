//! What lasts from one move to the next: the subtree of the new root, and the cache of evaluations.

use std::time::Duration;

use super::bounds::Bounds;
use super::cache::Cache;
use super::node::{Node, Stats};
use super::tree::Tree;
use crate::model::{LeafQuery, Mcts, Move, Notation, Path, Random, Score, Style, Value};
use crate::search::Task;
use crate::table::{OutOfMemory, Retained};

/// How far the game may have moved on since the last search.
const PLIES_AHEAD: usize = 2;
/// How long keeping the tree may hold up the answer to a `stop`.
const REROOT_GRACE: Duration = Duration::from_millis(10);
/// The cache takes one part in this many of the memory. It then holds about as many evaluations as the tree does.
const CACHE_ONE_IN: usize = 8;

pub struct Memory<G> {
    pub tree: Tree,
    /// Only a game with a policy has a cache.
    pub cache: Option<Cache>,
    /// The position at the tree's root, and the path to it.
    origin: Option<(G, Path)>,
}

impl<G: Mcts> Retained for Memory<G> {
    fn forget(&mut self) {
        self.origin = None;
        self.cache.iter_mut().for_each(Cache::clear);
    }
}

impl<G: Mcts + Notation> Memory<G> {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        let cache_bytes = G::HAS_POLICY.then_some(bytes / CACHE_ONE_IN);
        let tree = Tree::within(bytes - cache_bytes.unwrap_or(0))?;
        Ok(Self { tree, cache: cache_bytes.map(Cache::within).transpose()?, origin: None })
    }

    pub fn warm_up(&mut self) {
        self.tree.warm_up();
        self.cache.iter_mut().for_each(Cache::warm_up);
    }

    /// Makes the next search start a new tree.
    pub fn forget_tree(&mut self) {
        self.origin = None;
    }

    /// Readies the tree for `task`, so that its root has a child for each of the task's moves.
    pub fn prepare(&mut self, task: &Task<G>) -> &Self {
        // A search with bans neither reuses a tree nor leaves one, because the bans shape it.
        let origin = self.origin.take().filter(|_| task.bans.is_empty());
        self.origin = task.bans.is_empty().then(|| (task.root.clone(), task.path.clone()));
        let tree = &self.tree;
        let new_root = origin.and_then(|(position, mut path)| self.find(task, tree.root(), &position, &mut path, 0));
        match new_root.filter(|new_root| self.is_reusable(new_root, task.moves)) {
            Some(new_root) => {
                let control = task.control;
                let is_late = || {
                    control.time_left().is_some_and(|left| left < 4 * control.elapsed())
                        || control.is_interrupted() && control.elapsed() > REROOT_GRACE
                };
                tree.reroot(new_root, is_late);
            }
            None => tree.clear(),
        }
        // A tree that grew for play may have left a proof no room, or have left moves out.
        if super::seeks_proof(task.goal) && (tree.hashfull() > 500 || G::HAS_POLICY) {
            tree.clear();
        }
        if tree.root().children().len() < task.moves.len() {
            let (value, moves) = Self::root_moves(task);
            tree.expand(tree.root(), &moves, false);
            if tree.root().children().is_empty() {
                tree.clear();
                tree.expand(tree.root(), &moves, false);
            }
            // The first-play urgency and the dynamic komi both start from the root's own evaluation.
            value.into_iter().for_each(|value| tree.root().add_own_value(value));
        }
        tree.root().set_incomplete(false);
        Self::mark_endings(tree, task);
        // The root's bounds depend on how many lines are wanted.
        tree.root().forget_bounds();
        tree.prove(tree.root(), task.line_count());
        self
    }

    /// The root's value if that comes with the priors, and the codes and priors of its moves.
    fn root_moves(task: &Task<G>) -> (Option<Value>, Vec<(u16, f32)>) {
        let (mut moves, mut random) = (task.moves.to_vec(), Random::new(task.seed));
        if G::HAS_POLICY {
            let (value, ranked) = LeafQuery::new(random).evaluate_with_priors(task.root, &moves);
            return (Some(value), ranked);
        }
        random.shuffle(&mut moves);
        (None, moves.into_iter().map(|mv| (mv.code(), 0.0)).collect())
    }

    /// The node at or below `node` that stands for the task's root. Proofs depend on the path and
    /// on counters that a key leaves out, so these must be the same too.
    fn find<'a>(
        &'a self,
        task: &Task<G>,
        node: &'a Node,
        position: &G,
        path: &mut Path,
        ply: usize,
    ) -> Option<&'a Node> {
        let text = |position: &G| position.text(Style::default());
        if position.key() == task.root.key() && path == task.path && text(position) == text(task.root) {
            return Some(node);
        } else if ply == PLIES_AHEAD {
            return None;
        }
        path.push(position);
        let mut grown = self.tree.children(node).iter().filter(|child| !child.children().is_empty());
        let found = grown
            .find_map(|child| self.find(task, child, &position.after(position.decode(child.code())?), path, ply + 1));
        path.pop();
        found
    }

    fn is_reusable(&self, new_root: &Node, moves: &[G::Move]) -> bool {
        let children = self.tree.children(new_root);
        new_root.stats().visits() < Stats::MOST_VISITS / 2
            && (children.len() == moves.len() || new_root.is_incomplete())
            && children.iter().all(|child| moves.iter().any(|mv| mv.code() == child.code()))
    }

    /// However short the search, it must not overlook a move that ends the game.
    fn mark_endings(tree: &Tree, task: &Task<G>) {
        let path = task.child_path();
        for child in tree.children(tree.root()) {
            if let Some(outcome) = task.root.decode(child.code()).and_then(|mv| path.outcome(&task.root.after(mv))) {
                child.narrow(Bounds::exactly(Score::of(outcome, 0)));
            }
        }
    }
}
