//! Legal moves. Capturing is compulsory, and only the captures that take the most pieces count.

use super::Draughts;
use super::board::Direction;
use super::moves::DraughtsMove;
use crate::games::bits::{Bits, bit};
use crate::model::{MoveList, NotationError};

const TOO_MANY_CAPTURES: &str = "there are 384 or more captures to choose from";

/// A depth-first search for the longest captures.
struct CaptureSearch<'a> {
    longest: &'a mut MoveList<Draughts>,
    most_taken: u32,
    from: usize,
    /// Taken pieces stay on the board until the move ends, so only the capturing piece's own cell is added.
    empty: u64,
    opponents: u64,
}

impl CaptureSearch<'_> {
    /// The pieces that a man on `cell` can jump next. One set for all directions spares four
    /// branches that cannot be predicted.
    #[inline(always)]
    fn jumpable(&self, cell: usize, taken: u64) -> u64 {
        let exposed = |way: Direction| way.step(bit(cell)) & way.step_back(self.empty);
        Direction::ALL.into_iter().fold(0, |all, way| all | exposed(way)) & self.opponents & !taken
    }

    /// Follows a man over each of `victims`, from `cell`, which it has reached in `count` jumps.
    fn follow_man(&mut self, cell: usize, victims: u64, taken: u64, count: u32) {
        for victim in Bits(victims) {
            let (landing, taken) = (2 * victim - cell, taken | bit(victim));
            match self.jumpable(landing, taken) {
                0 => self.record(landing, taken, count + 1),
                further => self.follow_man(landing, further, taken, count + 1),
            }
        }
    }

    /// Follows a king in every direction from `cell`, which it has reached in `count` jumps.
    fn follow_king(&mut self, cell: usize, taken: u64, count: u32) {
        for direction in Direction::ALL {
            let victim = direction.obstacles(bit(cell), self.empty) & self.opponents & !taken;
            for landing in Bits(direction.slide(victim, self.empty)) {
                self.follow_king(landing, taken | victim, count + 1);
            }
        }
        self.record(cell, taken, count);
    }

    #[inline(always)]
    fn record(&mut self, to: usize, taken: u64, count: u32) {
        if count < self.most_taken {
            return;
        }
        if count > self.most_taken {
            self.most_taken = count;
            self.longest.clear();
        }
        let mv = DraughtsMove::capture(self.from, to, taken);
        // A full list is noticed by the caller.
        if !self.longest.contains(&mv) && !self.longest.is_full() {
            self.longest.push(mv);
        }
    }
}

/// The cells from which a neighbouring piece of `victims` can be jumped.
#[inline(always)]
fn jump_origins(victims: u64, empty: u64) -> u64 {
    Direction::ALL.into_iter().fold(0, |all, way| all | way.step_back(victims & way.step_back(empty)))
}

impl Draughts {
    #[inline(always)]
    fn movers_men_and_kings(&self) -> (u64, u64) {
        (self.side(self.mover) & !self.kings, self.side(self.mover) & self.kings)
    }

    /// Whether the opponent must capture after this step. Kings' long jumps are overlooked, for speed.
    #[inline(always)]
    pub(super) fn offers_capture(&self, step: DraughtsMove) -> bool {
        let ends = bit(step.from()) | bit(step.to());
        self.side(!self.mover) & jump_origins(self.side(self.mover) ^ ends, self.empty() ^ ends) != 0
    }

    /// Whether this step threatens a capture, again overlooking kings' long jumps.
    #[inline(always)]
    pub(super) fn threatens_capture(&self, step: DraughtsMove) -> bool {
        let ends = bit(step.from()) | bit(step.to());
        (self.side(self.mover) ^ ends) & jump_origins(self.side(!self.mover), self.empty() ^ ends) != 0
    }

    #[inline(always)]
    pub(super) fn can_capture(&self) -> bool {
        let (kings, opponents, empty) = (self.movers_men_and_kings().1, self.side(!self.mover), self.empty());
        let king_captures = |way: Direction| way.step(way.obstacles(kings, empty) & opponents) & empty != 0;
        self.side(self.mover) & jump_origins(opponents, empty) != 0
            || kings != 0 && Direction::ALL.into_iter().any(king_captures)
    }

