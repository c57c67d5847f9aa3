//! The kernels against the network written out plainly, in floats.

use super::vector::WIDEST_BITS;
use super::weights::Perceptron;
use super::*;
use crate::games::go::Go;
use crate::model::{Planar, Random};

fn dense(input: &[f32], weights: &Tensor) -> Vec<f32> {
    let rows = weights.values().chunks(weights.columns());
    (0..weights.columns()).map(|at| input.iter().zip(rows.clone()).map(|(value, row)| value * row[at]).sum()).collect()
}

fn perceptron(input: &[f32], layers: &Perceptron, is_normalised: bool) -> Vec<f32> {
    let mean_square = input.iter().map(|value| value * value).sum::<f32>() / input.len() as f32;
    let norm = if is_normalised { (mean_square + quantised::EPSILON).sqrt() } else { 1.0 };
    let sums = dense(&input.iter().map(|value| value / norm).collect::<Vec<_>>(), &layers.hidden)
        .into_iter()
        .zip(layers.biases.values());
    dense(&sums.map(|(sum, bias)| (sum + bias).max(0.0)).collect::<Vec<_>>(), &layers.output)
}

/// The tap by which a filter at `centre` sees `cell`.
fn tap(side: usize, centre: usize, cell: usize) -> Option<usize> {
    let place = |centre: usize, cell: usize| (cell + 2).checked_sub(centre).filter(|&place| place < 5);
    Some(5 * place(centre / side, cell / side)? + place(centre % side, cell % side)?)
}

pub fn plainly(weights: &PolicyWeights, planes: &Planes) -> Vec<Floats> {
    let (side, cells, channels) = (planes.side, 0..planes.side.pow(2), weights.shape().channels);
    let weight = |tensor: &Tensor, row: usize, at: usize| tensor.values()[row * channels + at];
    let stem = |cell, at: usize| {
        let term = |&(marked, plane): &(u16, u8)| {
            Some(weight(&weights.stem, usize::from(plane) * filter::TAPS + tap(side, marked.into(), cell)?, at))
        };
        planes.marks.iter().filter_map(term).sum::<f32>().max(0.0)
    };
    let mut trunk: Vec<Vec<f32>> = cells.clone().map(|cell| (0..channels).map(|at| stem(cell, at)).collect()).collect();
    for block in &weights.blocks {
        let filtered = |cell: usize, at: usize| {
            let near = cells
                .clone()
                .filter_map(|near| Some(weight(&block.taps, tap(side, cell, near)?, at) * trunk[near][at]));
            let chain = planes.chains.iter().find(|chain| chain.contains(&(cell as u16))).into_iter();
            let chain = chain.flat_map(|chain| {
                chain.iter().map(|&stone| trunk[usize::from(stone)][at] / (chain.len() as f32).sqrt())
            });
            let all = trunk.iter().map(|cell| cell[at]);
            let pooled = [chain.sum(), all.clone().sum::<f32>() / trunk.len() as f32, all.fold(f32::MIN, f32::max)];
            near.sum::<f32>() + (0..3).map(|pool| weight(&block.pooling, pool, at) * pooled[pool]).sum::<f32>()
        };
        let next = |cell| {
            let input: Vec<_> = (0..channels).map(|at| filtered(cell, at)).collect();
            perceptron(&input, &block.perceptron, weights.is_normalised)
                .iter()
                .zip(&trunk[cell])
                .map(|(change, old)| change + old)
                .collect()
        };
        trunk = cells.clone().map(next).collect();
    }
    trunk
        .iter()
        .map(|cell| Floats(perceptron(cell, &weights.head, weights.is_normalised).try_into().unwrap()))
        .collect()
}

pub fn random_weights(shape: PolicyShape, random: &mut Random) -> PolicyWeights {
    let mut weights = PolicyWeights::zeros(shape);
    let values = weights.tensors_mut().flat_map(|(_, tensor)| tensor.values_mut());
    values.for_each(|weight| *weight = 0.4 * (random.fraction() - 0.5));
    weights
}

