//! Further solutions of a puzzle with loops.
//!
//! A search that skips the states it has seen finds only one way to each. Every other loopless solution follows a known
//! one for a while and then leaves it by another step, called a spur. So each spur is searched separately, with the
//! states before it barred (Yen's algorithm, 1971).

use super::walk::{Halt, Walk};
use crate::model::PuzzleState;

pub fn search<P: PuzzleState>(walk: &mut Walk<P>) -> Result<(), Halt> {
    let (root, query) = (walk.puzzle.state(), walk.query);
    query.order.search(walk, 1)?;
    // For each solution, the first step that may have a spur. Earlier spurs belong to the solution that it came from.
    let mut first_spurs = vec![0; walk.solutions.len()];
    let mut index = 0;
    while index < walk.solutions.len() && walk.solutions.len() < query.solutions {
        resume(walk, root, 0);
        follow(walk, index, &mut first_spurs)?;
        index += 1;
    }
    Ok(())
}

/// Searches the spurs of one solution. A state that led nowhere from one spur stays marked for the later ones, which
/// bar even more, so all the failures together cost one search.
fn follow<P: PuzzleState>(walk: &mut Walk<P>, index: usize, first_spurs: &mut Vec<usize>) -> Result<(), Halt> {
    let (mut barred, mut spurs) = (Vec::new(), Vec::new());
    walk.seen.clear();
    for depth in 0..walk.solutions[index].steps.len() {
        let (here, onward) = (walk.puzzle.state(), walk.solutions[index].steps[depth]);
        barred.push(here);
        walk.mark();
        if depth >= first_spurs[index] {
            walk.puzzle.expand(&mut spurs);
        }
        for spur in spurs.drain(..).filter(|&spur| spur != onward) {
            let known = walk.solutions.len();
            walk.take(spur);
            walk.query.order.search(walk, known + 1)?;
            if walk.solutions.len() >= walk.query.solutions {
                return Ok(());
            } else if walk.solutions.len() > known {
                first_spurs.push(depth + 1);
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
