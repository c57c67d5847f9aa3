//! The nodes, in one block of memory. The root comes first, and each sibling group after its parent.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::bounds::Bounds;
use super::node::Node;
use crate::table::{OutOfMemory, Zeroed};

pub struct Tree {
    nodes: Zeroed<Node>,
    used: AtomicUsize,
    /// A sibling group was refused for lack of room.
    is_full: AtomicBool,
}

impl Tree {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        let addressable = (u32::MAX as usize - 1).saturating_mul(size_of::<Node>());
        let nodes = Zeroed::within(bytes.min(addressable))?;
        Ok(Self { nodes, used: AtomicUsize::new(1), is_full: AtomicBool::new(false) })
    }

    pub fn warm_up(&mut self) {
        self.nodes.warm_up();
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.children()]
    }

    pub fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    pub fn hashfull(&self) -> u32 {
        if self.is_full() { 1000 } else { (self.used.load(Relaxed) as u64 * 1000 / self.nodes.len() as u64) as u32 }
    }

    /// How many times more visits than usual a leaf needs before it is expanded. The factor rises as the tree fills, so
    /// the last of the memory goes to the lines that matter most, and lasts through a far longer search.
    pub fn expansion_delay(&self) -> u32 {
        let free = self.nodes.len() - self.used.load(Relaxed);
        (self.nodes.len() / free.max(1)).min(8).pow(2) as u32
    }

    /// Gives a node one child for each code and prior, if there is room. A child that it has already
    /// keeps its subtree, which then lies before it: only the root may be expanded twice.
    pub fn expand(&self, node: &Node, moves: &[(u16, f32)], is_incomplete: bool) {
        let reserve = |used| Some(used + moves.len()).filter(|&end| end <= self.nodes.len());
        let Ok(first) = self.used.fetch_update(Relaxed, Relaxed, reserve) else {
            self.is_full.store(true, Relaxed);
            return node.set_children(0..0);
        };
        for (child, &(code, prior)) in self.nodes[first..].iter().zip(moves) {
            match self.children(node).iter().find(|old| old.code() == code) {
                Some(old) => child.copy_from(old),
                None => child.reset(code, prior),
            }
        }
        node.set_incomplete(is_incomplete);
        node.set_children(first..first + moves.len());
    }

    /// Brings a node's bounds up to date with its children's. Returns whether they changed.
    pub fn prove(&self, node: &Node, lines: usize) -> bool {
        let moves = self.children(node).iter().map(|child| child.bounds().for_parent());
        node.narrow(Bounds::of_choice(moves.chain(node.is_incomplete().then_some(Bounds::UNKNOWN)), lines))
    }

    pub fn clear(&self) {
        self.root().reset(0, 0.0);
        self.used.store(1, Relaxed);
        self.is_full.store(false, Relaxed);
    }

    /// Makes `new_root` the root, and compacts its descendants over all the other nodes. Sibling groups keep their
    /// order, so each is marked by its parent before the sweep reaches it. If `is_late` becomes true on the way, the
    /// tree is cleared instead.
    pub fn reroot(&self, new_root: &Node, is_late: impl Fn() -> bool) {
        const NODES_BETWEEN_CHECKS: usize = 1 << 14;
        if std::ptr::eq(new_root, self.root()) {
            return;
        }
        let relocate = |node: &Node, index: usize| {
            self.nodes[index].copy_from(node);
            if let Some(first) = self.children(node).first() {
                first.mark(index);
            }
        };
        relocate(new_root, 0);
        let mut kept = 1;
        for index in self.root().children().start..self.used.load(Relaxed) {
            if index % NODES_BETWEEN_CHECKS == 0 && is_late() {
                return self.clear();
            }
            if let Some(parent) = self.nodes[index].marked_parent() {
                let (parent, first) = (&self.nodes[parent], kept);
                for child in self.children(parent) {
                    relocate(child, kept);
                    kept += 1;
                }
                parent.set_children(first..kept);
            }
        }
        self.used.store(kept, Relaxed);
        self.is_full.store(false, Relaxed);
    }
}
