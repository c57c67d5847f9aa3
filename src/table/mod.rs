//! The memory that `Hash` pays for, and the tables that live in it.

mod bounds;
mod proofs;
mod reusable;
mod store;
mod transposition;
mod zeroed;

pub use bounds::{Bounds, BoundsTable};
pub use proofs::ProofMemory;
pub use reusable::{Epoch, Reusable};
pub use store::{Retained, Store};
pub use transposition::{TranspositionTable, TtEntry};
pub use zeroed::{OutOfMemory, Zeroed, place};
