//! Legal moves. Capturing is compulsory, and a capture goes on for as long as its piece can jump.

use super::board::Direction;
use super::moves::DraughtsMove;
use super::{Position, Variant};
use crate::games::bits::{Bits, bit};
use crate::model::{MoveList, NotationError, Player};

const TOO_MANY_CAPTURES: &str = "there are 400 or more captures to choose from";

/// A depth-first search for the legal captures.
struct CaptureSearch<'a, V: Variant> {
    found: &'a mut MoveList<Position<V>>,
    most_taken: u32,
    mover: Player,
    from: usize,
    /// The capturing piece may jump backwards.
    goes_back: bool,
    /// Taken pieces stay on the board until the move ends, so only the capturing piece's own cell is added.
    empty: u64,
    opponents: u64,
}

impl<V: Variant> CaptureSearch<'_, V> {
    /// The neighbours that a piece on `cell` can jump next. One set for all directions spares four
    /// branches that cannot be predicted.
    #[inline(always)]
    fn jumpable(&self, cell: usize, taken: u64) -> u64 {
        let exposed = |all: u64, way: Direction| all | way.step(bit(cell)) & way.step_back(self.empty);
        let all = if V::MEN_CAPTURE_BACKWARDS || self.goes_back {
            V::BOARD.directions.into_iter().fold(0, exposed)
        } else {
            V::BOARD.forward(self.mover).into_iter().fold(0, exposed)
        };
        all & self.opponents & !taken
    }

    /// Follows a man, or a king that does not fly, over each of `victims`. It has reached `cell` in `count` jumps.
    fn follow_short_jumps(&mut self, cell: usize, victims: u64, taken: u64, count: u32) {
        for victim in Bits(victims) {
            let (landing, taken) = (2 * victim - cell, taken | bit(victim));
            let goes_on = if V::CROWNS_IN_PASSING && V::BOARD.far_rows[self.mover.index()] & bit(landing) != 0 {
                self.follow_flying_king(landing, taken, count + 1)
            } else {
                let further = self.jumpable(landing, taken);
                if further != 0 {
                    self.follow_short_jumps(landing, further, taken, count + 1);
                }
                further != 0
            };
            if !goes_on {
                self.record(landing, taken, count + 1);
            }
        }
    }

    /// Follows a king in every direction from `cell`, which it has reached in `count` jumps. Tells whether it can jump.
    fn follow_flying_king(&mut self, cell: usize, taken: u64, count: u32) -> bool {
        let mut jumps = false;
        for direction in V::BOARD.directions {
            let victim = direction.obstacles(bit(cell), self.empty) & self.opponents & !taken;
            let (landings, mut goes_on) = (direction.slide(victim, self.empty), false);
            for landing in Bits(landings) {
                goes_on |= self.follow_flying_king(landing, taken | victim, count + 1);
            }
            // A king must land where it can go on, if there is such a square.
            if !goes_on {
                Bits(landings).for_each(|landing| self.record(landing, taken | victim, count + 1));
            }
            jumps |= landings != 0;
        }
        jumps
    }

    #[inline(always)]
    fn record(&mut self, to: usize, taken: u64, count: u32) {
        if V::MUST_TAKE_MOST && count < self.most_taken {
            return;
        }
        if V::MUST_TAKE_MOST && count > self.most_taken {
            self.most_taken = count;
            self.found.clear();
        }
        let mv = DraughtsMove::capture(self.from, to, taken);
        // A full list is noticed by the caller.
        if !self.found.contains(&mv) && !self.found.is_full() {
            self.found.push(mv);
        }
    }
}

impl<V: Variant> Position<V> {
    /// Those of `side`'s `pieces` that can jump a neighbour among the `victims`.
    #[inline(always)]
    fn jumpers(side: Player, pieces: u64, kings: u64, victims: u64, empty: u64) -> u64 {
        let origins = |ways: [Direction; 2]| {
            ways.into_iter().fold(0, |all, way| all | way.step_back(victims & way.step_back(empty)))
        };
        if V::MEN_CAPTURE_BACKWARDS {
            pieces & (origins(V::BOARD.forward(Player::First)) | origins(V::BOARD.forward(Player::Second)))
        } else {
            pieces & (origins(V::BOARD.forward(side)) | kings & origins(V::BOARD.forward(!side)))
        }
    }

    #[inline(always)]
    fn movers_men_and_kings(&self) -> (u64, u64) {
        (self.side(self.mover) & !self.kings, self.side(self.mover) & self.kings)
    }

