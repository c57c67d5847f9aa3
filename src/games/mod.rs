//! The games. Each gives rules, notation and facts; none names a search.

mod bits;
pub mod chess;
mod grid;
pub mod tictactoe;
