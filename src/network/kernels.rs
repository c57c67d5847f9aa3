//! The two hot loops of inference. Arithmetic wraps, so every variant gives identical results.

use bytemuck::{Pod, Zeroable};

use super::HIDDEN_ONE;

/// Neurons that are processed together, in four AVX2 or eight NEON registers.
pub const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// Sets `layer` to `base` plus the `added` rows of `weights`, less the `removed` ones.
#[inline(always)]
pub fn update(layer: &mut [Block], base: &[Block], weights: &[Block], added: &[u16], removed: &[u16]) {
    let blocks = layer.len();
    for (index, (block, base)) in layer.iter_mut().zip(base).enumerate() {
        let mut sums = base.0;
        for &input in added {
            let row = &weights[usize::from(input) * blocks + index].0;
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
        }
        for &input in removed {
            let row = &weights[usize::from(input) * blocks + index].0;
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum = sum.wrapping_sub(*weight));
        }
        block.0 = sums;
    }
}

/// The sum over a layer of weight × clipped neuron².
#[inline(always)]
pub fn activate(layer: &[Block], weights: &[Block]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if crate::runtime::cpu::has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { activate_avx2(layer, weights) };
    }
    activate_portable(layer, weights)
}

/// Multiplying weight and neuron first keeps to 16 bits, and leaves a widening multiply-add that
/// SSE2 and NEON both have.
fn activate_portable(layer: &[Block], weights: &[Block]) -> i32 {
    let mut total = 0i32;
    for (block, weights) in layer.iter().zip(weights) {
        for (&neuron, &weight) in block.0.iter().zip(&weights.0) {
            let clipped = neuron.clamp(0, HIDDEN_ONE as i16);
            total = total.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped));
        }
    }
    total
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn activate_avx2(layer: &[Block], weights: &[Block]) -> i32 {
    use std::arch::x86_64::*;

    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE as i16));
    let mut totals = zero;
    for (&block, &weights) in layer.iter().zip(weights) {
        let [neurons, weights]: [[__m256i; 4]; 2] = [bytemuck::must_cast(block), bytemuck::must_cast(weights)];
        for (neurons, weights) in neurons.into_iter().zip(weights) {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(neurons, zero), one);
            totals = _mm256_add_epi32(totals, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weights), clipped));
        }
    }
    bytemuck::must_cast::<_, [i32; 8]>(totals).into_iter().fold(0, i32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Random;
    use crate::runtime::cpu;

    #[test]
    fn vector_kernels_equal_portable_ones_even_when_they_overflow() {
        let mut random = Random::new(1);
        for spread in [300, 65_536] {
            let mut block = || Block(std::array::from_fn(|_| (random.below(spread) as i16).wrapping_sub(100)));
            let weights: Vec<Block> = (0..20).map(|_| block()).collect();
            let (mut portable, mut vector) = ([Block::zeroed(); 4], [Block::zeroed(); 4]);
            update(&mut portable, &weights[16..], &weights, &[0, 2], &[3]);
            cpu::dispatch(
                #[inline(always)]
                || update(&mut vector, &weights[16..], &weights, &[0, 2], &[3]),
            );
            assert_eq!(vector, portable);
            assert_eq!(activate(&vector, &weights), activate_portable(&portable, &weights));
        }
    }
}
