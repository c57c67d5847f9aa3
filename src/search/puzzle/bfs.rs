//! Breadth-first search (Moore, 1959): its first solution has the fewest steps.

use std::iter::successors;

use super::walk::{Halt, Walk};
use crate::model::{PuzzleState, PuzzleStatus};
use crate::runtime::dispose_of;

/// Nodes are kept in the order of their discovery, so one list is both the queue and the tree.
#[derive(Clone, Copy)]
struct Node<S> {
    parent: u32,
    /// The state's number, in a puzzle that numbers its states.
    state: u32,
    /// The step that leads here. The root has none.
    step: Option<S>,
}

pub fn search<P: PuzzleState>(walk: &mut Walk<P>, wanted: usize) -> Result<(), Halt> {
    if !walk.mark() {
        return Ok(());
    }
    let root = walk.puzzle.state();
    let mut nodes = vec![Node { parent: 0, state: root.unwrap_or(0), step: None }];
    let end = sweep(walk, wanted, &mut nodes);
    let bytes = size_of_val(&nodes[..]);
    dispose_of(nodes, bytes);
    end
}

fn sweep<P: PuzzleState>(walk: &mut Walk<P>, wanted: usize, nodes: &mut Vec<Node<P::Step>>) -> Result<(), Halt> {
    let root = walk.puzzle.state();
    let (mut depth, mut next_level) = (walk.path.len(), 1);
    let mut steps = Vec::new();
    let mut index = 0;
    while index < nodes.len() {
        if index == next_level {
            (depth, next_level) = (depth + 1, nodes.len());
        }
        walk.visit(depth, size_of_val(&nodes[..]))?;
        match root {
            Some(_) => walk.puzzle.jump_to(nodes[index].state),
            None => travel(walk, nodes, index.saturating_sub(1), index)?,
        }
        if walk.puzzle.expand(&mut steps) == PuzzleStatus::Solved
            && walk.record([&walk.path[..], &steps_to(nodes, index)].concat()) >= wanted
        {
            break;
        }
        let parent = u32::try_from(index).map_err(|_| Halt::Full)?;
        for step in steps.drain(..) {
            let state = root.and_then(|_| state_after(&mut walk.puzzle, step));
            if walk.seen.insert(state) {
                nodes.push(Node { parent, state: state.unwrap_or(0), step: Some(step) });
            }
        }
        index += 1;
    }
    Ok(())
}

fn state_after<P: PuzzleState>(puzzle: &mut P, step: P::Step) -> Option<u32> {
    puzzle.take(step);
    let state = puzzle.state();
    puzzle.take_back(step);
    state
}

fn steps_to<S: Copy>(nodes: &[Node<S>], index: usize) -> Vec<S> {
    let ancestors = successors(Some(nodes[index]), |node| Some(nodes[node.parent as usize]));
    let mut steps: Vec<_> = ancestors.map_while(|node| node.step).collect();
    steps.reverse();
    steps
}

/// Goes from one node to another by way of their nearest common ancestor.
fn travel<P: PuzzleState>(
    walk: &mut Walk<P>,
    nodes: &[Node<P::Step>],
    mut from: usize,
    mut to: usize,
) -> Result<(), Halt> {
    let mut descent = Vec::new();
    while from != to {
        // A parent precedes its children, so the later node cannot be the ancestor.
        if from > to {
            nodes[from].step.into_iter().for_each(|step| walk.puzzle.take_back(step));
            from = nodes[from].parent as usize;
        } else {
            descent.extend(nodes[to].step);
            to = nodes[to].parent as usize;
        }
    }
    descent.into_iter().rev().try_for_each(|step| {
        walk.puzzle.take(step);
        walk.settle()
    })
}
