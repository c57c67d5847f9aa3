//! A cache of leaf evaluations. A transposition, or a position that an earlier search reached, then costs no forward pass.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::model::{Value, mix};
use crate::table::{OutOfMemory, Zeroed};

/// An entry fills two cache lines. Its first word is a check, its second the value, and each other holds two moves.
const WORDS: usize = 16;
/// An entry holds at most this many moves, which are the likeliest ones.
pub const MOST_MOVES: usize = 2 * (WORDS - 2);

/// A value, and the codes of some moves with their priors.
pub type Evaluation = (Value, Vec<(u16, f32)>);

pub struct Cache {
    entries: Zeroed<[AtomicU64; WORDS]>,
    /// This is mixed into every key, so that changing it empties the cache at once.
    salt: u64,
}

/// Threads write without locks. An entry that two of them have torn fails this check (Hyatt and Mann, 2002).
fn check(key: u64, words: &[u64]) -> u64 {
    words.iter().fold(key, |check, word| check.rotate_left(1) ^ word)
}

impl Cache {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { entries: Zeroed::within(bytes)?, salt: mix(0) })
    }

    pub fn warm_up(&mut self) {
        self.entries.warm_up();
    }

    pub fn clear(&mut self) {
        self.salt = mix(self.salt);
    }

    pub fn get(&self, key: u64) -> Option<Evaluation> {
        let [found, words @ ..] = self.entries.by_key(key).each_ref().map(|word| word.load(Relaxed));
        (found == check(key ^ self.salt, &words)).then(|| {
            let [value, moves @ ..] = words;
            let ([share, lead], moves) =
                (bytemuck::must_cast(value), bytemuck::must_cast::<_, [[u16; 2]; MOST_MOVES]>(moves));
            let stored = moves.into_iter().take_while(|&[_, prior]| prior != 0);
            (
                Value { share, lead },
                stored.map(|[code, prior]| (code, f32::from_bits(u32::from(prior) << 16))).collect(),
            )
        })
    }

    /// A prior keeps the upper half of its bits, as it does in the tree.
    pub fn put(&self, key: u64, (value, moves): &Evaluation) {
        let mut packed = [[0; 2]; MOST_MOVES];
        for (place, &(code, prior)) in packed.iter_mut().zip(moves) {
            *place = [code, ((prior.to_bits() >> 16) as u16).max(1)];
        }
        let mut words = [0; WORDS];
        words[1] = bytemuck::must_cast([value.share, value.lead]);
        words[2..].copy_from_slice(&bytemuck::must_cast::<_, [u64; WORDS - 2]>(packed));
        words[0] = check(key ^ self.salt, &words[1..]);
        self.entries.by_key(key).iter().zip(words).for_each(|(place, word)| place.store(word, Relaxed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_unless_it_is_torn_or_cleared() {
        let (mut cache, key) = (Cache::within(1 << 20).unwrap(), mix(1));
        let evaluation = (Value { share: 0.7, lead: -3.2 }, vec![(40, 0.75), (0, 0.125), (7, 0.125)]);
        assert_eq!(cache.get(key), None);
        cache.put(key, &evaluation);
        assert_eq!((cache.get(key), cache.get(key ^ 1)), (Some(evaluation.clone()), None));
        cache.entries.by_key(key)[3].fetch_add(1, Relaxed);
        assert_eq!(cache.get(key), None);
        cache.put(key, &evaluation);
        cache.clear();
        assert_eq!(cache.get(key), None);
    }
}
