//! What the engine makes of a position: in words for `eval`, and as its answer to a draw offer.

use crate::engine::{Position, Variation};
use crate::model::Player;

/// In a game that has an opening, an even score before this ply is no reason to stop.
const EARLIEST_DRAW: usize = 20;
/// A score counts as even within this fraction of the game's bound for a balanced opening.
const EVEN_FRACTION: i32 = 5;

/// Describes the score of the mover's `best` line without giving its move away. `name` words a player.
pub fn describe(position: &Position, best: &Variation, name: &dyn Fn(Player) -> String) -> String {
    let (conventions, score) = (position.game.conventions(), best.score);
    let (leader, lead) = if score.0 >= 0 { (position.mover(), score) } else { (!position.mover(), -score) };
    let (leader, own) = (name(leader), name(position.mover()));
    let unit = if conventions.ends_in_margin { conventions.point } else { 100 };
    let points = |score: i32| f64::from(score) / f64::from(unit);
    match lead.plies_to_end().map(|plies| plies.div_ceil(2)) {
        Some(moves) => format!("{leader} can win in {moves} {}", if moves == 1 { "move" } else { "moves" }),
        None if best.is_proven && score.0 == 0 => "the game is a draw with best play".into(),
        None if best.is_proven && conventions.ends_in_margin => {
            format!("{leader} wins by {} with best play", points(lead.0))
        }
        None if !conventions.ends_in_margin && lead.is_reported_win() => format!("{leader} wins with best play"),
        None if best.playouts > 0 => {
            let lead = best.lead.map_or(String::new(), |lead| format!(", at {:+.1} points", f64::from(lead) / 100.0));
            format!("a chance of {:.0} % for {own}{lead}", 100.0 * score.win_rate())
        }
        None => format!("{:+.2} for {own}, at depth {}", points(score.0), best.depth),
    }
}

/// Whether the engine takes the draw that the mover offers, whose `best` line it has found.
pub fn accepts_draw(position: &Position, best: &Variation) -> Result<(), &'static str> {
    let (level, own_lead) = (position.game.conventions().level_score, -best.score.0);
    let margin = if best.is_proven { 0 } else { level / EVEN_FRACTION };
    // Go's other boards and its handicaps are not the usual start, but they are no endgames either.
    let has_opening = position.start().is_none() || position.game.conventions().uses_playouts;
    let is_early = has_opening && position.plies().len() < EARLIEST_DRAW;
    if !position.can_win(!position.mover()) {
        Ok(())
    } else if own_lead > margin {
        Err("it likes its position")
    } else if is_early && !best.is_proven && own_lead > -level {
        Err("it is too early")
    } else {
        Ok(())
    }
}
