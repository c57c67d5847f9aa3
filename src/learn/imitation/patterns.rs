//! The playouts' table: a Bradley-Terry model, as in Coulom, "Computing Elo Ratings of Move Patterns
//! in the Game of Go" (2007). The local answers compete with each other, and with any move elsewhere.

use super::examples::Games;
use crate::model::maths::exponential;
use crate::model::{Notation, Planar};
use crate::network::planar::Policy;

/// The logit of a pattern that has not been seen.
const UNSEEN: f32 = -3.0;
const RATE: f32 = 0.4;
/// The squared slopes that a pattern starts with: a new one, and one that an earlier table stands for.
const EXPERIENCE: [f32; 2] = [0.1, 100.0];

/// One pass of AdaGrad, whose steps shrink for each pattern as it is seen more often.
pub fn fit<G: Planar + Notation>(games: &Games<G>, start: Option<&[u8]>) -> Vec<u8> {
    let logit = |&root: &u8| 2.0 * (f32::from(root).max(0.25) / Policy::EVEN_ROOT as f32).ln();
    let mut logits = start.map_or(vec![UNSEEN; G::PATTERNS], |roots| roots.iter().map(logit).collect());
    let (mut squares, mut answers) = (vec![EXPERIENCE[usize::from(start.is_some())]; G::PATTERNS], Vec::new());
    for game in &games.studied {
        let mut position = game.before(0);
        for &played in &game.moves {
            position.each_answer(|mv, pattern| answers.push((mv, pattern, exponential(logits[pattern]))));
            let total = 1.0 + answers.iter().map(|(.., odds)| odds).sum::<f32>();
            for (mv, pattern, odds) in answers.drain(..) {
                let slope = odds / total - f32::from(mv == played);
                squares[pattern] += slope * slope;
                logits[pattern] -= RATE * slope / squares[pattern].sqrt();
            }
            position.play(played);
        }
    }
    logits.into_iter().map(|logit| (Policy::EVEN_ROOT as f32 * exponential(logit / 2.0)).round() as u8).collect()
}
