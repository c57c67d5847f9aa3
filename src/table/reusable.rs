//! Memory that is emptied in constant time, however large it is.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::{OutOfMemory, Retained, Zeroed};

/// How often a table has been emptied.
pub type Epoch = u16;

/// A table stamps each entry with the epoch, and treats an entry with any other stamp as empty.
pub struct Reusable<T> {
    items: Zeroed<T>,
    epoch: Epoch,
}

impl<T: Zeroable> Reusable<T> {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { items: Zeroed::within(bytes)?, epoch: 0 })
    }

    #[inline(always)]
    pub fn epoch(&self) -> Epoch {
        self.epoch
    }
}

impl<T: Zeroable + Send + 'static> Retained for Reusable<T> {
    fn forget(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        // The epoch has wrapped round, so the oldest stamps would be valid again.
        if self.epoch == 0 {
            self.items.wipe();
        }
    }
}

impl<T> Deref for Reusable<T> {
    type Target = Zeroed<T>;

    #[inline(always)]
    fn deref(&self) -> &Zeroed<T> {
        &self.items
    }
}

impl<T> DerefMut for Reusable<T> {
    fn deref_mut(&mut self) -> &mut Zeroed<T> {
        &mut self.items
    }
}
