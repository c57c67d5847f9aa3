//! The evaluator of a game that accepts weights on patterns as well as an NNUE.

use std::sync::Arc;

use super::{Accumulators, FromWeights, Shape, Weights};
use crate::model::{Evaluator, Features, Notation, Score};

/// Scores a game's positions by pattern tables or a pattern network. Neither keeps any state between positions.
pub trait PatternEvaluator<G: Features + Notation>: Sized + Send + Sync {
    /// `weights` have the game's shape, and are not an NNUE.
    fn new(weights: Weights) -> Self;

    fn weights(&self) -> Weights;

    fn score(&self, position: &G) -> Score;

    /// A game whose weights are slow to prepare can keep the result.
    fn embedded() -> NnueOrPatterns<G, Self> {
        NnueOrPatterns::parse_embedded()
    }
}

pub enum NnueOrPatterns<G, P> {
    Nnue(Accumulators<G>),
    Patterns(Arc<P>),
}

impl<G: Features + Notation, P: PatternEvaluator<G>> NnueOrPatterns<G, P> {
    fn of(weights: Weights) -> Self {
        match weights {
            Weights::Network(network) => Self::Nnue(Accumulators::new(network)),
            patterns => Self::Patterns(P::new(patterns).into()),
        }
    }

    pub fn parse_embedded() -> Self {
        match G::NETWORK {
            [] => Self::Nnue(Accumulators::create(None)),
            bytes => Self::of(Weights::from_bytes(bytes, Shape::of::<G>()).expect("the embedded weights are valid")),
        }
    }
}

/// Deriving this would ask that `P` can be cloned too.
impl<G: Clone, P> Clone for NnueOrPatterns<G, P> {
    fn clone(&self) -> Self {
        match self {
            Self::Nnue(network) => Self::Nnue(network.clone()),
            Self::Patterns(patterns) => Self::Patterns(Arc::clone(patterns)),
        }
    }
}

impl<G: Features + Notation, P: PatternEvaluator<G> + 'static> Evaluator<G> for NnueOrPatterns<G, P> {
    #[inline(always)]
    fn reset(&mut self) {
        if let Self::Nnue(network) = self {
            network.reset();
        }
    }

    #[inline(always)]
    fn push(&mut self, parent: &G, mv: Option<G::Move>, child: &G) {
        if let Self::Nnue(network) = self {
            network.push(parent, mv, child);
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Self::Nnue(network) = self {
            network.pop();
        }
    }

    #[inline]
    fn evaluate(&mut self, position: &G) -> Score {
        match self {
            Self::Nnue(network) => network.evaluate(position),
            Self::Patterns(patterns) => patterns.score(position),
        }
    }

    fn bucket(&self, position: &G) -> usize {
        position.bucket()
    }
}

impl<G: Features + Notation, P: PatternEvaluator<G>> FromWeights for NnueOrPatterns<G, P> {
    const SHAPE: Option<Shape> = Some(Shape::of::<G>());

    fn create(custom: Option<Weights>) -> Self {
        custom.map_or_else(P::embedded, Self::of)
    }

    fn weights(&self) -> Option<Weights> {
        Some(match self {
            Self::Nnue(network) => network.network(),
            Self::Patterns(patterns) => patterns.weights(),
        })
    }
}
