//! Exact results that a game works out once, and ships.

use std::error::Error;
use std::sync::atomic::AtomicBool;

pub type Failure = Box<dyn Error + Send + Sync>;

/// What the work is lent. It runs on the threads of the rayon pool that it is called from.
pub struct Workshop<'a> {
    /// What the file held before, if anything.
    pub earlier: Option<&'a [u8]>,
    /// Replaces the file.
    pub save: &'a (dyn Fn(&[u8]) -> Result<(), Failure> + Sync),
    /// Takes the share of the work that is done.
    pub report: &'a (dyn Fn(f64) + Sync),
    pub stop: &'a AtomicBool,
}

pub trait Precomputed {
    /// The name of the file in the game's folder.
    const FILE: &'static str;

    /// Saves all that is worth keeping, and says what that is.
    fn precompute(workshop: &Workshop) -> Result<String, Failure>;
}
