//! Othello's static evaluation: a pattern network, or the pattern tables that `EvalFile` names.

use std::sync::{Arc, LazyLock, OnceLock};

use super::Othello;
use super::kernels::{Kernels, with_kernels};
use super::pattern_inputs::{self, TURNS};
use super::patterns::{LAYOUT, Layout, STARTS};
use crate::model::patterns::Symmetry;
use crate::model::{Features, Score};
use crate::network::pattern_network::{CHANNELS, NEURONS, PatternNetwork, Row};
use crate::network::patterns::PatternTables;
use crate::network::{NnueOrPatterns, PatternEvaluator, Weights};
use crate::runtime::cpu;

/// A power of two above the number of entries, so that a mask can stand in for a bounds check.
const ROOM: usize = 1 << 18;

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

/// A pattern network, with a row for each entry so that no reflection is left to do in a search.
pub struct Expanded {
    network: Arc<PatternNetwork>,
    layout: &'static pattern_inputs::Layout,
    /// Any 16-bit entry has a row, so that none needs a bounds check.
    rows: Box<[Row; 1 << 16]>,
}

impl Expanded {
    fn new(network: Arc<PatternNetwork>) -> Self {
        let (layout, mut rows) = (&*pattern_inputs::LAYOUT, bytemuck::zeroed_box::<[Row; 1 << 16]>());
        for (row, input) in rows.iter_mut().zip(&layout.inputs) {
            let stored: [[i8; CHANNELS]; Symmetry::COUNT] = bytemuck::must_cast(network.rows[usize::from(input.row)].0);
            row.0 = bytemuck::must_cast(input.symmetry.permute(&stored));
        }
        Self { network, layout, rows }
    }

    #[inline(always)]
    fn score(&self, position: &Othello, replies: u64) -> Score {
        let entries = self.layout.entries(position.board, [position.legal, replies]);
        let mut sums = [0i16; NEURONS];
        for turns in 0..TURNS {
            let mut unturned = [0i16; NEURONS];
            for rotations in entries.0.as_chunks::<TURNS>().0 {
                self.rows[usize::from(rotations[turns])].add_to(&mut unturned);
            }
            // A quarter turn moves each neuron a quarter of the way round the layer.
            let twice: [i16; 2 * NEURONS] = bytemuck::must_cast([unturned; 2]);
            let turned = &twice[NEURONS - turns * NEURONS / TURNS..][..NEURONS];
            for neuron in 0..NEURONS {
                sums[neuron] += turned[neuron];
            }
        }
        self.network.stages[pattern_inputs::stage(position.board)].score(&sums)
    }
}

pub enum Evaluation {
    Network(Expanded),
    Tables(Box<Stages>),
}

impl PatternEvaluator<Othello> for Evaluation {
    fn new(weights: Weights) -> Self {
        match weights {
            Weights::PatternNetwork(network) => Self::Network(Expanded::new(network)),
            Weights::Patterns(tables) => {
                Self::Tables(Stages { tables, layout: &LAYOUT, scores: Default::default() }.into())
            }
            Weights::Network(_) => unreachable!("an NNUE has its own evaluator"),
        }
    }

    fn weights(&self) -> Weights {
        match self {
            Self::Network(expanded) => Weights::PatternNetwork(Arc::clone(&expanded.network)),
            Self::Tables(stages) => Weights::Patterns(Arc::clone(&stages.tables)),
        }
    }

    #[inline]
    fn score(&self, position: &Othello) -> Score {
        match self {
            Self::Network(network) => cpu::dispatch_wide(
                #[inline(always)]
                || {
                    let replies = with_kernels!(kernels => kernels.mobility(position.board.other, position.board.own));
                    network.score(position, replies)
                },
            ),
            Self::Tables(stages) => {
                with_kernels!(kernels => stages.score(position, kernels.mobility(position.board.other, position.board.own)))
            }
        }
    }

    fn embedded() -> NnueOrPatterns<Othello, Self> {
        static EMBEDDED: LazyLock<NnueOrPatterns<Othello, Evaluation>> = LazyLock::new(NnueOrPatterns::parse_embedded);
        EMBEDDED.clone()
    }
}
