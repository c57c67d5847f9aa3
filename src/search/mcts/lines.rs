//! Reading the best moves and their lines out of the tree.

use std::cmp::Reverse;

use super::node::Node;
use super::tree::Tree;
use crate::model::{Depth, Mcts, Score};
use crate::search::Line;

/// The children of `node`, best first: by what is proven, then by their playouts, then by their priors.
pub fn ranked<'a>(tree: &'a Tree, node: &Node) -> Vec<&'a Node> {
    let is_solved = node.bounds().is_exact();
    // Other threads go on writing, and a sort needs keys that hold still.
    let snapshot = |child: &'a Node| (child, child.bounds().for_parent(), child.own());
    let mut children: Vec<_> = tree.children(node).iter().map(snapshot).collect();
    children.sort_by_key(|&(child, bounds, own)| {
        let proven = if is_solved || bounds.lower > Score::DRAW { bounds.lower } else { bounds.upper.min(Score::DRAW) };
        Reverse((proven, own.playouts(), Score::of_win_rate(own.share()), child.prior().to_bits()))
    });
    // A proven draw gets no more playouts, so their number says nothing against it.
    let draw = children.iter().position(|(_, bounds, ..)| bounds.lower == Score::DRAW);
    if let Some(draw) = draw.filter(|_| score(children[0].0) <= Score::DRAW) {
        children[..=draw].rotate_right(1);
    }
    children.into_iter().map(|(child, ..)| child).collect()
}

/// For the player who made the child's move.
fn score(child: &Node) -> Score {
    let bounds = child.bounds().for_parent();
    Score::of_win_rate(child.own().share()).max(bounds.lower).min(bounds.upper)
}

/// The move that is expected from `node`. After an exact value it is the one that gave that value,
/// so a forced win is followed to its end.
pub fn sequel<'a>(tree: &'a Tree, node: &Node) -> Option<&'a Node> {
    let bounds = node.bounds();
    if bounds.is_exact() {
        tree.children(node).iter().find(|child| child.bounds().for_parent() == bounds)
    } else {
        ranked(tree, node).into_iter().next().filter(|child| child.own().playouts() > 0)
    }
}

pub fn best_lines<G: Mcts>(tree: &Tree, root: &G, count: usize, depth: Depth, seldepth: usize) -> Vec<Line<G::Move>> {
    let line = |first: &Node| {
        let (score, mut position) = (score(first), root.clone());
        let follow = |node: &Node| position.decode(node.code()).inspect(|&mv| position.play(mv));
        let moves: Vec<_> = std::iter::successors(Some(first), |node| sequel(tree, node)).map_while(follow).collect();
        Line {
            seldepth: seldepth.max(moves.len()),
            is_proven: first.bounds().is_exact(),
            playouts: first.own().playouts(),
            lead: G::HAS_POLICY.then(|| (100.0 * first.lead()).round() as i32),
            ..Line::exact(depth, score, moves)
        }
    };
    ranked(tree, tree.root()).into_iter().take(count).map(line).collect()
}
