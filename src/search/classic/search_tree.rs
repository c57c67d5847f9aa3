//! A record of a searched tree, which orders the moves of a deeper search or is drawn by `trace`.

use crate::model::{Bound, Score, Window, best_first};

/// What happened at a node, beyond what its value shows. Scores are for its mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Entered(Window),
    /// The table answered that visit.
    TableHit,
    StoodPat(Score),
}

/// One pass of a search, for `trace` to draw.
pub struct Trace {
    pub tree: SearchTree,
    /// The events in order, each with the index of its node.
    pub events: Vec<(usize, Event)>,
    /// The codes of the best line.
    pub line: Vec<u16>,
    pub leaves: u64,
}

#[derive(Clone, Debug)]
pub struct Visit {
    /// The codes of the moves that were tried, and where their nodes are. Nodes lie in order of first visit.
    pub children: Vec<(u16, usize)>,
    /// What the search has shown of the value, for the node's mover.
    pub lower: Score,
    pub upper: Score,
}

#[derive(Clone, Debug)]
pub struct SearchTree {
    /// The root is first.
    pub visits: Vec<Visit>,
}

impl SearchTree {
    const UNSEEN: Visit = Visit { children: Vec::new(), lower: Window::FULL.alpha, upper: Window::FULL.beta };

    pub(super) fn new() -> Self {
        Self { visits: vec![Self::UNSEEN] }
    }

    /// An upper estimate of the memory in use, since a growing vector may be half empty.
    pub(super) fn bytes(&self) -> usize {
        self.visits.len() * 2 * (size_of::<Visit>() + 2 * size_of::<(u16, usize)>())
    }

    pub fn child(&self, parent: usize, mv: u16) -> Option<usize> {
        self.visits[parent].children.iter().find(|child| child.0 == mv).map(|child| child.1)
    }

    pub(super) fn enter(&mut self, parent: usize, mv: u16) -> usize {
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

    /// Adds what a node's children show of its value. `is_complete` says whether they are all its moves.
    pub(super) fn back_up(&mut self, index: usize, is_complete: bool) {
        let children = || self.visits[index].children.iter().map(|&(_, child)| &self.visits[child]);
        let assured = children().map(|child| -child.upper).max();
        let possible = children().map(|child| -child.lower).max().filter(|_| is_complete);
        assured.into_iter().for_each(|score| self.note(index, score, Bound::Lower));
        possible.into_iter().for_each(|score| self.note(index, score, Bound::Upper));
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
