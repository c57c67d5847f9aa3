//! A searched tree, kept: to guide a deeper search, or to be drawn.

use crate::model::{Bound, Score, Window, best_first};

#[derive(Clone, Debug)]
pub struct Visit<M> {
    /// The moves that were tried, and where their nodes are. Nodes lie in order of first visit.
    pub children: Vec<(M, usize)>,
    /// What the search has shown of the value, for the node's mover.
    pub lower: Score,
    pub upper: Score,
    /// It was scored without trying its moves: at the horizon, at the game's end or by the table.
    pub is_leaf: bool,
    pub times: u32,
}

#[derive(Clone, Debug)]
pub struct SearchTree<M> {
    /// The root is first.
    pub visits: Vec<Visit<M>>,
}

impl<M: Copy + Eq> SearchTree<M> {
    const UNSEEN: Visit<M> =
        Visit { children: Vec::new(), lower: Window::FULL.alpha, upper: Window::FULL.beta, is_leaf: false, times: 0 };

    pub(super) fn new() -> Self {
        Self { visits: vec![Self::UNSEEN] }
    }

    /// An upper estimate: growing vectors are up to half empty.
    pub(super) fn bytes(&self) -> usize {
        self.visits.len() * 2 * (size_of::<Visit<M>>() + 2 * size_of::<(M, usize)>())
    }

    pub fn child(&self, parent: usize, mv: M) -> Option<usize> {
        self.visits[parent].children.iter().find(|child| child.0 == mv).map(|child| child.1)
    }

    pub(super) fn enter(&mut self, parent: usize, mv: M) -> usize {
        self.child(parent, mv).unwrap_or_else(|| {
            let index = self.visits.len();
            self.visits.push(Self::UNSEEN);
            self.visits[parent].children.push((mv, index));
            index
        })
    }

    pub(super) fn note(&mut self, index: usize, score: Score, bound: Bound) {
        let visit = &mut self.visits[index];
        if bound != Bound::Upper {
            visit.lower = visit.lower.max(score);
        }
        if bound != Bound::Lower {
            visit.upper = visit.upper.min(score);
        }
    }

    /// Puts each node's children in order, the worst for the opponent first.
    pub(super) fn sort(&mut self) {
        for index in 0..self.visits.len() {
            let mut children = std::mem::take(&mut self.visits[index].children);
            best_first(&mut children, |&(_, child)| {
                let Visit { lower, upper, .. } = self.visits[child];
                -if lower == Window::FULL.alpha { upper.0 } else { lower.0 }
            });
            self.visits[index].children = children;
        }
    }
}
