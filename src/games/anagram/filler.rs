//! A grid as a constraint satisfaction problem. A step writes one word, in the most constrained slot.
//!
//! After each step a slot keeps only the words for which every crossing slot has a word with the same letter
//! there (arc consistency: Mackworth, 1977).

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::Anagram;
use super::slots::{BLOCK, OPEN};
use super::words::{Word, WordList};
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{PuzzleState, PuzzleStatus};

/// How many words are examined between two checks of the clock. They take a fraction of a millisecond.
const WORDS_PER_BATCH: usize = 20_000;

#[derive(Clone, Copy)]
struct Crossing {
    offset: usize,
    other: usize,
    other_offset: usize,
}

/// The words that a slot could hold.
struct Domain {
    length: usize,
    /// The words that still fit come first, so restoring their count, `fitting`, undoes any narrowing.
    words: Vec<Word>,
    fitting: usize,
    crossings: Vec<Crossing>,
    is_written: bool,
    is_queued: bool,
    /// One more than the dead ends that this slot had a part in. They bring the slot forward (dom/wdeg), so that
    /// a corner that cannot be filled is not refuted once for every way of filling the rest.
    failures: u64,
}

/// A letter's bit in a set of letters. Letters that share a bit only prune less, since a written word is checked
/// exactly.
fn bit(letter: char) -> u64 {
    1 << (u32::from(letter) % 64)
}

#[derive(Default)]
pub struct Filler {
    board: Anagram,
    /// For each cell, the first slot that was found to hold it, and where.
    first_users: HashMap<usize, (usize, usize)>,
    list: Arc<WordList>,
    slots: Vec<Domain>,
    /// Each narrowed slot, with how many words fitted it before.
    trail: Vec<(u32, u32)>,
    /// The length of the trail before each step.
    marks: Vec<usize>,
    /// The narrowed slots whose crossing slots have yet to be revised.
    queue: VecDeque<usize>,
    /// The slot whose crossings are being revised, and how many of them are done.
    revising: Option<(usize, usize)>,
    /// The set of letters that the words of that slot have at each offset.
    letters: Vec<u64>,
    /// The words examined in this batch.
    effort: usize,
    is_stuck: bool,
    slot_bytes: usize,
}

impl Filler {
    pub fn new(board: Anagram, list: Arc<WordList>) -> Self {
        Self { board, list, ..Self::default() }
    }

    fn add_slot(&mut self) {
        /// The cost of a look-up by the clue, as a number of words examined.
        const LOOK_UP: usize = 200;
        let index = self.slots.len();
        let slot = &self.board.open_slots()[index];
        let (words, length) = (self.list.matching(&self.board.pattern(slot), slot.clue.as_deref()), slot.cells.len());
        self.effort += if slot.clue.is_some() { LOOK_UP } else { self.list.count_of_length(length).max(LOOK_UP) };
        self.slot_bytes += size_of::<Domain>() + size_of_val(&words[..]) + length * size_of::<Crossing>();
        let mut crossings = Vec::new();
        for (offset, &cell) in slot.cells.iter().enumerate() {
            if let Some((other, other_offset)) = self.first_users.insert(cell, (index, offset)) {
                crossings.push(Crossing { offset, other, other_offset });
                self.slots[other].crossings.push(Crossing { offset: other_offset, other: index, other_offset: offset });
            }
        }
        let fitting = words.len();
        self.slots.push(Domain { length, words, fitting, crossings, is_written: false, is_queued: true, failures: 1 });
        self.queue.push_back(index);
        self.is_stuck |= fitting == 0;
    }

    /// Keeps the words of a slot that pass `test`.
    fn narrow(&mut self, index: usize, test: impl Fn(&[char]) -> bool) {
        let slot = &mut self.slots[index];
        let mut kept = 0;
        self.effort += slot.fitting;
        for position in 0..slot.fitting {
            if test(self.list.spelling(slot.words[position], slot.length)) {
                slot.words.swap(kept, position);
                kept += 1;
            }
        }
        if kept < slot.fitting {
            self.trail.push((index as u32, std::mem::replace(&mut slot.fitting, kept) as u32));
            if !std::mem::replace(&mut slot.is_queued, true) {
                self.queue.push_back(index);
            }
        }
        if kept == 0 {
            slot.failures += 1;
            self.is_stuck = true;
        }
    }

