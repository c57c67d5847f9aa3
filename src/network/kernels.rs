//! The two hot loops of inference. Arithmetic wraps, so every variant gives identical results.

use bytemuck::{Pod, Zeroable};

use super::HIDDEN_ONE;

/// Neurons that are processed together, in two AVX-512, four AVX2 or eight NEON registers.
pub const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// Sets `layer` to `base` plus the `added` rows of `weights`, less the `removed` ones. The compiler
/// turns this into the vector instructions of whichever caller it is inlined in.
#[inline(always)]
pub fn update(layer: &mut [Block], base: &[Block], weights: &[Block], added: &[u16], removed: &[u16]) {
    // A plain move and a capture get copies of their own, with the inner loops unrolled.
    match (added, removed) {
        (&[to], &[from]) => add_rows(layer, base, weights, &[to], &[from]),
        (&[to], &[from, victim]) => add_rows(layer, base, weights, &[to], &[from, victim]),
        _ => add_rows(layer, base, weights, added, removed),
    }
}

#[inline(always)]
fn add_rows(layer: &mut [Block], base: &[Block], weights: &[Block], added: &[u16], removed: &[u16]) {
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

/// Applies SCReLU to an accumulator, and returns the dot product with `weights`.
#[inline(always)]
pub fn activate(layer: &[Block], weights: &[Block]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if crate::runtime::cpu::has_avx512() {
        // SAFETY: the processor has AVX-512, with its 16-bit instructions.
        return unsafe { activate_avx512(layer, weights) };
    } else if crate::runtime::cpu::has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { activate_avx2(layer, weights) };
    }
    #[cfg(target_arch = "aarch64")]
    if std::arch::is_aarch64_feature_detected!("neon") {
        // SAFETY: the processor has NEON.
        return unsafe { activate_neon(layer, weights) };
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

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn activate_avx512(layer: &[Block], weights: &[Block]) -> i32 {
    use std::arch::x86_64::*;

    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(HIDDEN_ONE as i16));
    let mut totals = zero;
    for (&block, &weights) in layer.iter().zip(weights) {
        let [neurons, weights]: [[__m512i; 2]; 2] = [bytemuck::must_cast(block), bytemuck::must_cast(weights)];
        for (neurons, weights) in neurons.into_iter().zip(weights) {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(neurons, zero), one);
            totals = _mm512_add_epi32(totals, _mm512_madd_epi16(_mm512_mullo_epi16(clipped, weights), clipped));
        }
    }
    _mm512_reduce_add_epi32(totals)
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn activate_neon(layer: &[Block], weights: &[Block]) -> i32 {
    use std::arch::aarch64::*;

    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(HIDDEN_ONE as i16));
    // Two sums, so that one multiply-add need not wait for the other.
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (&block, &weights) in layer.iter().zip(weights) {
        let [neurons, weights]: [[int16x8_t; 8]; 2] = [bytemuck::must_cast(block), bytemuck::must_cast(weights)];
        for (neurons, weights) in neurons.into_iter().zip(weights) {
            let clipped = vminq_s16(vmaxq_s16(neurons, zero), one);
            let weighted = vmulq_s16(clipped, weights);
            low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
            high = vmlal_high_s16(high, weighted, clipped);
        }
    }
    vaddvq_s32(vaddq_s32(low, high))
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
            let [mut portable, mut vector, mut wide] = [[Block::zeroed(); 4]; 3];
            update(&mut portable, &weights[16..], &weights, &[0, 2], &[3]);
            cpu::dispatch(
                #[inline(always)]
                || update(&mut vector, &weights[16..], &weights, &[0, 2], &[3]),
            );
            cpu::dispatch_wide(
                #[inline(always)]
                || update(&mut wide, &weights[16..], &weights, &[0, 2], &[3]),
            );
            assert_eq!([vector, wide], [portable; 2]);

            let expected = activate_portable(&portable, &weights);
            assert_eq!(activate(&portable, &weights), expected);
            #[cfg(target_arch = "x86_64")]
            if cpu::has_avx2() {
                // SAFETY: the processor has AVX2.
                assert_eq!(unsafe { activate_avx2(&portable, &weights) }, expected);
            }
        }
    }
}
