//! The gradients of one example's losses with respect to every weight.
//!
//! Rounding counts as the identity (the straight-through estimator), so the network learns to live with its own rounding.

use super::losses::{Losses, Targets};
use crate::model::Planes;
use crate::network::planar::filter::Filter;
use crate::network::planar::heads::USED_LANES;
use crate::network::planar::matrix::{OuterProducts, Store, multiply};
use crate::network::planar::quantised::{Columns, Rows};
use crate::network::planar::tensor::Tensor;
use crate::network::planar::vector::{Floats, Vector, with_vector};
use crate::network::planar::weights::Perceptron;
use crate::network::planar::{
    Activations, Pass, PolicyNetwork, PolicyShape, PolicyWeights, Prediction, filter, pooling,
};

/// A network, with its filters rotated and its dense layers transposed for the backward pass.
pub struct Reversible {
    network: PolicyNetwork,
    filters: Vec<Vec<Filter>>,
    dense: Vec<[Columns; 2]>,
    output: Tensor,
}

impl Reversible {
    pub fn new(weights: &PolicyWeights) -> Self {
        let rotated = |taps: &Tensor| {
            let mut filters = filter::filters(taps);
            filters.iter_mut().for_each(|filter| filter.reverse());
            filters
        };
        let transposed = |layer: &Tensor| Columns::quantised(&layer.transposed());
        let (network, dense) = rayon::join(
            || PolicyNetwork::new(weights.clone()),
            || weights.perceptrons().map(|layers| [&layers.hidden, &layers.output].map(transposed)).collect(),
        );
        let filters = weights.blocks.iter().map(|block| rotated(&block.taps)).collect();
        Self { network, filters, dense, output: weights.head.output.transposed() }
    }
}

/// One thread's buffers, and the gradients that it has summed.
pub struct Worker {
    pub gradients: PolicyWeights,
    pass: Pass,
    /// The gradients of a block's output, of what it has filtered, and of its filter's input.
    trunk: Tensor,
    filtered: Tensor,
    unfiltered: Tensor,
    perceptron: PerceptronBuffers,
}

impl Worker {
    pub fn new(shape: PolicyShape) -> Self {
        let ([trunk, filtered, unfiltered], pass, perceptron) = Default::default();
        Self { gradients: PolicyWeights::zeros(shape), pass, trunk, filtered, unfiltered, perceptron }
    }

    /// `targets` is told what the network predicts.
    pub fn learn(
        &mut self,
        Reversible { network, filters, dense, output }: &Reversible,
        planes: &Planes,
        targets: &mut dyn FnMut(&Prediction) -> Targets,
    ) -> Losses {
        let Self { gradients, pass, trunk, filtered, unfiltered, perceptron } = self;
        let outputs = pass.run(network, planes, true);
        filtered.reshape(outputs.len(), 1);
        let (prediction, head) = (Prediction::of(outputs), filters.len());
        let losses = Losses::of(&targets(&prediction), &prediction, outputs, &mut filtered.vectors);
        gradients.head.output.add(&pass.hidden.transposed_times(filtered));
        backpropagate_output(&mut perceptron.hidden, filtered, output, &pass.hidden);
        perceptron.backpropagate_hidden(trunk, &dense[head][0], &pass.activations[head], &mut gradients.head);
        let no_biases = vec![Floats::default(); trunk.width];
        for (index, block) in gradients.blocks.iter_mut().enumerate().rev() {
            let activations @ Activations { input, global, .. } = &pass.activations[index];
            perceptron.backpropagate(filtered, trunk, &dense[index], activations, &mut block.perceptron);
            filter::convolve(unfiltered, filtered, planes.side, &filters[index], &no_biases);
            trunk.add(unfiltered);
            filter::correlate(&mut block.taps, input, planes.side, filtered);
            let weights = &network.weights().blocks[index].pooling;
            pooling::Backward { planes, weights, input, global, gradients: filtered }.add_to(&mut block.pooling, trunk);
        }
        filter::gather(&mut gradients.stem, planes, &pass.activations[0].input, trunk);
        losses
    }
}

/// The last layer is backpropagated in floats, because the heads' gradients differ too much in size to share a byte's scale.
fn backpropagate_output(of_hidden: &mut Tensor, of_output: &Tensor, transposed: &Tensor, hidden: &Tensor) {
    of_hidden.reshape(hidden.height(), hidden.width);
    with_vector!(V => for ((sums, gates), lanes) in of_hidden.rows_mut().zip(hidden.rows()).zip(&of_output.vectors) {
        for (at, (out, gate)) in sums.iter_mut().zip(gates).enumerate() {
            let mut sum = V::splat(0.0);
            for lane in 0..USED_LANES {
                sum = sum.plus_product(V::splat(lanes.0[lane]), V::load(&transposed.row(lane)[at]));
            }
            *out = sum.gated(V::load(gate)).floats();
        }
    })
}

#[derive(Default)]
struct PerceptronBuffers {
    hidden: Tensor,
    bytes: Rows,
    products: OuterProducts,
}

impl PerceptronBuffers {
    /// Turns the gradients of a perceptron's output into those of its input, and adds to those of its weights.
    fn backpropagate(
        &mut self,
        of_input: &mut Tensor,
        of_output: &Tensor,
        [first, second]: &[Columns; 2],
        activations: &Activations,
        of_weights: &mut Perceptron,
    ) {
        let Self { hidden, bytes, products } = self;
        bytes.quantise(of_output);
        products.add(&mut of_weights.output, &activations.hidden, bytes);
        multiply(hidden, bytes, second, Store::Gated(&activations.hidden));
        self.backpropagate_hidden(of_input, first, activations, of_weights);
    }

    /// Goes on from the gradients in `self.hidden`.
    fn backpropagate_hidden(
        &mut self,
        of_input: &mut Tensor,
        first: &Columns,
        activations: &Activations,
        of_weights: &mut Perceptron,
    ) {
        let Self { hidden, bytes, products } = self;
        of_weights.biases.add_rows(hidden);
        bytes.quantise(hidden);
        products.add(&mut of_weights.hidden, &activations.filtered, bytes);
        multiply(of_input, bytes, first, Store::Plain);
        if !activations.norms.is_empty() {
            activations.filtered.backpropagate_norm(of_input, &activations.norms);
        }
    }
}
