//! Sixteen floats at a time, in each instruction set.
//!
//! Every set adds the same products in the same order, and so gives the same bits. The exception
//! is an x86 processor from before AVX2, which cannot fuse a product with its sum.

use bytemuck::{Pod, Zeroable};

pub const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(pub [f32; LANES]);

pub(super) trait Vector: Copy {
    /// The number of such vectors that fit in the registers.
    const REGISTERS: usize;

    fn splat(value: f32) -> Self;
    fn load(floats: &Floats) -> Self;
    fn floats(self) -> Floats;
    fn plus_product(self, one: Self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    /// Zero wherever `gate` is not positive.
    fn gated(self, gate: Self) -> Self;

    #[inline(always)]
    fn rectified(self) -> Self {
        self.gated(self)
    }
}

impl Vector for Floats {
    const REGISTERS: usize = if cfg!(target_arch = "x86_64") { 4 } else { 8 };

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(floats: &Floats) -> Self {
        *floats
    }

    #[inline(always)]
    fn floats(self) -> Floats {
        self
    }

    #[inline(always)]
    fn plus_product(mut self, one: Self, other: Self) -> Self {
        for lane in 0..LANES {
            let (sum, one, other) = (self.0[lane], one.0[lane], other.0[lane]);
            // Without the instruction, fusing would be fifty times slower.
            self.0[lane] = if cfg!(target_arch = "x86_64") { one * other + sum } else { one.mul_add(other, sum) };
        }
        self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] + other.0[lane]))
    }

    #[inline(always)]
    fn gated(self, gate: Self) -> Self {
        Self(std::array::from_fn(|lane| if gate.0[lane] > 0.0 { self.0[lane] } else { 0.0 }))
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Floats, Vector};

    /// Writes a [`Vector`] from the intrinsics for each of its operations.
    macro_rules! vector {
        ($name:ident($registers:ty), $count:literal, $($operation:ident($($argument:tt)*) $body:block)+) => {
            #[derive(Clone, Copy)]
            pub struct $name($registers);

            impl Vector for $name {
                const REGISTERS: usize = $count;

                #[inline(always)]
                fn load(floats: &Floats) -> Self {
                    // SAFETY: both are sixteen floats.
                    unsafe { transmute::<Floats, Self>(*floats) }
                }

                #[inline(always)]
                fn floats(self) -> Floats {
                    // SAFETY: both are sixteen floats.
                    unsafe { transmute::<Self, Floats>(self) }
                }

                $(
                    #[inline(always)]
                    fn $operation($($argument)*) -> Self {
                        // SAFETY: only `with_vector` names the type, once it has found the instructions.
                        Self(unsafe { $body })
                    }
                )+
            }
        };
    }

    vector! {
        Avx512(__m512), 32,
        splat(value: f32) { _mm512_set1_ps(value) }
        plus_product(self, one: Self, other: Self) { _mm512_fmadd_ps(one.0, other.0, self.0) }
        plus(self, other: Self) { _mm512_add_ps(self.0, other.0) }
        gated(self, gate: Self) {
            _mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_GT_OQ>(gate.0, _mm512_setzero_ps()), self.0)
        }
    }

    vector! {
        Avx2([__m256; 2]), 8,
        splat(value: f32) { [_mm256_set1_ps(value); 2] }
        plus_product(self, one: Self, other: Self) {
            [_mm256_fmadd_ps(one.0[0], other.0[0], self.0[0]), _mm256_fmadd_ps(one.0[1], other.0[1], self.0[1])]
        }
        plus(self, other: Self) { [_mm256_add_ps(self.0[0], other.0[0]), _mm256_add_ps(self.0[1], other.0[1])] }
        gated(self, gate: Self) {
            [
                _mm256_and_ps(self.0[0], _mm256_cmp_ps::<_CMP_GT_OQ>(gate.0[0], _mm256_setzero_ps())),
                _mm256_and_ps(self.0[1], _mm256_cmp_ps::<_CMP_GT_OQ>(gate.0[1], _mm256_setzero_ps())),
            ]
        }
    }
}

#[cfg(test)]
thread_local! {
    /// Tests lower this limit to exercise the narrower instruction sets.
    pub static WIDEST_BITS: std::cell::Cell<usize> = const { std::cell::Cell::new(512) };
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn may_use(_bits: usize) -> bool {
    #[cfg(test)]
    return _bits <= WIDEST_BITS.get();
    #[cfg(not(test))]
    true
}

/// Evaluates `$body` with `$V` as the widest [`Vector`] that this processor has.
macro_rules! with_vector {
    ($V:ident => $body:expr) => {{
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_labels, reason = "there is no choice"))]
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            {
                use crate::network::planar::vector::{may_use, x86};
                use crate::runtime::cpu;
                if may_use(512) && cpu::has_avx512() {
                    type $V = x86::Avx512;
                    // SAFETY: the instructions have just been found.
                    let result = unsafe {
                        cpu::with_avx512(
                            #[inline(always)]
                            || $body,
                        )
                    };
                    break 'chosen result;
                } else if may_use(256) && cpu::has_avx2() {
                    type $V = x86::Avx2;
                    // SAFETY: the instructions have just been found.
                    let result = unsafe {
                        cpu::with_avx2(
                            #[inline(always)]
                            || $body,
                        )
                    };
                    break 'chosen result;
                }
            }
            type $V = crate::network::planar::Floats;
            $body
        }
    }};
}
pub(super) use with_vector;
