//! A node of the tree, which all threads read and write without locks.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use super::bounds::Bounds;
use crate::model::Value;

/// The points for a won simulation. A draw gives half as many.
pub const WIN: u32 = 64;

pub fn points_of(win_rate: f32) -> u32 {
    (win_rate * WIN as f32).round() as u32
}

/// A count of visits and the sum of their points, in one word so that they are read together.
#[derive(Clone, Copy, Debug)]
pub struct Stats(u64);

impl Stats {
    /// Below this many visits, neither field overflows.
    pub const MOST_VISITS: u32 = 500_000_000;
    const POINT_BITS: u32 = 35;

    fn new(visits: u32, points: u32) -> Self {
        Self(u64::from(visits) << Self::POINT_BITS | u64::from(points))
    }

    pub fn visits(self) -> u32 {
        (self.0 >> Self::POINT_BITS) as u32
    }

    /// Runs from 0 if every simulation was lost to 1 if every one was won.
    pub fn win_rate(self) -> f32 {
        let points = (self.0 % (1 << Self::POINT_BITS)) as i64;
        if self.visits() == 0 { 0.5 } else { points as f32 / (WIN as f32 * self.visits() as f32) }
    }
}

/// A move and the position after it. The statistics are for the player who made the move.
#[derive(Zeroable)]
pub struct Node {
    stats: AtomicU64,
    /// The mean score lead of the simulations, as the bits of an `f32`.
    lead: AtomicU32,
    /// The policy's prior, as the upper half of an `f32`.
    prior: AtomicU16,
    /// Some moves have no child, so the children cannot prove a loss.
    is_incomplete: AtomicBool,
    bounds: AtomicU32,
    /// The index of the first child, or 0 for a leaf.
    first_child: AtomicU32,
    child_count: AtomicU16,
    code: AtomicU16,
    /// While the tree is compacted, the first node of each sibling group that stays holds its parent's index plus one.
    parent: AtomicU32,
}

impl Node {
    pub fn reset(&self, code: u16, prior: f32) {
        self.stats.store(0, Relaxed);
        self.lead.store(0, Relaxed);
        self.prior.store((prior.to_bits() >> 16) as u16, Relaxed);
        self.set_incomplete(false);
        self.forget_bounds();
        self.first_child.store(0, Relaxed);
        self.child_count.store(0, Relaxed);
        self.code.store(code, Relaxed);
        self.parent.store(0, Relaxed);
    }

    pub fn copy_from(&self, other: &Self) {
        self.stats.store(other.stats.load(Relaxed), Relaxed);
        self.lead.store(other.lead.load(Relaxed), Relaxed);
        self.prior.store(other.prior.load(Relaxed), Relaxed);
        self.set_incomplete(other.is_incomplete());
        self.bounds.store(other.bounds.load(Relaxed), Relaxed);
        self.set_children(other.children());
        self.code.store(other.code(), Relaxed);
        self.parent.store(0, Relaxed);
    }

    pub fn code(&self) -> u16 {
        self.code.load(Relaxed)
    }

    pub fn stats(&self) -> Stats {
        Stats(self.stats.load(Relaxed))
    }

    pub fn lead(&self) -> f32 {
        f32::from_bits(self.lead.load(Relaxed))
    }

    pub fn prior(&self) -> f32 {
        f32::from_bits(u32::from(self.prior.load(Relaxed)) << 16)
    }

    pub fn is_incomplete(&self) -> bool {
        self.is_incomplete.load(Relaxed)
    }

    pub fn set_incomplete(&self, is_incomplete: bool) {
        self.is_incomplete.store(is_incomplete, Relaxed);
    }

    /// Counts a visit before its result is known. Until then it reads as a loss, which steers other threads elsewhere
    /// (the virtual loss of Chaslot, Winands and van den Herik, 2008).
    pub fn add_visit(&self) {
        self.stats.fetch_add(Stats::new(1, 0).0, Relaxed);
    }

    pub fn add_points(&self, points: u32) {
        if points > 0 {
            self.stats.fetch_add(points.into(), Relaxed);
        }
    }

    /// Counts a visit whose result is the evaluation of this position, for the player who moves from here.
    pub fn add_own_value(&self, Value { share, lead }: Value) {
        self.add_visit();
        self.add_points(WIN - points_of(share));
        self.update_lead(-lead);
    }

    /// A race may lose one of these many updates, which costs less than preventing it.
    pub fn update_lead(&self, lead: f32) {
        let mean = self.lead() + (lead - self.lead()) / self.stats().visits().max(1) as f32;
        self.lead.store(mean.to_bits(), Relaxed);
    }

    /// The proven bounds, for the player who moves from here.
    pub fn bounds(&self) -> Bounds {
        Bounds::unpack(self.bounds.load(Acquire))
    }

    /// Tightens the bounds, and returns whether they changed. An exact value is final, so the line behind it stays
    /// valid.
    pub fn narrow(&self, bounds: Bounds) -> bool {
        let narrowed = |packed| {
            let old = Bounds::unpack(packed);
            Some(old.within(bounds)).filter(|&new| !old.is_exact() && new != old).map(Bounds::pack)
        };
        self.bounds.fetch_update(Release, Relaxed, narrowed).is_ok()
    }

    pub fn forget_bounds(&self) {
        self.bounds.store(Bounds::UNKNOWN.pack(), Relaxed);
    }

    /// The children's indices in the tree.
    pub fn children(&self) -> Range<usize> {
        let count = usize::from(self.child_count.load(Acquire));
        let first = self.first_child.load(Relaxed) as usize;
        if count == 0 { 0..0 } else { first..first + count }
    }

    /// Wins the right to give this leaf its children, unless another thread has it.
    pub fn claim_expansion(&self) -> bool {
        self.first_child.compare_exchange(0, u32::MAX, Relaxed, Relaxed).is_ok()
    }

    /// Publishes children that are ready to be read.
    pub fn set_children(&self, children: Range<usize>) {
        self.first_child.store(children.start as u32, Relaxed);
        self.child_count.store(children.len() as u16, Release);
    }

    pub fn mark(&self, parent: usize) {
        self.parent.store(parent as u32 + 1, Relaxed);
    }

    pub fn marked_parent(&self) -> Option<usize> {
        (self.parent.load(Relaxed) as usize).checked_sub(1)
    }
}
