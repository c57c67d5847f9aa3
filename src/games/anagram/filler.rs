//! A grid as a search sees it: a step writes one word, in the slot that has the least choice.
//!
//! After each step a slot keeps only the words for which every crossing slot has a word with the
//! same letter there (arc consistency: Mackworth, 1977).

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::Anagram;
use super::slots::{BLOCK, OPEN};
use super::words::{Word, WordList};
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{Prospect, PuzzleState};

/// The words to look at between two looks at the clock: a fraction of a millisecond's worth.
const WORDS_A_STRETCH: usize = 20_000;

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
    board: Anagram,
    /// For each cell, the first slot that was found to hold it, and where.
    first_users: HashMap<usize, (usize, usize)>,
    list: Arc<WordList>,
    slots: Vec<Choice>,
    /// Each narrowed slot, with how many words fitted it before.
    trail: Vec<(u32, u32)>,
    /// The length of the trail before each step.
    marks: Vec<usize>,
    /// Narrowed slots, whose neighbours have yet to be told.
    queue: VecDeque<usize>,
    /// The slot whose neighbours are being told, how many have been, and its letters at each offset.
    telling: Option<(usize, usize)>,
    letters: Vec<u64>,
    /// Words looked at in this stretch.
    effort: usize,
    is_stuck: bool,
    slot_bytes: usize,
}

impl Filler {
    pub fn new(board: Anagram, list: Arc<WordList>) -> Self {
        Self {
            board,
            first_users: HashMap::new(),
            list,
            slots: Vec::new(),
            trail: Vec::new(),
            marks: Vec::new(),
            queue: VecDeque::new(),
            telling: None,
            letters: Vec::new(),
            effort: 0,
            is_stuck: false,
            slot_bytes: 0,
        }
    }

    fn add_slot(&mut self) {
        /// What a look-up by the clue costs, in words.
        const LOOK_UP: usize = 200;
        let index = self.slots.len();
        let slot = &self.board.open_slots()[index];
        let (words, length) = (self.list.matching(&self.board.pattern(slot), slot.clue.as_deref()), slot.cells.len());
        self.effort += if slot.clue.is_some() { LOOK_UP } else { self.list.count_of_length(length).max(LOOK_UP) };
        self.slot_bytes += size_of::<Choice>() + size_of_val(&words[..]) + length * size_of::<Crossing>();
        let mut crossings = Vec::new();
        for (offset, &cell) in slot.cells.iter().enumerate() {
            if let Some((other, other_offset)) = self.first_users.insert(cell, (index, offset)) {
                crossings.push(Crossing { offset, other, other_offset });
                self.slots[other].crossings.push(Crossing { offset: other_offset, other: index, other_offset: offset });
            }
        }
        let fitting = words.len();
        self.slots.push(Choice { length, words, fitting, crossings, is_written: false, is_queued: true, failures: 1 });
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

    /// Tells one more neighbour of a narrowed slot, or turns to the next such slot, if there is one.
    fn propagate(&mut self) -> bool {
        if let Some((index, told)) = self.telling.take() {
            if let Some(&Crossing { offset, other, other_offset }) = self.slots[index].crossings.get(told) {
                let letters = self.letters[offset];
                self.narrow(other, |word| letters & bit(word[other_offset]) != 0);
                self.telling = Some((index, told + 1));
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
            self.telling = Some((index, 0));
        }
        true
    }

    fn most_constrained(&self) -> Option<usize> {
        let freedom = |slot: &Choice| (slot.fitting - 1) as f64 / slot.failures as f64;
        let open = self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_written);
        open.min_by(|(_, a), (_, b)| freedom(a).total_cmp(&freedom(b))).map(|(index, _)| index)
    }
}

impl PuzzleState for Filler {
    /// A slot and its word.
    type Step = (u32, Word);
    type Move = String;

    fn settle(&mut self) -> bool {
        while self.effort < WORDS_A_STRETCH {
            if self.slots.len() < self.board.open_slots().len() {
                self.add_slot();
            } else if !self.propagate() {
                return true;
            }
        }
        self.effort = 0;
        false
    }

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
        for (choice, slot) in self.slots.iter().zip(self.board.open_slots()).filter(|(choice, _)| choice.is_written) {
            let word = self.list.spelling(choice.words[0], choice.length);
            slot.cells.iter().zip(word).for_each(|(&cell, &letter)| cells[cell] = letter);
        }
        let (width, height) = (self.board.width, cells.len() / self.board.width);
        Sketch::new(
            (width, height),
            "",
            Palette::PRINT,
            &|column, row| match cells[(height - 1 - row) * width + column] {
                BLOCK => Tile::wall(' '),
                OPEN => Tile::open('·'),
                letter => Tile::open(letter),
            },
        )
    }

    fn bytes(&self) -> usize {
        self.slot_bytes + size_of_val(&self.trail[..])
    }
}