pub fn random_planes(side: usize, planes: usize, random: &mut Random) -> Planes {
    let marks = (0..2 * side * side).map(|_| (random.below(side * side) as u16, random.below(planes) as u8)).collect();
    Planes { side, marks, chains: vec![vec![0, 1, 3], vec![2]] }
}

/// The length of the difference, as a fraction of the length of what was `expected`.
pub fn relative_error(found: &[Floats], expected: &[Floats]) -> f32 {
    assert_eq!(found.len(), expected.len());
    let pairs = found.iter().flat_map(|vector| vector.0).zip(expected.iter().flat_map(|vector| vector.0));
    let errors: f32 = pairs.clone().map(|(found, expected)| (found - expected).powi(2)).sum();
    (errors / pairs.map(|(_, expected)| expected.powi(2)).sum::<f32>()).sqrt()
}

#[test]
fn every_instruction_set_gives_what_the_formulas_do() {
    let (random, mut pass) = (&mut Random::new(1), Pass::default());
    for (side, channels) in [(2, 48), (3, 16), (7, 48), (7, 32), (4, 80)] {
        let weights = random_weights(PolicyShape { planes: 5, channels, blocks: 2 }, random);
        let network = PolicyNetwork::new(PolicyWeights { is_normalised: channels != 32, ..weights });
        let planes = random_planes(side, 5, random);
        let expected = plainly(network.weights(), &planes);
        let outputs = [512, 256, 0].map(|bits| {
            WIDEST_BITS.set(bits);
            pass.run(&network, &planes, bits == 256).to_vec()
        });
        assert!(outputs.iter().all(|outputs| relative_error(outputs, &expected) < 0.04), "{side}, {channels}");
        assert!(outputs[0] == outputs[1], "{side}, {channels}");
    }
}

#[test]
fn a_stored_network_is_the_same_after_another_round_trip() {
    let random = &mut Random::new(2);
    let network =
        PolicyNetwork::new(random_weights(PolicyShape { planes: Go::PLANES, channels: 32, blocks: 3 }, random));
    let policy = Policy { game: "go", network, patterns: vec![7; Go::PATTERNS] };
    let stored = Policy::from_bytes::<Go>(&policy.to_bytes()).unwrap();
    let again = Policy::from_bytes::<Go>(&stored.to_bytes()).unwrap();
    let planes = random_planes(5, Go::PLANES, random);
    let [first, second, third] = [&policy, &stored, &again].map(|policy| plainly(policy.network.weights(), &planes));
    assert!(relative_error(&second, &first) < 0.04 && relative_error(&third, &second) < 1e-5);
    assert_eq!(stored.patterns, policy.patterns);
}

/// A softmax gives one cell a large gradient, and all the others together as much again.
#[test]
fn many_tiny_gradients_add_up_beside_a_large_one() {
    let (random, mut products, mut sums) =
        (&mut Random::new(3), matrix::OuterProducts::default(), Tensor::zeros(16, 16));
    let [mut inputs, mut gradients] = [(); 2].map(|()| (Tensor::zeros(361, 16), Rows::default()));
    inputs.0.values_mut().fill(1.0);
    inputs.1.quantise(&inputs.0);
    let mut expected = 0.0;
    for _ in 0..200 {
        gradients.0.vectors.iter_mut().for_each(|row| row.0[0] = 2e-5 * random.fraction());
        gradients.0.vectors[0].0[1] = 1.0 + random.fraction();
        expected += gradients.0.vectors[1..].iter().map(|row| row.0[0]).sum::<f32>();
        gradients.1.quantise(&gradients.0);
        products.add(&mut sums, &inputs.1, &gradients.1);
    }
    assert!((sums.values()[0] / expected - 1.0).abs() < 0.1, "{} for {expected}", sums.values()[0]);
}
