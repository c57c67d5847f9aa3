//! Keeping the useful part of the tree from one move to the next.

use std::time::Duration;

use super::bounds::Bounds;
use super::node::{Node, Tally};
use super::tree::Tree;
use crate::model::{LeafQuery, Mcts, Move, Notation, Path, Random, Score, Style};
use crate::search::Task;
use crate::table::{OutOfMemory, Retained};

/// How far the game may have moved on since the last search.
const PLIES_AHEAD: usize = 2;
/// How long keeping the tree may hold up the answer to a `stop`.
const PATIENCE: Duration = Duration::from_millis(10);

pub struct Memory<G> {
    tree: Tree,
    /// Where the tree's root stands.
    origin: Option<(G, Path)>,
}

impl<G: Mcts> Retained for Memory<G> {
    fn forget(&mut self) {
        self.origin = None;
    }
}

impl<G: Mcts + Notation> Memory<G> {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { tree: Tree::within(bytes)?, origin: None })
    }

    pub fn warm_up(&mut self) {
        self.tree.warm_up();
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The tree for `task`: its root has a child for each of the task's moves.
    pub fn prepare(&mut self, task: &Task<G>, lines: usize) -> &Tree {
        // A tree that bans have shaped suits no other search, nor another this one.
        let origin = self.origin.take().filter(|_| task.bans.is_empty());
        self.origin = task.bans.is_empty().then(|| (task.root.clone(), task.path.clone()));
        let tree = &self.tree;
        let heir = origin.and_then(|(position, mut path)| self.find(task, tree.root(), &position, &mut path, 0));
        match heir.filter(|heir| self.suits(heir, task.moves)) {
            Some(heir) => {
                let control = task.control;
                let is_late = || {
                    control.time_left().is_some_and(|left| left < 4 * control.elapsed())
                        || control.is_interrupted() && control.elapsed() > PATIENCE
                };
                tree.reroot(heir, is_late);
            }
            None => tree.clear(),
        }
        // A tree that grew for play may have left a proof no room, or have left moves out.
        if super::seeks_proof(task.goal) && (tree.hashfull() > 500 || G::HAS_POLICY) {
            tree.clear();
        }
        if tree.root().children().len() < task.moves.len() {
            let moves = Self::root_moves(task);
            tree.expand(tree.root(), &moves, false);
            if tree.root().children().is_empty() {
                tree.clear();
                tree.expand(tree.root(), &moves, false);
            }
        }
        tree.root().set_partial(false);
        Self::mark_endings(tree, task);
        // The root's bounds depend on how many lines are wanted.
        tree.root().forget_bounds();
        tree.prove(tree.root(), lines);
        tree
    }

    /// Their codes and priors.
    fn root_moves(task: &Task<G>) -> Vec<(u16, f32)> {
        let (mut moves, mut random) = (task.moves.to_vec(), Random::new(task.seed));
        if G::HAS_POLICY {
            let (_, ranked) = LeafQuery::new(random).consult(task.root, &moves);
            return ranked.into_iter().map(|(mv, prior)| (mv.code(), prior)).collect();
        }
        random.shuffle(&mut moves);
        moves.into_iter().map(|mv| (mv.code(), 0.0)).collect()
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

    fn suits(&self, heir: &Node, moves: &[G::Move]) -> bool {
        let children = self.tree.children(heir);
        heir.own().playouts() < Tally::MOST_PLAYOUTS / 2
            && (children.len() == moves.len() || heir.has_excluded_move())
            && children.iter().all(|child| moves.iter().any(|mv| mv.code() == child.code()))
    }

    /// However short the search, it must not overlook a move that ends the game.
    fn mark_endings(tree: &Tree, task: &Task<G>) {
        let mut path = task.path.clone();
        path.push(task.root);
        for child in tree.children(tree.root()) {
            if let Some(outcome) = task.root.decode(child.code()).and_then(|mv| path.outcome(&task.root.after(mv))) {
                child.narrow(Bounds::exactly(Score::of(outcome, 0)));
            }
        }
    }
}
