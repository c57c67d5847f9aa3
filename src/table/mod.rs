//! The memory that `Hash` pays for, and the tables that live in it.

mod store;
mod transposition;
mod zeroed;

pub use store::Store;
pub use transposition::{Entry, Table};
pub use zeroed::{OutOfMemory, Zeroed};
