//! Negamax: minimax in one function, since my best score is the worst that I can leave you.
//!
//! Donald Knuth and Ronald Moore, "An Analysis of Alpha-Beta Pruning", 1975: procedure F.

use super::{Explorer, Halt};
use crate::model::{Score, Tactics, Window};

pub fn search<G: Tactics>(tree: &mut Explorer<G>) -> Result<Score, Halt> {
    if let Some(score) = tree.known_value(Window::FULL)? {
        return Ok(score);
    }
    let mut best = -Score::INFINITE;
    for mv in tree.moves() {
        let score = -tree.visit(mv, search)?;
        if score > best {
            best = score;
            tree.update_pv(mv);
        }
    }
    Ok(tree.leave(best, Window::FULL))
}
