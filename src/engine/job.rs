//! Work for the lead worker.

use std::panic::{self, AssertUnwindSafe};

use super::event::Event;
use crate::runtime::{Control, ThreadPool};
use crate::table::Store;

/// What a search borrows from the engine while it runs.
pub struct Resources {
    pub store: Store,
    pub pool: ThreadPool,
}

/// Sends an event on its way while the job goes on.
pub type Emit<'a> = &'a (dyn Fn(Event) + Sync);

/// Runs to the end and returns its last event. It must not panic: see [`guarded`].
pub type Job = Box<dyn FnOnce(&mut Resources, &Control, Emit) -> Event + Send>;

/// A job that only reports why it cannot be done.
pub fn refusal(cause: String, last: Event) -> Job {
    Box::new(move |_, _, emit| {
        emit(Event::Error(cause));
        last
    })
}

/// Runs `work`, turning a panic into an error event: a fault of ours should not cost the game.
pub fn guarded<T>(emit: Emit, work: impl FnOnce() -> T) -> Option<T> {
    let report = |panic: Box<dyn std::any::Any + Send>| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let first_line = message.and_then(|message| message.lines().next());
        emit(Event::Error(format!("the search failed: {}", first_line.unwrap_or("unknown cause"))));
    };
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(report).ok()
}
