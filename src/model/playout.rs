//! What a game may tell Monte Carlo tree search.

use super::{Game, Random, Score};

/// The search's constants for one game.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// Whether playouts play this game better than a depth-limited search, so that `auto` uses them.
    pub is_strongest: bool,
    /// The weight of UCB1's exploration term, for results between 0 and 1.
    pub exploration: f32,
    /// Playouts that start from a leaf before it gets children.
    pub expansion: u32,
    /// Turns RAVE on: at about this many playouts, a move's own results count as much as those
    /// of the playouts that made it later. It needs [`super::Move::code`]s below [`Sampling::CODES`].
    pub rave: Option<f32>,
}

impl Sampling {
    pub const CODES: usize = 512;

    /// Plain UCT.
    pub const UCT: Self = Self { is_strongest: false, exploration: 0.7, expansion: 1, rave: None };
}

/// What is believed of a move before any playout, as if it had been tried already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prior {
    pub wins: u32,
    pub losses: u32,
}

/// The defaults play uniformly at random, and know nothing beforehand.
pub trait Playout: Game {
    const SAMPLING: Sampling = Sampling::UCT;

    /// The next move of a playout: a legal one, or `None` exactly when the game is over.
    #[inline]
    fn playout_move(&self, random: &mut Random) -> Option<Self::Move> {
        random.pick(&self.moves())
    }

    /// The plies after which a playout is given up as a draw.
    fn playout_limit(&self) -> usize {
        400
    }

    fn prior(&self, _mv: Self::Move) -> Prior {
        Prior::default()
    }

    /// Whether making this move later says something about making it now, as RAVE assumes.
    fn is_timeless(_mv: Self::Move) -> bool {
        true
    }
}

/// A search by playouts scores a position by its share of their points: from -1000 for none to
/// 1000 for all.
impl Score {
    const ALL_POINTS: f32 = 1000.0;

    pub fn of_share(share: f32) -> Self {
        Self(((2.0 * share - 1.0) * Self::ALL_POINTS).round() as i32)
    }

    pub fn share(self) -> f32 {
        ((self.0 as f32 / Self::ALL_POINTS + 1.0) / 2.0).clamp(0.0, 1.0)
    }
}