    /// Revises one more crossing of a narrowed slot, or turns to the next such slot. Returns false if none is left.
    fn propagate(&mut self) -> bool {
        if let Some((index, revised)) = self.revising.take() {
            if let Some(&Crossing { offset, other, other_offset }) = self.slots[index].crossings.get(revised) {
                let letters = self.letters[offset];
                self.narrow(other, |word| letters & bit(word[other_offset]) != 0);
                self.revising = Some((index, revised + 1));
            } else {
                self.slots[index].failures += u64::from(self.is_stuck);
            }
            return true;
        }
        let Some(index) = self.queue.pop_front() else { return false };
        let slot = &mut self.slots[index];
        slot.is_queued = false;
        if !self.is_stuck {
            self.letters.clear();
            self.letters.resize(slot.length, 0);
            for &word in &slot.words[..slot.fitting] {
                let spelling = self.list.spelling(word, slot.length);
                self.letters.iter_mut().zip(spelling).for_each(|(set, &letter)| *set |= bit(letter));
            }
            self.effort += slot.fitting;
            self.revising = Some((index, 0));
        }
        true
    }

    fn most_constrained(&self) -> Option<usize> {
        let dom_wdeg = |slot: &Domain| (slot.fitting - 1) as f64 / slot.failures as f64;
        let open = self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_written);
        open.min_by(|(_, a), (_, b)| dom_wdeg(a).total_cmp(&dom_wdeg(b))).map(|(index, _)| index)
    }
}

impl PuzzleState for Filler {
    /// A slot and its word.
    type Step = (u32, Word);
    type Move = String;

    fn settle(&mut self) -> bool {
        while self.effort < WORDS_PER_BATCH {
            if self.slots.len() < self.board.open_slots().len() {
                self.add_slot();
            } else if !self.propagate() {
                return true;
            }
        }
        self.effort = 0;
        false
    }

    fn expand(&mut self, steps: &mut Vec<Self::Step>) -> PuzzleStatus {
        if self.is_stuck {
            return PuzzleStatus::DeadEnd;
        }
        let Some(index) = self.most_constrained() else { return PuzzleStatus::Solved };
        let slot = &self.slots[index];
        steps.extend(slot.words[..slot.fitting].iter().map(|&word| (index as u32, word)));
        PuzzleStatus::Open
    }

    fn take(&mut self, (index, word): Self::Step) {
        let (index, list) = (index as usize, Arc::clone(&self.list));
        let written = list.spelling(word, self.slots[index].length);
        self.marks.push(self.trail.len());
        self.slots[index].is_written = true;
        self.narrow(index, |word| word == written);
        for crossing in 0..self.slots[index].crossings.len() {
            let Crossing { offset, other, other_offset } = self.slots[index].crossings[crossing];
            self.narrow(other, |word| word[other_offset] == written[offset]);
        }
    }

    fn take_back(&mut self, (index, _): Self::Step) {
        let mark = self.marks.pop().unwrap_or(0);
        for (slot, fitting) in self.trail.drain(mark..).rev() {
            self.slots[slot as usize].fitting = fitting as usize;
        }
        self.slots[index as usize].is_written = false;
        self.is_stuck = false;
    }

    fn solution(&self, _: &[Self::Step]) -> Vec<String> {
        self.slots.iter().map(|slot| String::from_iter(self.list.spelling(slot.words[0], slot.length))).collect()
    }

    fn step_text(&self, (index, word): Self::Step) -> String {
        String::from_iter(self.list.spelling(word, self.slots[index as usize].length))
    }

    fn sketch(&self) -> Sketch {
        let mut cells = self.board.cells.clone();
        for (domain, slot) in self.slots.iter().zip(self.board.open_slots()).filter(|(domain, _)| domain.is_written) {
            let word = self.list.spelling(domain.words[0], domain.length);
            slot.cells.iter().zip(word).for_each(|(&cell, &letter)| cells[cell] = letter);
        }
        let (width, height) = (self.board.width, cells.len() / self.board.width);
        let tile = |column: usize, row: usize| match cells[(height - 1 - row) * width + column] {
            BLOCK => Tile::wall(' '),
            OPEN => Tile::open('·'),
            letter => Tile::open(letter),
        };
        Sketch::new((width, height), "", Palette::PRINT, &tile)
    }

    fn bytes(&self) -> usize {
        self.slot_bytes + size_of_val(&self.trail[..])
    }
}
