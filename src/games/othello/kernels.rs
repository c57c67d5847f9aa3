//! Legal moves and flips on bitboards, portably and with AVX2. Bit 0 is a1, bit 63 is h8.

use crate::games::bits::bit;

/// The shift from one square to the next along each of the four lines.
pub const STEPS: [u64; 4] = [1, 8, 7, 9];
const INNER_FILES: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// Where a disc can be outflanked along each line. Leaving out the edge stops shifts from wrapping.
const FLANKABLE: [u64; 4] = [INNER_FILES, u64::MAX, INNER_FILES, INNER_FILES];

/// For each square, the rays towards higher bits and towards lower ones.
#[repr(align(64))]
pub struct Rays(pub [[[u64; 4]; 2]; 64]);

pub static RAYS: Rays = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
    let mut rays = [[[0; 4]; 2]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, line) = (index / 4, index % 4);
        let (east, south) = DIRECTIONS[line];
        let (mut file, mut row) = (square as i32 % 8 + east, square as i32 / 8 + south);
        while file >= 0 && file < 8 && row < 8 {
            let other = (8 * row + file) as usize;
            rays[square][0][line] |= bit(other);
            rays[other][1][line] |= bit(square);
            file += east;
            row += south;
        }
        index += 1;
    }
    Rays(rays)
};

/// One way to compute the two kernels. A value of the type shows that the processor can run it.
pub trait Kernels: Copy {
    /// The squares where `own` may play.
    fn mobility(self, own: u64, other: u64) -> u64;

    /// The discs that `own` flips by playing on the empty `square`, or none if that move is illegal.
    fn flips(self, own: u64, other: u64, square: usize) -> u64;

    /// Runs `body` with the target features that let the kernels be inlined. `body` must be `#[inline(always)]`.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;
}

/// Evaluates an expression with `$kernels` bound to the best ones for this processor.
macro_rules! with_kernels {
    ($kernels:ident => $body:expr) => {{
        #[allow(unused_labels, reason = "only x86-64 has a second choice")]
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($kernels) = $crate::games::othello::kernels::avx2::Avx2::detect() {
                break 'chosen $kernels.enter(
                    #[inline(always)]
                    || $body,
                );
            }
            let $kernels = $crate::games::othello::kernels::Portable;
            $body
        }
    }};
}
pub(super) use with_kernels;

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernels for Portable {
    #[inline]
    fn mobility(self, own: u64, other: u64) -> u64 {
        let mut moves = 0;
        for (step, flankable) in STEPS.into_iter().zip(FLANKABLE) {
            let other = other & flankable;
            let (mut up, mut down) = (other & own << step, other & own >> step);
            for _ in 0..5 {
                up |= other & up << step;
                down |= other & down >> step;
            }
            moves |= up << step | down >> step;
        }
        moves & !(own | other)
    }

    #[inline]
    fn flips(self, own: u64, other: u64, square: usize) -> u64 {
        let mut flips = 0;
        let [up, down] = RAYS.0[square % 64];
        for ray in up {
            let stops = ray & !other;
            let nearest = stops & stops.wrapping_neg();
            flips |= if nearest & own == 0 { 0 } else { ray & (nearest - 1) };
        }
        for ray in down {
            let nearest = (ray & !other).checked_ilog2().map_or(0, |square| bit(square as usize));
            flips |= if nearest & own == 0 { 0 } else { ray & other & nearest.wrapping_neg() };
        }
        flips
    }

    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// The AVX2 kernels, which handle the four lines at once, one in each lane.
#[cfg(target_arch = "x86_64")]
pub mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add, _mm256_and_si256 as and,
        _mm256_andnot_si256 as not_and, _mm256_castsi256_si128, _mm256_cmpeq_epi64 as equal, _mm256_extracti128_si256,
        _mm256_or_si256 as or, _mm256_set1_epi64x as splat, _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down,
    };

    use bytemuck::must_cast;

    use super::{FLANKABLE, Kernels, RAYS, STEPS};

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        #[inline(always)]
        pub fn detect() -> Option<Self> {
            crate::runtime::cpu::has_avx2().then_some(Self(()))
        }

        #[inline(always)]
        fn union(self, lanes: __m256i) -> u64 {
            // SAFETY: an `Avx2` exists only where the processor has AVX2.
            unsafe {
                let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
                _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
            }
        }
    }

    impl Kernels for Avx2 {
        #[inline(always)]
        fn mobility(self, own: u64, other: u64) -> u64 {
            // SAFETY: an `Avx2` exists only where the processor has AVX2.
            let moves = unsafe {
                let (step, own) = (must_cast(STEPS), splat(own as i64));
                let (stride, other) = (add(step, step), and(splat(other as i64), must_cast(FLANKABLE)));
                let (mut above, mut below) = (and(other, up(own, step)), and(other, down(own, step)));
                above = or(above, and(other, up(above, step)));
                below = or(below, and(other, down(below, step)));
                // Runs grow two discs at a time across pairs.
                let upper_of_pair = and(other, up(other, step));
                let lower_of_pair = down(upper_of_pair, step);
                for _ in 0..2 {
                    above = or(above, and(upper_of_pair, up(above, stride)));
                    below = or(below, and(lower_of_pair, down(below, stride)));
                }
                or(up(above, step), down(below, step))
            };
            self.union(moves) & !(own | other)
        }

        #[inline(always)]
        fn flips(self, own: u64, other: u64, square: usize) -> u64 {
            let [rising, falling]: [__m256i; 2] = must_cast(RAYS.0[square % 64]);
            // SAFETY: an `Avx2` exists only where the processor has AVX2.
            self.union(unsafe {
                let (own, other, zero, step) = (splat(own as i64), splat(other as i64), splat(0), must_cast(STEPS));
                // Subtracting one sets every bit below the nearest stop, and clears the stop itself.
                let stops = not_and(other, rising);
                let borrowed = add(stops, splat(-1));
                let is_open = equal(and(not_and(borrowed, stops), own), zero);
                let above = not_and(is_open, and(and(borrowed, rising), other));
                // Going down there is no such trick: each stop casts a shadow on all beyond it.
                let (stops, stride) = (not_and(other, falling), add(step, step));
                let mut shadow = or(down(stops, step), down(stops, stride));
                shadow = or(shadow, down(shadow, stride));
                shadow = or(shadow, down(shadow, add(stride, stride)));
                let lit = not_and(shadow, falling);
                or(above, not_and(equal(and(lit, own), zero), and(lit, other)))
            })
        }

        #[inline(always)]
        fn enter<R>(self, body: impl FnOnce() -> R) -> R {
            // SAFETY: an `Avx2` exists only where `has_avx2` holds.
            unsafe { crate::runtime::cpu::with_avx2(body) }
        }
    }
}
