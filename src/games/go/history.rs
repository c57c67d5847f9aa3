//! A game as a GTP controller has set it up. The komi and rules may change at any time, so its moves are kept
//! for replay.

use super::board::Board;
use super::{Go, Rules, handicap};
use crate::model::{NotationError, Player};

/// The points that White gets for Black's handicap stones under area scoring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compensation {
    #[default]
    None,
    EachStone,
    AllButOne,
}

impl Compensation {
    pub(super) fn points(self, rules: Rules, handicap: usize) -> f32 {
        match (rules, self) {
            (Rules::Japanese, _) | (_, Self::None) => 0.0,
            (_, Self::EachStone) => handicap as f32,
            (_, Self::AllButOne) => handicap.saturating_sub(1) as f32,
        }
    }
}

/// The known rule sets: first the four names of KGS, and then the other names found in SGF.
pub const RULE_SETS: [(&str, (Rules, Compensation)); 10] = [
    ("chinese", (Rules::Chinese, Compensation::EachStone)),
    ("japanese", (Rules::Japanese, Compensation::None)),
    ("aga", (Rules::Chinese, Compensation::AllButOne)),
    ("new_zealand", (Rules::Chinese, Compensation::None)),
    ("nz", (Rules::Chinese, Compensation::None)),
    ("korean", (Rules::Japanese, Compensation::None)),
    ("jp", (Rules::Japanese, Compensation::None)),
    ("jpn", (Rules::Japanese, Compensation::None)),
    ("ing", (Rules::Chinese, Compensation::EachStone)),
    ("goe", (Rules::Chinese, Compensation::EachStone)),
];

#[derive(Clone, Debug)]
pub struct History {
    pub komi: f32,
    pub compensation: Compensation,
    pub(super) handicap: usize,
    /// The board and the mover before the first move. [`History::start`] replaces its komi and rules.
    pub(super) setup: Go,
    pub moves: Vec<(Player, String)>,
}

impl Default for History {
    fn default() -> Self {
        let setup = Go::new(Board::new(Go::USUAL_SIZE), Player::First, 0.0);
        Self { komi: Go::USUAL_KOMI, compensation: Compensation::None, handicap: 0, setup, moves: Vec::new() }
    }
}

impl History {
    pub fn size(&self) -> usize {
        self.setup.board.size()
    }

    /// A new game with the same komi and compensation.
    pub fn cleared(&self, size: usize) -> Self {
        Self { handicap: 0, setup: Go::new(Board::new(size), Player::First, 0.0), moves: Vec::new(), ..*self }
    }

    pub fn with_komi(&self, komi: f32) -> Self {
        Self { komi, ..self.clone() }
    }

    pub fn with_handicap(&self, stones: &[String]) -> Result<Self, NotationError> {
        let setup = handicap::start(self.size(), 0.0, stones)?;
        Ok(Self { handicap: stones.len(), setup, moves: Vec::new(), ..*self })
    }

    /// The position before the first move.
    pub fn start(&self, rules: Rules) -> Go {
        Go { komi: self.komi + self.compensation.points(rules, self.handicap), rules, ..self.setup.clone() }
    }

    pub fn ends_in_pass_by(&self, player: Player) -> bool {
        self.moves.last().is_some_and(|(mover, vertex)| *mover == player && vertex == "pass")
    }
}
