//! Large zeroed arrays whose allocation is instant and may fail.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Zeroable;
use memmap2::MmapMut;
use thiserror::Error;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("this machine cannot provide {} MiB of memory", .bytes.div_ceil(1 << 20))]
pub struct OutOfMemory {
    pub bytes: u64,
}

/// A slice in memory that the system provides page by page, on first touch.
pub struct Zeroed<T> {
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "it keeps the pages mapped"))]
    map: MmapMut,
    start: *mut T,
    len: usize,
    items: PhantomData<T>,
}

// SAFETY: it owns its items as a `Box<[T]>` would.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: shared, it lends nothing but `&[T]`.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T: Zeroable> Zeroed<T> {
    /// As many items as fit in `bytes`, and at least one.
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= 4096 && size_of::<T>() > 0) };
        let len = (bytes / size_of::<T>()).max(1);
        let mut map = MmapMut::map_anon(len * size_of::<T>()).map_err(|_| OutOfMemory { bytes: bytes as u64 })?;
        // Random probes miss the TLB far less in huge pages. A refusal costs only speed.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { start: map.as_mut_ptr().cast(), map, len, items: PhantomData })
    }
}

impl<T> Zeroed<T> {
    /// Has the system provide the pages now, which would otherwise slow the first search. Beyond a
    /// gibibyte, that would keep a client waiting for too long.
    pub fn warm_up(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.map.advise_range(memmap2::Advice::PopulateWrite, 0, self.map.len().min(1 << 30));
    }

    #[inline(always)]
    pub fn by_key(&self, key: u64) -> &T {
        &self[place(key, self.len)]
    }

    pub fn by_key_mut(&mut self, key: u64) -> &mut T {
        // SAFETY: as for `deref`, and `&mut self` makes the access exclusive.
        let items = unsafe { std::slice::from_raw_parts_mut(self.start, self.len) };
        &mut items[place(key, self.len)]
    }
}

impl<T> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is writable, page-aligned, `len` items long and lives as long as
        // `self`. It began as zeros, which are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

/// The one of `len` places that a well-mixed key selects by its high bits.
#[inline(always)]
pub fn place(key: u64, len: usize) -> usize {
    ((u128::from(key) * len as u128) >> 64) as usize
}
