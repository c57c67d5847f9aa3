//! Who has won and by how much, and what a score means in winning chances.
//!
//! A game answers these questions through [`super::Refereed`]. The dialects, the review and the
//! referee all ask it, so that they cannot disagree.

use super::Outcome;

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

/// A win-draw-loss model: the chance of a win is a logistic function of the score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    /// The score that wins half of its games.
    pub even: f32,
    /// The further score that multiplies the odds of winning by e.
    pub spread: f32,
}

impl Odds {
    pub fn of_winning(self, score: f32) -> f32 {
        1.0 / (1.0 + ((self.even - score) / self.spread).exp())
    }

    /// Interpolates in a `table` of material, `even` and `spread`, which is in rising order of material.
    pub fn by_material(table: &[(u32, f32, f32)], material: u32) -> Self {
        let above = table.partition_point(|&(listed, ..)| listed < material).clamp(1, table.len() - 1);
        let (low, high) = (table[above - 1], table[above]);
        let share = (material.saturating_sub(low.0) as f32 / (high.0 - low.0) as f32).min(1.0);
        Self { even: low.1 + share * (high.1 - low.1), spread: low.2 + share * (high.2 - low.2) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_are_interpolated_within_the_table_and_constant_beyond_it() {
        let table = [(10, 100.0, 20.0), (20, 200.0, 40.0), (40, 100.0, 40.0)];
        let found = [0, 10, 15, 20, 30, 99].map(|material| Odds::by_material(&table, material).even);
        assert_eq!(found, [100.0, 100.0, 150.0, 200.0, 150.0, 100.0]);
    }
}
