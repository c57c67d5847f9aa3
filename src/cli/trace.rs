//! `secateur trace`: prints the tree that a search visits, as Graphviz DOT.

use std::io::{self, Write};

use clap::{Args, value_parser};

use super::game_flags::GameFlags;
use super::{Failure, Program, game_for_fen};
use crate::engine::GameId;
use crate::model::{Depth, MAX_PLY};
use crate::search::Algorithm;
use crate::search::classic::Aids;
use crate::trace::{self, MAX_NODES};

const EXAMPLES: &str = "Examples:
  secateur trace --fen '[[3,12,8],[2,4,6],[14,5,2]]' | dot -Tsvg > tree.svg
  secateur trace --game tictactoe --moves b2 a1 --algorithm mcts --nodes 200 --depth 1 --boards
  secateur trace --game nim --fen 7 --algorithm pns
  secateur trace --game maze --algorithm bfs";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct TraceArgs {
    /// One from minimax to mtdf, mcts or pns; for a puzzle, dfs or bfs [default: alphabeta, or the puzzle's own]
    #[arg(long)]
    algorithm: Option<Algorithm>,
    /// A classic algorithm's aids, like sort,hash
    #[arg(long, default_value = "")]
    aids: Aids,
    /// Plies to search [default: 2, or all of a written tree]; for mcts and pns, plies to draw
    #[arg(long, value_parser = value_parser!(Depth).range(1..=MAX_PLY as i64))]
    depth: Option<Depth>,
    /// Playouts of mcts [default: 50]; nodes of pns, dfs or bfs [default: until it has the answer]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_NODES))]
    nodes: Option<u64>,
    /// The position, in the game's notation [default: the start position]
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// Moves to play first
    #[arg(long, num_args = 1.., value_name = "MOVE")]
    moves: Vec<String>,
    /// Draw each node's position
    #[arg(long)]
    boards: bool,
    /// Seed of the playouts, and of a start position that is dealt
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most nodes to draw, cut branches included
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    max_nodes: u32,
}

impl TraceArgs {
    pub fn run(self, program: &'static Program, asked: Option<GameId>, flags: &GameFlags) -> Result<(), Failure> {
        let Self { algorithm, aids, depth, nodes, fen, moves, boards, seed, max_nodes } = self;
        let usual = program.default_game_of("trace");
        let wants_puzzle = algorithm.is_some_and(Algorithm::is_for_puzzles);
        let usual = usual.all().find(|game| wants_puzzle && game.is_puzzle).unwrap_or(usual);
        let game = asked.map_or_else(|| game_for_fen(fen.as_deref(), usual), Ok)?;
        let (moves, options) = (moves.join(" "), flags.options.clone());
        let settings =
            trace::Settings { game, fen, moves, options, algorithm, aids, depth, nodes, seed, boards, max_nodes };
        Ok(writeln!(io::stdout(), "{}", settings.draw(program.tools(game).trace_puzzle)?)?)
    }
}
