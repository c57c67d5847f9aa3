//! [`Vector`] in AVX-512 with VNNI, and in AVX2.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::vector::{Floats, LANES, Vector};

/// Writes a [`Vector`] from the intrinsics for each of its operations.
macro_rules! vector {
    ($name:ident($registers:ty), $count:literal, $($operation:ident($($argument:tt)*) -> $result:ty $body:block)+) => {
        #[derive(Clone, Copy)]
        pub struct $name($registers);

        impl Vector for $name {
            const REGISTERS: usize = $count;

            #[inline(always)]
            fn load(floats: &Floats) -> Self {
                Self(cast(*floats))
            }

            #[inline(always)]
            fn floats(self) -> Floats {
                cast(self.0)
            }

            $(
                #[inline(always)]
                fn $operation($($argument)*) -> $result {
                    // SAFETY: only `with_vector` names the type, once it has found the instructions.
                    unsafe { $body }
                }
            )+
        }
    };
}

vector! {
    Avx512(__m512), 32,
    splat(value: f32) -> Self { Self(_mm512_set1_ps(value)) }
    plus(self, other: Self) -> Self { Self(_mm512_add_ps(self.0, other.0)) }
    minus(self, other: Self) -> Self { Self(_mm512_sub_ps(self.0, other.0)) }
    times(self, other: Self) -> Self { Self(_mm512_mul_ps(self.0, other.0)) }
    plus_product(self, one: Self, other: Self) -> Self { Self(_mm512_fmadd_ps(one.0, other.0, self.0)) }
    max(self, other: Self) -> Self { Self(_mm512_max_ps(self.0, other.0)) }
    abs(self) -> Self { Self(_mm512_abs_ps(self.0)) }
    gated(self, gate: Self) -> Self {
        Self(_mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_GT_OQ>(gate.0, _mm512_setzero_ps()), self.0))
    }
    swapped(self, distance: usize) -> Self {
        Self(match distance {
            8 => _mm512_shuffle_f32x4::<0b01_00_11_10>(self.0, self.0),
            4 => _mm512_shuffle_f32x4::<0b10_11_00_01>(self.0, self.0),
            2 => _mm512_permute_ps::<0b01_00_11_10>(self.0),
            _ => _mm512_permute_ps::<0b10_11_00_01>(self.0),
        })
    }
    from_bytes(bytes: [u8; LANES]) -> Self {
        Self(_mm512_sub_ps(_mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(cast(bytes))), _mm512_set1_ps(128.0)))
    }
    low_bytes(self) -> [u8; LANES] { cast(_mm512_cvtepi32_epi8(cast(self.0))) }
    shift_in(self, next: Self) -> Self {
        Self(cast(_mm512_or_si512(_mm512_srli_epi32::<8>(cast(self.0)), _mm512_slli_epi32::<24>(cast(next.0)))))
    }
    plus_dots(self, left: Self, right: Self) -> Self {
        Self(cast(_mm512_dpbusd_epi32(cast(self.0), cast(left.0), cast(right.0))))
    }
    converted(self) -> Self { Self(_mm512_cvtepi32_ps(cast(self.0))) }
}

/// Evaluates `$register` for each half of an AVX2 vector.
macro_rules! halves {
    (|$half:ident| $register:expr) => {
        Self([
            {
                let $half = 0;
                cast($register)
            },
            {
                let $half = 1;
                cast($register)
            },
        ])
    };
}

vector! {
    Avx2([__m256; 2]), 8,
    splat(value: f32) -> Self { Self([_mm256_set1_ps(value); 2]) }
    plus(self, other: Self) -> Self { halves!(|at| _mm256_add_ps(self.0[at], other.0[at])) }
    minus(self, other: Self) -> Self { halves!(|at| _mm256_sub_ps(self.0[at], other.0[at])) }
    times(self, other: Self) -> Self { halves!(|at| _mm256_mul_ps(self.0[at], other.0[at])) }
    plus_product(self, one: Self, other: Self) -> Self {
        halves!(|at| _mm256_fmadd_ps(one.0[at], other.0[at], self.0[at]))
    }
    max(self, other: Self) -> Self { halves!(|at| _mm256_max_ps(self.0[at], other.0[at])) }
    abs(self) -> Self { halves!(|at| _mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0[at])) }
    gated(self, gate: Self) -> Self {
        halves!(|at| _mm256_and_ps(self.0[at], _mm256_cmp_ps::<_CMP_GT_OQ>(gate.0[at], _mm256_setzero_ps())))
    }
    swapped(self, distance: usize) -> Self {
        halves!(|at| match distance {
            8 => self.0[at ^ 1],
            4 => _mm256_permute2f128_ps::<1>(self.0[at], self.0[at]),
            2 => _mm256_permute_ps::<0b01_00_11_10>(self.0[at]),
            _ => _mm256_permute_ps::<0b10_11_00_01>(self.0[at]),
        })
    }
    from_bytes(bytes: [u8; LANES]) -> Self {
        let bytes: [i64; 2] = cast(bytes);
        let unsigned = halves!(|at| _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes[at]))));
        unsigned.minus(Self::splat(128.0))
    }
    low_bytes(self) -> [u8; LANES] {
        let Self([low, high]) = halves!(|at| _mm256_and_si256(cast(self.0[at]), _mm256_set1_epi32(0xff)));
        // Packing works within each 128 bits, so the middle quarters come out swapped.
        let words = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(cast(low), cast(high)));
        cast(_mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256::<1>(words)))
    }
    shift_in(self, next: Self) -> Self {
        halves!(|at| _mm256_or_si256(_mm256_srli_epi32::<8>(cast(self.0[at])), _mm256_slli_epi32::<24>(cast(next.0[at]))))
    }
    plus_dots(self, left: Self, right: Self) -> Self {
        halves!(|at| {
            let pairs = _mm256_maddubs_epi16(cast(left.0[at]), cast(right.0[at]));
            _mm256_add_epi32(cast(self.0[at]), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        })
    }
    converted(self) -> Self { halves!(|at| _mm256_cvtepi32_ps(cast(self.0[at]))) }
}
