//! Static evaluation.

use super::{Game, Score, Tactics};

/// One thread's static evaluator. It is told of each move that is made or unmade, so that it can update incrementally.
pub trait Evaluator<G: Game>: Clone + Send + Sync + 'static {
    /// Starts again from a new root.
    fn reset(&mut self) {}

    /// Makes `mv`, or a null move, which leads from `parent` to `child`.
    fn push(&mut self, _parent: &G, _mv: Option<G::Move>, _child: &G) {}

    /// Unmakes the last move.
    fn pop(&mut self) {}

    /// The score of the position reached, for its mover.
    fn evaluate(&mut self, position: &G) -> Score;

    /// Which of a network's buckets scores `position`.
    fn bucket(&self, _position: &G) -> usize {
        0
    }
}

/// Evaluates by the game's [`Tactics::heuristic`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Stateless;

impl<G: Tactics> Evaluator<G> for Stateless {
    #[inline]
    fn evaluate(&mut self, position: &G) -> Score {
        Score::estimate(position.heuristic())
    }
}
