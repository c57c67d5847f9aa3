//! Scores, and the windows and bounds that searches put around them.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use super::{Game, Outcome};

/// Plies left to search.
pub type Depth = i32;

/// The longest line that a depth-limited search follows.
pub const MAX_PLY: usize = 250;

/// A value for the player to move. It fits 16 bits.
///
/// Its size tells its kind:
///
/// | Up to | Band |
/// |---|---|
/// | [`Score::MAX_ESTIMATE`] | estimates, and final margins |
/// | `MAX_TABLEBASE` | results that a tablebase knows, without their mates |
/// | `WIN` | mates: the nearer the higher, in plies from the root of the search |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const MAX_ESTIMATE: Self = Self(25_000);
    pub const INFINITE: Self = Self(Self::WIN + 1);
    const MAX_TABLEBASE: i32 = 30_000;
    /// What a tablebase's nearest win is reported as, since clients know only `cp` and `mate`.
    const REPORTED_TABLEBASE: i32 = 20_000;
    const WIN: i32 = 32_000;

    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE.0, Self::MAX_ESTIMATE.0))
    }

    pub const fn win_at(ply: usize) -> Self {
        debug_assert!(Self::WIN - ply as i32 > Self::MAX_TABLEBASE);
        Self(Self::WIN - ply as i32)
    }

    pub const fn loss_at(ply: usize) -> Self {
        Self(-Self::win_at(ply).0)
    }

    /// A tablebase's `result` of 1, 0 or -1. A win at a smaller `distance` scores higher, but stays below every mate.
    pub fn of_tablebase(result: i32, distance: usize) -> Self {
        let size = Self::MAX_TABLEBASE - distance as i32;
        debug_assert!(result.abs() <= 1 && size > Self::MAX_ESTIMATE.0);
        Self(result * size)
    }

    pub fn of(outcome: Outcome, ply: usize) -> Self {
        match outcome {
            Outcome::Loss => Self::loss_at(ply),
            Outcome::Draw => Self::DRAW,
            Outcome::Win => Self::win_at(ply),
            Outcome::Margin(lead) => {
                debug_assert!(Self(lead).is_estimate());
                Self(lead)
            }
        }
    }

    /// How a game with this exact value ends.
    pub fn outcome<G: Game>(self) -> Outcome {
        match self.0.signum() {
            _ if G::ENDS_IN_MARGIN => Outcome::Margin(self.0),
            1 => Outcome::Win,
            0 => Outcome::Draw,
            _ => Outcome::Loss,
        }
    }

    /// Whether the score lies in one of the bands, as the infinite bounds of a window do not.
    pub fn is_valid(self) -> bool {
        self.0.abs() <= Self::WIN
    }

    pub fn is_estimate(self) -> bool {
        self.0.abs() <= Self::MAX_ESTIMATE.0
    }

    /// The score as it is reported to a client.
    pub fn reported(self, largest_margin: i32) -> Self {
        if self.is_estimate() {
            Self(self.0.clamp(-largest_margin, largest_margin))
        } else if self.is_decisive() {
            self
        } else {
            self - self.0.signum() * (Self::MAX_TABLEBASE - Self::REPORTED_TABLEBASE)
        }
    }

    /// Whether a [`Score::reported`] stands for a mate or for a tablebase's win.
    pub fn is_reported_win(self) -> bool {
        self.0 > Self::REPORTED_TABLEBASE - (Self::MAX_TABLEBASE - Self::MAX_ESTIMATE.0)
    }

    pub fn is_win(self) -> bool {
        self.0 > Self::MAX_TABLEBASE
    }

    pub fn is_loss(self) -> bool {
        self.0 < -Self::MAX_TABLEBASE
    }

    /// Whether the score is a loss, by a mate or by a tablebase.
    pub(crate) fn is_known_loss(self) -> bool {
        self < -Self::MAX_ESTIMATE
    }

    /// Whether the score is a mate for either side.
    pub fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// Plies until a forced win or loss.
    pub fn plies_to_end(self) -> Option<usize> {
        self.is_decisive().then(|| (Self::WIN - self.0.abs()).max(0) as usize)
    }

    /// The mover's own moves until a forced win (positive) or loss (negative).
    pub fn moves_to_end(self) -> Option<i32> {
        self.plies_to_end().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    /// Counts a mate's distance from the node at `ply` and not from the root, since a table entry may be met at another
    /// ply.
    pub fn seen_from_node(self, ply: usize) -> Self {
        if self.is_decisive() { self + ply as i32 * self.0.signum() } else { self }
    }

    /// The inverse of [`Score::seen_from_node`].
    pub fn seen_from_root(self, ply: usize) -> Self {
        if self.is_decisive() { self - ply as i32 * self.0.signum() } else { self }
    }
}

/// Writes the score as UCI does, such as `cp 12` or `mate -1`.
impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.moves_to_end() {
            Some(moves) => write!(formatter, "mate {moves}"),
            None => write!(formatter, "cp {}", self.0),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// The open interval in which a search must give an exact score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    pub fn is_valid(self) -> bool {
        Self::FULL.alpha <= self.alpha && self.alpha < self.beta && self.beta <= Self::FULL.beta
    }

    pub fn is_null(self) -> bool {
        self.alpha + 1 == self.beta
    }

    /// The null window that asks: is the score above `alpha`?
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The null window that asks: does the score reach `beta`?
    pub fn below(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// This window once a move worth `score` is in hand.
    pub fn raised_to(self, score: Score) -> Self {
        Self { alpha: self.alpha.max(score), ..self }
    }

    /// What a search in this window has learned when it returns `score`.
    pub fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score <= self.alpha {
            Bound::Upper
        } else {
            Bound::Exact
        }
    }
}

/// The same window as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// Whether a `score` with this bound answers a search in `window`.
    pub fn settles(self, score: Score, window: Window) -> bool {
        match self {
            Self::Lower => score >= window.beta,
            Self::Upper => score <= window.alpha,
            Self::Exact => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mate_distances_count_the_movers_own_moves() {
        assert_eq!(Score::win_at(1).moves_to_end(), Some(1));
        assert_eq!(Score::win_at(4).moves_to_end(), Some(2));
        assert_eq!(Score::loss_at(2).moves_to_end(), Some(-1));
        assert_eq!(Score::loss_at(0).moves_to_end(), Some(0));
        assert_eq!(Score::MAX_ESTIMATE.moves_to_end(), None);
    }

    #[test]
    fn the_bands_rise_in_order_and_a_tablebase_win_is_reported_as_an_estimate() {
        let (far, near) = (Score::of_tablebase(1, 2000), Score::of_tablebase(1, 0));
        assert!([Score::estimate(i32::MAX), far, near, Score::win_at(2 * MAX_PLY)].is_sorted_by(|a, b| a < b));
        assert!([far, near, -far].iter().all(|score| !score.is_estimate() && !score.is_decisive()));
        assert_eq!(
            [Score::of_tablebase(-1, 7), Score(-31), Score(-70), Score::win_at(3)].map(|score| score.reported(64)),
            [Score(-19_993), Score(-31), Score(-64), Score::win_at(3)]
        );
    }

    #[test]
    fn a_stored_win_keeps_its_distance_from_the_node() {
        assert_eq!(Score::win_at(9).seen_from_node(4).seen_from_root(6), Score::win_at(11));
        assert_eq!(Score::loss_at(9).seen_from_node(4).seen_from_root(2), Score::loss_at(7));
        assert_eq!(Score(50).seen_from_node(4), Score(50));
    }
}
