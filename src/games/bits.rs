//! Sets of cells held in one word.

/// An iterator over the numbers of the set bits, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let lowest = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            lowest
        })
    }
}

#[inline(always)]
pub const fn bit(cell: usize) -> u64 {
    1 << cell
}

#[inline(always)]
pub const fn has_several(set: u64) -> bool {
    set & set.wrapping_sub(1) != 0
}
