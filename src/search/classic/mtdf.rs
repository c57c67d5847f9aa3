//! MTD(f): closes in on the value with null-window searches alone, starting from a guess. It
//! always has the table, without which each pass would repeat the last one's work.
//!
//! Aske Plaat, Jonathan Schaeffer, Wim Pijls and Arie de Bruin, "Best-First Fixed-Depth Minimax
//! Algorithms", 1996.

use super::{Explorer, Halt, alphabeta};
use crate::model::{Score, Tactics, Window};

pub fn search<G: Tactics>(tree: &mut Explorer<G>, mut guess: Score) -> Result<Score, Halt> {
    let (mut lower, mut upper) = (-Score::INFINITE, Score::INFINITE);
    let mut line = Vec::new();
    while lower < upper {
        let beta = guess.max(lower + 1);
        guess = alphabeta::search(tree, Window::below(beta))?;
        if guess < beta {
            upper = guess;
        } else {
            lower = guess;
            // Only a pass that fails high shows a move to be good, and it shows no more than that.
            line = tree.line()[..1].to_vec();
        }
    }
    Ok(tree.set_root_pv(guess, line))
}
