//! Which moves must be played out before a static score can be believed.

use super::{Game, Outcome};

/// The defaults describe a game without captures.
pub trait Quiescence: Game {
    /// Whether a move changes the static score so much that quiescence must play it out.
    fn is_noisy(&self, _mv: Self::Move) -> bool {
        false
    }

    fn each_noisy(&self, _visit: impl FnMut(Self::Move)) {}

    fn each_quiet(&self, visit: impl FnMut(Self::Move)) {
        self.each_move(visit);
    }

    /// The mover must answer something (a check, a compulsory capture), so may not stand pat.
    fn is_forced(&self) -> bool {
        false
    }

    /// [`Game::outcome`] where that is cheap. The search finds the other ends by having no move.
    fn obvious_outcome(&self) -> Option<Outcome> {
        self.outcome()
    }

    /// Whether the exchange that a move starts nets its mover at least `threshold`.
    fn exchange_reaches(&self, _mv: Self::Move, threshold: i32) -> bool {
        threshold <= 0
    }
}
