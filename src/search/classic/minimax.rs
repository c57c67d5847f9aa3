//! Minimax: one player maximises the score, the other minimises it, and every leaf is seen.
//!
//! Claude Shannon, "Programming a Computer for Playing Chess", 1950.
//!
//! Scores here are always the maximiser's. The explorer's are the mover's, so they change sign
//! at the minimiser's nodes.

use super::{Explorer, Halt};
use crate::model::{Score, Tactics, Window};

pub fn maximise<G: Tactics>(tree: &mut Explorer<G>) -> Result<Score, Halt> {
    if let Some(score) = tree.known_value(Window::FULL)? {
        return Ok(score);
    }
    let mut greatest = -Score::INFINITE;
    for mv in tree.moves() {
        let score = tree.visit(mv, minimise)?;
        if score > greatest {
            greatest = score;
            tree.update_pv(mv);
        }
    }
    Ok(tree.leave(greatest, Window::FULL))
}

fn minimise<G: Tactics>(tree: &mut Explorer<G>) -> Result<Score, Halt> {
    if let Some(score) = tree.known_value(Window::FULL)? {
        return Ok(-score);
    }
    let mut least = Score::INFINITE;
    for mv in tree.moves() {
        let score = tree.visit(mv, maximise)?;
        if score < least {
            least = score;
            tree.update_pv(mv);
        }
    }
    Ok(-tree.leave(-least, Window::FULL))
}
