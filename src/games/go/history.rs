//! A game as a controller tells it. Komi may change at any time, so it must be replayable.

use super::{Go, handicap};
use crate::model::{NotationError, Player};

#[derive(Clone, Debug)]
pub struct History {
    pub size: usize,
    pub komi: f32,
    pub handicap: Vec<String>,
    pub moves: Vec<(Player, String)>,
}

impl Default for History {
    fn default() -> Self {
        Self { size: Go::USUAL_SIZE, komi: Go::USUAL_KOMI, handicap: Vec::new(), moves: Vec::new() }
    }
}

impl History {
    pub fn cleared(&self) -> Self {
        Self { size: self.size, komi: self.komi, ..Self::default() }
    }

    /// The position before the first move.
    pub fn start(&self) -> Result<Go, NotationError> {
        handicap::start(self.size, self.komi, &self.handicap)
    }

    pub fn ends_in_pass_by(&self, player: Player) -> bool {
        self.moves.last().is_some_and(|(mover, vertex)| *mover == player && vertex == "pass")
    }
}