    /// Fills an empty list with the legal captures, not yet ranked.
    fn find_captures(&self, longest: &mut MoveList<Self>) {
        let (men, kings) = self.movers_men_and_kings();
        let mut search = CaptureSearch { longest, most_taken: 1, from: 0, empty: 0, opponents: self.side(!self.mover) };
        for from in Bits(men & jump_origins(search.opponents, self.empty()) | kings) {
            (search.from, search.empty) = (from, self.empty() | bit(from));
            if self.is_king(from) {
                search.follow_king(from, 0, 0);
            } else {
                search.follow_man(from, search.jumpable(from, 0), 0, 0);
            }
        }
    }

    /// Only a composed position, with many kings among scattered opponents, has more captures than a list holds.
    pub(super) fn check_captures(&self) -> Result<(), NotationError> {
        let mut captures = MoveList::<Self>::new();
        self.find_captures(&mut captures);
        if captures.is_full() { Err(NotationError::impossible(TOO_MANY_CAPTURES)) } else { Ok(()) }
    }

    /// A search that meets too many captures fails with an error, since leaving some out could make it wrong.
    #[inline(always)]
    fn find_all_captures(&self, captures: &mut MoveList<Self>) {
        self.find_captures(captures);
        assert!(!captures.is_full(), "{TOO_MANY_CAPTURES}");
    }

    #[inline(always)]
    pub(super) fn each_capture(&self, mut visit: impl FnMut(DraughtsMove)) {
        let mut captures = MoveList::<Self>::new();
        self.find_all_captures(&mut captures);
        // Stored games hold the ranks, which therefore must not depend on the order in which captures are found.
        captures.sort_unstable();
        captures.iter().enumerate().for_each(|(rank, mv)| visit(mv.ranked(rank)));
    }

    #[inline(always)]
    pub(super) fn count_captures(&self) -> usize {
        let mut captures = MoveList::<Self>::new();
        self.find_all_captures(&mut captures);
        captures.len()
    }

    /// The moves that take nothing. They are legal only when no capture is.
    #[inline(always)]
    pub(super) fn each_step(&self, mut visit: impl FnMut(DraughtsMove)) {
        let ((men, kings), empty) = (self.movers_men_and_kings(), self.empty());
        for direction in Direction::forward(self.mover) {
            Bits(direction.step(men) & empty).for_each(|to| visit(DraughtsMove::quiet(direction.before(to), to)));
        }
        for from in Bits(kings) {
            Bits(self.steps_from(from)).for_each(|to| visit(DraughtsMove::quiet(from, to)));
        }
    }

    /// Where the mover's piece on `from` can go without capturing.
    #[inline(always)]
    pub(super) fn steps_from(&self, from: usize) -> u64 {
        if self.is_king(from) {
            Direction::ALL.into_iter().fold(0, |all, way| all | way.slide(bit(from), self.empty()))
        } else {
            Direction::forward(self.mover).into_iter().fold(0, |all, way| all | way.step(bit(from))) & self.empty()
        }
    }

    #[inline(always)]
    pub(super) fn count_steps(&self) -> usize {
        let ((men, kings), empty) = (self.movers_men_and_kings(), self.empty());
        let [left, right] = Direction::forward(self.mover);
        let mut count = (left.step(men) & empty).count_ones() + (right.step(men) & empty).count_ones();
        if kings != 0 {
            // Kings that slide the same way block each other, so no cell is reached twice.
            for direction in Direction::ALL {
                count += direction.slide(kings, empty).count_ones();
            }
        }
        count as usize
    }

    #[inline(always)]
    pub(super) fn can_step(&self) -> bool {
        let [left, right] = Direction::forward(self.mover);
        let (pieces, kings) = (self.side(self.mover), self.movers_men_and_kings().1);
        (left.step(pieces) | right.step(pieces) | left.step_back(kings) | right.step_back(kings)) & self.empty() != 0
    }
}
