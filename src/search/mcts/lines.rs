//! Reading the best moves and their lines out of the tree.

use std::cmp::Reverse;

use super::node::Node;
use super::tree::Tree;
use crate::model::{Depth, Mcts, Score};
use crate::search::Line;

/// The children of `node`, best first: by what is proven, then by visits, win rate and prior.
pub fn ranked<'a>(tree: &'a Tree, node: &Node) -> Vec<&'a Node> {
    let is_solved = node.bounds().is_exact();
    // Other threads go on writing, and a sort needs keys that hold still.
    let snapshot = |child: &'a Node| (child, child.bounds().for_parent(), child.stats());
    let mut children: Vec<_> = tree.children(node).iter().map(snapshot).collect();
    children.sort_by_key(|&(child, bounds, stats)| {
        let proven = if is_solved || bounds.lower > Score::DRAW { bounds.lower } else { bounds.upper.min(Score::DRAW) };
        Reverse((proven, stats.visits(), Score::of_win_rate(stats.win_rate()), child.prior().to_bits()))
    });
    // A proven draw gets no more visits, so their number says nothing against it.
    let draw = children.iter().position(|(_, bounds, ..)| bounds.lower == Score::DRAW);
    if let Some(draw) = draw.filter(|_| score(children[0].0) <= Score::DRAW) {
        children[..=draw].rotate_right(1);
    }
    children.into_iter().map(|(child, ..)| child).collect()
}

/// A child's score, for the player who made its move.
fn score(child: &Node) -> Score {
    let bounds = child.bounds().for_parent();
    Score::of_win_rate(child.stats().win_rate()).max(bounds.lower).min(bounds.upper)
}

/// The next node of the principal variation. After an exact value it is the child that gave that value, so a forced win
/// is followed to its end.
pub fn pv_child<'a>(tree: &'a Tree, node: &Node) -> Option<&'a Node> {
    let bounds = node.bounds();
    if bounds.is_exact() {
        tree.children(node).iter().find(|child| child.bounds().for_parent() == bounds)
    } else {
        ranked(tree, node).into_iter().next().filter(|child| child.stats().visits() > 0)
    }
}

pub fn best_lines<G: Mcts>(tree: &Tree, root: &G, count: usize, depth: Depth, seldepth: usize) -> Vec<Line<G::Move>> {
    let line = |first: &Node| {
        let (score, mut position) = (score(first), root.clone());
        let follow = |node: &Node| position.decode(node.code()).inspect(|&mv| position.play(mv));
        let moves: Vec<_> = std::iter::successors(Some(first), |node| pv_child(tree, node)).map_while(follow).collect();
        Line {
            seldepth: seldepth.max(moves.len()),
            is_proven: first.bounds().is_exact(),
            playouts: first.stats().visits(),
            lead: G::HAS_POLICY.then(|| (100.0 * first.lead()).round() as i32),
            ..Line::exact(depth, score, moves)
        }
    };
    ranked(tree, tree.root()).into_iter().take(count).map(line).collect()
}
