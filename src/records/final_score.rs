//! Who has won, and by how much.
//!
//! A game answers through [`super::Refereed`]. The dialects, the review and the referee all ask it, so that they
//! cannot disagree.

use crate::model::Outcome;

/// Which stones come off the board before a game of Go is counted.
#[derive(Clone, Copy, Debug)]
pub enum DeadStones<'a> {
    /// The stones that the game itself judges to be dead.
    Judged,
    /// The stones that the players have named.
    Agreed(&'a [String]),
}

/// The result of a game, from the first player's side.
#[derive(Clone, Debug, PartialEq)]
pub struct FinalScore {
    pub outcome: Outcome,
    /// The lead in points, discs or coins, in a game that is counted.
    pub lead: Option<f32>,
    /// The stones that were taken off before the count.
    pub dead: Vec<String>,
}

/// What a count foretells for the first player, in a game that is all but over.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The expected result, from 0 to 1.
    pub expected: f32,
    pub lead: f32,
}

impl FinalScore {
    pub fn uncounted(outcome: Outcome) -> Self {
        Self { outcome, lead: None, dead: Vec::new() }
    }

    pub fn counted(lead: f32, dead: Vec<String>) -> Self {
        let outcome = match lead {
            _ if lead > 0.0 => Outcome::Win,
            _ if lead < 0.0 => Outcome::Loss,
            _ => Outcome::Draw,
        };
        Self { outcome, lead: Some(lead), dead }
    }

    /// The words that follow "wins" or "drawn", such as ` by 2.5, with dead stones at a9`.
    pub fn details(&self) -> String {
        let margin = self.lead.filter(|&lead| lead != 0.0).map(|lead| format!(" by {}", lead.abs()));
        let dead = (!self.dead.is_empty()).then(|| format!(", with dead stones at {}", self.dead.join(" ")));
        margin.into_iter().chain(dead).collect()
    }
}
