//! What the program needs of the machine: threads, a way to stop them, its instructions, and files.

mod control;
pub mod cpu;
mod disposal;
pub mod output;
mod pool;
pub mod text;

pub use control::{Control, Meter, Phase, Stopped};
pub use disposal::{await_disposals, dispose_of};
pub use pool::{STACK_BYTES, ThreadPool, Worker, on_search_thread, search_thread};
