//! A node of the tree, which all threads read and write without locks.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use super::bounds::Bounds;

/// Points for a won playout. A draw gives half as many.
pub const WIN: u32 = 64;

/// Playouts and their points, in one word so that they are read together.
#[derive(Clone, Copy, Debug)]
pub struct Tally(u64);

impl Tally {
    /// Short of where either would overflow.
    pub const MOST_PLAYOUTS: u32 = 500_000_000;
    const POINT_BITS: u32 = 35;

    fn new(playouts: u32, points: u32) -> Self {
        Self(u64::from(playouts) << Self::POINT_BITS | u64::from(points))
    }

    pub fn playouts(self) -> u32 {
        (self.0 >> Self::POINT_BITS) as u32
    }

    /// From 0 if all were lost to 1 if all were won.
    pub fn share(self) -> f32 {
        let points = (self.0 % (1 << Self::POINT_BITS)) as i64;
        if self.playouts() == 0 { 0.5 } else { points as f32 / (WIN as f32 * self.playouts() as f32) }
    }
}

/// A move and the position after it. Tallies are for the player who made the move.
#[derive(Zeroable)]
pub struct Node {
    own: AtomicU64,
    /// The playouts in which the same player made the move at any later time.
    rave: AtomicU64,
    /// The bits of a float: the mean of the playouts' leads.
    lead: AtomicU32,
    /// The upper half of a float's bits.
    prior: AtomicU16,
    /// Some moves have no child, so the children cannot prove a loss.
    has_excluded_move: AtomicBool,
    bounds: AtomicU32,
    /// 0 for a leaf.
    first_child: AtomicU32,
    child_count: AtomicU16,
    code: AtomicU16,
    /// While the tree is compacted: on the first of a sibling group that stays, one more than its parent's index.
    parent: AtomicU32,
}

impl Node {
    pub fn reset(&self, code: u16, prior: f32) {
        self.own.store(0, Relaxed);
        self.rave.store(0, Relaxed);
        self.lead.store(0, Relaxed);
        self.prior.store((prior.to_bits() >> 16) as u16, Relaxed);
        self.set_partial(false);
        self.forget_bounds();
        self.first_child.store(0, Relaxed);
        self.child_count.store(0, Relaxed);
        self.code.store(code, Relaxed);
        self.parent.store(0, Relaxed);
    }

    pub fn copy_from(&self, other: &Self) {
        self.own.store(other.own.load(Relaxed), Relaxed);
        self.rave.store(other.rave.load(Relaxed), Relaxed);
        self.lead.store(other.lead.load(Relaxed), Relaxed);
        self.prior.store(other.prior.load(Relaxed), Relaxed);
        self.set_partial(other.has_excluded_move());
        self.bounds.store(other.bounds.load(Relaxed), Relaxed);
        self.adopt(other.children());
        self.code.store(other.code(), Relaxed);
        self.parent.store(0, Relaxed);
    }

    pub fn code(&self) -> u16 {
        self.code.load(Relaxed)
    }

    pub fn own(&self) -> Tally {
        Tally(self.own.load(Relaxed))
    }

    pub fn rave(&self) -> Tally {
        Tally(self.rave.load(Relaxed))
    }

    pub fn lead(&self) -> f32 {
        f32::from_bits(self.lead.load(Relaxed))
    }

    pub fn prior(&self) -> f32 {
        f32::from_bits(u32::from(self.prior.load(Relaxed)) << 16)
    }

    pub fn has_excluded_move(&self) -> bool {
        self.has_excluded_move.load(Relaxed)
    }

    pub fn set_partial(&self, has_excluded_move: bool) {
        self.has_excluded_move.store(has_excluded_move, Relaxed);
    }

    /// Counts a playout before its result is known. Until then it reads as a loss, which steers
    /// other threads elsewhere (the virtual loss of Chaslot, Winands and van den Herik, 2008).
    pub fn enter(&self) {
        self.own.fetch_add(Tally::new(1, 0).0, Relaxed);
    }

    pub fn reward(&self, points: u32) {
        if points > 0 {
            self.own.fetch_add(points.into(), Relaxed);
        }
    }

    /// A race may lose one of these many updates, which costs less than preventing it.
    pub fn update_rave(&self, points: u32) {
        self.rave.store(self.rave().0 + Tally::new(1, points).0, Relaxed);
    }

    /// The same holds here.
    pub fn update_lead(&self, lead: f32) {
        let mean = self.lead() + (lead - self.lead()) / self.own().playouts().max(1) as f32;
        self.lead.store(mean.to_bits(), Relaxed);
    }

    /// For the player who moves from here.
    pub fn bounds(&self) -> Bounds {
        Bounds::unpack(self.bounds.load(Acquire))
    }

    /// Returns whether that was news. An exact value is final, so the line behind it stays valid.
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

    /// Their indices in the tree.
    pub fn children(&self) -> Range<usize> {
        let count = usize::from(self.child_count.load(Acquire));
        let first = self.first_child.load(Relaxed) as usize;
        if count == 0 { 0..0 } else { first..first + count }
    }

    /// Wins the right to give this leaf its children, unless another thread has it.
    pub fn claim(&self) -> bool {
        self.first_child.compare_exchange(0, u32::MAX, Relaxed, Relaxed).is_ok()
    }

    /// Publishes children that are ready to be read.
    pub fn adopt(&self, children: Range<usize>) {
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
