//! The losses of one example, and their gradients with respect to every weight.

use bytemuck::Zeroable;

use super::examples::Example;
use crate::model::maths::{logistic, softmax};
use crate::network::planar::filter::{self, TAPS};
use crate::network::planar::matrix::{Left, Store, multiply, transpose};
use crate::network::planar::{
    Activations, Block, Channels, Floats, HIDDEN, Head, MOVE, OWNER, Pass, PolicyWeights, REPLY, WIDTH,
};
use crate::runtime::cpu;

/// The loss of the move has a weight of 1. The search does not use the reply, which is only an auxiliary target.
pub const REPLY_WEIGHT: f32 = 0.25;
pub const OWNER_WEIGHT: f32 = 4.0;

/// Losses and counts, summed over examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub examples: u64,
    /// Examples in which the first choice was the move that was played.
    pub hits: u64,
    /// This field and the next two are cross-entropy losses.
    pub moves: f64,
    pub replies: f64,
    pub owners: f64,
}

impl Losses {
    pub fn plus(self, other: Self) -> Self {
        Self {
            examples: self.examples + other.examples,
            hits: self.hits + other.hits,
            moves: self.moves + other.moves,
            replies: self.replies + other.replies,
            owners: self.owners + other.owners,
        }
    }

    /// Computes the losses of one example, and writes their gradient with respect to each output.
    pub fn of(example: &Example, outputs: &[Floats], gradients: &mut [Floats]) -> Self {
        let mut choose = |lane: usize, played: usize, weight: f32| {
            let mut probabilities: Vec<_> = outputs.iter().map(|output| output.0[lane]).collect();
            softmax(&mut probabilities);
            for (cell, (gradient, chance)) in gradients.iter_mut().zip(&probabilities).enumerate() {
                gradient.0[lane] = weight * (chance - f32::from(cell == played));
            }
            let is_first = probabilities
                .iter()
                .enumerate()
                .all(|(cell, &chance)| cell == played || chance < probabilities[played]);
            (f64::from(-probabilities[played].ln()), is_first)
        };
        let (moves, is_hit) = choose(MOVE, example.played, 1.0);
        let replies = example.reply.map_or(0.0, |reply| choose(REPLY, reply, REPLY_WEIGHT).0);
        let (mut owners, cells) = (0.0, outputs.len() as f32);
        for ((gradient, output), &owned) in gradients.iter_mut().zip(outputs).zip(&example.owners) {
            let (logit, chance) = (output.0[OWNER], logistic(output.0[OWNER]));
            gradient.0[OWNER] = OWNER_WEIGHT * (chance - owned) / cells;
            owners += f64::from(((1.0 - owned) * logit - chance.ln()) / cells);
        }
        Self { examples: 1, hits: is_hit.into(), moves, replies, owners }
    }
}

/// The weights as the backward pass needs them, with the filters rotated and the matrices transposed.
pub struct Reversed {
    blocks: Vec<Block>,
    head: Head,
}

impl Reversed {
    pub fn of(weights: &PolicyWeights) -> Self {
        let flip = |matrix: &mut [Floats], width| matrix.copy_from_slice(&transpose(matrix, width));
        let (mut blocks, mut head) = (weights.blocks.clone(), *weights.head);
        for block in &mut blocks {
            block.taps.reverse();
            flip(&mut block.widen, HIDDEN);
            flip(&mut block.narrow, WIDTH);
        }
        flip(&mut head.hidden, WIDTH);
        flip(&mut head.output, 1);
        Self { blocks, head }
    }
}

/// One thread's buffers, and the gradients that it has summed.
pub struct Worker {
    pub gradients: PolicyWeights,
    pass: Pass,
    scratch: Scratch,
}

/// The gradients with respect to the layers' outputs.
#[derive(Default)]
struct Scratch {
    trunk: Vec<Channels>,
    narrow: Vec<Channels>,
    wide: Vec<Floats>,
    framed: Vec<Channels>,
    pooled: Vec<Channels>,
}

impl Worker {
    pub fn new(weights: &PolicyWeights) -> Self {
        let gradients = PolicyWeights::zeros(weights.planes(), weights.blocks.len());
        Self { gradients, pass: Pass::default(), scratch: Scratch::default() }
    }

