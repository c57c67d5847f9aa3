//! SSS*: a best-first search among the maximiser's strategies. It never sees a leaf that
//! alpha-beta would cut, and pays for that in memory.
//!
//! George Stockman, "A Minimax Algorithm Better than Alpha-Beta?", 1979.
//!
//! Each state on the OPEN list is a node, an upper bound on what a strategy through it can be
//! worth (its merit), and whether the node is solved. The state of greatest merit is always next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Explorer, Halt};
use crate::model::{Score, Tactics, Window};
use crate::runtime::{Meter, dispose_of};

/// The states to purge between two looks at the clock.
const PURGE_BATCH: usize = 1024;

/// The child numbers that lead to a node from the root. They sort from left to right.
type Address = Vec<u16>;

#[derive(Clone)]
struct State {
    merit: Score,
    /// The leaf that last lowered the merit. In the end, it closes the principal variation.
    witness: Address,
    is_solved: bool,
}

#[derive(Default)]
struct Open {
    states: BTreeMap<Address, State>,
    /// Ties must go to the leftmost node, or the guarantee against alpha-beta is lost.
    by_merit: BTreeSet<(Reverse<Score>, Address)>,
}

impl Open {
    fn push(&mut self, node: Address, state: State) {
        self.by_merit.insert((Reverse(state.merit), node.clone()));
        self.states.insert(node, state);
    }

    fn pop(&mut self) -> Option<(Address, State)> {
        self.states.remove_entry(&self.by_merit.pop_first()?.1)
    }

    fn purge_below(&mut self, ancestor: &Address, meter: &mut Meter) -> Result<(), Halt> {
        loop {
            let below = self.states.range(ancestor.clone()..).take_while(|(node, _)| node.starts_with(ancestor));
            let batch: Vec<_> =
                below.take(PURGE_BATCH).map(|(node, state)| (Reverse(state.merit), node.clone())).collect();
            for entry in &batch {
                self.states.remove(&entry.1);
                self.by_merit.remove(entry);
            }
            if batch.len() < PURGE_BATCH {
                return Ok(());
            }
            meter.poll()?;
        }
    }
}

fn child(parent: &[u16], number: usize) -> Address {
    [parent, &[number as u16]].concat()
}

fn is_max(node: &[u16]) -> bool {
    node.len().is_multiple_of(2)
}

pub fn search<G: Tactics>(tree: &mut Explorer<G>) -> Result<Score, Halt> {
    // Three addresses on the heap, and a share of two half-full B-trees.
    let state_bytes = 3 * (2 * tree.depth + 24) + 200;
    let mut open = Open::default();
    let score = solve(tree, &mut open, state_bytes);
    let bytes = open.states.len() * state_bytes;
    dispose_of(open, bytes);
    score
}

fn solve<G: Tactics>(tree: &mut Explorer<G>, open: &mut Open, state_bytes: usize) -> Result<Score, Halt> {
    open.push(Address::new(), State { merit: Score::INFINITE, witness: Address::new(), is_solved: false });
    while let Some((node, state)) = open.pop() {
        tree.check_memory(open.states.len() * state_bytes, Halt::OpenListOverflow)?;
        match node.split_last() {
            _ if !state.is_solved => expand(tree, open, node, state)?,
            None => {
                let line = tree.moves_to(&state.witness);
                tree.walk_to(&[]);
                return Ok(tree.set_root_pv(state.merit, line));
            }
            // The best of a MAX node's children is solved, so the others no longer matter.
            Some((_, parent)) if is_max(parent) => {
                open.purge_below(&parent.to_vec(), &mut tree.meter)?;
                tree.note_value(parent, state.merit);
                open.push(parent.to_vec(), state);
            }
            // A MIN node is solved only when all its children are.
            Some((&number, parent)) if usize::from(number) + 1 < tree.walk_to(parent).moves().len() => {
                open.push(child(parent, usize::from(number) + 1), State { is_solved: false, ..state });
            }
            Some((_, parent)) => {
                tree.note_value(parent, -state.merit);
                open.push(parent.to_vec(), state);
            }
        }
    }
    unreachable!("every state taken from OPEN puts one back, until the root is solved")
}

/// A leaf is solved; a MAX node offers all its children, and a MIN node its first.
fn expand<G: Tactics>(tree: &mut Explorer<G>, open: &mut Open, node: Address, state: State) -> Result<(), Halt> {
    let for_max = |score: Score| if is_max(&node) { score } else { -score };
    match tree.walk_to(&node).leaf_value(Window::FULL)?.map(for_max) {
        Some(value) if value < state.merit => {
            open.push(node.clone(), State { merit: value, witness: node, is_solved: true })
        }
        Some(_) => open.push(node, State { is_solved: true, ..state }),
        None => {
            let offered = if is_max(&node) { tree.moves().len() } else { 1 };
            (0..offered).for_each(|number| open.push(child(&node, number), state.clone()));
        }
    }
    Ok(())
}
