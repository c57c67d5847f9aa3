//! The weights from which a planar policy's training starts.

use crate::model::Random;
use crate::network::planar::filter::TAPS;
use crate::network::planar::pooling::CHAIN;
use crate::network::planar::vector::{Floats, LANES};
use crate::network::planar::{PolicyShape, PolicyWeights};

/// Random weights, in which the blocks have no effect at first.
pub fn random(shape: PolicyShape, random: &mut Random) -> PolicyWeights {
    let mut fill = |vectors: &mut [Floats], deviation: f32| {
        let values = vectors.iter_mut().flat_map(|vector| &mut vector.0);
        values.for_each(|value| *value = deviation * 3f32.sqrt() * (2.0 * random.fraction() - 1.0));
    };
    let (mut weights, rectified) = (PolicyWeights::zeros(shape), (2.0 / shape.channels as f32).sqrt());
    fill(&mut weights.stem.vectors, 0.15);
    for block in &mut weights.blocks {
        fill(&mut block.taps.vectors, 0.1);
        block.taps.row_mut(TAPS / 2).fill(Floats([0.6; LANES]));
        fill(block.pooling.row_mut(CHAIN), 0.1);
        fill(&mut block.perceptron.hidden.vectors, rectified);
    }
    fill(&mut weights.head.hidden.vectors, rectified);
    fill(&mut weights.head.output.vectors, 0.002);
    weights
}

/// Deepens a network by splitting evenly spaced blocks into copies that share the original's output (Chang and others, 2018).
///
/// A random block would only add noise to a trained network, and training would silence it for good. Each copy is needed from
/// the first step.
pub fn deepened(start: &PolicyWeights, blocks: usize) -> PolicyWeights {
    let originals = (0..blocks).map(|index| (2 * index + 1) * start.blocks.len() / (2 * blocks));
    let copy = |original: usize| {
        let copies = originals.clone().filter(|&other| other == original).count();
        let mut block = start.blocks[original].clone();
        block.perceptron.output.values_mut().iter_mut().for_each(|weight| *weight /= copies as f32);
        block
    };
    PolicyWeights { blocks: originals.clone().map(copy).collect(), ..start.clone() }
}
