//! Muon (Jordan and others, 2024) for the dense layers, and Adam for the rest.
//!
//! Muon orthogonalises a matrix's momentum, so that it steps equally far in every direction. A small network then needs
//! far fewer positions.

use rayon::prelude::*;

use crate::learn::adam::update_moments;
use crate::network::planar::tensor::Tensor;
use crate::network::planar::weights::Role;
use crate::network::planar::{PolicyShape, PolicyWeights};

const BETA1: f32 = 0.95;
const BETA2: f32 = 0.995;
const WEIGHT_DECAY: f32 = 0.03;

/// Adam's learning rate, as a fraction of Muon's. The weights that act on the whole board at once need smaller steps.
fn adam_share(role: Role) -> f32 {
    match role {
        Role::Pooling | Role::Output => 0.1,
        _ => 0.6,
    }
}

/// Brings a matrix's singular values near to one, by Newton-Schulz iteration.
pub fn orthogonalised(matrix: &Tensor) -> Tensor {
    const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
    // The work is less if the Gram matrix is that of the shorter side.
    if matrix.height() > matrix.columns() {
        return orthogonalised(&matrix.transposed()).transposed();
    }
    let (mut matrix, side) = (matrix.clone(), matrix.height());
    let norm = matrix.values().iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12;
    matrix.values_mut().iter_mut().for_each(|value| *value /= norm);
    for _ in 0..5 {
        let transposed = matrix.transposed();
        let gram = transposed.transposed_times(&transposed);
        let mut factor = gram.transposed_times(&gram);
        for (square, gram) in factor.values_mut().iter_mut().zip(gram.values()) {
            *square = POLYNOMIAL[1] * gram + POLYNOMIAL[2] * *square;
        }
        factor.values_mut().iter_mut().step_by(side + 1).for_each(|diagonal| *diagonal += POLYNOMIAL[0]);
        matrix = factor.transposed_times(&matrix);
    }
    matrix
}

pub struct Optimiser {
    means: PolicyWeights,
    squares: PolicyWeights,
}

impl Optimiser {
    pub fn new(shape: PolicyShape) -> Self {
        Self { means: PolicyWeights::zeros(shape), squares: PolicyWeights::zeros(shape) }
    }

    /// `number` counts the steps from 1. The `gradients` are left at zero.
    pub fn step(&mut self, weights: &mut PolicyWeights, gradients: &mut PolicyWeights, rate: f32, number: u64) {
        let bias_correction = 1.0 - BETA2.powi(number.try_into().unwrap_or(i32::MAX));
        let moments = self.means.tensors_mut().zip(self.squares.tensors_mut());
        let tensors = weights.tensors_mut().zip(gradients.tensors_mut()).zip(moments);
        tensors.par_bridge().for_each(|(((role, weights), (_, steps)), ((_, means), (_, squares)))| {
            let share = adam_share(role);
            for ((step, mean), square) in
                steps.values_mut().iter_mut().zip(means.values_mut()).zip(squares.values_mut())
            {
                update_moments(mean, square, *step, [BETA1, BETA2]);
                // The offset keeps the moments of an unused weight from decaying into slow subnormals.
                (*mean, *square) = (*mean + 1e-15, *square + 1e-15);
                let nesterov = BETA1 * *mean + (1.0 - BETA1) * *step;
                *step =
                    if role == Role::Dense { nesterov } else { share * nesterov / (*square / bias_correction).sqrt() };
            }
            if role == Role::Dense {
                *steps = orthogonalised(steps);
            }
            for (weight, step) in weights.values_mut().iter_mut().zip(steps.values_mut()) {
                *weight -= rate * (std::mem::take(step) + WEIGHT_DECAY * *weight);
            }
        });
    }
}