    pub fn learn(&mut self, weights: &PolicyWeights, reversed: &Reversed, example: &Example) -> Losses {
        let side = self.pass.frame.side();
        let outputs = self.pass.run(weights, &example.planes, true).to_vec();
        let (frame, rows) = (&self.pass.frame, self.pass.trunk.len());
        if side != frame.side() {
            let wide = bytemuck::zeroed_vec(rows * HIDDEN);
            self.scratch = Scratch {
                trunk: frame.cells(),
                narrow: frame.cells(),
                wide,
                framed: frame.framed(),
                pooled: Vec::new(),
            };
        }
        let mut gradients = bytemuck::zeroed_vec(rows);
        let losses = Losses::of(example, &outputs, &mut gradients);
        self.through_head(&reversed.head, &gradients);
        for (index, block) in reversed.blocks.iter().enumerate().rev() {
            self.through_block(index, block, example);
        }
        let (frame, Scratch { trunk, framed, .. }) = (&self.pass.frame, &mut self.scratch);
        frame.enclose(framed, trunk);
        combine(framed.as_flattened_mut(), self.pass.activations[0].framed.as_flattened(), |gradient, output| {
            if output > 0.0 { gradient } else { 0.0 }
        });
        frame.gather(&mut self.gradients.stem, &example.planes, framed);
        losses
    }

    fn through_head(&mut self, reversed: &Head, outputs: &[Floats]) {
        let (gradients, hidden) = (&mut self.gradients.head, self.pass.hidden.as_flattened());
        let (trunk, narrow) = (self.scratch.trunk.as_flattened_mut(), self.scratch.narrow.as_flattened_mut());
        multiply(&mut gradients.output, Left::rows(hidden, WIDTH).transposed(), outputs, 1, Store::Added);
        multiply(narrow, Left::rows(outputs, 1), &reversed.output, WIDTH, Store::Gated(hidden));
        add_rows(&mut gradients.biases, narrow);
        let input = Left::rows(self.pass.trunk.as_flattened(), WIDTH);
        multiply(&mut gradients.hidden, input.transposed(), narrow, WIDTH, Store::Added);
        multiply(trunk, Left::rows(narrow, WIDTH), &reversed.hidden, WIDTH, Store::Plain);
    }

    fn through_block(&mut self, index: usize, reversed: &Block, example: &Example) {
        let (gradients, frame, planes) = (&mut self.gradients.blocks[index], &self.pass.frame, &example.planes);
        let Activations { framed: input, pooled: pooled_input, filtered, hidden } = &self.pass.activations[index];
        let Scratch { trunk, narrow, wide, framed, pooled } = &mut self.scratch;
        let (output, filtered) = (trunk.as_flattened(), Left::rows(filtered.as_flattened(), WIDTH));
        multiply(&mut gradients.narrow, Left::rows(hidden, HIDDEN).transposed(), output, WIDTH, Store::Added);
        multiply(wide, Left::rows(output, WIDTH), &reversed.narrow, HIDDEN, Store::Gated(hidden));
        add_rows(&mut gradients.biases, wide);
        multiply(&mut gradients.widen, filtered.transposed(), wide, HIDDEN, Store::Added);
        multiply(narrow.as_flattened_mut(), Left::rows(wide, HIDDEN), &reversed.widen, WIDTH, Store::Plain);

        frame.correlate(&mut gradients.taps[..TAPS], input, narrow);
        frame.enclose(framed, narrow);
        filter::pool(pooled, narrow, planes);
        // Pooling is a symmetric linear map, so its backward pass is the same pooling.
        frame.convolve(narrow, framed, &reversed.taps);
        filter::share(narrow, pooled, &reversed.chain, planes);
        let cells = planes.side.pow(2);
        combine(trunk[..cells].as_flattened_mut(), narrow.as_flattened(), |sum, term| sum + term);

        for (chain, (gradient, input)) in planes.chains.iter().zip(pooled.iter_mut().zip(pooled_input)) {
            let root = (chain.len() as f32).sqrt();
            combine(gradient, input, |gradient, input| gradient * input * root);
        }
        add_rows(&mut gradients.chain, pooled.as_flattened());
    }
}

#[inline(always)]
fn combine(out: &mut [Floats], other: &[Floats], operation: impl Fn(f32, f32) -> f32) {
    let (out, other) = (bytemuck::cast_slice_mut::<_, f32>(out), bytemuck::cast_slice::<_, f32>(other));
    cpu::dispatch_wide(
        #[inline(always)]
        || {
            for (out, &other) in out.iter_mut().zip(other) {
                *out = operation(*out, other);
            }
        },
    );
}

fn add_rows<const VECTORS: usize>(sum: &mut [Floats; VECTORS], matrix: &[Floats]) {
    let mut total = <[Floats; VECTORS]>::zeroed();
    cpu::dispatch_wide(
        #[inline(always)]
        || {
            for row in matrix.as_chunks::<VECTORS>().0 {
                for (total, term) in total.iter_mut().zip(row) {
                    total.0 = std::array::from_fn(|lane| total.0[lane] + term.0[lane]);
                }
            }
        },
    );
    combine(sum, &total, |sum, term| sum + term);
}
