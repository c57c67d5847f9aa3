//! What a score means in chances of a win, a draw and a loss.

use super::maths::logistic;

/// A win-draw-loss model: the chance of a win is a logistic function of the score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WdlModel {
    /// The score that wins half of its games.
    pub even: f32,
    /// A score that is higher by this much multiplies the odds of winning by e.
    pub spread: f32,
}

impl WdlModel {
    pub fn win_chance(self, score: f32) -> f32 {
        logistic((score - self.even) / self.spread)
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
        let found = [0, 10, 15, 20, 30, 99].map(|material| WdlModel::by_material(&table, material).even);
        assert_eq!(found, [100.0, 100.0, 150.0, 200.0, 150.0, 100.0]);
    }
}
