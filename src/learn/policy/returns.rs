//! The targets of the ownership, the score and the win rate, which are λ-returns (Sutton, 1988).
//!
//! The end of a game says little about a position a hundred moves before it. What the network predicts a few moves later
//! has far less noise, and already knows the outcome of those moves.

use crate::model::maths::logistic;
use crate::network::planar::{Prediction, heads};

/// A component with less weight than this is dropped from the mixture.
const NEGLIGIBLE: f32 = 0.01;

/// One logistic distribution in a mixture.
#[derive(Clone, Copy, Debug)]
struct Component {
    weight: f32,
    median: f32,
    spread: f32,
}

/// A weighted mean of later predictions and of the game's end, for one player. Leads leave the komi out.
#[derive(Clone, Debug)]
pub struct Return {
    pub owners: Vec<f32>,
    pub score: f32,
    /// The distribution of the final lead.
    mixture: Vec<Component>,
}

impl Return {
    pub fn of_ending(owners: Vec<f32>) -> Self {
        let (score, doubt) = (owners.iter().sum(), owners.iter().map(|owner| 1.0 - owner * owner).sum::<f32>());
        Self {
            owners,
            score,
            mixture: vec![Component { weight: 1.0, median: score, spread: heads::spread(doubt / 4.0) }],
        }
    }

    pub fn of_prediction(Prediction { owners, score, median, spread, .. }: Prediction) -> Self {
        Self { owners, score, mixture: vec![Component { weight: 1.0, median, spread }] }
    }

    /// The same return with each cell's value taken from its `source`, and for the other player if `sign` is -1.
    pub fn seen(&self, sign: f32, source: impl Fn(usize) -> usize) -> Self {
        Self {
            owners: (0..self.owners.len()).map(|cell| sign * self.owners[source(cell)]).collect(),
            score: sign * self.score,
            mixture: self.mixture.iter().map(|&part| Component { median: sign * part.median, ..part }).collect(),
        }
    }

    /// Keeps the share `kept` of this return, and takes the rest from `other`.
    pub fn blend(&mut self, other: &Self, kept: f32) {
        let owners = self.owners.iter_mut().zip(&other.owners);
        owners.chain([(&mut self.score, &other.score)]).for_each(|(own, other)| *own = other + kept * (*own - other));
        self.mixture.iter_mut().for_each(|part| part.weight *= kept);
        self.mixture.extend(other.mixture.iter().map(|&part| Component { weight: part.weight * (1.0 - kept), ..part }));
        self.mixture.retain(|part| part.weight >= NEGLIGIBLE);
    }

    /// Shifts the whole distribution, so that its mean is `score`.
    pub fn shift_to(&mut self, score: f32) {
        self.mixture.iter_mut().for_each(|part| part.median += score - self.score);
        self.score = score;
    }

    /// The chance that the lead exceeds `komi`.
    pub fn win_rate(&self, komi: f32) -> f32 {
        let wins = self.mixture.iter().map(|part| part.weight * logistic((part.median - komi) / part.spread));
        wins.sum::<f32>() / self.mixture.iter().map(|part| part.weight).sum::<f32>()
    }
}
