//! Two lines of play from one position, and how much worse the one is than the other.

use crate::engine::Conventions;
use crate::model::{Depth, Score};
use crate::records::judgement::{Lead, Line, Severity};

/// A line of play, valued for the player who moves first in it.
#[derive(Clone)]
pub struct Value {
    pub score: Score,
    /// The expected result, from 0 for a loss to 1 for a win. In a game that ends in a margin it comes from the curve
    /// even if the margin is exact, so that it can be compared with an estimate.
    pub expected: f32,
    /// The result, if it is known from a solver, a tablebase or the end of the game.
    pub proven: Option<f32>,
    /// The lead in the game's own unit, if the game is counted.
    pub lead: Option<f32>,
    pub depth: Depth,
    /// In MCTS, the visits of the first move.
    pub playouts: u32,
    pub moves: Vec<String>,
}

impl Value {
    pub fn is_estimate(&self) -> bool {
        self.score.is_estimate() && self.proven.is_none()
    }

    /// The same line from one ply earlier, where the opponent plays `mv`.
    pub fn after(&self, mv: &str) -> Self {
        Self {
            score: (-self.score).seen_from_root(1),
            expected: 1.0 - self.expected,
            proven: self.proven.map(|result| 1.0 - result),
            lead: self.lead.map(|lead| -lead),
            moves: [mv.into()].into_iter().chain(self.moves.iter().cloned()).collect(),
            ..*self
        }
    }
}

/// The best line against that of a move which was played, or could have been.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub best: &'a Value,
    pub other: &'a Value,
    pub conventions: &'a Conventions,
}

impl Comparison<'_> {
    pub fn is_exact(self) -> bool {
        self.best.proven.is_some() && self.other.proven.is_some()
    }

    /// The expected results of the best line and of the other.
    pub fn chances(self) -> (f32, f32) {
        self.best.proven.zip(self.other.proven).unwrap_or((self.best.expected, self.other.expected))
    }

    pub fn loss(self) -> f32 {
        let (best, other) = self.chances();
        (best - other).max(0.0)
    }

    pub fn lead(self) -> Option<Lead> {
        let (best, after) = self.best.lead.zip(self.other.lead)?;
        let is_exact = self.is_exact() && self.conventions.ends_in_margin;
        Some(Lead { after, lost: (best - after).max(0.0), is_exact, unit: self.conventions.lead_unit })
    }

    /// The lead that is lost, as a multiple of the largest lead that leaves a game level. Only a game whose players
    /// try to widen their margin has any.
    pub fn margin_lost(self) -> f32 {
        let Conventions { ends_in_margin, level_score, point, .. } = *self.conventions;
        self.lead().filter(|_| ends_in_margin).map_or(0.0, |lead| lead.lost * point as f32 / level_score as f32)
    }

    /// The length in moves of a mate in one that was put off, or of a longer mate that was let go.
    pub fn missed_mate(self) -> Option<u32> {
        let moves = u32::try_from(self.best.score.moves_to_end()?).ok()?;
        let is_kept = if moves == 1 { self.other.score == self.best.score } else { self.other.score.is_reported_win() };
        (self.conventions.marks_missed_mates && !is_kept).then_some(moves)
    }

    /// A missed mate or a smaller margin is marked even if the chances stay the same, but never as a blunder.
    pub fn severity(self) -> Option<Severity> {
        let by_margin = match self.margin_lost() {
            2.0.. => Some(Severity::Mistake),
            lost => (lost >= 1.0 || lost > 0.0 && self.is_exact()).then_some(Severity::Inaccuracy),
        };
        Severity::of(self.loss()).max(by_margin).max(self.missed_mate().map(|_| Severity::Inaccuracy))
    }

    /// The other line, as a judgement holds it.
    pub fn line(self) -> Line {
        Line { score: self.other.score, depth: self.other.depth, loss: self.loss(), moves: self.other.moves.clone() }
    }
}
