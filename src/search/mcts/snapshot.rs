//! A copy of the tree, for `trace` to draw.

use super::lines;
use super::node::Node;
use super::tree::Tree;
use crate::model::Window;

pub struct Snapshot {
    /// The code of the move that leads here.
    pub code: u16,
    pub playouts: u32,
    /// The mover's win rate, and the proven bounds on the mover's value.
    pub share: f32,
    pub bounds: Window,
    /// The code of the move that the search expects.
    pub expected: Option<u16>,
    /// The children that have been visited or proven.
    pub children: Vec<Snapshot>,
}

impl Snapshot {
    pub(super) fn of(tree: &Tree, node: &Node) -> Self {
        let is_known = |child: &&Node| child.stats().visits() > 0 || child.bounds().is_exact();
        Self {
            code: node.code(),
            playouts: node.stats().visits(),
            share: 1.0 - node.stats().win_rate(),
            bounds: Window { alpha: node.bounds().lower, beta: node.bounds().upper },
            expected: lines::pv_child(tree, node).map(Node::code),
            children: tree.children(node).iter().filter(is_known).map(|child| Self::of(tree, child)).collect(),
        }
    }
}
