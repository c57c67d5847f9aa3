//! The limits of one search, as `go` gives them.

use std::time::Duration;

use crate::model::Depth;
use crate::search::{Ban, SolverUse};

/// The first limit to be reached ends the search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<Depth>,
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// The search ends when it finds a forced win or loss within this many moves.
    pub mate: Option<u32>,
    pub move_time: Option<Duration>,
    /// Each player's remaining time, indexed by [`crate::model::Player::index`].
    pub clocks: [Option<Duration>; 2],
    pub increments: [Duration; 2],
    /// The number of moves until the next time control.
    pub moves_to_go: Option<u32>,
    /// If this is not empty, only these root moves are searched.
    pub moves: Vec<String>,
    pub bans: Vec<Ban<String>>,
    pub solve: bool,
    pub solver: SolverUse,
    /// At the end of the game, dead stones come off before the count, as they do in people's games.
    pub removes_dead: bool,
    /// The caller wants the position judged, so no book of weighted moves may choose the move.
    pub is_analysis: bool,
    pub ponder: bool,
    pub infinite: bool,
}

impl Limits {
    /// Whether only `stop` can bring the answer.
    pub fn is_infinite(&self) -> bool {
        let has_goal = self.depth.is_some() || self.nodes.is_some() || self.mate.is_some() || self.solve;
        self.infinite || !(self.has_time_limit() || has_goal)
    }

    fn has_time_limit(&self) -> bool {
        self.move_time.is_some() || self.clocks.iter().any(Option::is_some)
    }

    /// Whether the search is for a move to play in a game, and not for a proof or a judgement.
    pub fn is_for_play(&self) -> bool {
        !(self.is_analysis || self.is_infinite() || self.solve || self.mate.is_some()) && self.moves.is_empty()
    }

    /// Whether time is the only limit of a search for a move to play.
    pub fn is_timed_play(&self) -> bool {
        self.is_for_play() && self.depth.is_none() && self.nodes.is_none()
    }
}
