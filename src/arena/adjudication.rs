//! Adjudication ends a game whose scores have long agreed on its result. Matches and self-play both use it.

use crate::engine::Conventions;
use crate::model::{Outcome, Score};

/// The settings of an [`Adjudicator`]. The default ends no game.
#[derive(Default)]
pub struct Adjudication {
    /// A side wins once it has scored at least this for so many plies in a row.
    pub win: Option<(i32, i32)>,
    /// The game is drawn once the score has stayed within this for so many plies in a row.
    pub draw: Option<(i32, i32)>,
    /// No game is drawn before this many plies, because an early level score says little about the result.
    pub earliest_draw: i32,
    /// Whether a score that swings from winning to losing only ends the old streak, without starting a new one.
    pub skips_reversals: bool,
}

impl Adjudication {
    pub fn for_matches(conventions: &Conventions) -> Self {
        let (win, draw) = (conventions.decisive_score.zip(Some(8)), conventions.drawn_score.zip(Some(16)));
        Self { win, draw, earliest_draw: 80, skips_reversals: false }
    }
}

/// Follows one game. Its scores and its ruling are from the first player's point of view.
pub struct Adjudicator {
    settings: Adjudication,
    plies: i32,
    /// The count is negative while the second player is winning.
    win_streak: i32,
    draw_streak: i32,
}

impl Adjudicator {
    pub fn new(settings: Adjudication) -> Self {
        Self { settings, plies: 0, win_streak: 0, draw_streak: 0 }
    }

    /// Takes the score of the next move, and rules on the game so far. A move without a score ends both streaks.
    pub fn rule(&mut self, score: Option<Score>) -> Option<Outcome> {
        let Adjudication { win, draw, earliest_draw, skips_reversals } = self.settings;
        let winning = score.filter(|score| win.is_some_and(|(least, _)| score.0.abs() >= least));
        let sign = winning.map_or(0, |score| score.0.signum());
        self.win_streak = match sign * self.win_streak {
            1.. => self.win_streak + sign,
            ..=-1 if skips_reversals => 0,
            _ => sign,
        };
        let is_level = score.zip(draw).is_some_and(|(score, (most, _))| score.0.abs() <= most);
        self.draw_streak = if is_level { self.draw_streak + 1 } else { 0 };
        self.plies += 1;
        if win.is_some_and(|(_, plies)| self.win_streak.abs() >= plies) {
            return Some(if sign > 0 { Outcome::Win } else { Outcome::Loss });
        }
        (self.plies >= earliest_draw && self.draw_streak >= draw?.1).then_some(Outcome::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in;
    use crate::engine::GameId;

    fn ruling(game: GameId, moves: usize, scores: [Option<i32>; 2]) -> Option<Outcome> {
        let mut adjudicator = Adjudicator::new(Adjudication::for_matches(game.conventions()));
        scores.repeat(moves).into_iter().find_map(|score| adjudicator.rule(score.map(Score)))
    }

    #[test]
    fn a_reversal_starts_a_streak_unless_it_is_skipped() {
        for (skips_reversals, ply) in [(false, 2), (true, 3)] {
            let settings = Adjudication { win: Some((100, 2)), skips_reversals, ..Adjudication::default() };
            let mut adjudicator = Adjudicator::new(settings);
            let rulings = [100, -100, -100, -100].map(|score| adjudicator.rule(Some(Score(score))));
            assert_eq!(rulings.iter().position(Option::is_some), Some(ply));
            assert_eq!(rulings[ply], Some(Outcome::Loss));
        }
    }

    #[test]
    fn both_engines_must_agree_for_long_enough() {
        assert_eq!(ruling(built_in::game("chess"), 4, [Some(900), Some(2000)]), Some(Outcome::Win));
        assert_eq!(ruling(built_in::game("chess"), 4, [Some(-900); 2]), Some(Outcome::Loss));
        assert_eq!(ruling(built_in::game("chess"), 40, [Some(5), Some(-5)]), Some(Outcome::Draw));
        assert_eq!(ruling(built_in::game("chess"), 3, [Some(900); 2]), None);
        assert_eq!(ruling(built_in::game("chess"), 39, [Some(0); 2]), None);
        assert_eq!(ruling(built_in::game("chess"), 50, [Some(900), Some(-900)]), None);
        assert_eq!(ruling(built_in::game("chess"), 50, [Some(900), None]), None);
        assert_eq!(ruling(built_in::game("othello"), 50, [Some(6400); 2]), None);
    }
}
