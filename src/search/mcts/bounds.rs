//! What is proven about a node: Cazenave and Saffidine, "Score Bounded Monte-Carlo Tree Search"
//! (2010), which extends the solver of Winands, Björnsson and Saito (2008) to draws and margins.

use super::node::WIN;
use crate::model::{Outcome, Score};

/// The true value lies between these. A forced win counts as exact as soon as one is found, so
/// its distance is that of a line which works, and a shorter one may exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: Score,
    pub upper: Score,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { lower: Score(-Score::INFINITE.0), upper: Score::INFINITE };

    pub fn exactly(score: Score) -> Self {
        Self { lower: score, upper: score }
    }

    /// The bounds of a node, from those of its `moves`. They are exact once the best `lines` moves are exact.
    pub fn of_choice(moves: impl Iterator<Item = Self> + Clone, lines: usize) -> Self {
        let lowers = moves.clone().map(|bounds| bounds.lower);
        let lower = if lines == 1 {
            lowers.max()
        } else {
            let mut lowers: Vec<_> = lowers.collect();
            lowers.sort_unstable();
            lowers.into_iter().nth_back(lines - 1)
        };
        let lower = lower.unwrap_or(Self::UNKNOWN.lower);
        match moves.filter(|bounds| bounds.could_beat(lower)).map(|bounds| bounds.upper).max() {
            Some(upper) if !lower.is_win() => {
                Self { lower: if lower.is_loss() { Self::UNKNOWN.lower } else { lower }, upper }
            }
            _ => Self::exactly(lower),
        }
    }

    pub fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// Whether more search might show a value above `score`.
    pub fn could_beat(self, score: Score) -> bool {
        !self.is_exact() && self.upper > score
    }

    pub fn within(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The same bounds for the player who moved here.
    pub fn for_parent(self) -> Self {
        if self.is_exact() {
            Self::exactly(-self.lower.seen_from_root(1))
        } else {
            Self { lower: -self.upper, upper: -self.lower }
        }
    }

    /// A simulation's `points`, raised or lowered to what best play is known to give.
    pub fn correct(self, points: u32) -> u32 {
        points.max(points_for(self.lower.0)).min(points_for(self.upper.0))
    }

    pub fn outcome(self) -> Option<Outcome> {
        self.is_exact().then(|| match self.lower {
            Score::DRAW => Outcome::Draw,
            score if score.is_win() => Outcome::Win,
            score if score.is_loss() => Outcome::Loss,
            Score(lead) => Outcome::Margin(lead),
        })
    }

    pub fn pack(self) -> u32 {
        bytemuck::must_cast([self.lower.0 as i16, self.upper.0 as i16])
    }

    pub fn unpack(packed: u32) -> Self {
        let [lower, upper] = bytemuck::must_cast::<_, [i16; 2]>(packed);
        Self { lower: Score(lower.into()), upper: Score(upper.into()) }
    }
}

/// The points for a game that ends with this `lead`.
pub fn points_for(lead: i32) -> u32 {
    (lead.signum() + 1) as u32 * WIN / 2
}
