//! Tests through the real binary.

mod driver;

mod bad_input;
mod chess;
mod concurrency;
mod random_commands;
