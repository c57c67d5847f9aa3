//! Sixteen 32-bit lanes at a time, in each instruction set.
//!
//! Every set adds the same products in the same order, and so gives the same bits. The exception
//! is an x86 processor from before AVX2, which cannot fuse a product with its sum.

use bytemuck::{Pod, Zeroable};

pub const LANES: usize = 16;
/// The byte that stands for zero in the left factor of a dot product. x86 multiplies unsigned bytes by signed ones.
pub const ZERO_BYTE: u8 = if cfg!(target_arch = "x86_64") { 128 } else { 0 };

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(pub [f32; LANES]);

/// A register. As in the processor, the operation decides whether a lane is a float, an integer or four bytes.
pub trait Vector: Copy {
    /// The number of such vectors that fit in the registers.
    const REGISTERS: usize;

    fn splat(value: f32) -> Self;
    fn load(floats: &Floats) -> Self;
    fn floats(self) -> Floats;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn plus_product(self, one: Self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    /// Zero wherever `gate` is not positive.
    fn gated(self, gate: Self) -> Self;
    /// Exchanges each lane with the one `distance` away, which is 1, 2, 4 or 8.
    fn swapped(self, distance: usize) -> Self;

    /// Converts bytes to floats, with [`ZERO_BYTE`] as zero.
    fn from_bytes(bytes: [u8; LANES]) -> Self;
    /// The lowest byte of each lane.
    fn low_bytes(self) -> [u8; LANES];
    /// Moves each lane's bytes down by one, and puts the lowest byte of `next` on top.
    fn shift_in(self, next: Self) -> Self;
    /// Adds to each integer the dot product of four bytes with four. Those of `right` are signed and have seven bits, so
    /// that AVX2's 16-bit sums cannot saturate.
    fn plus_dots(self, left: Self, right: Self) -> Self;
    /// Converts integers to floats.
    fn converted(self) -> Self;

    /// The largest lane.
    #[inline(always)]
    fn largest(mut self) -> f32 {
        for distance in [8, 4, 2, 1] {
            self = self.max(self.swapped(distance));
        }
        self.floats().0[0]
    }

    /// The sum of the lanes.
    #[inline(always)]
    fn total(mut self) -> f32 {
        for distance in [8, 4, 2, 1] {
            self = self.plus(self.swapped(distance));
        }
        self.floats().0[0]
    }

    /// Rounds `self * factor + zero`, and leaves the result in each lane's lowest byte.
    #[inline(always)]
    fn rounded_to_byte(self, factor: Self, zero: u8) -> Self {
        // From here up a float has no fraction, so the addition does the rounding.
        const WHOLE: f32 = (3 << 22) as f32;
        Self::splat(WHOLE + f32::from(zero)).plus_product(self, factor)
    }
}

/// Plain loops, which the compiler vectorises. It does not find NEON's dot product, so that is written out.
#[derive(Clone, Copy)]
pub struct Portable<const HAS_NEON_DOT: bool>([f32; LANES]);

impl<const HAS_NEON_DOT: bool> Portable<HAS_NEON_DOT> {
    #[inline(always)]
    fn each(lane: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(lane))
    }
}

impl<const HAS_NEON_DOT: bool> Vector for Portable<HAS_NEON_DOT> {
    const REGISTERS: usize = if cfg!(target_arch = "x86_64") { 4 } else { 8 };

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(floats: &Floats) -> Self {
        Self(floats.0)
    }

