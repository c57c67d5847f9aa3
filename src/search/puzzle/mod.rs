//! Searches for one player. None of them recurses, so the depth of a puzzle costs only heap.

mod bfs;
mod detours;
mod dfs;
mod walk;

use crate::model::PuzzleState;
use crate::runtime::Meter;
pub use walk::Halt;
use walk::Walk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DepthFirst,
    BreadthFirst,
}

impl Order {
    /// Searches on from where `walk` stands, until it holds `wanted` solutions or none is left.
    fn search<P: PuzzleState>(self, walk: &mut Walk<P>, wanted: usize) -> Result<(), Halt> {
        match self {
            Self::DepthFirst => dfs::search(walk, wanted),
            Self::BreadthFirst => bfs::search(walk, wanted),
        }
    }
}

/// What a search is to find, and its limits.
#[derive(Clone, Copy)]
pub struct PuzzleQuery<'a> {
    pub order: Order,
    /// How many different solutions to find.
    pub solutions: usize,
    /// The search ends when it would go more steps deep than this.
    pub depth: usize,
    /// The memory that the search may use.
    pub bytes: usize,
    /// The memory that the caller will need for each move of a solution.
    pub bytes_per_move: usize,
    /// The search calls this every few nodes.
    pub report: &'a dyn Fn(Extent),
}

/// How far a search has gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub depth: usize,
    pub bytes: usize,
}

pub struct PuzzleResult<M> {
    pub solutions: Vec<Vec<M>>,
    /// Why the search ended early, if it did. Otherwise, fewer solutions than were wanted means that there are no more.
    pub halt: Option<Halt>,
    pub extent: Extent,
}

pub fn search<P: PuzzleState>(puzzle: P, query: PuzzleQuery, meter: &mut Meter) -> PuzzleResult<P::Move> {
    let has_loops = puzzle.state().is_some();
    let mut walk = Walk::new(puzzle, query, meter);
    let end = if has_loops { detours::search(&mut walk) } else { query.order.search(&mut walk, query.solutions) };
    let solutions = walk.solutions.into_iter().map(|solution| solution.moves).collect();
    PuzzleResult { solutions, halt: end.err(), extent: walk.extent }
}
