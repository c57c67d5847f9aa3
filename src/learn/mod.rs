//! Learning an evaluation: play against itself, then fit a network or pattern tables to the games. A policy is fitted to records instead.

pub mod campaign;
pub mod data;
pub mod imitation;
pub mod patterns;
pub mod selfplay;
#[cfg(test)]
mod tests;
pub mod trainer;
