//! When to pass, what to capture first, and when to resign. The search's rules count every stone
//! left on the board as alive, but a controller removes the dead.

use super::replay::PASS;
use crate::engine::{Answer, Variation};
use crate::games::go::{Go, Ownership};

/// The engine resigns below this win rate, if that rests on enough playouts and the board is full enough.
/// The last condition is there because a handicap game looks lost at first.
const RESIGN_WIN_RATE: f32 = 0.04;
const RESIGN_PLAYOUTS: u32 = 200;
const RESIGN_FULLNESS: f32 = 0.35;

pub enum Choice {
    Pass,
    /// These moves are searched, or all moves if the list is empty.
    Search(Vec<String>),
}

/// In a clean-up, dead stones must be captured before a pass.
pub fn choice(position: &Go, mut legal: Vec<String>, follows_pass: bool, cleans_up: bool) -> Choice {
    if let Some(ownership) = cleans_up.then(|| Ownership::of(position)).filter(Ownership::has_dead_enemies) {
        let direct = ownership.cleanup_moves();
        let has_direct = legal.iter().any(|mv| direct.contains(mv));
        legal.retain(|mv| if has_direct { direct.contains(mv) } else { mv != PASS });
        Choice::Search(legal)
    } else if Ownership::if_settled(position, follows_pass).is_some() {
        Choice::Pass
    } else {
        let needless = if cleans_up { Vec::new() } else { position.inside_dead_bent_fours() };
        legal.retain(|mv| !needless.contains(mv));
        Choice::Search(if needless.is_empty() { Vec::new() } else { legal })
    }
}

/// The count must agree with the search, which may have misjudged a seki.
pub fn should_resign(answer: &Answer, position: &Go) -> bool {
    let is_lost = |best: &Variation| best.playouts >= RESIGN_PLAYOUTS && best.score.win_rate() < RESIGN_WIN_RATE;
    answer.info.variations.first().is_some_and(is_lost)
        && position.fullness() >= RESIGN_FULLNESS
        && Ownership::of(position).is_mover_behind()
}
