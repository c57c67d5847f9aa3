//! A record, for `trace`, of the tree that df-pn works through but never holds.

use super::{Child, Numbers};

/// A node, whose numbers are for its own mover's question.
pub struct Node {
    /// The code of the move that leads here.
    pub code: u16,
    pub numbers: Numbers,
    /// The table held this node when its parent was last expanded.
    pub is_table_hit: bool,
    /// The node's place in the order of first expansions, from 1.
    pub order: Option<usize>,
    pub children: Vec<usize>,
}

pub struct Record {
    /// The root is first.
    pub nodes: Vec<Node>,
    expansions: usize,
    /// The nodes from the root to the one that is being worked on.
    trail: Vec<usize>,
}

impl Node {
    pub(super) fn new(code: u16, numbers: Numbers, is_table_hit: bool) -> Self {
        Self { code, numbers, is_table_hit, order: None, children: Vec::new() }
    }
}

impl Record {
    pub(super) fn new(root: Numbers) -> Self {
        Self { nodes: vec![Node::new(0, root, false)], expansions: 0, trail: vec![0] }
    }

    fn here(&self) -> usize {
        self.trail.last().copied().unwrap_or(0)
    }

    /// The moves come in the same order at each expansion, but the table may have newer numbers for them.
    pub(super) fn expand(&mut self, children: Vec<Node>) {
        let here = self.here();
        if self.nodes[here].order.is_some() {
            for (index, news) in self.nodes[here].children.clone().into_iter().zip(children) {
                (self.nodes[index].numbers, self.nodes[index].is_table_hit) = (news.numbers, news.is_table_hit);
            }
            return;
        }
        let first = self.nodes.len();
        self.nodes.extend(children);
        self.expansions += 1;
        (self.nodes[here].order, self.nodes[here].children) =
            (Some(self.expansions), (first..self.nodes.len()).collect());
    }

    pub(super) fn descend(&mut self, place: usize) {
        self.trail.push(self.nodes[self.here()].children[place]);
    }

    pub(super) fn ascend(&mut self) {
        let here = self.here();
        self.nodes[here].numbers = self.backed_up(here).unwrap_or(self.nodes[here].numbers);
        self.trail.pop();
    }

    /// Brings the numbers up to the root, from wherever the search has stopped.
    pub(super) fn finish(mut self) -> Self {
        while !self.trail.is_empty() {
            self.ascend();
        }
        self
    }

    /// The numbers that an expanded node's children give it. Any others have come from the table.
    pub fn backed_up(&self, index: usize) -> Option<Numbers> {
        let child = |&child: &usize| Child { mv: (), key: 0, numbers: self.nodes[child].numbers };
        let children: Vec<_> = self.nodes[index].children.iter().map(child).collect();
        (!children.is_empty()).then(|| Numbers::of_parent(&children))
    }
}
