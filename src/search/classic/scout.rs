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
            tree.prefer(mv);
        }
    }
    Ok(tree.conclude(best, Window::FULL))
}

/// Whether `mv` is worth more than `bar`: that is, whether it leaves the opponent below `-bar`.
fn improves<G: Tactics>(tree: &mut Explorer<G>, mv: G::Move, bar: Score) -> Result<bool, Halt> {
    Ok(!tree.visit(mv, |child| exceeds(child, -bar - 1))?)
}

/// Whether the node is worth more than `bar`. One move that is settles it.
fn exceeds<G: Tactics>(tree: &mut Explorer<G>, bar: Score) -> Result<bool, Halt> {
    let question = Window::above(bar);
    if let Some(score) = tree.known_value(question)? {
        return Ok(score > bar);
    }
    for mv in tree.moves() {
        if improves(tree, mv, bar)? {
            tree.prefer(mv);
            tree.conclude(bar + 1, question);
            return Ok(true);
        }
    }
    tree.conclude(bar, question);
    Ok(false)
}
