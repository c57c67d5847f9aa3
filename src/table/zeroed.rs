//! Large zeroed arrays whose allocation is instant and may fail.

use std::mem::MaybeUninit;
use std::ops::Deref;

use bytemuck::Zeroable;
use memmap2::MmapMut;
use thiserror::Error;

use crate::runtime::{await_disposals, dispose_of};

const SMALLEST_PAGE: usize = 4096;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("this machine cannot provide {} MiB of memory", .bytes.div_ceil(1 << 20))]
pub struct OutOfMemory {
    pub bytes: u64,
}

/// A slice in memory that the system provides page by page, on first touch.
pub struct Zeroed<T> {
    /// This is `None` only during `drop`.
    map: Option<MmapMut>,
    start: *mut T,
    len: usize,
    is_warm: bool,
}

// SAFETY: it owns its items as a `Box<[T]>` would.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: shared, it lends nothing but `&[T]`.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T: Zeroable> Zeroed<T> {
    /// As many items as fit in `bytes`, and at least one.
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= SMALLEST_PAGE && size_of::<T>() > 0) };
        let len = (bytes / size_of::<T>()).max(1);
        let map = || MmapMut::map_anon(len * size_of::<T>());
        let map_after_disposals = |_| {
            await_disposals();
            map()
        };
        let mut map = map().or_else(map_after_disposals).map_err(|_| OutOfMemory { bytes: bytes as u64 })?;
        // Random probes miss the TLB far less in huge pages. A refusal costs only speed.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { start: map.as_mut_ptr().cast(), map: Some(map), len, is_warm: false })
    }

    /// Makes it all zeros again.
    pub fn wipe(&mut self) {
        match Self::within(self.len * size_of::<T>()) {
            Ok(fresh) => *self = fresh,
            // SAFETY: the mapping is `len` items long, zeros are a valid `T`, and `&mut self` makes the
            // access exclusive.
            Err(_) => unsafe { self.start.write_bytes(0, self.len) },
        }
    }
}

impl<T> Zeroed<T> {
    /// Has the system provide the pages now, which would otherwise slow the first search.
    pub fn warm_up(&mut self) {
        if std::mem::replace(&mut self.is_warm, true) {
            return;
        }
        await_disposals();
        #[cfg(target_os = "linux")]
        if self.map.as_ref().is_some_and(|map| map.advise(memmap2::Advice::PopulateWrite).is_ok()) {
            return;
        }
        for offset in (0..self.len * size_of::<T>()).step_by(SMALLEST_PAGE) {
            // SAFETY: the byte lies in the mapping and keeps its value, and `&mut self` makes the access
            // exclusive.
            unsafe {
                let byte = self.start.cast::<MaybeUninit<u8>>().add(offset);
                byte.write_volatile(byte.read_volatile());
            }
        }
    }

    #[inline(always)]
    pub fn by_key(&self, key: u64) -> &T {
        &self[place(key, self.len)]
    }
}

impl<T> Drop for Zeroed<T> {
    fn drop(&mut self) {
        dispose_of(self.map.take().map(Mapping), self.len * size_of::<T>());
    }
}

struct Mapping(#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "it keeps the pages mapped"))] MmapMut);

#[cfg(target_os = "linux")]
impl Drop for Mapping {
    /// While pages are being freed, no other thread can map any, so they are freed a few at a time.
    fn drop(&mut self) {
        const PIECE: usize = 8 << 20;
        for start in (0..self.0.len()).step_by(PIECE) {
            let length = PIECE.min(self.0.len() - start);
            // SAFETY: the range lies in the mapping, which nothing borrows or will read again.
            let _ = unsafe { self.0.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, length) };
        }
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

/// The index below `len` that a well-mixed key selects by its high bits.
#[inline(always)]
pub fn place(key: u64, len: usize) -> usize {
    ((u128::from(key) * len as u128) >> 64) as usize
}
