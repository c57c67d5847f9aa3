//! Ending a self-play game whose result is no longer in doubt, to spend the time on new ones.

use super::file::LONGEST_GAME;
use crate::model::{Features, Outcome, Score};

pub struct Adjudicator {
    /// In log-odds: the score that counts as winning.
    winning_lead: i32,
    /// Plies in a row with a winning score; negative when the second player has it.
    winning_streak: i32,
    level_streak: i32,
}

impl Adjudicator {
    pub fn new(winning_lead: i32) -> Self {
        Self { winning_lead, winning_streak: 0, level_streak: 0 }
    }

    /// `score` is for the first player, and so is the ruling.
    pub fn rule<G: Features>(&mut self, score: Score, ply: usize) -> Option<Outcome> {
        if G::ENDS_IN_MARGIN {
            // Only the end tells the margin.
            return (ply >= LONGEST_GAME).then_some(Outcome::Draw);
        }
        let is_winning = score.0.abs() >= self.winning_lead * G::SCALE;
        self.winning_streak =
            if is_winning && score.0 * self.winning_streak >= 0 { self.winning_streak + score.0.signum() } else { 0 };
        self.level_streak = if score.0.abs() <= G::SCALE / 25 && ply >= 70 { self.level_streak + 1 } else { 0 };
        if self.winning_streak.abs() >= 6 {
            Some(if score > Score::DRAW { Outcome::Win } else { Outcome::Loss })
        } else {
            (self.level_streak >= 14 || ply >= LONGEST_GAME).then_some(Outcome::Draw)
        }
    }
}
