//! Depth-first backtracking, with backjumping when the puzzle can learn from a dead end.

use super::walk::{Halt, Walk};
use crate::model::{PuzzleState, PuzzleStatus};

pub fn search<P: PuzzleState>(walk: &mut Walk<P>, wanted: usize) -> Result<(), Halt> {
    // Each step, with the depth of the state that it starts from.
    let mut untried: Vec<(u32, P::Step)> = Vec::new();
    let mut steps = Vec::new();
    loop {
        if walk.mark() {
            let depth = walk.path.len();
            walk.visit(depth, size_of_val(&untried[..]))?;
            let status = walk.puzzle.expand(&mut steps);
            untried.extend(steps.drain(..).rev().map(|step| (depth as u32, step)));
            if status == PuzzleStatus::Solved && walk.record(walk.path.clone()) >= wanted {
                return Ok(());
            }
            if status != PuzzleStatus::Open
                && let Some(kept) = walk.puzzle.learn()
            {
                untried.truncate(untried.partition_point(|&(depth, _)| (depth as usize) < kept));
                walk.back_to(kept);
                continue;
            }
        }
        let Some((depth, step)) = untried.pop() else { return Ok(()) };
        walk.back_to(depth as usize);
        walk.take(step);
    }
}
