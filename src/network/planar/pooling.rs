//! Pooling, which carries information further than a filter can: along each chain, and across the whole board.
//!
//! Like the filters, it treats each channel on its own.

use super::tensor::Tensor;
use super::vector::{Floats, Vector, with_vector};
use crate::model::Planes;

/// The rows of a block's pooling weights: for the sum over a chain, and for the board's mean and maximum.
pub const CHAIN: usize = 0;
pub const MEAN: usize = 1;
pub const MAXIMUM: usize = 2;
pub const POOLS: usize = 3;

/// A chain's sum is divided by the square root of its size, so that one eye still counts in a long chain.
#[inline(always)]
fn chain_factor<V: Vector>(chain: &[u16]) -> V {
    V::splat(1.0 / (chain.len() as f32).sqrt())
}

#[inline(always)]
fn chain_sum<V: Vector>(cells: &Tensor, chain: &[u16], at: usize) -> V {
    let mut sum = V::splat(0.0);
    for &cell in chain {
        sum = sum.plus(V::load(&cells.vectors[usize::from(cell) * cells.width + at]));
    }
    sum
}

#[inline(always)]
fn add_to_chain<V: Vector>(cells: &mut Tensor, chain: &[u16], at: usize, term: V) {
    for &cell in chain {
        let sum = &mut cells.vectors[usize::from(cell) * cells.width + at];
        *sum = V::load(sum).plus(term).floats();
    }
}

/// The mean and the maximum of each channel over the board.
#[derive(Default)]
pub struct Global {
    means: Vec<Floats>,
    maxima: Vec<Floats>,
    /// Their weighted sum, which every cell receives.
    pub terms: Vec<Floats>,
}

impl Global {
    pub fn pool(&mut self, input: &Tensor, weights: &Tensor) {
        let Self { means, maxima, terms } = self;
        for pooled in [&mut *means, &mut *maxima, &mut *terms] {
            pooled.resize(input.width, Floats::default());
        }
        with_vector!(V => {
            for at in 0..input.width {
                let (mut sum, mut maximum) = (V::splat(0.0), V::splat(f32::MIN));
                for floats in input.vectors[at..].iter().step_by(input.width) {
                    (sum, maximum) = (sum.plus(V::load(floats)), maximum.max(V::load(floats)));
                }
                let mean = sum.times(V::splat(1.0 / input.height() as f32));
                let term = mean.times(V::load(&weights.row(MEAN)[at]));
                terms[at] = term.plus_product(maximum, V::load(&weights.row(MAXIMUM)[at])).floats();
                (means[at], maxima[at]) = (mean.floats(), maximum.floats());
            }
        })
    }
}

/// Adds to each stone what its chain pools.
pub fn pool_chains(out: &mut Tensor, input: &Tensor, planes: &Planes, weights: &Tensor) {
    with_vector!(V => for chain in &planes.chains {
        let factor = chain_factor::<V>(chain);
        for (at, weight) in weights.row(CHAIN).iter().enumerate() {
            add_to_chain(out, chain, at, chain_sum::<V>(input, chain, at).times(factor).times(V::load(weight)));
        }
    })
}

/// The backward pass of one block's pooling.
pub struct Backward<'a> {
    pub planes: &'a Planes,
    pub weights: &'a Tensor,
    pub input: &'a Tensor,
    pub global: &'a Global,
    /// The gradients of the output.
    pub gradients: &'a Tensor,
}

impl Backward<'_> {
    /// Adds to the gradients of the pooling weights, and to those of the input.
    pub fn add_to(self, of_weights: &mut Tensor, of_input: &mut Tensor) {
        let Self { planes, weights, input, global, gradients } = self;
        let mut totals = Tensor::zeros(1, input.columns());
        totals.add_rows(gradients);
        let (mut of_means, mut of_maxima) = (totals.vectors.clone(), totals.vectors.clone());
        let mut layer = Layer { weights, of_weights };
        with_vector!(V => {
            for chain in &planes.chains {
                let factor = chain_factor::<V>(chain);
                for at in 0..input.width {
                    let gradient = chain_sum::<V>(gradients, chain, at).times(factor);
                    add_to_chain(of_input, chain, at, layer.learn(CHAIN, at, gradient, chain_sum(input, chain, at)));
                }
            }
            for (at, total) in totals.vectors.iter().enumerate() {
                let of_mean = layer.learn(MEAN, at, V::load(total), V::load(&global.means[at]));
                of_means[at] = of_mean.times(V::splat(1.0 / input.height() as f32)).floats();
                of_maxima[at] = layer.learn(MAXIMUM, at, V::load(total), V::load(&global.maxima[at])).floats();
            }
            for (sums, inputs) in of_input.rows_mut().zip(input.rows()) {
                for (at, (sum, input)) in sums.iter_mut().zip(inputs).enumerate() {
                    // The first cell that attains a maximum takes its gradient, and leaves none for the others.
                    let before = V::load(&of_maxima[at]);
                    let after = before.gated(V::load(&global.maxima[at]).minus(V::load(input)));
                    *sum = V::load(sum).plus(V::load(&of_means[at])).plus(before.minus(after)).floats();
                    of_maxima[at] = after.floats();
                }
            }
        })
    }
}

struct Layer<'a> {
    weights: &'a Tensor,
    of_weights: &'a mut Tensor,
}

impl Layer<'_> {
    /// Backpropagates through the product of a weight and what was `pooled`. Returns the gradient of the latter.
    #[inline(always)]
    fn learn<V: Vector>(&mut self, pool: usize, at: usize, gradient: V, pooled: V) -> V {
        let sum = &mut self.of_weights.row_mut(pool)[at];
        *sum = V::load(sum).plus_product(gradient, pooled).floats();
        gradient.times(V::load(&self.weights.row(pool)[at]))
    }
}
