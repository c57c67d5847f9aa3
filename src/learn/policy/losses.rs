//! The losses of one example, and their gradients with respect to the network's outputs.

use crate::model::maths::{logistic, softmax};
use crate::network::planar::Prediction;
use crate::network::planar::heads::{
    MEDIAN, MOVE, OWNER, PASS, REPLY, SCORE, SHIFT_SCALE, VARIANCE, ownership, variance,
};
use crate::network::planar::vector::Floats;

/// The loss of the move has a weight of 1. The search does not use the reply, which is only an auxiliary target.
pub const REPLY_WEIGHT: f32 = 0.25;
pub const OWNER_WEIGHT: f32 = 8.0;
/// These two are divided by the number of cells. Their gradients point the same way in every cell, and would otherwise
/// drown those of the other losses.
pub const VALUE_WEIGHT: f32 = 10.0;
pub const SCORE_WEIGHT: f32 = 5.0;
/// The loss of the score turns from square to linear at an error of this many points for each line of the board.
const HUBER_POINTS: f32 = 0.4;

/// What a position should predict, all for the mover.
pub struct Targets {
    /// The cells to move on, with their probabilities, the likeliest first. A pass follows the last cell. Whatever
    /// probability is left belongs to the other cells together, so an empty list teaches no move.
    pub moves: Vec<(usize, f32)>,
    /// The cell of the opponent's next move.
    pub reply: Option<usize>,
    /// The ownership of each cell at the end, from -1 to 1.
    pub owners: Vec<f32>,
    /// The lead at the end, without the komi.
    pub score: f32,
    /// Several komis, each with its win rate.
    pub win_rates: Vec<(f32, f32)>,
}

/// Losses and counts, summed over examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub examples: u64,
    /// Examples in which the first choice was the best move.
    pub hits: u64,
    /// This field and the next three are cross-entropy losses.
    pub moves: f64,
    pub replies: f64,
    pub owners: f64,
    pub values: f64,
    /// A pseudo-Huber loss.
    pub scores: f64,
}

/// The cross-entropy of a logit against a probability.
fn cross_entropy(logit: f32, target: f32) -> f32 {
    logit.max(0.0) - target * logit - logistic(logit.abs()).ln()
}

/// Turns `logits` into the gradient of their cross-entropy against `targets`, which it returns.
fn choice_gradient(logits: &mut [f32], targets: &[(usize, f32)]) -> f32 {
    softmax(logits);
    let listed: Vec<_> = targets.iter().map(|&(cell, _)| std::mem::take(&mut logits[cell])).collect();
    let wanted = (1.0 - targets.iter().map(|(_, share)| share).sum::<f32>()).max(0.0);
    let rest = logits.iter().sum::<f32>().max(1e-30);
    logits.iter_mut().for_each(|chance| *chance *= 1.0 - wanted / rest);
    let mut loss = -wanted * rest.ln();
    for (&(cell, share), chance) in targets.iter().zip(listed) {
        logits[cell] = chance - share;
        loss -= share * chance.max(1e-30).ln();
    }
    loss
}

impl Losses {
    pub fn plus(self, other: Self) -> Self {
        Self {
            examples: self.examples + other.examples,
            hits: self.hits + other.hits,
            moves: self.moves + other.moves,
            replies: self.replies + other.replies,
            owners: self.owners + other.owners,
            values: self.values + other.values,
            scores: self.scores + other.scores,
        }
    }

    /// Computes the losses of one example, and writes the gradient of their weighted sum for each output.
    pub fn of(targets: &Targets, prediction: &Prediction, outputs: &[Floats], gradients: &mut [Floats]) -> Self {
        let cells = outputs.len();
        let (mut moves, best) = (prediction.logits.clone(), targets.moves.first().map(|&(cell, _)| cell));
        let is_hit =
            best.is_some_and(|best| moves.iter().enumerate().all(|(cell, &logit)| cell == best || logit < moves[best]));
        let move_loss = choice_gradient(&mut moves, &targets.moves);
        let mut replies: Vec<_> = outputs.iter().map(|output| output.0[REPLY]).collect();
        let reply_loss = targets.reply.map(|reply| choice_gradient(&mut replies, &[(reply, 1.0)]));

        let (mut value_loss, mut of_median, mut of_variance, komis) = (0.0, 0.0, 0.0, targets.win_rates.len() as f32);
        for &(komi, win_rate) in &targets.win_rates {
            let logit = prediction.win_logit(komi);
            let gradient = VALUE_WEIGHT / cells as f32 * (logistic(logit) - win_rate) / (komis * prediction.spread);
            of_median += gradient;
            of_variance -= gradient * logit / (2.0 * prediction.spread);
            value_loss += cross_entropy(logit, win_rate) / komis;
        }
        let huber = HUBER_POINTS * cells.isqrt() as f32;
        let error = (prediction.score - targets.score) / huber;
        let of_score = SCORE_WEIGHT / cells as f32 * error / error.hypot(1.0) / huber;

        let mut owner_loss = 0.0;
        for (cell, (gradients, output)) in gradients.iter_mut().zip(outputs).enumerate() {
            let (logit, owner, target) = (output.0[OWNER], prediction.owners[cell], targets.owners[cell]);
            let slope = |shift: usize| (1.0 - ownership(logit + SHIFT_SCALE * output.0[shift]).powi(2)) / 2.0;
            let mut of = [0.0; _];
            (of[MOVE], of[PASS]) = (moves[cell], moves[cells] / cells as f32);
            of[REPLY] = reply_loss.map_or(0.0, |_| REPLY_WEIGHT * replies[cell]);
            (of[SCORE], of[MEDIAN]) = (of_score * slope(SCORE), of_median * slope(MEDIAN));
            of[VARIANCE] = of_variance * variance(owner, output);
            let of_owner = OWNER_WEIGHT * (owner - target) / (2 * cells) as f32;
            of[OWNER] = of_owner + of[SCORE] + of[MEDIAN] - owner * of[VARIANCE];
            (of[SCORE], of[MEDIAN]) = (SHIFT_SCALE * of[SCORE], SHIFT_SCALE * of[MEDIAN]);
            *gradients = Floats(of);
            owner_loss += cross_entropy(logit, (target + 1.0) / 2.0) / cells as f32;
        }
        Self {
            examples: 1,
            hits: is_hit.into(),
            moves: move_loss.into(),
            replies: reply_loss.unwrap_or(0.0).into(),
            owners: owner_loss.into(),
            values: value_loss.into(),
            scores: (error.hypot(1.0) - 1.0).into(),
        }
    }
}
