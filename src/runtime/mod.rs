//! What the program needs of the machine: threads, a way to stop them, its instructions, files, and other processes.

pub mod code_page;
mod control;
pub mod cpu;
mod disposal;
pub mod output;
mod pool;
mod process_group;
mod termination;
pub mod text;

pub use control::{Control, Meter, Phase, Stopped};
pub use disposal::{await_disposals, dispose_of};
pub use pool::{STACK_BYTES, ThreadPool, Worker, on_search_thread, search_thread};
pub use process_group::ProcessGroup;
pub use termination::before_termination;
