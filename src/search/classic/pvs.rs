//! Principal variation search: Scout's idea inside alpha-beta. The first move gets the whole
//! window and the others a null one, to be searched again only if they beat it.
//!
//! Tony Marsland and Murray Campbell, "Parallel Search of Strongly Ordered Game Trees", 1982.

use super::{Explorer, Halt, alphabeta};
use crate::model::{Bound, Score, Tactics, Window};

pub fn search<G: Tactics>(tree: &mut Explorer<G>, window: Window) -> Result<Score, Halt> {
    // The bet on the first move pays only where the order is good.
    if tree.is_below_stored_levels() {
        return alphabeta::search(tree, window);
    }
    if let Some(score) = tree.known_value(window)? {
        return Ok(score);
    }
    let mut best = -Score::INFINITE;
    for (index, mv) in tree.moves().into_iter().enumerate() {
        let open = window.raised_to(best);
        let first_try = if index == 0 { open } else { Window::above(open.alpha) };
        let mut score = -tree.visit(mv, |child| search(child, -first_try))?;
        if index > 0 && open.bound_of(score) == Bound::Exact && !tree.is_last_ply() {
            // The probe gave a lower bound, so the value cannot lie beneath it.
            score = -tree.visit(mv, |child| search(child, -open.raised_to(score - 1)))?;
        }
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
