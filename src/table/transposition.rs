//! The selective search's transposition table, which the threads share without locks.
//!
//! An entry is one word, guarded by 16 bits of its key mixed with that word. A read that races with a write fails the
//! guard. A rare false match is tolerated, because the search checks that a hash move is legal, and proves nothing.

use std::sync::atomic::{AtomicU16, AtomicU64, AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::{Epoch, OutOfMemory, Retained, Reusable, place};
use crate::model::{Bound, Depth, Score};
use crate::runtime::cpu;

const WAYS: usize = 3;
const AGES: u8 = 32;
/// The size of a narrow table.
const NARROW_BUCKETS: usize = (16 << 20) / size_of::<Bucket>();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// The best move's code, or 0.
    pub mv: u16,
    pub score: Score,
    /// The evaluator's output, kept to save evaluating again.
    pub raw_eval: Score,
    pub depth: Depth,
    pub bound: Bound,
    /// The position has been on a principal variation.
    pub tt_pv: bool,
}

impl TtEntry {
    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.mv)
            | u64::from(self.score.0 as u16) << 16
            | u64::from(self.raw_eval.0 as u16) << 32
            | (self.depth.clamp(0, 255) as u64) << 48
            | (self.bound as u64) << 56
            | u64::from(self.tt_pv) << 58
            | u64::from(age) << 59
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            mv: word as u16,
            score: Score(i32::from((word >> 16) as i16)),
            raw_eval: Score(i32::from((word >> 32) as i16)),
            depth: Depth::from((word >> 48) as u8),
            bound: match word >> 56 & 3 {
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            tt_pv: word >> 58 & 1 == 1,
        }
    }
}

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    words: [AtomicU64; WAYS],
    guards: [AtomicU16; WAYS],
    epoch: AtomicU16,
}

#[inline(always)]
fn guard(key: u64, word: u64) -> u16 {
    (key ^ word ^ word >> 16 ^ word >> 32 ^ word >> 48) as u16
}

impl Bucket {
    #[inline(always)]
    fn is_in_epoch(&self, epoch: Epoch) -> bool {
        self.epoch.load(Relaxed) == epoch
    }

    /// The way that holds `key`, and its word.
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, u64)> {
        (0..WAYS).find_map(|way| {
            let word = self.words[way].load(Relaxed);
            (self.guards[way].load(Relaxed) == guard(key, word) && word != 0).then_some((way, word))
        })
    }
}

/// The table starts narrow: it uses only its first 16 MiB. The system provides memory page by page, so a small search
/// that spread its few entries over gibibytes would pay a page fault for each.
///
/// The search calls [`TranspositionTable::widen`] at its start unless one of its limits is small, and between
/// iterations once it has grown large anyway. Widening moves every key to another bucket, so the entries stored until
/// then are lost. The table then stays wide until it is forgotten. A table of up to 16 MiB is always used whole.
pub struct TranspositionTable {
    buckets: Reusable<Bucket>,
    /// The number of buckets in use.
    width: AtomicUsize,
    age: u8,
}

