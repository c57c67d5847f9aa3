//! Frontier nodes (depth 1) in a game with no quiescence search. Most nodes are here, and evaluating their children
//! costs less than probing the table or sorting the moves would.

use super::worker::Worker;
use crate::model::{Evaluator, Move, Repetition, Score, Tactics, Window};
use crate::runtime::Stopped;

impl<G: Tactics> Worker<'_, G> {
    pub const HAS_FRONTIER: bool = !G::PARAMETERS.has_quiescence && matches!(G::REPETITION, Repetition::Impossible);

    /// Searches one ply in a null `window`, with the killer move first.
    pub fn search_frontier(&mut self, position: &G, window: Window) -> Result<Score, Stopped> {
        if self.is_selective && window.beta.is_estimate() {
            let eval = self.evaluator.evaluate(position);
            if let Some(score) = self.static_probcut(position, eval, window, 1) {
                return Ok(score);
            }
        }
        let mut moves = position.moves();
        let killer = self.stack(0).killer;
        if let Some(at) = moves.iter().position(|mv| mv.code() == killer) {
            moves.swap(0, at);
        }
        let mut best = -Score::INFINITE;
        for &mv in &moves {
            self.meter.tick()?;
            let child = position.after(mv);
            self.evaluator.push(position, Some(mv), &child);
            let ending = child.outcome().map(|outcome| Score::of(outcome, self.ply + 1));
            best = best.max(-ending.unwrap_or_else(|| self.evaluator.evaluate(&child)));
            self.evaluator.pop();
            if best >= window.beta {
                self.stack(0).killer = mv.code();
                break;
            }
        }
        Ok(best)
    }
}
