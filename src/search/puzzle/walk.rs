//! What the searches share: the path to the current state, the states seen, and the limits.

use super::{Extent, PuzzleQuery};
use crate::model::PuzzleState;
use crate::runtime::{Meter, Stopped};

const NODES_PER_REPORT: u64 = 256;

/// Why a search ended with states left to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Stopped,
    TooDeep,
    Full,
}

pub struct Solution<P: PuzzleState> {
    pub steps: Vec<P::Step>,
    pub moves: Vec<P::Move>,
}

/// A set of numbered states, one bit each.
#[derive(Default)]
pub struct Seen(Vec<u64>);

impl Seen {
    /// Adds a state, and returns whether it is new. A state without a number is always new.
    pub fn insert(&mut self, state: Option<u32>) -> bool {
        let Some(state) = state else { return true };
        let (index, bit) = (state as usize / 64, 1 << (state % 64));
        if index >= self.0.len() {
            self.0.resize(index + 1, 0);
        }
        let is_new = self.0[index] & bit == 0;
        self.0[index] |= bit;
        is_new
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

pub struct Walk<'a, 'b, P: PuzzleState> {
    pub puzzle: P,
    pub path: Vec<P::Step>,
    pub seen: Seen,
    pub solutions: Vec<Solution<P>>,
    pub extent: Extent,
    solution_bytes: usize,
    pub query: PuzzleQuery<'a>,
    meter: &'a mut Meter<'b>,
}

impl<'a, 'b, P: PuzzleState> Walk<'a, 'b, P> {
    pub fn new(puzzle: P, query: PuzzleQuery<'a>, meter: &'a mut Meter<'b>) -> Self {
        let (path, seen, solutions, extent) = Default::default();
        Self { puzzle, path, seen, solutions, extent, solution_bytes: 0, query, meter }
    }

    /// Counts a node at `depth`, for a search whose own lists take `bytes`.
    pub fn visit(&mut self, depth: usize, bytes: usize) -> Result<(), Halt> {
        if depth > self.query.depth {
            return Err(Halt::TooDeep);
        }
        self.settle()?;
        let shared = self.puzzle.bytes() + size_of_val(&self.path[..]) + size_of_val(&self.seen.0[..]);
        let bytes = bytes + shared + self.solution_bytes;
        if bytes > self.query.bytes {
            return Err(Halt::Full);
        }
        self.meter.tick().map_err(|Stopped| Halt::Stopped)?;
        self.extent = Extent { depth: depth.max(self.extent.depth), bytes: bytes.max(self.extent.bytes) };
        if self.meter.nodes().is_multiple_of(NODES_PER_REPORT) {
            (self.query.report)(self.extent);
        }
        Ok(())
    }

    /// Lets the puzzle finish a step, which on a large one can take far longer than a `stop` may wait.
    pub fn settle(&mut self) -> Result<(), Halt> {
        while !self.puzzle.settle() {
            if self.puzzle.bytes() > self.query.bytes {
                return Err(Halt::Full);
            }
            self.meter.poll().map_err(|Stopped| Halt::Stopped)?;
        }
        Ok(())
    }

    /// Marks the current state as seen, and returns whether it is new.
    pub fn mark(&mut self) -> bool {
        self.seen.insert(self.puzzle.state())
    }

    pub fn take(&mut self, step: P::Step) {
        self.puzzle.take(step);
        self.path.push(step);
    }

    pub fn back_to(&mut self, depth: usize) {
        self.path.drain(depth..).rev().for_each(|step| self.puzzle.take_back(step));
    }

    /// Keeps the solution that `steps` have reached, and returns how many there are now.
    pub fn record(&mut self, steps: Vec<P::Step>) -> usize {
        let moves = self.puzzle.solution(&steps);
        self.solution_bytes += size_of_val(&steps[..]) + moves.len() * self.query.bytes_per_move;
        self.solutions.push(Solution { steps, moves });
        self.solutions.len()
    }
}
