//! Reading the best moves and their lines out of the tree.

use std::cmp::Reverse;

use super::node::Node;
use super::selection::fraction;
use super::tree::Tree;
use crate::model::parameters::Puct;
use crate::model::{Depth, Mcts, Score};
use crate::search::{Line, Task};

/// A move's lower confidence bound is trusted only if the move has one in this many of the leader's visits.
const LEAST_VISITS_ONE_IN: u32 = 10;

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

/// The rank of the move with the highest lower confidence bound (LCB). In a short search the visits still follow the
/// priors, so a better move that was found late has not caught up.
fn highest_lcb(ranked: &[&Node], puct: Puct) -> Option<usize> {
    let leader = ranked.first().filter(|leader| !leader.bounds().is_exact())?;
    let least_visits = leader.stats().visits().div_ceil(LEAST_VISITS_ONE_IN).max(1);
    let lcb = |(rank, child): (usize, &&Node)| {
        let stats = Some(child.stats()).filter(|stats| stats.visits() >= least_visits)?;
        let lcb = stats.win_rate() - fraction(puct.lcb_percent) / (stats.visits() as f32).sqrt();
        (child.bounds() == leader.bounds()).then_some((rank, lcb))
    };
    ranked.iter().enumerate().rev().filter_map(lcb).max_by(|one, other| one.1.total_cmp(&other.1)).map(|(rank, _)| rank)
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

pub fn best_lines<G: Mcts>(tree: &Tree, task: &Task<G>, depth: Depth, seldepth: usize) -> Vec<Line<G::Move>> {
    let mut moves = ranked(tree, tree.root());
    if let Some(rank) = task.parameters().puct.and_then(|puct| highest_lcb(&moves, puct)) {
        moves[..=rank].rotate_right(1);
    }
    let line = |first: &Node| {
        let (score, mut position) = (score(first), task.root.clone());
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
    moves.into_iter().take(task.line_count()).map(line).collect()
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::super::bounds::Bounds;
    use super::super::node::points_of;
    use super::*;

    fn node(visits: u32, win_rate: f32) -> Node {
        let node = Node::zeroed();
        node.reset(0, 0.0);
        for _ in 0..visits {
            node.add_visit();
            node.add_points(points_of(win_rate));
        }
        node
    }

    #[test]
    fn a_better_move_overtakes_the_leader_once_it_has_enough_visits() {
        let (puct, leader) = (Puct { width: 2, fpu_percent: 0, lead_percent: 0, lcb_percent: 30 }, node(100, 0.5));
        let rank = |rival: &Node| highest_lcb(&[&leader, rival], puct);
        let rivals = [node(25, 0.6), node(25, 0.52), node(5, 1.0), node(100, 0.5)];
        assert_eq!(rivals.each_ref().map(rank), [1, 0, 0, 0].map(Some));
        rivals[0].narrow(Bounds::exactly(Score::of(crate::model::Outcome::Win, 0)));
        assert_eq!(rank(&rivals[0]), Some(0));
    }
}
