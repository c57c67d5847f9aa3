//! Labelled positions, packed as the trainer reads them.
//!
//! A run is a few positions that follow one another in a game. The first lists its inputs, and each
//! later one only what has changed. That is a fraction of the work and of the memory, and a batch
//! still mixes hundreds of games. For pattern tables and a pattern network, each position is a run of its own.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::model::patterns::Pieces;
use crate::model::{Features, MOST_ACTIVE, Player};

/// The most positions in a run.
pub const RUN: usize = 16;
/// It is cheaper to start a new run once more inputs have changed than this, and than the run's first position has.
const MOST_CHANGES: usize = 48;
/// The length of a list of inputs is stored in a byte.
const LONGEST_LIST: usize = u8::MAX as usize;

/// The training target of a position. Every value is from the side to move's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Label {
    target: u16,
    result: u16,
    pub bucket: u8,
    /// The side to move, as its [`Player::index`].
    pub mover: u8,
    sign: i16,
}

impl Label {
    const ONE: f32 = u16::MAX as f32;
    const CUT_SHORT: i16 = i16::MIN;

    /// `target` and `result` are chances of winning.
    pub fn new<G: Features>(position: &G, target: f32, result: f32, sign: Option<i32>) -> Self {
        let [target, result] = [target, result].map(|chance| (chance * Self::ONE + 0.5) as u16);
        Self {
            target,
            result,
            bucket: position.bucket() as u8,
            mover: position.mover().index() as u8,
            sign: sign.map_or(Self::CUT_SHORT, |sign| sign as i16),
        }
    }

    #[inline(always)]
    pub fn target(self) -> f32 {
        f32::from(self.target) * Self::ONE.recip()
    }

    pub fn result(self) -> f32 {
        f32::from(self.result) * Self::ONE.recip()
    }

    /// Returns 1, 0 or -1 for a win, a draw or a loss, and `None` for a game that was cut short.
    pub fn sign(self) -> Option<i8> {
        (self.sign != Self::CUT_SHORT).then_some(self.sign as i8)
    }
}

/// The header that precedes a position's four lists of inputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    label: Label,
    lengths: [[u8; 2]; 2],
}

type HeadWords = [u16; size_of::<Head>() / 2];

/// A position of a run.
pub struct Step<'a> {
    pub label: Label,
    /// The first position of a run lists all its inputs.
    pub is_first: bool,
    pub image: u8,
    /// For each player's view, the inputs that came on and those that went off.
    pub changes: [[&'a [u16]; 2]; 2],
}

#[derive(Clone, Copy)]
pub struct Run<'a>(pub &'a [u16]);

impl<'a> Run<'a> {
    pub fn has_result(self) -> bool {
        bytemuck::pod_read_unaligned::<Label>(&bytemuck::cast_slice(self.0)[..size_of::<Label>()]).sign().is_some()
    }

    /// Reads back a position that was stored by [`Tape::add_alone`].
    #[inline(always)]
    pub fn alone(self) -> (Label, Pieces) {
        let (label, pieces) = bytemuck::cast_slice(self.0).split_at(size_of::<Label>());
        (bytemuck::pod_read_unaligned(label), bytemuck::pod_read_unaligned(pieces))
    }

    #[inline(always)]
    pub fn unpack(self, image: u8, steps: &mut Vec<Step<'a>>) {
        let mut words = self.0;
        while let Some((&head, rest)) = words.split_first_chunk() {
            let Head { label, lengths: [[a, b], [c, d]] } = bytemuck::must_cast::<HeadWords, _>(head);
            let (a, rest) = rest.split_at(a.into());
            let (b, rest) = rest.split_at(b.into());
            let (c, rest) = rest.split_at(c.into());
            let (d, rest) = rest.split_at(d.into());
            steps.push(Step { label, is_first: words.len() == self.0.len(), image, changes: [[a, b], [c, d]] });
            words = rest;
        }
    }
}

#[derive(Default)]
pub struct Tape {
    words: Vec<u16>,
    /// Where each run begins.
    starts: Vec<u32>,
    pub positions: usize,
}

impl Tape {
    pub fn runs(&self) -> impl ExactSizeIterator<Item = Run<'_>> {
        let end = |index: usize| self.starts.get(index + 1).map_or(self.words.len(), |&next| next as usize);
        self.starts.iter().enumerate().map(move |(index, &start)| Run(&self.words[start as usize..end(index)]))
    }

    /// The memory that the tape takes, including the list in which its runs are shuffled.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + self.starts.len() * (size_of::<u32>() + size_of::<Run>())
    }

    pub fn add_alone(&mut self, label: Label, pieces: Pieces) {
        self.starts.push(self.words.len() as u32);
        self.words.extend_from_slice(bytemuck::must_cast_slice(&[label]));
        self.words.extend_from_slice(bytemuck::must_cast_slice(&pieces));
        self.positions += 1;
    }

    pub fn append(&mut self, other: &Self) {
        self.starts.extend(other.starts.iter().map(|start| start + self.words.len() as u32));
        self.words.extend_from_slice(&other.words);
        self.positions += other.positions;
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.starts.clear();
        self.positions = 0;
    }

    pub fn shrink(&mut self) {
        self.words.shrink_to_fit();
        self.starts.shrink_to_fit();
    }
}

/// Follows one game, and adds chosen positions of it to a tape.
pub struct Recorder<'a> {
    pub tape: &'a mut Tape,
    /// What has changed since the last position added, as in [`Step::changes`].
    changes: [[ArrayVec<u16, MOST_ACTIVE>; 2]; 2],
    most_changes: usize,
    /// Positions that the current run can still take.
    room: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(tape: &'a mut Tape) -> Self {
        Self { tape, changes: Default::default(), most_changes: 0, room: 0 }
    }

    #[inline(always)]
    pub fn add<G: Features>(&mut self, position: &G, label: Label) {
        if self.room == 0 {
            for (view, [added, removed]) in Player::BOTH.into_iter().zip(&mut self.changes) {
                added.clear();
                removed.clear();
                position.each_input(view, |input| added.push(input));
            }
            self.most_changes = self.changes.iter().map(|[added, _]| added.len()).fold(MOST_CHANGES, usize::max);
            // Only a crowded board of gomoku has that many inputs, and such a position is left out.
            if self.most_changes > LONGEST_LIST {
                return;
            }
            self.tape.starts.push(self.tape.words.len() as u32);
            self.room = RUN;
        }
        let lengths = self.changes.each_ref().map(|lists| lists.each_ref().map(|list| list.len() as u8));
        self.tape.words.extend(bytemuck::must_cast::<_, HeadWords>(Head { label, lengths }));
        for list in self.changes.as_flattened_mut() {
            // The lists are so short that a call to copy them would cost more.
            list.iter().for_each(|&input| self.tape.words.push(input));
            list.clear();
        }
        self.tape.positions += 1;
        self.room -= 1;
    }

    #[inline(always)]
    pub fn play<G: Features>(&mut self, position: &mut G, mv: G::Move) {
        let child = position.after(mv);
        if self.room > 0 {
            let mut changes = Default::default();
            let mut is_whole = position.changes(mv, &child, &mut changes) == [true; 2];
            for ([added, removed], changes) in self.changes.iter_mut().zip(&changes) {
                changes.added.iter().for_each(|&input| added.push(input));
                changes.removed.iter().for_each(|&input| removed.push(input));
                is_whole &= added.len() + removed.len() <= self.most_changes;
            }
            if !is_whole {
                self.room = 0;
            }
        }
        *position = child;
    }
}
