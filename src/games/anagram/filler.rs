//! A grid as a search sees it: a step writes one word, in the slot that has the least choice.
//!
//! After each step a slot keeps only the words for which every crossing slot has a word with the
//! same letter there (arc consistency: Mackworth, 1977).

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::Anagram;
use super::words::{Word, WordList};
use crate::model::{Full, Prospect, Puzzle};

#[derive(Clone, Copy)]
struct Crossing {
    offset: usize,
    other: usize,
    other_offset: usize,
}

struct Choice {
    length: usize,
    /// Those that still fit come first, so restoring `fitting` undoes any narrowing.
    words: Vec<Word>,
    fitting: usize,
    crossings: Vec<Crossing>,
    is_written: bool,
    is_queued: bool,
    /// The dead ends that this slot had a part in. They bring it forward, so that a corner that
    /// cannot be filled is not refuted once for every way of filling the rest.
    failures: u64,
}

/// Letters that share a bit only prune less; a written word is checked exactly.
fn bit(letter: char) -> u64 {
    1 << (u32::from(letter) % 64)
}

pub struct Filler {
    list: Arc<WordList>,
    slots: Vec<Choice>,
    /// Each narrowed slot, with how many words fitted it before.
    trail: Vec<(u32, u32)>,
    /// The length of the trail before each step.
    marks: Vec<usize>,
    /// Narrowed slots, whose neighbours have yet to be told.
    queue: VecDeque<usize>,
    is_stuck: bool,
    slot_bytes: usize,
}

impl Filler {
    pub fn new(board: &Anagram, list: Arc<WordList>, bytes: usize) -> Result<Self, Full> {
        let (mut slots, mut slot_bytes) = (Vec::<Choice>::new(), 0);
        let mut first_users = HashMap::new();
        for (index, slot) in board.open_slots().iter().enumerate() {
            let (words, length) = (list.matching(&board.pattern(slot), slot.clue.as_deref()), slot.cells.len());
            slot_bytes += size_of::<Choice>() + size_of_val(&words[..]) + length * size_of::<Crossing>();
            if slot_bytes > bytes {
                return Err(Full);
            }
            let mut crossings = Vec::new();
            for (offset, &cell) in slot.cells.iter().enumerate() {
                if let Some((other, other_offset)) = first_users.insert(cell, (index, offset)) {
                    crossings.push(Crossing { offset, other, other_offset });
                    slots[other].crossings.push(Crossing { offset: other_offset, other: index, other_offset: offset });
                }
            }
            let fitting = words.len();
            slots.push(Choice { length, words, fitting, crossings, is_written: false, is_queued: true, failures: 1 });
        }
        let (queue, is_stuck) = ((0..slots.len()).collect(), slots.iter().any(|slot| slot.fitting == 0));
        let mut filler = Self { list, slots, trail: Vec::new(), marks: Vec::new(), queue, is_stuck, slot_bytes };
        filler.propagate();
        Ok(filler)
    }

    /// Keeps the words of a slot that pass `test`.
    fn narrow(&mut self, index: usize, test: impl Fn(&[char]) -> bool) {
        let slot = &mut self.slots[index];
        let mut kept = 0;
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

    fn propagate(&mut self) {
        let mut letters = Vec::new();
        while let Some(index) = self.queue.pop_front() {
            let slot = &mut self.slots[index];
            slot.is_queued = false;
            if self.is_stuck {
                continue;
            }
            letters.clear();
            letters.resize(slot.length, 0);
            for &word in &slot.words[..slot.fitting] {
                letters.iter_mut().zip(self.list.spelling(word, slot.length)).for_each(|(set, &c)| *set |= bit(c));
            }
            for crossing in 0..slot.crossings.len() {
                let Crossing { offset, other, other_offset } = self.slots[index].crossings[crossing];
                self.narrow(other, |word| letters[offset] & bit(word[other_offset]) != 0);
            }
            self.slots[index].failures += u64::from(self.is_stuck);
        }
    }

    fn most_constrained(&self) -> Option<usize> {
        let freedom = |slot: &Choice| (slot.fitting - 1) as f64 / slot.failures as f64;
        let open = self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_written);
        open.min_by(|(_, a), (_, b)| freedom(a).total_cmp(&freedom(b))).map(|(index, _)| index)
    }
}

impl Puzzle for Filler {
    /// A slot and its word.
    type Step = (u32, Word);
    type Move = String;

    fn expand(&mut self, steps: &mut Vec<Self::Step>) -> Prospect {
        if self.is_stuck {
            return Prospect::DeadEnd;
        }
        let Some(index) = self.most_constrained() else { return Prospect::Solved };
        let slot = &self.slots[index];
        steps.extend(slot.words[..slot.fitting].iter().map(|&word| (index as u32, word)));
        Prospect::Open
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
        self.propagate();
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

    fn bytes(&self) -> usize {
        self.slot_bytes + size_of_val(&self.trail[..])
    }
}
