//! One simulation: select, expand, play out, back up.

use super::bounds::{Bounds, points_for};
use super::node::{Node, WIN};
use super::tree::Tree;
use crate::model::{Move, Path, Playout, Random, Repetition, Sampling, Score};
use crate::search::Task;
use crate::search::parameters::{self as p, hundredths};

/// One thread's means of simulating.
pub struct Simulator<'a, G> {
    tree: &'a Tree,
    root: &'a G,
    lines: usize,
    /// A proof needs its whole tree, so holding nodes back would only delay it.
    is_thrifty: bool,
    random: Random,
    path: Path,
    /// The nodes of this simulation, from the root down.
    trail: Vec<&'a Node>,
    /// For RAVE, the code of the move at each ply of this simulation; 0 where it says nothing.
    codes: Vec<u16>,
    /// The deepest ply of the tree that this thread has been to.
    pub seldepth: usize,
}

impl<'a, G: Playout> Simulator<'a, G> {
    pub fn new<E>(task: &Task<'a, G, E>, tree: &'a Tree, lines: usize, random: Random) -> Self {
        let (root, path, is_thrifty) = (task.root, task.path.clone(), !super::seeks_proof(task.goal));
        Self { tree, root, lines, is_thrifty, random, path, trail: Vec::new(), codes: Vec::new(), seldepth: 1 }
    }

    pub fn simulate(&mut self) {
        let mut position = self.root.clone();
        let leaf = self.descend(&mut position);
        // Another thread may have proved the last open child, and not yet told the parent.
        let is_news = if leaf.children().is_empty() {
            self.path.outcome(&position).is_some_and(|outcome| leaf.narrow(Bounds::exactly(Score::of(outcome, 0))))
        } else {
            self.prove(self.trail.len() - 1)
        };
        if is_news {
            (0..self.trail.len() - 1).rev().take_while(|&ply| self.prove(ply)).count();
        }
        let points = if leaf.bounds().is_exact() { 0 } else { self.play_out(&mut position) };
        self.back_up(points);
    }

    /// Follows the most urgent moves to the edge of the tree, which may grow by one sibling group.
    fn descend(&mut self, position: &mut G) -> &'a Node {
        let mut node = self.tree.root();
        loop {
            if node.children().is_empty() && self.is_ripe(node, position) && node.claim() {
                let mut moves = self.path.moves(position);
                self.random.shuffle(&mut moves);
                self.tree.expand(node, position, &moves);
            }
            node.enter();
            self.trail.push(node);
            let Some(child) = self.select(node) else { return node };
            let mv = position.decode(child.code()).expect("a child was made from a legal move");
            self.record(mv);
            self.path.advance(position, mv);
            node = child;
        }
    }

    fn is_ripe(&self, leaf: &Node, position: &G) -> bool {
        let (playouts, wait) =
            (leaf.own().playouts(), G::SAMPLING.expansion * p::mcts_expansion_percent() as u32 / 100);
        playouts >= wait
            && (!self.is_thrifty || playouts >= wait * self.tree.thrift())
            && !self.tree.is_full()
            && self.path.outcome(position).is_none()
    }

    /// The most urgent child among those that could still change the node's value.
    fn select(&self, node: &Node) -> Option<&'a Node> {
        let assured = node.bounds().lower;
        let exploration = G::SAMPLING.exploration * hundredths(p::mcts_exploration_percent()) as f32;
        let curiosity = exploration * logarithm(node.own().playouts()).sqrt();
        let (mut best, mut highest) = (None, f32::MIN);
        for child in self.tree.children(node) {
            let bounds = child.bounds();
            if bounds == Bounds::UNKNOWN || bounds.for_parent().could_beat(assured) {
                let urgency = Self::urgency(child, curiosity);
                if urgency > highest {
                    (best, highest) = (Some(child), urgency);
                }
            }
        }
        best
    }

    /// UCB1, on a blend of the child's own results and RAVE's, which count for less and less.
    #[inline(always)]
    fn urgency(child: &Node, curiosity: f32) -> f32 {
        let (own, rave) = (child.own(), child.rave());
        let (tried, rave_playouts) = (own.playouts() as f32, rave.playouts() as f32);
        if rave.playouts() == 0 {
            return if own.playouts() == 0 { f32::MAX } else { own.share() + curiosity / tried.sqrt() };
        }
        let equivalence = G::SAMPLING.rave.map(|equivalence| equivalence * hundredths(p::mcts_rave_percent()) as f32);
        let bias = equivalence.map_or(0.0, |equivalence| tried * rave_playouts * (1.0 / equivalence));
        let trust = rave_playouts / (rave_playouts + tried + bias);
        let bonus = if G::SAMPLING.exploration > 0.0 { curiosity / (tried + 1.0).sqrt() } else { 0.0 };
        trust * rave.share() + (1.0 - trust) * own.share() + bonus
    }

    /// The points for the mover of `position`. Repetition is ignored: a playout proves nothing.
    fn play_out(&mut self, position: &mut G) -> u32 {
        let player = position.mover();
        for _ in 0..position.playout_limit() {
            match position.playout_move(&mut self.random) {
                Some(mv) if !position.is_drawn() => {
                    self.record(mv);
                    position.play(mv);
                }
                _ => break,
            }
        }
        let lead = position.outcome().map_or(0, |outcome| outcome.sign());
        points_for(if position.mover() == player { lead } else { -lead })
    }

    #[inline(always)]
    fn record(&mut self, mv: G::Move) {
        if G::SAMPLING.rave.is_some() {
            self.codes.push(if G::is_timeless(mv) { mv.code() } else { 0 });
        }
    }

    fn prove(&self, ply: usize) -> bool {
        self.tree.prove(self.trail[ply], if ply == 0 { self.lines } else { 1 })
    }

    /// Credits the trail with `points`, which are for the mover at its end, and retraces it.
    fn back_up(&mut self, mut points: u32) {
        const NOBODY: u8 = 2;
        // For each move, the parity of the first ply at which it was made, from the current one on.
        let mut first_by = [NOBODY; Sampling::CODES];
        self.seldepth = self.seldepth.max(self.trail.len() - 1);
        while let Some(node) = self.trail.pop() {
            let ply = self.trail.len();
            if G::SAMPLING.rave.is_some() {
                for (later, &code) in self.codes.iter().enumerate().skip(ply).rev() {
                    first_by[usize::from(code)] = (later % 2) as u8;
                }
                self.codes.truncate(ply);
                let was_made = |child: &&Node| first_by[usize::from(child.code())] == (ply % 2) as u8;
                self.tree.children(node).iter().filter(was_made).for_each(|child| child.update_rave(points));
            }
            points = WIN - node.bounds().correct(points);
            node.reward(points);
            if ply > 0 && G::REPETITION != Repetition::Impossible {
                self.path.pop();
            }
        }
    }
}

/// The natural logarithm to within 0.06, read off the bits of a float. The system's own differs
/// between machines in its last digit, and so would the search.
fn logarithm(count: u32) -> f32 {
    let above_one = (count.max(1) as f32).to_bits() - 1f32.to_bits();
    above_one as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
