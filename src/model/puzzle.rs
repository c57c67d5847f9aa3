//! Puzzles for one player: as a search sees them, and as a user does.

use std::fmt::Display;

use super::NotationError;
use super::presentation::Sketch;
use super::resources::{Flag, GameOption, Resources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleStatus {
    Solved,
    /// Steps remain to be tried.
    Open,
    DeadEnd,
}

/// The search does not fit in the memory that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full;

/// A state that a search changes in place.
///
/// A step is not always a move: it may fill any slot or rule a cell out, and it includes all that it forces by
/// propagation. Unless the states are numbered, no two sequences of steps may lead to the same state.
pub trait PuzzleState {
    type Step: Copy + Eq + Send + 'static;
    type Move;

    /// Does a little of the propagation that setting up, or the last step, has left. Until this returns true, the
    /// search may only call it again, or give up.
    fn settle(&mut self) -> bool {
        true
    }

    /// Judges the state. If it is open, appends steps that between them lead to all its solutions.
    fn expand(&mut self, steps: &mut Vec<Self::Step>) -> PuzzleStatus;

    fn take(&mut self, step: Self::Step);

    /// Undoes the last step.
    fn take_back(&mut self, step: Self::Step);

    /// The moves of the solution that `steps` have just reached.
    fn solution(&self, steps: &[Self::Step]) -> Vec<Self::Move>;

    /// Describes, for `trace`, a step that [`PuzzleState::expand`] has just offered.
    fn step_text(&self, step: Self::Step) -> String;

    /// Draws the state for `trace`, with all that the steps have forced.
    fn sketch(&self) -> Sketch;

    /// The memory in use, beyond that of the board.
    fn bytes(&self) -> usize {
        0
    }

    /// The state's number, in a puzzle where steps can lead back to an earlier state.
    fn state(&self) -> Option<u32> {
        None
    }

    /// Goes straight to a numbered state.
    fn jump_to(&mut self, _state: u32) {}

    /// At a dead end or a solution, learns a clause that rules this state out, and returns how many steps to keep. The
    /// search must backjump by taking back the others, and expand that state afresh.
    fn learn(&mut self) -> Option<usize> {
        None
    }
}

/// A puzzle's rules and notation, and the moves made so far.
pub trait Puzzle: Clone + Send + Sync + 'static {
    /// The value of the `Game` option.
    const NAME: &'static str;
    /// The text of `startpos`.
    const EXAMPLE: &'static str;
    /// Whether the same moves in another order are the same solution.
    const MOVES_COMMUTE: bool = false;
    /// Whether the shortest solution is wanted, so that `auto` searches breadth first.
    const WANTS_SHORTEST: bool = false;
    /// The game's own engine options, and its own flags for the command line.
    const OPTIONS: &'static [GameOption] = &[];
    const FLAGS: &'static [Flag] = &[];

    type Move: Clone + Ord + Display + Send;
    type State: PuzzleState<Move = Self::Move>;

    fn parse(text: &str) -> Result<Self, NotationError>;

    /// The puzzle as text that [`Puzzle::parse`] reads back.
    fn text(&self) -> String;

    /// The board for a person to look at.
    fn diagram(&self) -> String;

    fn is_solved(&self) -> bool;

    /// The legal moves of a board that is not solved.
    fn moves(&self) -> Vec<Self::Move>;

    /// The legal move that `word` names, in any letter case.
    fn parse_move(&self, word: &str) -> Option<Self::Move>;

    fn play(&mut self, mv: &Self::Move);

    /// Takes back the last move, if there is one.
    fn undo(&mut self) -> bool;

    /// Applies whatever the puzzle's options have loaded.
    fn use_resources(&mut self, _resources: &Resources) {}

    /// Fails if the rules lack something that the text does not hold, such as a word list.
    fn check_resources(&self) -> Result<(), String> {
        Ok(())
    }

    /// Names those resources, for a user who is told that there is no solution.
    fn resource_note(&self) -> Option<String> {
        None
    }

    /// The search state of the board as it stands, for a search that has `bytes` of memory.
    fn puzzle(&self, bytes: usize) -> Result<Self::State, Full>;
}

/// Reads a cell written as `x,y`.
pub fn parse_cell(word: &str) -> Option<(usize, usize)> {
    let (x, y) = word.split_once(',')?;
    Some((x.trim().parse().ok()?, y.trim().parse().ok()?))
}

/// The rows of a text that joins them with `/`, and their common width.
pub fn split_rows(text: &str) -> Result<(Vec<&str>, usize), NotationError> {
    let rows: Vec<_> = text.strip_suffix('/').unwrap_or(text).split('/').collect();
    let width = rows[0].chars().count();
    match rows.iter().map(|row| row.chars().count()).enumerate().find(|&(_, length)| length != width) {
        Some((y, length)) => {
            Err(NotationError::impossible(format!("row {} has {length} cells, and the first has {width}", y + 1)))
        }
        None if width == 0 => Err(NotationError::Missing("a grid")),
        None => Ok((rows, width)),
    }
}
