//! Muon (Jordan and others, 2024) for the dense layers, and Adam for the rest.
//!
//! Muon steps equally far along every direction of a matrix's momentum. A small network then learns
//! from far fewer positions.

use crate::model::Random;
use crate::network::planar::filter::TAPS;
use crate::network::planar::matrix::{Left, Store, multiply};
use crate::network::planar::{CHANNELS, Floats, HIDDEN, LANES, WIDTH, Weights};

const MOMENTUM: f32 = 0.95;
const SQUARES_MEMORY: f32 = 0.995;
/// Of the rate.
const ADAM_SHARE: f32 = 0.4;
const WEIGHT_DECAY: f32 = 0.02;

fn values(vectors: &mut [Floats]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

/// The weights of `start` with blocks added up to `blocks`, or else random ones. A new block adds nothing at first.
pub fn initial(start: Option<&Weights>, planes: usize, blocks: usize, random: &mut Random) -> Weights {
    let mut fill = |vectors: &mut [Floats], deviation: f32| {
        values(vectors).iter_mut().for_each(|value| *value = deviation * 3f32.sqrt() * (2.0 * random.fraction() - 1.0));
    };
    let (mut weights, rectified) = (Weights::zeros(planes, blocks), (2.0 / CHANNELS as f32).sqrt());
    fill(weights.stem.as_flattened_mut(), 0.15);
    for block in &mut weights.blocks {
        fill(block.taps.as_flattened_mut(), 0.1);
        block.taps[TAPS / 2] = [Floats([0.6; LANES]); WIDTH];
        fill(&mut block.chain, 0.1);
        fill(&mut block.widen, rectified);
    }
    fill(&mut weights.head.hidden, rectified);
    fill(&mut weights.head.output, 0.02);
    if let Some(start) = start {
        weights.blocks[..start.blocks.len()].copy_from_slice(&start.blocks);
        (weights.stem, weights.head) = (start.stem.clone(), start.head.clone());
    }
    weights
}

/// The dense layers, each with its width.
fn matrices(weights: &mut Weights) -> impl Iterator<Item = (&mut [Floats], usize)> {
    let inner =
        weights.blocks.iter_mut().flat_map(|block| [(&mut block.widen[..], HIDDEN), (&mut block.narrow[..], WIDTH)]);
    inner.chain([(&mut weights.head.hidden[..], WIDTH)])
}

/// Brings a matrix's singular values near to one, by Newton-Schulz iteration.
pub fn orthogonalise(matrix: &mut [Floats], width: usize) {
    const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
    let norm = values(matrix).iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12;
    values(matrix).iter_mut().for_each(|value| *value /= norm);
    let side = width * LANES;
    let (mut gram, mut factor) = (bytemuck::zeroed_vec(side * width), bytemuck::zeroed_vec(side * width));
    for _ in 0..5 {
        let old = matrix.to_vec();
        multiply(&mut gram, Left::rows(&old, width).transposed(), &old, width, Store::Plain);
        multiply(&mut factor, Left::rows(&gram, width), &gram, width, Store::Plain);
        for (at, (square, gram)) in values(&mut factor).iter_mut().zip(values(&mut gram)).enumerate() {
            *square = POLYNOMIAL[0] * f32::from(at % (side + 1) == 0) + POLYNOMIAL[1] * *gram + POLYNOMIAL[2] * *square;
        }
        multiply(matrix, Left::rows(&old, width), &factor, width, Store::Plain);
    }
}

pub struct Optimiser {
    means: Weights,
    squares: Weights,
    steps: i32,
}

impl Optimiser {
    pub fn new(weights: &Weights) -> Self {
        let zeros = Weights::zeros(weights.planes(), weights.blocks.len());
        Self { means: zeros.clone(), squares: zeros, steps: 0 }
    }

    pub fn step(&mut self, weights: &mut Weights, mut slopes: Weights, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let (mut steps, unbiased) = (slopes.clone(), 1.0 - SQUARES_MEMORY.powi(self.steps));
        let moments = self.means.values_mut().zip(self.squares.values_mut());
        for ((mean, square), (slope, step)) in moments.zip(slopes.values_mut().zip(steps.values_mut())) {
            // A weight that no position uses would decay into the slow numbers near zero.
            let tiny = 1e-15;
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * *slope + tiny;
            *square = SQUARES_MEMORY * *square + (1.0 - SQUARES_MEMORY) * *slope * *slope + tiny;
            // Nesterov's look ahead.
            *slope = MOMENTUM * *mean + (1.0 - MOMENTUM) * *slope;
            *step = ADAM_SHARE * *slope / (*square / unbiased).sqrt();
        }
        for ((step, width), (slope, _)) in matrices(&mut steps).zip(matrices(&mut slopes)) {
            step.copy_from_slice(slope);
            orthogonalise(step, width);
        }
        weights
            .values_mut()
            .zip(steps.values())
            .for_each(|(weight, step)| *weight -= rate * (step + WEIGHT_DECAY * *weight));
    }
}
