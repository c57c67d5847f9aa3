//! The engine's verdict on one move of a record.

use crate::model::{Depth, Player, Score, for_player};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Grades a loss of expected result, where 1 is the difference between a win and a loss.
    pub fn of(loss: f32) -> Option<Self> {
        Self::ALL.into_iter().zip([0.05, 0.10, 0.15]).rfind(|&(_, least)| loss >= least).map(|(level, _)| level)
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    /// The numeric annotation glyph of `?!`, `?` or `??`.
    pub(super) fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// A line of play from the position before the judged move.
#[derive(Clone, Debug)]
pub struct Line {
    /// The score for the player who moves first in the line.
    pub score: Score,
    pub depth: Depth,
    /// How much higher the expected result is after the best move.
    pub loss: f32,
    /// There is at least one.
    pub moves: Vec<String>,
}

/// The player's margin, in a game that is counted.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    /// The lead after the move.
    pub after: f32,
    /// How much larger it would have been after the best move.
    pub lost: f32,
    /// Both figures come from solving the game.
    pub is_exact: bool,
    pub unit: &'static str,
}

impl Lead {
    /// The loss in words, such as `4 discs` or `2.5 points`. A loss below half a unit is not worth any.
    pub fn lost_text(&self) -> Option<String> {
        let number = format!("{:.*}", usize::from(!self.is_exact), self.lost);
        (self.lost >= 0.5).then(|| format!("{number} {}{}", self.unit, if number == "1" { "" } else { "s" }))
    }
}

#[derive(Clone, Debug)]
pub struct Judgement {
    /// The move's index among the record's moves.
    pub index: usize,
    pub player: Player,
    /// The player's expected result after the move, from 0 to 1.
    pub chance: f32,
    pub severity: Option<Severity>,
    /// The moves to a mate that the best move forces, if the played one lets it go.
    pub missed_mate: Option<u32>,
    pub lead: Option<Lead>,
    /// The move, and the best play after it.
    pub played: Line,
    /// The best lines, best first. There is at least one.
    pub lines: Vec<Line>,
    /// After a game's last move, the points that a player is likely to own without having a stone there. Each has its
    /// column and its row from the top.
    pub territory: Vec<(Player, usize, usize)>,
}

impl Judgement {
    pub fn loss(&self) -> f32 {
        self.played.loss
    }

    /// The expected result of `side` after the move.
    pub fn chance_of(&self, side: Player) -> f32 {
        if side == self.player { self.chance } else { 1.0 - self.chance }
    }

    /// The first player's expected result before the move, with best play.
    pub fn chance_before(&self) -> f32 {
        self.chance_of(Player::First) + for_player(self.player, self.loss())
    }

    /// The score as `[%eval]` writes it: for `side`, with a mate counted from the position after the move.
    pub fn eval(&self, side: Player) -> String {
        let score = if side == self.player { self.played.score } else { -self.played.score };
        match score.plies_to_end() {
            Some(plies) => format!("#{}", score.0.signum() * (plies / 2) as i32),
            None => format!("{:.2}", f64::from(score.0) / 100.0),
        }
    }
}
