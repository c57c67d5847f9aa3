//! Tests through the real binary.

mod driver;

mod algorithms;
mod bad_input;
mod chess;
mod concurrency;
mod go;
mod gtp;
mod learning;
mod nboard;
mod puzzles;
mod random_commands;
mod solve;
mod solvers;
