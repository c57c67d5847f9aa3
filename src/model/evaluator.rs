//! Static scores.

use super::{Game, Score, Tactics};

/// One thread's judge of positions. It is told of every step, so that it can work incrementally.
pub trait Evaluator<G: Game>: Clone + Send + Sync + 'static {
    /// Starts again from a new root.
    fn reset(&mut self) {}

    /// The search steps from `parent` to `child`: by `mv`, or by a null move.
    fn push(&mut self, _parent: &G, _mv: Option<G::Move>, _child: &G) {}

    /// The search steps back.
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
