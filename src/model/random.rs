//! Seeded randomness. Users rely on what a seed gives, so the generator is ours and never changes.

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Scrambles a word one to one, so that each input bit affects every output bit.
#[inline(always)]
pub const fn mix(mut word: u64) -> u64 {
    word = word.wrapping_add(GOLDEN_RATIO);
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub const fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// One of many independent generators under one seed.
    pub const fn stream(seed: u64, stream: u64) -> Self {
        Self::new(mix(seed) ^ stream)
    }

    #[inline(always)]
    pub const fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        mix(self.0)
    }

    /// A number in `0..limit`.
    #[inline(always)]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.word()) * limit as u128) >> 64) as usize
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f32 {
        (self.word() >> 40) as f32 / (1 << 24) as f32
    }

    /// Standard Gumbel noise. Adding it to logits and taking the largest draws from their softmax.
    pub fn gumbel(&mut self) -> f32 {
        -(-self.fraction().max(f32::MIN_POSITIVE).ln()).ln()
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
