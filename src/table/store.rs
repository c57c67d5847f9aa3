//! One budget for whatever a search remembers.

use std::any::Any;

use super::{OutOfMemory, Zeroed};

/// What a search leaves in the [`Store`].
pub trait Retained: Any + Send {
    /// Returns to the initial state, in a time that does not depend on the size.
    fn forget(&mut self);
}

/// Holds the memory of one algorithm at a time, so that switching never exceeds `Hash`.
pub struct Store {
    bytes: usize,
    contents: Option<Box<dyn Retained>>,
}

impl Store {
    pub fn new(mebibytes: usize) -> Self {
        Self::within(mebibytes << 20)
    }

    pub fn within(bytes: usize) -> Self {
        Self { bytes, contents: None }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Gives the whole budget, in bytes, to a search that keeps nothing for the next.
    pub fn release(&mut self) -> usize {
        self.contents = None;
        self.bytes
    }

    /// Changes the budget, if the machine can honour it.
    pub fn resize(&mut self, mebibytes: u64) -> Result<(), OutOfMemory> {
        let refusal = OutOfMemory { bytes: mebibytes << 20 };
        // Systems overcommit memory, and kill the process that then uses it.
        if installed_memory().is_some_and(|installed| refusal.bytes > installed) {
            return Err(refusal);
        }
        let bytes = usize::try_from(refusal.bytes).map_err(|_| refusal)?;
        if bytes == self.bytes {
            self.clear();
            return Ok(());
        }
        let held = if self.contents.is_some() { self.bytes } else { 0 };
        Zeroed::<u8>::within(bytes.saturating_sub(held)).map_err(|_| refusal)?;
        *self = Self { bytes, contents: None };
        Ok(())
    }

    /// Forgets the contents, but keeps the pages, which are slow to obtain.
    pub fn clear(&mut self) {
        self.contents.iter_mut().for_each(|contents| contents.forget());
    }

    /// The `T` that an earlier search left here, or else a new one, built within the budget.
    pub fn get_or_build<T: Retained>(
        &mut self,
        build: impl FnOnce(usize) -> Result<T, OutOfMemory>,
    ) -> Result<&mut T, OutOfMemory> {
        let contents = match self.contents.take().filter(|contents| (&**contents as &dyn Any).is::<T>()) {
            Some(contents) => contents,
            None => Box::new(build(self.bytes)?),
        };
        let contents: &mut dyn Any = &mut **self.contents.insert(contents);
        Ok(contents.downcast_mut().expect("the contents were just checked or built"))
    }
}

/// The machine's memory or its container's share of it, where the system tells (Linux).
fn installed_memory() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).ok();
    let summary = read("/proc/meminfo")?;
    let kibibytes: u64 = summary.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse().ok()?;
    let share = read("/sys/fs/cgroup/memory.max").and_then(|limit| limit.trim().parse().ok());
    Some((kibibytes << 10).min(share.unwrap_or(u64::MAX)))
}
