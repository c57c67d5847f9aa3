//! Fits the playouts' pattern table, which is a Bradley-Terry model as in Coulom, "Computing Elo Ratings of Move
//! Patterns in the Game of Go" (2007). The local answers compete with each other, and with a move elsewhere.

use super::games::Games;
use crate::model::maths::exponential;
use crate::model::{Notation, Planar};
use crate::network::planar::Policy;

/// The logit of a pattern that has not been seen.
const UNSEEN: f32 = -3.0;
const RATE: f32 = 0.4;
/// AdaGrad's initial sum of squared gradients, for a new table and for one that continues an earlier table.
const INITIAL_SQUARES: [f32; 2] = [0.1, 100.0];

/// Makes one pass of AdaGrad, whose steps shrink for each pattern as the pattern is seen more often.
pub fn fit<G: Planar + Notation>(games: &Games<G>, start: Option<&[u8]>) -> Vec<u8> {
    let logit = |&root: &u8| 2.0 * (f32::from(root).max(0.25) / Policy::EVEN_ROOT as f32).ln();
    let mut logits = start.map_or(vec![UNSEEN; G::PATTERNS], |roots| roots.iter().map(logit).collect());
    let (mut squares, mut answers) = (vec![INITIAL_SQUARES[usize::from(start.is_some())]; G::PATTERNS], Vec::new());
    for game in &games.training {
        let mut position = game.before(0);
        for &played in &game.moves {
            position.each_answer(|mv, pattern| answers.push((mv, pattern, exponential(logits[pattern]))));
            let total = 1.0 + answers.iter().map(|(.., odds)| odds).sum::<f32>();
            for (mv, pattern, odds) in answers.drain(..) {
                let gradient = odds / total - f32::from(mv == played);
                squares[pattern] += gradient * gradient;
                logits[pattern] -= RATE * gradient / squares[pattern].sqrt();
            }
            position.play(played);
        }
    }
    logits.into_iter().map(|logit| (Policy::EVEN_ROOT as f32 * exponential(logit / 2.0)).round() as u8).collect()
}