    /// Kings' long jumps are overlooked, for speed.
    #[inline(always)]
    pub(super) fn opponent_can_jump(&self, victims: u64, empty: u64) -> bool {
        Self::jumpers(!self.mover, self.side(!self.mover), self.kings, victims, empty) != 0
    }

    /// Whether the opponent must capture after this step.
    #[inline(always)]
    pub(super) fn offers_capture(&self, step: DraughtsMove) -> bool {
        let ends = bit(step.from()) | bit(step.to());
        self.opponent_can_jump(self.side(self.mover) ^ ends, self.empty() ^ ends)
    }

    /// Whether this step threatens a capture, again overlooking kings' long jumps.
    #[inline(always)]
    pub(super) fn threatens_capture(&self, step: DraughtsMove) -> bool {
        let ends = bit(step.from()) | bit(step.to());
        let kings = if self.is_king(step.from()) { self.kings ^ ends } else { self.kings };
        Self::jumpers(self.mover, self.side(self.mover) ^ ends, kings, self.side(!self.mover), self.empty() ^ ends) != 0
    }

    #[inline(always)]
    pub(super) fn can_capture(&self) -> bool {
        let (kings, opponents, empty) = (self.movers_men_and_kings().1, self.side(!self.mover), self.empty());
        let king_captures = |way: Direction| way.step(way.obstacles(kings, empty) & opponents) & empty != 0;
        Self::jumpers(self.mover, self.side(self.mover), kings, opponents, empty) != 0
            || V::HAS_FLYING_KINGS && kings != 0 && V::BOARD.directions.into_iter().any(king_captures)
    }

    /// Fills an empty list with the legal captures, not yet ranked.
    fn find_captures(&self, found: &mut MoveList<Self>) {
        let (mover, kings, opponents) = (self.mover, self.movers_men_and_kings().1, self.side(!self.mover));
        let mut search =
            CaptureSearch::<V> { found, most_taken: 1, mover, from: 0, goes_back: false, empty: 0, opponents };
        let flying = if V::HAS_FLYING_KINGS { kings } else { 0 };
        for from in Bits(Self::jumpers(mover, self.side(mover), kings, opponents, self.empty()) | flying) {
            (search.from, search.goes_back, search.empty) = (from, self.is_king(from), self.empty() | bit(from));
            if flying & bit(from) != 0 {
                search.follow_flying_king(from, 0, 0);
            } else {
                search.follow_short_jumps(from, search.jumpable(from, 0), 0, 0);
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

    pub(super) fn only_capture(&self) -> Option<DraughtsMove> {
        let mut captures = MoveList::<Self>::new();
        self.find_all_captures(&mut captures);
        if let [only] = captures[..] { Some(only.ranked(0)) } else { None }
    }

    /// The moves that take nothing. They are legal only when no capture is.
    #[inline(always)]
    pub(super) fn each_step(&self, mut visit: impl FnMut(DraughtsMove)) {
        let ((men, kings), empty) = (self.movers_men_and_kings(), self.empty());
        for direction in V::BOARD.forward(self.mover) {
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
            V::BOARD
                .directions
                .into_iter()
                .fold(0, |all, way| all | way.reach(V::HAS_FLYING_KINGS, bit(from), self.empty()))
        } else {
            V::BOARD.forward(self.mover).into_iter().fold(0, |all, way| all | way.step(bit(from))) & self.empty()
        }
    }

    #[inline(always)]
    pub(super) fn count_steps(&self) -> usize {
        let ((men, kings), empty) = (self.movers_men_and_kings(), self.empty());
        let [left, right] = V::BOARD.forward(self.mover);
        let mut count = (left.step(men) & empty).count_ones() + (right.step(men) & empty).count_ones();
        if kings != 0 {
            // Kings that slide the same way block each other, so no cell is reached twice.
            for direction in V::BOARD.directions {
                count += direction.reach(V::HAS_FLYING_KINGS, kings, empty).count_ones();
            }
        }
        count as usize
    }

    #[inline(always)]
    pub(super) fn can_step(&self) -> bool {
        let [left, right] = V::BOARD.forward(self.mover);
        let (pieces, kings) = (self.side(self.mover), self.movers_men_and_kings().1);
        (left.step(pieces) | right.step(pieces) | left.step_back(kings) | right.step_back(kings)) & self.empty() != 0
    }
}
