//! How well each player played a reviewed game.

use super::GameRecord;
use super::judgement::{Judgement, Severity};
use crate::model::Player;

pub struct Summary {
    /// The number of moves with each mark, in the order of [`Severity::ALL`].
    pub counts: [usize; 3],
    /// The mean loss of expected result.
    pub loss: f32,
    /// From 0 to 100.
    pub accuracy: f32,
}

impl Summary {
    /// A player who has not moved has none.
    pub fn of(player: Player, judgements: &[Judgement]) -> Option<Self> {
        let after = judgements.iter().map(|judgement| judgement.chance_of(Player::First));
        let chances: Vec<_> = [judgements.first()?.chance_before()].into_iter().chain(after).collect();
        let own: Vec<_> = judgements.iter().enumerate().filter(|(_, judgement)| judgement.player == player).collect();
        let moves: Vec<_> = own.iter().map(|&(ply, judgement)| (judgement.loss(), volatility(&chances, ply))).collect();
        let count = |severity| own.iter().filter(|(_, judgement)| judgement.severity == Some(severity)).count();
        (!own.is_empty()).then(|| Self {
            counts: Severity::ALL.map(count),
            loss: mean(moves.iter().map(|&(loss, _)| loss)),
            accuracy: accuracy(&moves),
        })
    }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

/// The standard deviation of the chances, in per cent, over the few positions that end with the move at `ply`.
fn volatility(chances: &[f32], ply: usize) -> f32 {
    let width = ((chances.len() - 1) / 10).clamp(2, 8);
    let window = &chances[(ply + 2).saturating_sub(width)..][..width];
    let centre = mean(window.iter().copied());
    (100.0 * mean(window.iter().map(|chance| (chance - centre).powi(2))).sqrt()).clamp(0.5, 12.0)
}

/// lichess's accuracy, from each move's loss and volatility. It lies midway between the mean that is weighted by
/// volatility, in which a decided game counts for little, and the harmonic mean, in which one blunder counts for much.
fn accuracy(moves: &[(f32, f32)]) -> f32 {
    let of_move = |loss: f32| (103.1668 * (-4.354 * loss).exp() - 3.1669).clamp(0.0, 100.0);
    let weighted = mean(moves.iter().map(|&(loss, weight)| weight * of_move(loss)));
    let harmonic = 1.0 / mean(moves.iter().map(|&(loss, _)| 1.0 / of_move(loss).max(1.0)));
    f32::midpoint(weighted / mean(moves.iter().map(|&(_, weight)| weight)), harmonic)
}

/// The player's name on one line, if the record knows it.
pub fn player_name(record: &GameRecord, player: Player) -> Option<String> {
    Some(super::one_line(&record.players[player.index()])).filter(|name| !["", "?"].contains(&name.as_str()))
}

/// A line for each player who has moved, such as `White, Ann: 1 inaccuracy, 0 mistakes, ...`.
pub fn summaries(record: &GameRecord, sides: [&str; 2], judgements: &[Judgement]) -> Vec<String> {
    let line = |player: Player| {
        let Summary { counts, loss, accuracy } = Summary::of(player, judgements)?;
        let counts = Severity::ALL.map(|severity| match counts[severity as usize] {
            1 => format!("1 {}", severity.name()),
            count => format!("{count} {}", ["inaccuracies", "mistakes", "blunders"][severity as usize]),
        });
        let name = player_name(record, player).map_or(String::new(), |name| format!(", {name}"));
        let (side, counts) = (sides[player.index()], counts.join(", "));
        Some(format!("{side}{name}: {counts}, {:.1} % lost a move, accuracy {accuracy:.0}", 100.0 * loss))
    };
    Player::BOTH.into_iter().filter_map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accuracy_follows_the_published_curve_and_both_means() {
        let is_near = |moves: &[(f32, f32)], expected: f32| (accuracy(moves) - expected).abs() < 0.05;
        assert!(is_near(&[(0.0, 1.0)], 100.0) && is_near(&[(0.2, 1.0)], 40.02));
        // The weighted mean of 100 and 40.02 is 55.02, and the harmonic mean is 57.16.
        assert!(is_near(&[(0.0, 1.0), (0.2, 3.0)], 56.09));
    }

    #[test]
    fn volatility_is_that_of_the_window_up_to_the_move() {
        let chances = [0.5, 0.5, 0.4, 1.0];
        assert_eq!([0, 1, 2].map(|ply| (10.0 * volatility(&chances, ply)).round()), [5.0, 50.0, 120.0]);
    }
}
