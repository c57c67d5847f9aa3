//! The vector kernels against the network written out plainly.

use super::vector::WIDEST_BITS;
use super::*;
use crate::model::Random;

const PLANES: usize = 5;

fn flat(vectors: &[Floats]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

fn dense(input: &[f32], weights: &[Floats]) -> Vec<f32> {
    let width = flat(weights).len() / input.len();
    let output = |column| input.iter().zip(flat(weights).chunks(width)).map(|(value, row)| value * row[column]).sum();
    (0..width).map(output).collect()
}

fn rectified(sums: Vec<f32>, biases: &[Floats]) -> Vec<f32> {
    sums.iter().zip(flat(biases)).map(|(sum, bias)| (sum + bias).max(0.0)).collect()
}

/// The tap by which a filter at `centre` sees `cell`.
fn tap(side: usize, centre: usize, cell: usize) -> Option<usize> {
    let place = |centre: usize, cell: usize| (cell + 2).checked_sub(centre).filter(|&place| place < 5);
    Some(5 * place(centre / side, cell / side)? + place(centre % side, cell % side)?)
}

fn plainly(weights: &PolicyWeights, planes: &Planes) -> Vec<Vec<f32>> {
    let (side, cells) = (planes.side, 0..planes.side.pow(2));
    let stem = |cell, channel: usize| {
        let weight = |&(marked, plane): &(u16, u8)| {
            Some(flat(&weights.stem[usize::from(plane) * TAPS + tap(side, marked.into(), cell)?])[channel])
        };
        planes.marks.iter().filter_map(weight).sum::<f32>().max(0.0)
    };
    let mut trunk: Vec<Vec<f32>> = cells.clone().map(|cell| (0..CHANNELS).map(|at| stem(cell, at)).collect()).collect();
    for block in &weights.blocks {
        let filtered = |cell: usize, at: usize| {
            let near =
                cells.clone().filter_map(|near| Some(flat(&block.taps[tap(side, cell, near)?])[at] * trunk[near][at]));
            let chain = planes.chains.iter().find(|chain| chain.contains(&(cell as u16))).into_iter();
            let pooled = chain.flat_map(|chain| {
                chain.iter().map(|&stone| trunk[usize::from(stone)][at] / (chain.len() as f32).sqrt())
            });
            near.sum::<f32>() + flat(&block.chain)[at] * pooled.sum::<f32>()
        };
        let next = |cell| {
            let input: Vec<_> = (0..CHANNELS).map(|at| filtered(cell, at)).collect();
            let change = dense(&rectified(dense(&input, &block.widen), &block.biases), &block.narrow);
            change.iter().zip(&trunk[cell]).map(|(change, old)| change + old).collect()
        };
        trunk = cells.clone().map(next).collect();
    }
    let head = &weights.head;
    trunk.iter().map(|cell| dense(&rectified(dense(cell, &head.hidden), &head.biases), &head.output)).collect()
}

#[test]
fn every_instruction_set_gives_what_the_formulas_do() {
    let (mut random, mut weights, mut pass) = (Random::new(1), PolicyWeights::zeros(PLANES, 2), Pass::default());
    weights.values_mut().for_each(|weight| *weight = 0.4 * (random.fraction() - 0.5));
    for side in [2, 3, 7, 7, 4] {
        let marks =
            (0..2 * side * side).map(|_| (random.below(side * side) as u16, random.below(PLANES) as u8)).collect();
        let planes = Planes { side, marks, chains: vec![vec![0, 1, 3], vec![2]] };
        let expected = plainly(&weights, &planes).concat();
        for bits in [512, 256, 0] {
            WIDEST_BITS.set(bits);
            let outputs = flat(pass.run(&weights, &planes, bits == 256));
            assert_eq!(outputs.len(), expected.len());
            assert!(outputs.iter().zip(&expected).all(|(one, other)| (one - other).abs() < 1e-4), "{side}, {bits}");
        }
    }
}
