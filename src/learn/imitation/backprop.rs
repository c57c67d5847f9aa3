//! The losses of one example, and their slopes with respect to every weight.

use bytemuck::Zeroable;

use super::examples::Example;
use crate::model::maths::{logistic, softmax};
use crate::network::planar::filter::{self, TAPS};
use crate::network::planar::matrix::{Left, Store, multiply, transpose};
use crate::network::planar::{Block, Channels, Floats, HIDDEN, Head, MOVE, OWNER, Pass, REPLY, Stage, WIDTH, Weights};
use crate::runtime::cpu;

/// Against 1 for the move. Play does not use the reply: predicting it only teaches the trunk more.
const REPLY_WEIGHT: f32 = 0.25;
const OWNER_WEIGHT: f32 = 4.0;

/// Sums over examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub examples: u64,
    /// Examples in which the first choice was the move that was played.
    pub hits: u64,
    /// Cross-entropies.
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

    #[cfg(test)]
    pub fn total(self) -> f64 {
        self.moves + f64::from(REPLY_WEIGHT) * self.replies + f64::from(OWNER_WEIGHT) * self.owners
    }

    /// Also writes the slope of each output.
    pub fn of(example: &Example, outputs: &[Floats], slopes: &mut [Floats]) -> Self {
        let mut choose = |lane: usize, played: usize, weight: f32| {
            let mut chances: Vec<_> = outputs.iter().map(|output| output.0[lane]).collect();
            softmax(&mut chances);
            for (cell, (slope, chance)) in slopes.iter_mut().zip(&chances).enumerate() {
                slope.0[lane] = weight * (chance - f32::from(cell == played));
            }
            let is_first = chances.iter().enumerate().all(|(cell, &chance)| cell == played || chance < chances[played]);
            (f64::from(-chances[played].ln()), is_first)
        };
        let (moves, is_hit) = choose(MOVE, example.played, 1.0);
        let replies = example.reply.map_or(0.0, |reply| choose(REPLY, reply, REPLY_WEIGHT).0);
        let (mut owners, cells) = (0.0, outputs.len() as f32);
        for ((slope, output), &owned) in slopes.iter_mut().zip(outputs).zip(&example.owners) {
            let (logit, chance) = (output.0[OWNER], logistic(output.0[OWNER]));
            slope.0[OWNER] = OWNER_WEIGHT * (chance - owned) / cells;
            owners += f64::from(((1.0 - owned) * logit - chance.ln()) / cells);
        }
        Self { examples: 1, hits: is_hit.into(), moves, replies, owners }
    }
}

/// The weights as the way back needs them: filters turned round, and matrices transposed.
pub struct Reversed {
    blocks: Vec<Block>,
    head: Head,
}

impl Reversed {
    pub fn of(weights: &Weights) -> Self {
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

/// One thread's room, and the slopes that it has summed.
pub struct Learner {
    pub slopes: Weights,
    pass: Pass,
    room: Room,
}

/// Slopes with respect to what the layers gave.
#[derive(Default)]
struct Room {
    trunk: Vec<Channels>,
    narrow: Vec<Channels>,
    wide: Vec<Floats>,
    framed: Vec<Channels>,
    pooled: Vec<Channels>,
}

impl Learner {
    pub fn new(weights: &Weights) -> Self {
        let slopes = Weights::zeros(weights.planes(), weights.blocks.len());
        Self { slopes, pass: Pass::default(), room: Room::default() }
    }

    pub fn learn(&mut self, weights: &Weights, reversed: &Reversed, example: &Example) -> Losses {
        let side = self.pass.frame.side();
        let outputs = self.pass.run(weights, &example.planes, true).to_vec();
        let (frame, rows) = (&self.pass.frame, self.pass.trunk.len());
        if side != frame.side() {
            let wide = bytemuck::zeroed_vec(rows * HIDDEN);
            self.room =
                Room { trunk: frame.cells(), narrow: frame.cells(), wide, framed: frame.framed(), pooled: Vec::new() };
        }
        let mut slopes = bytemuck::zeroed_vec(rows);
        let losses = Losses::of(example, &outputs, &mut slopes);
        self.through_head(&reversed.head, &slopes);
        for (index, block) in reversed.blocks.iter().enumerate().rev() {
            self.through_block(index, block, example);
        }
        let (frame, Room { trunk, framed, .. }) = (&self.pass.frame, &mut self.room);
        frame.enclose(framed, trunk);
        combine(framed.as_flattened_mut(), self.pass.stages[0].framed.as_flattened(), |slope, output| {
            if output > 0.0 { slope } else { 0.0 }
        });
        frame.gather(&mut self.slopes.stem, &example.planes, framed);
        losses
    }

    fn through_head(&mut self, reversed: &Head, outputs: &[Floats]) {
        let (slopes, hidden) = (&mut self.slopes.head, self.pass.hidden.as_flattened());
        let (trunk, narrow) = (self.room.trunk.as_flattened_mut(), self.room.narrow.as_flattened_mut());
        multiply(&mut slopes.output, Left::rows(hidden, WIDTH).transposed(), outputs, 1, Store::Added);
        multiply(narrow, Left::rows(outputs, 1), &reversed.output, WIDTH, Store::Gated(hidden));
        add_rows(&mut slopes.biases, narrow);
        multiply(
            &mut slopes.hidden,
            Left::rows(self.pass.trunk.as_flattened(), WIDTH).transposed(),
            narrow,
            WIDTH,
            Store::Added,
        );
        multiply(trunk, Left::rows(narrow, WIDTH), &reversed.hidden, WIDTH, Store::Plain);
    }

    fn through_block(&mut self, index: usize, reversed: &Block, example: &Example) {
        let (slopes, frame, planes) = (&mut self.slopes.blocks[index], &self.pass.frame, &example.planes);
        let Stage { framed: input, pooled: pooled_input, filtered, hidden } = &self.pass.stages[index];
        let Room { trunk, narrow, wide, framed, pooled } = &mut self.room;
        multiply(
            &mut slopes.narrow,
            Left::rows(hidden, HIDDEN).transposed(),
            trunk.as_flattened(),
            WIDTH,
            Store::Added,
        );
        multiply(wide, Left::rows(trunk.as_flattened(), WIDTH), &reversed.narrow, HIDDEN, Store::Gated(hidden));
        add_rows(&mut slopes.biases, wide);
        multiply(
            &mut slopes.widen,
            Left::rows(filtered.as_flattened(), WIDTH).transposed(),
            wide,
            HIDDEN,
            Store::Added,
        );
        multiply(narrow.as_flattened_mut(), Left::rows(wide, HIDDEN), &reversed.widen, WIDTH, Store::Plain);

        frame.correlate(&mut slopes.taps[..TAPS], input, narrow);
        frame.enclose(framed, narrow);
        filter::pool(pooled, narrow, planes);
        // Pooling is symmetric, so it is its own way back.
        frame.convolve(narrow, framed, &reversed.taps);
        filter::share(narrow, pooled, &reversed.chain, planes);
        let cells = planes.side.pow(2);
        combine(trunk[..cells].as_flattened_mut(), narrow.as_flattened(), |sum, term| sum + term);

        for (chain, (slope, input)) in planes.chains.iter().zip(pooled.iter_mut().zip(pooled_input)) {
            let root = (chain.len() as f32).sqrt();
            combine(slope, input, |slope, input| slope * input * root);
        }
        add_rows(&mut slopes.chain, pooled.as_flattened());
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
