//! The memory in which an exact search keeps what it has proved.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{BoundsTable, Epoch, OutOfMemory, Retained, Reusable, Zeroed};

/// The journal is small, because a search that overflows it has taken about as long as mapping fresh memory will.
const WORDS_PER_JOURNAL_ENTRY: usize = 256;

/// Serves as a [`BoundsTable`], or as plain words for a table whose entries have no room for an epoch. Those words are
/// listed in a journal as they are filled, so that forgetting need not zero all the memory.
pub struct ProofMemory {
    words: Reusable<AtomicU64>,
    /// The indices of the plain words that are no longer zero. `noted` counts them, and stops just past the capacity.
    journal: Zeroed<AtomicUsize>,
    noted: AtomicUsize,
}

impl ProofMemory {
    pub fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        let journal = Zeroed::within(bytes / WORDS_PER_JOURNAL_ENTRY)?;
        Ok(Self { words: Reusable::within(bytes)?, journal, noted: AtomicUsize::new(0) })
    }

    pub fn bounds(&self) -> BoundsTable<'_> {
        BoundsTable::in_epoch(&self.words, self.epoch())
    }

    pub fn words(&self) -> &[AtomicU64] {
        &self.words
    }

    pub fn epoch(&self) -> Epoch {
        self.words.epoch()
    }

    /// Records that `word`, which was zero, has been filled without an epoch.
    pub fn note(&self, word: &AtomicU64) {
        if self.noted.load(Relaxed) <= self.journal.len()
            && let Some(entry) = self.journal.get(self.noted.fetch_add(1, Relaxed))
        {
            let offset = std::ptr::from_ref(word).addr() - self.words.as_ptr().addr();
            entry.store(offset / size_of::<AtomicU64>(), Relaxed);
        }
    }

    pub fn hashfull(&self) -> u32 {
        if self.noted.load(Relaxed) == 0 {
            return self.bounds().hashfull();
        }
        let sample = &self.words[..self.words.len().min(1000)];
        (sample.iter().filter(|word| word.load(Relaxed) != 0).count() * 1000 / sample.len()) as u32
    }

    pub fn warm_up(&mut self) {
        self.words.warm_up();
        self.journal.warm_up();
    }
}

impl Retained for ProofMemory {
    fn forget(&mut self) {
        self.words.forget();
        match self.journal.get(..std::mem::take(self.noted.get_mut())) {
            Some(filled) => filled.iter().for_each(|index| self.words[index.load(Relaxed)].store(0, Relaxed)),
            None => self.words.wipe(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Score, Window, mix};
    use crate::table::Bounds;

    #[test]
    fn plain_words_are_forgotten_whether_or_not_the_journal_holds_them_all() {
        let mut memory = ProofMemory::within(1 << 16).unwrap();
        for count in [1, memory.journal.len(), memory.journal.len() + 1, 1000] {
            for word in memory.words().iter().rev().step_by(3).take(count) {
                word.store(7, Relaxed);
                memory.note(word);
            }
            memory.forget();
            assert!(memory.words().iter().all(|word| word.load(Relaxed) == 0), "{count}");
        }
    }

    #[test]
    fn forgotten_bounds_neither_answer_nor_take_up_room() {
        let mut memory = ProofMemory::within(64).unwrap();
        let mut fill = |keys: [u64; 4], effort| {
            let table = memory.bounds();
            assert!((1..9).all(|key| table.probe(mix(key), 0).is_none()) && table.hashfull() == 0);
            for key in keys {
                table.store(mix(key), 0, Bounds::shown_by(Score(5), Window::FULL, 1, effort));
            }
            assert!(keys.iter().all(|&key| table.probe(mix(key), 0).is_some()));
            memory.forget();
        };
        fill([1, 2, 3, 4], 200);
        fill([5, 6, 7, 8], 1);
    }
}
