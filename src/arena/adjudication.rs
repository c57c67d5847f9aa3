//! Ending a game whose result both engines have long agreed on.

use crate::engine::Conventions;
use crate::model::{Outcome, Score};

/// Scores in a row, from the two engines in turn, that must agree.
const DECISIVE_PLIES: usize = 8;
const DRAWN_PLIES: usize = 16;
/// A level score any earlier says little about the result.
const EARLIEST_DRAW: usize = 80;

/// The outcome for the first player, from that player's view of the `scores` of the moves so far.
pub fn adjudicate(scores: &[Option<Score>], traits: &Conventions) -> Option<Outcome> {
    let agree = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        scores.len() >= plies && scores.iter().rev().take(plies).all(|score| score.is_some_and(|score| holds(score.0)))
    };
    let leads =
        |sign: i32| traits.decisive_score.is_some_and(|least| agree(DECISIVE_PLIES, &|score| sign * score >= least));
    if leads(1) {
        Some(Outcome::Win)
    } else if leads(-1) {
        Some(Outcome::Loss)
    } else {
        let most = traits.drawn_score.filter(|_| scores.len() >= EARLIEST_DRAW)?;
        agree(DRAWN_PLIES, &|score| score.abs() <= most).then_some(Outcome::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in;
    use crate::engine::GameId;

    fn ruling(game: GameId, moves: usize, scores: [Option<i32>; 2]) -> Option<Outcome> {
        adjudicate(&scores.map(|score| score.map(Score)).repeat(moves), game.conventions())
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
