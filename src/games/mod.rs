//! The games. Each gives rules, notation and facts; none names a search.

mod bits;
pub mod chess;
pub mod connect4;
pub mod cresus;
mod grid;
pub mod nim;
pub mod othello;
pub mod tictactoe;
pub mod tree;
