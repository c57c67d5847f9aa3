//! Othello's static evaluation: pattern tables, or an NNUE that `EvalFile` names.

use std::sync::{Arc, LazyLock, OnceLock};

use super::kernels::{Kernels, with_kernels};
use super::patterns::{LAYOUT, Layout, STARTS};
use super::{Othello, Placement};
use crate::model::{Evaluator, Features, Score};
use crate::network::patterns::PatternTables;
use crate::network::{Accumulators, FromWeights, Shape, Weights};

/// A power of two above the number of entries, so that a mask can stand in for a bounds check.
const ROOM: usize = 1 << 18;

static EMBEDDED: LazyLock<Evaluation> = LazyLock::new(|| {
    let weights = Weights::from_bytes(include_bytes!(env!("OTHELLO_NETWORK")), Shape::of::<Othello>());
    Evaluation::of(weights.expect("the embedded weights are valid"))
});

/// The pattern tables, expanded for each stage of the game so that an entry needs one look-up.
pub struct Stages {
    tables: Arc<PatternTables>,
    layout: &'static Layout,
    /// A score for each entry. A stage is filled in when a search first reaches it.
    scores: [OnceLock<Box<[i16; ROOM]>>; Othello::BUCKETS],
}

impl Stages {
    #[cold]
    fn fill(&self, stage: usize) -> Box<[i16; ROOM]> {
        let (weights, mut scores) = (self.tables.stage(stage), bytemuck::zeroed_box::<[i16; ROOM]>());
        scores.iter_mut().zip(&self.layout.weights).for_each(|(score, &weight)| *score = weights[weight as usize]);
        scores
    }

    #[inline(always)]
    fn score(&self, position: &Othello, replies: u64) -> Score {
        let scores = self.scores[position.bucket()].get_or_init(|| self.fill(position.bucket()));
        let entries = self.layout.entries(position.board, [position.legal, replies]);
        let mut sum = 0;
        for (start, entry) in STARTS.iter().zip(&entries) {
            sum += i32::from(scores[(start + usize::from(*entry)) % ROOM]);
        }
        Score::estimate(sum)
    }
}

#[derive(Clone)]
pub enum Evaluation {
    Patterns(Arc<Stages>),
    Network(Accumulators<Othello>),
}

impl Evaluation {
    fn of(weights: Weights) -> Self {
        match weights {
            Weights::Network(network) => Self::Network(Accumulators::new(network)),
            Weights::Patterns(tables) => {
                Self::Patterns(Arc::new(Stages { tables, layout: &LAYOUT, scores: Default::default() }))
            }
        }
    }
}

impl Evaluator<Othello> for Evaluation {
    #[inline(always)]
    fn reset(&mut self) {
        if let Self::Network(network) = self {
            network.reset();
        }
    }

    #[inline(always)]
    fn push(&mut self, parent: &Othello, mv: Option<Placement>, child: &Othello) {
        if let Self::Network(network) = self {
            network.push(parent, mv, child);
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Self::Network(network) = self {
            network.pop();
        }
    }

    #[inline]
    fn evaluate(&mut self, position: &Othello) -> Score {
        match self {
            Self::Network(network) => network.evaluate(position),
            Self::Patterns(stages) => {
                with_kernels!(kernels => stages.score(position, kernels.mobility(position.board.other, position.board.own)))
            }
        }
    }

    fn bucket(&self, position: &Othello) -> usize {
        position.bucket()
    }
}

impl FromWeights for Evaluation {
    const SHAPE: Option<Shape> = Some(Shape::of::<Othello>());

    fn create(custom: Option<Weights>) -> Self {
        custom.map_or_else(|| EMBEDDED.clone(), Self::of)
    }

    fn weights(&self) -> Option<Weights> {
        Some(match self {
            Self::Network(network) => network.network(),
            Self::Patterns(stages) => Weights::Patterns(Arc::clone(&stages.tables)),
        })
    }
}
