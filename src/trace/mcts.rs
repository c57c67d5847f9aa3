//! The picture of Monte Carlo tree search: visits, win rates, and proofs.

use super::Failure;
use super::cursor::{Cursor, value_text};
use super::picture::{Legend, Node, NodeKind, Picture};
use crate::engine::{Trace, TraceLimits};
use crate::model::for_player;
use crate::model::{Player, Window};
use crate::search::Algorithm;
use crate::search::mcts::Snapshot;

/// `plies` is how deep to draw.
pub fn draw(root: &Cursor, limits: TraceLimits, plies: usize, picture: &mut Picture) -> Result<(), Failure> {
    let Some(Trace::Mcts(tree, notes)) = root.trace(Algorithm::Mcts, Default::default(), limits)? else {
        return Err(picture.too_large());
    };
    Drawing { playouts: tree.playouts, plies, picture }.node(root, None, &tree, 0, true)?;
    let is_solved = tree.bounds.alpha == tree.bounds.beta;
    let mut remarks = vec![
        "%: MAX's share of the points of the playouts through a node. A draw counts half.".to_owned(),
        "An edge is as thick as its visits. A node's first visits are playouts from itself.".into(),
    ];
    remarks.extend(
        picture.mentions("proven").then(|| "proven: the value for MAX with best play, or a bound on it.".into()),
    );
    remarks.extend(notes);
    picture.legend = Legend {
        title: format!("playouts: {}{}", tree.playouts, if is_solved { ", and the root is proven" } else { "" }),
        shapes: root.shapes(),
        highlight: "the line expected",
        kinds: vec![
            (NodeKind::Success, "its value is proven"),
            (NodeKind::Skipped, "not visited"),
            (NodeKind::Unseen, "below that"),
        ],
        remarks,
    };
    Ok(())
}

struct Drawing<'a> {
    playouts: u32,
    plies: usize,
    picture: &'a mut Picture,
}

impl Drawing<'_> {
    fn node(
        &mut self,
        position: &Cursor,
        parent: Option<(usize, String)>,
        tree: &Snapshot,
        ply: usize,
        is_highlighted: bool,
    ) -> Result<(), Failure> {
        let &Snapshot { playouts, share, bounds, .. } = tree;
        let share = if position.mover() == Player::First { share } else { 1.0 - share };
        // A leaf of a written tree keeps its number for a heading.
        let leaf = position.leaf();
        let mut lines = Vec::from_iter(leaf.map(|value| value.to_string()));
        lines.extend((playouts > 0).then(|| format!("{:.0} %", 100.0 * share)));
        lines.push(format!("{playouts} visit{}", if playouts == 1 { "" } else { "s" }));
        if bounds != Window::FULL && leaf.is_none() {
            let [alpha, beta] =
                [bounds.alpha, bounds.beta].map(|end| if end.is_valid() { end.seen_from_root(ply) } else { end });
            lines.push(format!("proven {}", value_text(for_player(position.mover(), Window { alpha, beta }))));
        }
        let node = Node {
            kind: if bounds.alpha == bounds.beta { NodeKind::Success } else { NodeKind::Searched },
            heading: lines.remove(0),
            notes: lines,
            is_highlighted,
            weight: playouts as f32 / self.playouts.max(1) as f32,
            ..position.node(parent, self.picture)?
        };
        let index = self.picture.add(node)?;
        if ply == self.plies {
            return Ok(());
        }
        let mut untried = 0;
        for &code in &position.facts.moves {
            if let Some(child) = tree.children.iter().find(|child| child.code == code) {
                let (mv, after) = position.child(code);
                self.node(&after, Some((index, mv)), child, ply + 1, is_highlighted && tree.expected == Some(code))?;
            } else if position.is_written() {
                position.draw_untried((index, code), NodeKind::Skipped, self.plies - ply - 1, self.picture)?;
            } else {
                untried += 1;
            }
        }
        if tree.children.is_empty() { Ok(()) } else { self.picture.add_rest(index, untried) }
    }
}
