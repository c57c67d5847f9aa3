//! The heads, which turn the network's outputs at each cell into a policy, an ownership, a score and a value.
//!
//! The score and the value are sums over the cells. The network therefore plays on a board of any size, and it need not be
//! told the komi.

use super::vector::Floats;
use crate::model::maths::{exponential, logistic};

/// The lanes of a cell's output. The first two are the logits of a move there, and of the reply.
pub const MOVE: usize = 0;
pub const REPLY: usize = 1;
/// The logit of the mover's owning the cell at the end.
pub const OWNER: usize = 2;
/// The mean of this lane is the logit of a pass.
pub const PASS: usize = 3;
/// These two are added to the owner's logit, when the cells are summed for the score and for the median.
pub const SCORE: usize = 4;
pub const MEDIAN: usize = 5;
/// The logarithm of the weight that the cell's uncertainty has in the variance of the score.
pub const VARIANCE: usize = 6;
pub const USED_LANES: usize = 7;

/// The lanes of the score and the median are scaled down by this. A step that moves every cell's logit at once would
/// otherwise move their sum by many points.
pub const SHIFT_SCALE: f32 = 0.1;
/// The variance of a position in which every cell's owner is sure.
const LEAST_VARIANCE: f32 = 0.0625;

/// Turns a logit into an ownership, from -1 for the opponent to 1 for the mover.
#[inline(always)]
pub fn ownership(logit: f32) -> f32 {
    2.0 * logistic(logit) - 1.0
}

/// What a cell adds to the variance of the score.
#[inline(always)]
pub fn variance(owner: f32, output: &Floats) -> f32 {
    0.25 * (1.0 - owner * owner) * exponential(output.0[VARIANCE].min(8.0))
}

/// See [`Prediction::spread`].
pub fn spread(variance: f32) -> f32 {
    (LEAST_VARIANCE + variance).sqrt()
}

/// What the network expects of a position, for the mover. Leads are in cells, and leave the komi out.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The logit of a move on each cell, and then that of a pass.
    pub logits: Vec<f32>,
    pub owners: Vec<f32>,
    /// The mean lead at the end of the game.
    pub score: f32,
    /// The lead that is as likely to be exceeded as not.
    pub median: f32,
    /// The lead over the komi that is worth one logit of the win rate.
    pub spread: f32,
}

impl Prediction {
    pub fn of(outputs: &[Floats]) -> Self {
        let lane = |lane: usize| outputs.iter().map(move |output| output.0[lane]);
        let lead =
            |shift| lane(OWNER).zip(lane(shift)).map(|(logit, shift)| ownership(logit + SHIFT_SCALE * shift)).sum();
        let owners: Vec<_> = lane(OWNER).map(ownership).collect();
        let spread = spread(owners.iter().zip(outputs).map(|(&owner, output)| variance(owner, output)).sum());
        let logits = lane(MOVE).chain([lane(PASS).sum::<f32>() / outputs.len() as f32]).collect();
        Self { logits, owners, score: lead(SCORE), median: lead(MEDIAN), spread }
    }

    /// The logit of the win rate, if the mover needs a lead of more than `komi`.
    pub fn win_logit(&self, komi: f32) -> f32 {
        (self.median - komi) / self.spread
    }
}
