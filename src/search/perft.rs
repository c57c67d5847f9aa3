//! Counting move sequences: the standard check of a move generator.

use crate::model::{Game, Path, Repetition};
use crate::runtime::{Meter, Stopped};

/// The sequences of exactly `depth` plies from `position`. Draws that leave moves are ignored.
pub fn perft<G: Game>(position: &G, path: &mut Path, depth: usize, meter: &mut Meter) -> Result<u64, Stopped> {
    match depth {
        0 => return Ok(1),
        1 => return Ok(count_moves(position, path)),
        _ => meter.tick()?,
    }
    let mut total = 0;
    let moves = path.moves(position);
    path.push(position);
    for &mv in &moves {
        let child = position.after(mv);
        total += if depth == 2 { count_moves(&child, path) } else { perft(&child, path, depth - 1, meter)? };
    }
    path.pop();
    Ok(total)
}

#[inline(always)]
fn count_moves<G: Game>(position: &G, path: &Path) -> u64 {
    (if G::REPETITION == Repetition::Forbidden { path.moves(position).len() } else { position.count_moves() }) as u64
}

#[cfg(test)]
pub fn count<G: Game>(position: &G, depth: usize) -> u64 {
    perft(position, &mut Path::default(), depth, &mut crate::runtime::Control::new(None, None).phase().meter()).unwrap()
}
