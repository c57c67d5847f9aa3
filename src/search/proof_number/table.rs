//! The transposition table of proof-number search, which all threads share without locks.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::Numbers;
use crate::runtime::cpu;
use crate::table::{Epoch, OutOfMemory, Retained, Reusable};

/// What is asked about a position: whether its mover gets at least `goal` within `depth` plies.
#[derive(Clone, Copy)]
pub struct Question {
    pub key: u64,
    pub goal: i32,
    pub depth: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    key: u64,
    proof: u32,
    disproof: u32,
    /// The nodes spent on the position. The cheapest entry of a bucket is replaced first.
    work: u32,
    epoch: Epoch,
    plies: u8,
    depth: u8,
}

impl Entry {
    /// Whether a result for another depth answers the question. A win holds at any depth that has room for it, and where
    /// there is no win, there is none at a lesser depth.
    fn settles(&self, Question { goal, depth, .. }: Question) -> bool {
        let (to_win, to_refute) = if goal > 0 { (self.proof, self.disproof) } else { (self.disproof, self.proof) };
        to_win == 0 && self.plies <= depth || to_refute == 0 && self.depth >= depth
    }
}

/// The key is stored XORed with the other words, so that an entry torn by two writers matches no position.
#[derive(Zeroable)]
struct Slot([AtomicU64; 3]);

impl Slot {
    #[inline(always)]
    fn load(&self) -> Entry {
        let [check, numbers, rest] = self.0.each_ref().map(|word| word.load(Relaxed));
        bytemuck::must_cast([check ^ numbers ^ rest, numbers, rest])
    }

    fn save(&self, entry: Entry) {
        let [key, numbers, rest]: [u64; 3] = bytemuck::must_cast(entry);
        self.0.iter().zip([key ^ numbers ^ rest, numbers, rest]).for_each(|(word, value)| word.store(value, Relaxed));
    }
}

const VISITOR_COUNTS: usize = 1 << 14;

/// Only its pages are kept from one search to the next.
pub struct Table {
    buckets: Reusable<[Slot; 4]>,
    /// How many threads are working below each position. Positions may share a count, which only misleads a choice.
    visitors: Box<[AtomicU8; VISITOR_COUNTS]>,
}

impl Table {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: Reusable::within(bytes)?, visitors: bytemuck::zeroed_box() })
    }

    pub fn warm_up(&mut self) {
        self.buckets.warm_up();
    }

    fn holds(&self, entry: &Entry) -> bool {
        entry.epoch == self.buckets.epoch() && entry.work > 0
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let [first, .., last] = self.buckets.by_key(key);
        cpu::prefetch(first);
        cpu::prefetch(&last.0[2]);
    }

    #[inline(always)]
    pub fn probe(&self, question: Question) -> Option<Numbers> {
        let mut found = None;
        for slot in self.buckets.by_key(question.key) {
            let entry @ Entry { proof, disproof, plies, .. } = slot.load();
            if entry.key == question.key && self.holds(&entry) {
                let numbers = Numbers { proof, disproof, plies: plies.into() };
                if entry.settles(question) {
                    return Some(numbers);
                }
                found = found.or((entry.depth == question.depth).then_some(numbers));
            }
        }
        found
    }

    pub fn store(&self, Question { key, depth, .. }: Question, numbers: Numbers, nodes: u64) {
        let rank = |slot: &Slot| {
            let entry = Some(slot.load()).filter(|entry| self.holds(entry));
            entry.map_or((true, 0), |entry| (entry.key != key || entry.depth != depth, entry.work))
        };
        let ranked = self.buckets.by_key(key).iter().map(|slot| (slot, rank(slot)));
        if let Some((slot, (is_other, earlier_work))) = ranked.min_by_key(|&(_, rank)| rank) {
            let work = (if is_other { 0 } else { u64::from(earlier_work) } + nodes).min(u32::MAX.into()) as u32;
            let (Numbers { proof, disproof, plies }, epoch) = (numbers, self.buckets.epoch());
            slot.save(Entry { key, proof, disproof, work, epoch, plies: plies as u8, depth });
        }
    }

    pub fn visitors(&self, key: u64) -> &AtomicU8 {
        &self.visitors[key as usize % VISITOR_COUNTS]
    }

    pub fn hashfull(&self) -> u32 {
        self.buckets.iter().flatten().take(1000).filter(|slot| self.holds(&slot.load())).count() as u32
    }
}

impl Retained for Table {
    fn forget(&mut self) {
        self.buckets.forget();
    }
}
