//! A table of proven bounds, for searches that must be exact.
//!
//! Each entry holds its key, XORed with its data so that a read that races with a write is a miss
//! (Hyatt and Mann, 2002). The key's top bits, which choose the bucket, give way to the epoch.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Epoch, place};
use crate::model::{Bound, Score, Window};
use crate::runtime::cpu;

/// The words in a bucket, which holds four entries in one cache line.
const BUCKET: usize = 8;
const KEY_BITS: u32 = u64::BITS - Epoch::BITS;

/// What is known of a position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: Score,
    pub upper: Score,
    /// The code of a move that attains `lower`, or 0.
    pub mv: u16,
    /// What the bounds cost to find, on any scale. The cheapest entry of a bucket is replaced first.
    pub effort: u8,
    /// The bounds rest on static scores, not only on finished games.
    pub is_estimate: bool,
    /// The selectivity level of the search that found the bounds, from 0 (exact) to 7. They hold only for a search that
    /// is at least as selective.
    pub selectivity: u8,
}

impl Bounds {
    /// What a fail-soft search in `window` has shown by returning `score`.
    #[inline(always)]
    pub fn shown_by(score: Score, window: Window, mv: u16, effort: u8) -> Self {
        let bound = window.bound_of(score);
        Self {
            lower: if bound == Bound::Upper { -Score::INFINITE } else { score },
            upper: if bound == Bound::Lower { Score::INFINITE } else { score },
            mv: if bound == Bound::Upper { 0 } else { mv },
            effort,
            is_estimate: false,
            selectivity: 0,
        }
    }

    /// The result of a search in `window`, if these bounds already give it.
    #[inline(always)]
    pub fn answer(&self, window: Window) -> Option<Score> {
        if self.lower >= window.beta || self.lower == self.upper {
            Some(self.lower)
        } else {
            (self.upper <= window.alpha).then_some(self.upper)
        }
    }

    #[inline(always)]
    fn merged(self, old: Self) -> Self {
        if self.selectivity != old.selectivity {
            return Self { mv: if self.mv == 0 { old.mv } else { self.mv }, ..self };
        }
        Self {
            lower: self.lower.max(old.lower),
            upper: self.upper.min(old.upper),
            mv: if self.lower > old.lower { self.mv } else { old.mv },
            effort: self.effort.max(old.effort),
            is_estimate: self.is_estimate || old.is_estimate,
            selectivity: self.selectivity,
        }
    }

    #[inline(always)]
    fn map_scores(self, convert: impl Fn(Score) -> Score) -> Self {
        let convert = |score: Score| if score.0.abs() == Score::INFINITE.0 { score } else { convert(score) };
        Self { lower: convert(self.lower), upper: convert(self.upper), ..self }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.lower.0 as u16)
            | u64::from(self.upper.0 as u16) << 16
            | u64::from(self.mv) << 32
            | u64::from(self.is_estimate) << 48
            | u64::from(self.selectivity) << 49
            | 1 << 55
            | u64::from(self.effort) << 56
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            lower: Score((word as i16).into()),
            upper: Score(((word >> 16) as i16).into()),
            mv: (word >> 32) as u16,
            is_estimate: word >> 48 & 1 == 1,
            selectivity: (word >> 49 & 7) as u8,
            effort: (word >> 56) as u8,
        }
    }
}

/// A view of zeroed memory of at least one bucket.
#[derive(Clone, Copy)]
pub struct BoundsTable<'a> {
    buckets: &'a [[AtomicU64; BUCKET]],
    epoch: Epoch,
}

impl<'a> BoundsTable<'a> {
    /// What was stored in any other epoch counts as zeros.
    pub fn in_epoch(words: &'a [AtomicU64], epoch: Epoch) -> Self {
        Self { buckets: words.as_chunks().0, epoch }
    }

    #[inline(always)]
    fn stamped(self, key: u64) -> u64 {
        key & ((1 << KEY_BITS) - 1) | u64::from(self.epoch) << KEY_BITS
    }

    /// An entry's stamped key, and its data, which is 0 if it is empty.
    #[inline(always)]
    fn read(self, [guard, data]: &[AtomicU64; 2]) -> (u64, u64) {
        let word = data.load(Relaxed);
        let stamped = guard.load(Relaxed) ^ word;
        (stamped, if stamped >> KEY_BITS == u64::from(self.epoch) { word } else { 0 })
    }

    #[inline(always)]
    fn entries(self, key: u64) -> &'a [[AtomicU64; 2]] {
        self.buckets[place(key, self.buckets.len())].as_chunks().0
    }

    #[inline(always)]
    pub fn prefetch(self, key: u64) {
        cpu::prefetch(&self.entries(key)[0]);
    }

    /// Looks up a position at `ply`. Mate scores in the result count from the root.
    #[inline(always)]
    pub fn probe(self, key: u64, ply: usize) -> Option<Bounds> {
        let word = self.entries(key).iter().find_map(|[guard, data]| {
            let word = data.load(Relaxed);
            (guard.load(Relaxed) ^ word == self.stamped(key) && word != 0).then_some(word)
        })?;
        let bounds = Bounds::unpack(word);
        Some(if ply == 0 { bounds } else { bounds.map_scores(|score| score.seen_from_root(ply)) })
    }

    /// Adds to what is known of a position.
    #[inline(always)]
    pub fn store(self, key: u64, ply: usize, bounds: Bounds) {
        let mut bounds = if ply == 0 { bounds } else { bounds.map_scores(|score| score.seen_from_node(ply)) };
        let entries = self.entries(key);
        let (mut chosen, mut cheapest) = (&entries[0], u64::MAX);
        for entry in entries {
            let (stamped, word) = self.read(entry);
            if stamped == self.stamped(key) && word != 0 {
                (chosen, bounds) = (entry, bounds.merged(Bounds::unpack(word)));
                break;
            } else if word >> 55 < cheapest {
                (chosen, cheapest) = (entry, word >> 55);
            }
        }
        let word = bounds.pack();
        chosen[0].store(self.stamped(key) ^ word, Relaxed);
        chosen[1].store(word, Relaxed);
    }

    /// The share of entries in use, in thousandths, from a sample.
    pub fn hashfull(self) -> u32 {
        let sample = self.buckets[..self.buckets.len().min(125)].as_flattened().as_chunks().0;
        (sample.iter().filter(|entry| self.read(entry).1 != 0).count() * 1000 / sample.len()) as u32
    }
}
