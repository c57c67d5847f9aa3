//! One game of the engine against itself at a fixed depth.
//!
//! Any change to the search or the evaluation changes the node count, so the count serves as a signature.

use super::Failure;
use crate::engine::{Engine, GameId, Info, Limits};

const PLIES: usize = 64;

/// Reports the ply, the move and the nodes of each search, and returns the total nodes and time.
pub fn play(game: GameId, mut report: impl FnMut(usize, &str, u64) -> std::io::Result<()>) -> Result<Info, Failure> {
    let mut engine = Engine::new(game);
    engine.set_option("Hash", "16")?;
    let limits = Limits { depth: Some(game.bench_depth), ..Limits::default() };
    let mut total = Info::default();
    for ply in 1..=PLIES {
        let mut answer = engine.search(&limits);
        answer.errors.pop().map_or(Ok(()), Err)?;
        total.nodes += answer.info.nodes;
        total.time += answer.info.time;
        let Some(best) = answer.best_move() else { break };
        report(ply, best, answer.info.nodes)?;
        engine.play(best)?;
        if engine.position()?.result().is_some() {
            break;
        }
    }
    Ok(total)
}
