//! Scout: testing whether a move is better is cheaper than finding out how good it is.
//!
//! Judea Pearl, "Asymptotic Properties of Minimax Trees and Game-Searching Procedures", 1980:
//! procedures EVAL and TEST.

use super::{Explorer, Halt};
use crate::model::{Score, Tactics, Window};

pub fn evaluate<G: Tactics>(tree: &mut Explorer<G>) -> Result<Score, Halt> {
    if let Some(score) = tree.known_value(Window::FULL)? {
        return Ok(score);
    }
    let mut best = -Score::INFINITE;
    for (index, mv) in tree.moves().into_iter().enumerate() {
        if index == 0 || improves(tree, mv, best)? {
            best = -tree.visit(mv, evaluate)?;
            tree.update_pv(mv);
        }
    }
    Ok(tree.leave(best, Window::FULL))
}

/// Whether `mv` is worth more than `threshold`: that is, whether it leaves the opponent below `-threshold`.
fn improves<G: Tactics>(tree: &mut Explorer<G>, mv: G::Move, threshold: Score) -> Result<bool, Halt> {
    Ok(!tree.visit(mv, |child| exceeds(child, -threshold - 1))?)
}

/// Pearl's TEST: whether the node is worth more than `threshold`. One such move is enough.
fn exceeds<G: Tactics>(tree: &mut Explorer<G>, threshold: Score) -> Result<bool, Halt> {
    let null_window = Window::above(threshold);
    if let Some(score) = tree.known_value(null_window)? {
        return Ok(score > threshold);
    }
    for mv in tree.moves() {
        if improves(tree, mv, threshold)? {
            tree.update_pv(mv);
            tree.leave(threshold + 1, null_window);
            return Ok(true);
        }
    }
    tree.leave(threshold, null_window);
    Ok(false)
}
