//! Further solutions of a puzzle with loops.
//!
//! A search that skips the states it has seen finds only one way to each. Every other loopless
//! solution follows a known one for a while and then turns off it, so each turning is searched in
//! its own right, with the states before it barred (the partition of Yen, 1971).

use super::Quest;
use super::walk::{Halt, Walk};
use crate::model::PuzzleState;

pub fn search<P: PuzzleState>(walk: &mut Walk<P>, quest: Quest) -> Result<(), Halt> {
    let root = walk.puzzle.state();
    quest.order.search(walk, 1)?;
    // For each solution, the first step at which it may be left: earlier turnings are its parent's.
    let mut first_turnings = vec![0; walk.solutions.len()];
    let mut index = 0;
    while index < walk.solutions.len() && walk.solutions.len() < quest.solutions {
        resume(walk, root, 0);
        follow(walk, quest, index, &mut first_turnings)?;
        index += 1;
    }
    Ok(())
}

/// Searches the turnings off one solution. A state that led nowhere from one turning stays marked
/// for the later ones, which bar even more. So all the failures together cost one search.
fn follow<P: PuzzleState>(
    walk: &mut Walk<P>,
    quest: Quest,
    index: usize,
    first_turnings: &mut Vec<usize>,
) -> Result<(), Halt> {
    let (mut barred, mut turnings) = (Vec::new(), Vec::new());
    walk.seen.clear();
    for depth in 0..walk.solutions[index].steps.len() {
        let (here, onward) = (walk.puzzle.state(), walk.solutions[index].steps[depth]);
        barred.push(here);
        walk.mark();
        if depth >= first_turnings[index] {
            walk.puzzle.expand(&mut turnings);
        }
        for turning in turnings.drain(..).filter(|&turning| turning != onward) {
            let known = walk.solutions.len();
            walk.take(turning);
            quest.order.search(walk, known + 1)?;
            if walk.solutions.len() >= quest.solutions {
                return Ok(());
            } else if walk.solutions.len() > known {
                first_turnings.push(depth + 1);
                walk.seen.clear();
                barred.iter().for_each(|&state| _ = walk.seen.insert(state));
            }
            resume(walk, here, depth);
        }
        walk.take(onward);
    }
    Ok(())
}

fn resume<P: PuzzleState>(walk: &mut Walk<P>, state: Option<u32>, depth: usize) {
    walk.path.truncate(depth);
    state.into_iter().for_each(|state| walk.puzzle.jump_to(state));
}