impl TranspositionTable {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = Reusable::within(bytes)?;
        Ok(Self { width: buckets.len().min(NARROW_BUCKETS).into(), buckets, age: 0 })
    }

    /// Starts to use the whole table.
    pub fn widen(&self) {
        self.width.store(self.buckets.len(), Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[place(key, self.width.load(Relaxed))]
    }

    pub fn warm_up(&mut self) {
        self.buckets.warm_up();
    }

    /// Makes the entries of earlier searches the first to be replaced.
    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let bucket = Some(self.bucket(key)).filter(|bucket| bucket.is_in_epoch(self.buckets.epoch()))?;
        let entry = TtEntry::unpack(bucket.find(key)?.1);
        Some(TtEntry { score: entry.score.seen_from_root(ply), ..entry })
    }

    #[inline]
    pub fn store(&self, key: u64, ply: usize, mut entry: TtEntry) {
        debug_assert!(entry.score.is_valid() && entry.raw_eval.is_estimate(), "{entry:?}");
        let bucket = self.bucket(key);
        if !bucket.is_in_epoch(self.buckets.epoch()) {
            bucket.words.iter().for_each(|word| word.store(0, Relaxed));
            bucket.epoch.store(self.buckets.epoch(), Relaxed);
        }
        let way = if let Some((way, word)) = bucket.find(key) {
            let old = TtEntry::unpack(word);
            let is_much_shallower = entry.depth + 4 + 2 * Depth::from(entry.tt_pv) <= old.depth;
            if is_much_shallower && entry.bound != Bound::Exact && self.relative_age(word) == 0 {
                return;
            }
            if entry.mv == 0 {
                entry.mv = old.mv;
            }
            way
        } else {
            (0..WAYS).min_by_key(|&way| self.replacement_value(bucket.words[way].load(Relaxed))).unwrap_or(0)
        };
        entry.score = entry.score.seen_from_node(ply);
        let word = entry.pack(self.age);
        bucket.words[way].store(word, Relaxed);
        bucket.guards[way].store(guard(key, word), Relaxed);
    }

    /// How many searches ago an entry was written.
    #[inline(always)]
    fn relative_age(&self, word: u64) -> i32 {
        i32::from(self.age.wrapping_sub((word >> 59) as u8) % AGES)
    }

    #[inline(always)]
    fn replacement_value(&self, word: u64) -> i32 {
        if word == 0 { i32::MIN } else { TtEntry::unpack(word).depth - 4 * self.relative_age(word) }
    }

    /// The share of entries that this search has written, in thousandths, from a sample.
    pub fn hashfull(&self) -> u32 {
        let sample = &self.buckets[..self.buckets.len().min(333)];
        let current = sample.iter().filter(|bucket| bucket.is_in_epoch(self.buckets.epoch()));
        let words = current.flat_map(|bucket| &bucket.words).map(|word| word.load(Relaxed));
        let permille =
            words.filter(|&word| word != 0 && self.relative_age(word) == 0).count() * 1000 / (sample.len() * WAYS);
        (permille as u64 * self.width.load(Relaxed) as u64 / self.buckets.len() as u64) as u32
    }
}

impl Retained for TranspositionTable {
    fn forget(&mut self) {
        self.buckets.forget();
        (self.width, self.age) = (self.buckets.len().min(NARROW_BUCKETS).into(), 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENTRY: TtEntry =
        TtEntry { mv: 77, score: Score::loss_at(9), raw_eval: Score(-31), depth: 12, bound: Bound::Upper, tt_pv: true };

    #[test]
    fn an_entry_comes_back_with_its_mate_distance_adjusted() {
        let table = TranspositionTable::within(1024).unwrap();
        table.store(42, 4, ENTRY);
        assert_eq!(table.probe(42, 6), Some(TtEntry { score: Score::loss_at(11), ..ENTRY }));
        assert_eq!(table.probe(43, 6), None);
        assert_eq!(table.probe(0, 6), None);
    }

    #[test]
    fn a_forgotten_entry_never_comes_back() {
        let mut table = TranspositionTable::within(1).unwrap();
        table.store(42, 0, ENTRY);
        for _ in 0..=Epoch::MAX {
            table.forget();
            assert_eq!((table.probe(42, 0), table.hashfull()), (None, 0));
        }
        table.store(42, 0, ENTRY);
        table.forget();
        table.store(43, 0, ENTRY);
        assert_eq!([42, 43].map(|key| table.probe(key, 0)), [None, Some(ENTRY)]);
    }

    #[test]
    fn only_a_widened_table_reaches_past_its_front() {
        let mut table = TranspositionTable::within(3 * NARROW_BUCKETS * size_of::<Bucket>()).unwrap();
        let is_last_key_far =
            |table: &TranspositionTable| std::ptr::eq(table.bucket(u64::MAX), table.buckets.last().unwrap());
        assert!(!is_last_key_far(&table));
        table.widen();
        assert!(is_last_key_far(&table));
        table.forget();
        assert!(std::ptr::eq(table.bucket(u64::MAX), &table.buckets[NARROW_BUCKETS - 1]));
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::within(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 1)] {
            table.store(key, 0, TtEntry { depth, ..ENTRY });
        }
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key, 0).is_some()), [true, false, true, true]);
    }
}