    #[inline(always)]
    fn floats(self) -> Floats {
        Floats(self.0)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] + other.0[lane])
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] - other.0[lane])
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] * other.0[lane])
    }

    #[inline(always)]
    fn plus_product(self, one: Self, other: Self) -> Self {
        // Without the instruction, fusing would be fifty times slower.
        if cfg!(target_arch = "x86_64") {
            return one.times(other).plus(self);
        }
        Self::each(|lane| one.0[lane].mul_add(other.0[lane], self.0[lane]))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::each(|lane| if self.0[lane] > other.0[lane] { self.0[lane] } else { other.0[lane] })
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::each(|lane| self.0[lane].abs())
    }

    #[inline(always)]
    fn gated(self, gate: Self) -> Self {
        Self::each(|lane| if gate.0[lane] > 0.0 { self.0[lane] } else { 0.0 })
    }

    #[inline(always)]
    fn swapped(self, distance: usize) -> Self {
        Self::each(|lane| self.0[lane ^ distance])
    }

    #[inline(always)]
    fn from_bytes(bytes: [u8; LANES]) -> Self {
        Self::each(|lane| f32::from((bytes[lane] ^ ZERO_BYTE) as i8))
    }

    #[inline(always)]
    fn low_bytes(self) -> [u8; LANES] {
        std::array::from_fn(|lane| self.0[lane].to_bits() as u8)
    }

    #[inline(always)]
    fn shift_in(self, next: Self) -> Self {
        Self::each(|lane| f32::from_bits(self.0[lane].to_bits() >> 8 | next.0[lane].to_bits() << 24))
    }

    #[inline(always)]
    fn plus_dots(self, left: Self, right: Self) -> Self {
        #[cfg(target_arch = "aarch64")]
        if HAS_NEON_DOT {
            use std::arch::aarch64::int32x4_t;
            let [mut sums, left, right] = [self, left, right].map(|all| bytemuck::cast::<_, [int32x4_t; 4]>(all.0));
            for at in 0..4 {
                // SAFETY: only `with_vector` names this type, once it has found the instruction. That reads no memory.
                unsafe {
                    std::arch::asm!(
                        ".arch_extension dotprod",
                        "sdot {:v}.4s, {:v}.16b, {:v}.16b",
                        inout(vreg) sums[at], in(vreg) left[at], in(vreg) right[at],
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
            }
            return Self(bytemuck::cast(sums));
        }
        Self::each(|lane| {
            let (left, right) = (left.0[lane].to_le_bytes(), right.0[lane].to_le_bytes());
            let product = |at: usize| {
                (i32::from((left[at] ^ ZERO_BYTE) as i8) + i32::from(ZERO_BYTE)) * i32::from(right[at] as i8)
            };
            f32::from_bits(self.0[lane].to_bits().wrapping_add_signed((0..4).map(product).sum()))
        })
    }

    #[inline(always)]
    fn converted(self) -> Self {
        Self::each(|lane| self.0[lane].to_bits() as i32 as f32)
    }
}

#[cfg(test)]
thread_local! {
    /// Tests lower this limit to exercise the narrower instruction sets.
    pub static WIDEST_BITS: std::cell::Cell<usize> = const { std::cell::Cell::new(512) };
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn may_use(_bits: usize) -> bool {
    #[cfg(test)]
    return _bits <= WIDEST_BITS.get();
    #[cfg(not(test))]
    true
}

/// Evaluates `$body` with `$V` as the widest [`Vector`] that this processor has.
macro_rules! with_vector {
    ($V:ident => $body:expr) => {{
        use crate::network::planar::vector;
        #[cfg_attr(
            not(any(target_arch = "x86_64", target_arch = "aarch64")),
            expect(unused_labels, reason = "there is no choice")
        )]
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            {
                use crate::network::planar::x86;
                use crate::runtime::cpu;
                if vector::may_use(512) && cpu::has_vnni() {
                    type $V = x86::Avx512;
                    // SAFETY: the instructions have just been found.
                    let result = unsafe {
                        cpu::with_vnni(
                            #[inline(always)]
                            || $body,
                        )
                    };
                    break 'chosen result;
                } else if vector::may_use(256) && cpu::has_avx2() {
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
            #[cfg(target_arch = "aarch64")]
            if vector::may_use(128) && std::arch::is_aarch64_feature_detected!("dotprod") {
                type $V = vector::Portable<true>;
                let result = $body;
                break 'chosen result;
            }
            type $V = vector::Portable<false>;
            $body
        }
    }};
}
pub(crate) use with_vector;
