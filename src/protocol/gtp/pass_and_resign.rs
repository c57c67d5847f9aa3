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

/// What a pass would bring about. A pass in reply to a pass ends the game, and the board is then counted as it stands,
/// whatever the search expects from playing on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    PlaysOn,
    Wins,
    Loses,
    /// The count is a draw, or the board is too open for a count.
    Ends,
}

impl Passing {
    pub fn of(position: &Go, follows_pass: bool) -> Self {
        match follows_pass.then(|| Ownership::of(position).lead_of_mover()) {
            None => Self::PlaysOn,
            Some(Some(lead)) if lead > 0.0 => Self::Wins,
            Some(Some(lead)) if lead < 0.0 => Self::Loses,
            Some(_) => Self::Ends,
        }
    }
}

/// In a clean-up, dead stones must be captured before a pass.
pub fn choice(position: &Go, mut legal: Vec<String>, passing: Passing, cleans_up: bool) -> Choice {
    if let Some(ownership) = cleans_up.then(|| Ownership::of(position)).filter(Ownership::has_dead_enemies) {
        let direct = ownership.cleanup_moves();
        let has_direct = legal.iter().any(|mv| direct.contains(mv));
        legal.retain(|mv| if has_direct { direct.contains(mv) } else { mv != PASS });
        Choice::Search(legal)
    } else if Ownership::if_settled(position, passing != Passing::PlaysOn).is_some() {
        Choice::Pass
    } else {
        let mut needless = if cleans_up { Vec::new() } else { position.inside_dead_bent_fours() };
        // The search looks for a way to change the count. If it finds none, a second search may still pass.
        if !cleans_up
            && passing == Passing::Loses
            && let Some(territories) = position.territories_at_end()
        {
            needless.extend(territories.own.into_iter().chain([PASS.into()]));
        }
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
