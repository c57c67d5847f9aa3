//! The solver's transposition table. An entry is a single word, so threads share it without locks.
//!
//! From the top, a word holds 4 bits of effort, 4 of column, 7 each of upper and lower bound, and the low 42
//! bits of the key. The key's high bits choose the bucket.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::runtime::cpu;
use crate::table::place;

const WAYS: usize = 4;
const CHECK: u64 = (1 << 42) - 1;
const LIMIT: i32 = 63;
const NO_COLUMN: u32 = 15;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub lower: i32,
    pub upper: i32,
    /// The move that gave the lower bound.
    pub column: Option<u32>,
}

impl Bounds {
    #[inline(always)]
    pub fn answer(self, beta: i32) -> Option<i32> {
        if self.lower >= beta { Some(self.lower) } else { (self.upper < beta).then_some(self.upper) }
    }
}

pub struct Table<'a> {
    buckets: &'a [[AtomicU64; WAYS]],
    note_filled: &'a dyn Fn(&AtomicU64),
}

impl<'a> Table<'a> {
    pub fn new(words: &'a [AtomicU64], note_filled: &'a dyn Fn(&AtomicU64)) -> Self {
        Self { buckets: words.as_chunks().0, note_filled }
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[AtomicU64; WAYS] {
        &self.buckets[place(key, self.buckets.len())]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    /// Both bounds are stored as distances from their limits, so a zero word gives the widest bounds.
    #[inline(always)]
    pub fn probe(&self, key: u64) -> Bounds {
        let mut found = u64::from(NO_COLUMN) << 56;
        for entry in self.bucket(key) {
            let word = entry.load(Relaxed);
            found = if (word ^ key) & CHECK == 0 { word } else { found };
        }
        Bounds {
            lower: (found >> 42 & 127) as i32 - LIMIT,
            upper: LIMIT - (found >> 49 & 127) as i32,
            column: Some((found >> 56 & 15) as u32).filter(|&column| column != NO_COLUMN),
        }
    }

    /// Replaces the position's own entry, or else the one that took the fewest `nodes`.
    #[inline(always)]
    pub fn store(&self, key: u64, bounds: Bounds, nodes: u64) {
        let bucket = self.bucket(key);
        let mut effort = u64::from((nodes + 1).ilog2()).min(15);
        let (mut chosen, mut cheapest) = (&bucket[0], u64::MAX);
        for entry in bucket {
            let word = entry.load(Relaxed);
            if (word ^ key) & CHECK == 0 {
                (chosen, effort) = (entry, effort.max(word >> 60));
                break;
            } else if word < cheapest {
                (chosen, cheapest) = (entry, word);
            }
        }
        if chosen.load(Relaxed) == 0 {
            (self.note_filled)(chosen);
        }
        let packed = ((bounds.lower + LIMIT) as u64) << 42 | ((LIMIT - bounds.upper) as u64) << 49;
        chosen
            .store(effort << 60 | u64::from(bounds.column.unwrap_or(NO_COLUMN)) << 56 | packed | key & CHECK, Relaxed);
    }
}
