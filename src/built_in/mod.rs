//! The registry of the games that come with the crate: the one place that names them.

#[cfg(test)]
mod record_tests;
#[cfg(test)]
mod suite;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::cli::Program;
use crate::{games, protocol};

pub fn program() -> Program {
    let mut program = Program::new();
    program = program.learned_game::<games::chess::Chess>();
    program = program.learned_game::<games::othello::Othello>().speaking(protocol::NBOARD);
    program = program.learned_game::<games::draughts::Draughts>().speaking(protocol::HUB);
    program = program.precomputing::<games::draughts::Draughts>();
    program = program.game::<games::connect4::ConnectFour>();
    program = program.precomputing::<games::connect4::ConnectFour>().shown_by("precompute");
    program = program.game_with_policy::<games::go::Go>().speaking(protocol::GTP);
    program = program.game::<games::tictactoe::TicTacToe>();
    program = program.game::<games::nim::Nim>();
    program = program.game::<games::cresus::Cresus>().shown_by("compare");
    program = program.game::<games::tree::Tree>().shown_by("trace");
    program = program.puzzle::<games::maze::Maze>();
    program = program.puzzle::<games::lightup::LightUp>();
    program = program.puzzle::<games::anagram::Anagram>();
    program
}

pub static PROGRAM: LazyLock<Program> = LazyLock::new(program);

#[cfg(any(test, fuzzing))]
pub fn game(name: &str) -> crate::engine::GameId {
    PROGRAM.default_game().find(name).expect("a built-in game")
}
