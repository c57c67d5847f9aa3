//! Muon (Jordan and others, 2024) for the dense layers, and Adam for the rest.
//!
//! Muon orthogonalises a matrix's momentum, so that it steps equally far in every direction. A small network then needs
//! far fewer positions.

use crate::learn::adam::update_moments;
use crate::model::Random;
use crate::network::planar::filter::TAPS;
use crate::network::planar::matrix::{Left, Store, multiply};
use crate::network::planar::{CHANNELS, Floats, HIDDEN, LANES, PolicyWeights, WIDTH};

const BETA1: f32 = 0.95;
const BETA2: f32 = 0.995;
/// Adam's learning rate, as a fraction of Muon's.
const ADAM_SHARE: f32 = 0.4;
const WEIGHT_DECAY: f32 = 0.02;

fn values(vectors: &mut [Floats]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

/// Returns `start` deepened to `blocks` blocks, or else random weights. A new block has no effect at first.
pub fn initial(start: Option<&PolicyWeights>, planes: usize, blocks: usize, random: &mut Random) -> PolicyWeights {
    let mut fill = |vectors: &mut [Floats], deviation: f32| {
        values(vectors).iter_mut().for_each(|value| *value = deviation * 3f32.sqrt() * (2.0 * random.fraction() - 1.0));
    };
    let (mut weights, rectified) = (PolicyWeights::zeros(planes, blocks), (2.0 / CHANNELS as f32).sqrt());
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
fn matrices(weights: &mut PolicyWeights) -> impl Iterator<Item = (&mut [Floats], usize)> {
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
    means: PolicyWeights,
    squares: PolicyWeights,
}

impl Optimiser {
    pub fn new(weights: &PolicyWeights) -> Self {
        let zeros = PolicyWeights::zeros(weights.planes(), weights.blocks.len());
        Self { means: zeros.clone(), squares: zeros }
    }

    /// `number` counts the steps from 1.
    pub fn step(&mut self, weights: &mut PolicyWeights, mut gradients: PolicyWeights, rate: f32, number: u64) {
        let (mut steps, bias_correction) = (gradients.clone(), 1.0 - BETA2.powi(number.try_into().unwrap_or(i32::MAX)));
        let moments = self.means.values_mut().zip(self.squares.values_mut());
        for ((mean, square), (gradient, step)) in moments.zip(gradients.values_mut().zip(steps.values_mut())) {
            update_moments(mean, square, *gradient, [BETA1, BETA2]);
            // The offset keeps the moments of an unused weight from decaying into slow subnormals.
            (*mean, *square) = (*mean + 1e-15, *square + 1e-15);
            // This is Nesterov momentum.
            *gradient = BETA1 * *mean + (1.0 - BETA1) * *gradient;
            *step = ADAM_SHARE * *gradient / (*square / bias_correction).sqrt();
        }
        for ((step, width), (gradient, _)) in matrices(&mut steps).zip(matrices(&mut gradients)) {
            step.copy_from_slice(gradient);
            orthogonalise(step, width);
        }
        weights
            .values_mut()
            .zip(steps.values())
            .for_each(|(weight, step)| *weight -= rate * (step + WEIGHT_DECAY * *weight));
    }
}
