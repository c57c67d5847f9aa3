//! Alpha-beta: once a move is so good that the opponent will avoid this node, the rest are cut.
//!
//! Donald Knuth and Ronald Moore, "An Analysis of Alpha-Beta Pruning", 1975: procedure F2. This is
//! John Fishburn's fail-soft form, whose result outside the window is a bound on the value.

use super::{Explorer, Halt};
use crate::model::{Score, Tactics, Window};

pub fn search<G: Tactics>(tree: &mut Explorer<G>, window: Window) -> Result<Score, Halt> {
    if let Some(score) = tree.known_value(window)? {
        return Ok(score);
    }
    let mut best = -Score::INFINITE;
    for mv in tree.moves() {
        let score = -tree.visit(mv, |child| search(child, -window.raised_to(best)))?;
        if score > best {
            best = score;
            tree.update_pv(mv);
        }
        if best >= window.beta {
            break;
        }
    }
    Ok(tree.leave(best, window))
}
