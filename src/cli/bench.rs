//! `secateur bench`: one game against itself at a fixed depth.
//!
//! Any change to the search or the evaluation changes the node count, so it serves as a signature.

use std::io::{self, Write};
use std::time::Duration;

use super::Failure;
use crate::engine::{Engine, GameId, Limits};

const PLIES: usize = 64;

pub fn run(game: GameId) -> Result<(), Failure> {
    let mut engine = Engine::new(game);
    engine.set_option("Hash", "16")?;
    let limits = Limits { depth: Some(game.bench_depth), ..Limits::default() };
    let (mut nodes, mut time) = (0, Duration::ZERO);
    let mut output = io::stdout().lock();
    for ply in 1..=PLIES {
        let mut answer = engine.search(&limits);
        answer.errors.pop().map_or(Ok(()), Err)?;
        nodes += answer.info.nodes;
        time += answer.info.time;
        let Some(best) = answer.best_move() else { break };
        writeln!(output, "{ply:2} {best:8} {:9}", answer.info.nodes)?;
        engine.play(best)?;
        if engine.position()?.result().is_some() {
            break;
        }
    }
    Ok(writeln!(output, "{nodes} nodes {} nps", u128::from(nodes) * 1_000_000 / time.as_micros().max(1))?)
}
