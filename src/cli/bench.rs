//! `secateur bench`: prints the benchmark game, and then its totals in the form that OpenBench reads.

use std::io::{self, Write};

use super::Failure;
use crate::benchmark::fixed_game;
use crate::engine::GameId;

pub fn run(game: GameId) -> Result<(), Failure> {
    let total = fixed_game::play(game, |ply, mv, nodes| writeln!(io::stdout(), "{ply:2} {mv:8} {nodes:9}"))?;
    Ok(writeln!(io::stdout(), "{} nodes {} nps", total.nodes, total.nodes_per_second())?)
}
