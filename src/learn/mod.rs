//! Learning an evaluation: play against itself, then fit a network to the games.

pub mod campaign;
pub mod data;
pub mod selfplay;
#[cfg(test)]
mod tests;
pub mod trainer;
