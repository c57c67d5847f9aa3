//! The leaf evaluation that needs no knowledge: playing on to the end of the game.

use super::{Game, Random, Value};

/// The plies after which a playout is given up as a draw.
const LONGEST: usize = 400;

/// Plays a game out, and returns its result for the mover. `choose` gives a legal move, or `None` exactly when the game
/// is over. Repetition is ignored, since a playout proves nothing.
#[inline]
pub fn playout<G: Game>(
    mut position: G,
    random: &mut Random,
    choose: impl Fn(&G, &mut Random) -> Option<G::Move>,
) -> Value {
    let player = position.mover();
    for _ in 0..LONGEST {
        match choose(&position, random) {
            Some(mv) if !position.is_drawn() => position.play(mv),
            _ => break,
        }
    }
    let sign = position.outcome().map_or(0, |outcome| outcome.sign());
    let sign = if position.mover() == player { sign } else { -sign };
    Value { share: (sign + 1) as f32 / 2.0, lead: 0.0 }
}
