//! Exact results that a game works out once, and ships.

use std::error::Error;
use std::sync::atomic::AtomicBool;

pub type Failure = Box<dyn Error + Send + Sync>;

/// The context of a precomputation, which runs on the caller's rayon pool.
pub struct Precomputation<'a> {
    /// What the file held before, if anything.
    pub earlier: Option<&'a [u8]>,
    /// Replaces the file.
    pub save: &'a (dyn Fn(&[u8]) -> Result<(), Failure> + Sync),
    /// Receives the fraction of the work that is done.
    pub report: &'a (dyn Fn(f64) + Sync),
    pub stop: &'a AtomicBool,
}

/// A game's [`Precomputed`] as plain values, so that the command is compiled only once.
#[derive(Clone, Copy)]
pub struct Precomputer {
    pub file: &'static str,
    pub run: fn(&Precomputation) -> Result<String, Failure>,
}

pub trait Precomputed {
    /// The name of the file in the game's folder.
    const FILE: &'static str;

    /// Computes and saves the results, and returns a summary of them.
    fn precompute(precomputation: &Precomputation) -> Result<String, Failure>;
}
