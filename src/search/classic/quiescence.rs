//! The cure for the horizon effect: a leaf is scored only once its captures are played out.
//!
//! Claude Shannon, "Programming a Computer for Playing Chess", 1950: the type B strategy.

use super::{Explorer, Halt};
use crate::model::{MoveList, Score, Tactics, Window, best_first};

pub fn search<G: Tactics>(tree: &mut Explorer<G>, window: Window) -> Result<Score, Halt> {
    let position = tree.position();
    let mut moves = MoveList::<G>::new();
    if position.is_forced() {
        moves = position.moves();
    } else {
        position.each_noisy(|mv| moves.push(mv));
    }
    best_first(&mut moves, |&mv| position.move_score(mv));
    // Unless forced, the mover may decline every capture and stand pat.
    let mut best = if position.is_forced() { -Score::INFINITE } else { tree.stand_pat() };
    for mv in moves {
        if best >= window.beta {
            break;
        }
        let score = -tree.visit(mv, |child| child.known_value(-window.raised_to(best)))?.unwrap_or_default();
        if score > best {
            best = score;
            tree.update_pv(mv);
        }
    }
    Ok(best)
}
