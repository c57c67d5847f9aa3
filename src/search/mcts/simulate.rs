//! One simulation: select, expand, appraise, back up.

use super::bounds::Bounds;
use super::node::{Node, WIN};
use super::selection::{self, DynamicKomi};
use super::tree::Tree;
use crate::model::{AMAF_CODES, LeafQuery, Mcts, Move, Path, Random, Repetition, Score, Value};
use crate::search::Task;

/// One thread's means of simulating.
pub struct Simulator<'a, G: Mcts> {
    tree: &'a Tree,
    task: &'a Task<'a, G>,
    lines: usize,
    /// A proof needs its whole tree, so holding nodes back would only delay it.
    is_thrifty: bool,
    /// Its sequel begins at the root.
    query: LeafQuery<G::Move>,
    path: Path,
    /// The nodes of this simulation, from the root down.
    trail: Vec<&'a Node>,
    /// The deepest ply of the tree that this thread has been to.
    pub seldepth: usize,
}

impl<'a, G: Mcts> Simulator<'a, G> {
    pub fn new(task: &'a Task<'a, G>, tree: &'a Tree, lines: usize, random: Random) -> Self {
        let (path, is_thrifty) = (task.path.clone(), !super::seeks_proof(task.goal));
        Self { tree, task, lines, is_thrifty, query: LeafQuery::new(random), path, trail: Vec::new(), seldepth: 1 }
    }

    pub fn simulate(&mut self) {
        let mut position = self.task.root.clone();
        let (leaf, value) = self.descend(&mut position);
        // Another thread may have proved the last open child, and not yet told the parent.
        let is_news = if leaf.children().is_empty() {
            self.path.outcome(&position).is_some_and(|outcome| leaf.narrow(Bounds::exactly(Score::of(outcome, 0))))
        } else {
            self.prove(self.trail.len() - 1)
        };
        if is_news {
            (0..self.trail.len() - 1).rev().take_while(|&ply| self.prove(ply)).count();
        }
        let value = match value {
            Some(value) => value,
            // Its bounds will correct the share, and only a guided search asks for the lead.
            None if leaf.bounds().is_exact() && !G::HAS_POLICY => Value::default(),
            None => position.evaluate_leaf(&mut self.query),
        };
        self.back_up(value);
    }

    /// Follows the most urgent moves to the edge of the tree, which may grow by one sibling group.
    /// Also returns the value there, if it came with the priors.
    fn descend(&mut self, position: &mut G) -> (&'a Node, Option<Value>) {
        let mut node = self.tree.root();
        loop {
            let is_growing = node.children().is_empty() && self.is_ripe(node, position) && node.claim();
            let value = if is_growing { self.expand(node, position) } else { None };
            let child = if value.is_none() { self.select(node) } else { None };
            node.enter();
            self.trail.push(node);
            let Some(child) = child else { return (node, value) };
            let mv = position.decode(child.code()).expect("a child was made from a legal move");
            if G::HAS_POLICY {
                self.query.amaf_moves.push(G::counts_for_amaf(mv).then_some(mv));
            }
            self.path.advance(position, mv);
            node = child;
        }
    }

    fn is_ripe(&self, leaf: &Node, position: &G) -> bool {
        let wait = self.task.parameters().uct.expansion_visits as u32;
        let thrift = if self.is_thrifty { self.tree.thrift() } else { 1 };
        leaf.own().playouts() >= (wait * thrift).max(thrift - 1)
            && !self.tree.is_full()
            && self.path.outcome(position).is_none()
    }

    fn expand(&mut self, leaf: &Node, position: &G) -> Option<Value> {
        let (ply, mover) = (self.trail.len(), position.mover());
        let is_wanted = |mv| !self.task.bans.iter().any(|ban| ban.covers(ply, mover, mv));
        let Some(puct) = self.task.parameters().puct else {
            let mut moves = self.path.moves(position);
            self.query.random.shuffle(&mut moves);
            let wanted: Vec<_> = moves.iter().filter(|&&mv| is_wanted(mv)).map(|mv| (mv.code(), 0.0)).collect();
            self.tree.expand(leaf, &wanted, wanted.len() < moves.len());
            return None;
        };
        let (value, ranked) = self.query.consult(position, &position.moves());
        // Superko takes long to check, so only the moves that are kept pay for it.
        let legal =
            ranked.iter().filter(|&&(mv, _)| is_wanted(mv) && !self.path.forbids(position, &position.after(mv)));
        let width = if self.is_thrifty { puct.width as usize } else { usize::MAX };
        let kept: Vec<_> = legal.take(width).map(|&(mv, prior)| (mv.code(), prior)).collect();
        self.tree.expand(leaf, &kept, kept.len() == width || !self.task.bans.is_empty());
        Some(value)
    }

    fn select(&self, node: &Node) -> Option<&'a Node> {
        let uct = self.task.parameters().uct;
        let Some(puct) = self.task.parameters().puct else {
            return self.most_urgent(node, selection::ucb1(uct, node.own()));
        };
        let lead = self.tree.root().lead();
        let komi = DynamicKomi {
            par: if self.trail.len().is_multiple_of(2) { -lead } else { lead },
            wide: self.task.root.wide_lead(),
        };
        self.most_urgent(node, selection::puct(uct, puct, node, komi))
    }

    /// Among the children that could still change the node's value.
    #[inline(always)]
    fn most_urgent(&self, node: &Node, urgency: impl Fn(&Node) -> f32) -> Option<&'a Node> {
        let assured = node.bounds().lower;
        let (mut best, mut highest) = (None, f32::MIN);
        for child in self.tree.children(node) {
            let bounds = child.bounds();
            if bounds == Bounds::UNKNOWN || bounds.for_parent().could_beat(assured) {
                let urgency = urgency(child);
                if urgency > highest {
                    (best, highest) = (Some(child), urgency);
                }
            }
        }
        best
    }

    fn prove(&self, ply: usize) -> bool {
        self.tree.prove(self.trail[ply], if ply == 0 { self.lines } else { 1 })
    }

    /// Credits the trail with a value, which is for the mover at its end, and retraces it.
    fn back_up(&mut self, Value { share, mut lead }: Value) {
        const NOBODY: u8 = 2;
        let mut points = (share * WIN as f32).round() as u32;
        // For each move, the parity of the first ply at which it was made, from the current one on.
        let mut first_by = [NOBODY; AMAF_CODES];
        self.seldepth = self.seldepth.max(self.trail.len() - 1);
        while let Some(node) = self.trail.pop() {
            let ply = self.trail.len();
            if G::HAS_POLICY {
                for (later, mv) in self.query.amaf_moves.drain(ply..).enumerate().rev() {
                    mv.into_iter().for_each(|mv| first_by[usize::from(mv.code())] = ((ply + later) % 2) as u8);
                }
                let was_made = |child: &&Node| first_by[usize::from(child.code())] == (ply % 2) as u8;
                self.tree.children(node).iter().filter(was_made).for_each(|child| child.update_rave(points));
                lead = -lead;
                node.update_lead(lead);
            }
            points = WIN - node.bounds().correct(points);
            node.reward(points);
            if ply > 0 && G::REPETITION != Repetition::Impossible {
                self.path.pop();
            }
        }
    }
}
