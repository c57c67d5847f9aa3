//! The games. Each gives rules, notation and facts; none names a search.

pub mod anagram;
mod bits;
pub mod chess;
pub mod connect4;
pub mod cresus;
pub mod draughts;
pub mod go;
mod grid;
pub mod lightup;
pub mod maze;
pub mod nim;
pub mod othello;
mod pockets;
pub mod tictactoe;
pub mod tree;
