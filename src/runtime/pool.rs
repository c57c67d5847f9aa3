//! Threads that live from one search to the next, and sleep in between.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::{Condvar, Mutex};

use super::Phase;

/// Room for `MAX_PLY` frames of any search. Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 16 << 20;

/// A thread whose stack has room for any search.
pub fn search_thread() -> thread::Builder {
    thread::Builder::new().name("search".into()).stack_size(STACK_BYTES)
}

/// Runs `work` on a [`search_thread`] while this thread runs `meanwhile`, and then returns the result of `work`.
pub fn on_search_thread<T: Send>(work: impl FnOnce() -> T + Send, meanwhile: impl FnOnce()) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = search_thread().spawn_scoped(scope, work)?;
        meanwhile();
        Ok(thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Slot {
    job: Option<Job>,
    is_busy: bool,
    is_shut_down: bool,
    panic: Option<Box<dyn std::any::Any + Send>>,
}

#[derive(Default)]
struct Shared {
    slot: Mutex<Slot>,
    changed: Condvar,
}

/// A thread that runs one job at a time.
pub struct Worker {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn spawn() -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let theirs = Arc::clone(&shared);
        Ok(Self { shared, thread: Some(search_thread().spawn(move || Self::serve(&theirs))?) })
    }

    fn serve(shared: &Shared) {
        loop {
            let mut slot = shared.slot.lock();
            shared.changed.wait_while(&mut slot, |slot| slot.job.is_none() && !slot.is_shut_down);
            let Some(job) = slot.job.take() else { return };
            drop(slot);
            let result = panic::catch_unwind(AssertUnwindSafe(job));
            let mut slot = shared.slot.lock();
            slot.panic = result.err();
            slot.is_busy = false;
            shared.changed.notify_all();
        }
    }

    /// Hands over a job, once the last one is done.
    pub fn start(&self, job: Job) {
        let mut slot = self.shared.slot.lock();
        self.shared.changed.wait_while(&mut slot, |slot| slot.is_busy);
        slot.job = Some(job);
        slot.is_busy = true;
        self.shared.changed.notify_all();
    }

    /// Returns when the job is done and dropped. One that has not begun is withdrawn.
    fn recall(&self) -> thread::Result<()> {
        let mut slot = self.shared.slot.lock();
        if slot.job.take().is_some() {
            slot.is_busy = false;
        }
        self.shared.changed.wait_while(&mut slot, |slot| slot.is_busy);
        slot.panic.take().map_or(Ok(()), Err)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.shared.slot.lock().is_shut_down = true;
        self.shared.changed.notify_all();
        if let Some(thread) = self.thread.take() {
            // The thread catches its jobs' panics, so there is nothing to learn from it.
            let _ = thread.join();
        }
    }
}

/// The helper threads of a search. The caller is its main thread.
#[derive(Default)]
pub struct ThreadPool {
    helpers: Vec<Worker>,
}

impl ThreadPool {
    /// The number of threads, including the main one.
    pub fn size(&self) -> usize {
        self.helpers.len() + 1
    }

    /// On failure the pool stays as it was.
    pub fn resize(&mut self, size: usize) -> io::Result<()> {
        let added = (self.size()..size).map(|_| Worker::spawn()).collect::<io::Result<Vec<_>>>()?;
        self.helpers.extend(added);
        self.helpers.truncate(size.saturating_sub(1));
        Ok(())
    }

    /// Runs `main` here and `help` on each helper, with its number from 1. When `main` returns, `phase` ends and the
    /// helpers are awaited. A panic in any of them is raised here.
    pub fn work<R>(&self, phase: &Phase, help: impl Fn(usize) + Sync, main: impl FnOnce() -> R) -> R {
        let help_or_end = |number| {
            if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| help(number))) {
                // The main thread may be waiting for this helper's share of the work.
                phase.end();
                panic::resume_unwind(panic);
            }
        };
        let result = panic::catch_unwind(AssertUnwindSafe(|| {
            for (worker, number) in self.helpers.iter().zip(1..).take_while(|_| !phase.is_over()) {
                let help_or_end = &help_or_end;
                let job: Box<dyn FnOnce() + Send + '_> = Box::new(move || help_or_end(number));
                // SAFETY: only the lifetime changes. Every job is recalled below, even after a
                // panic, so none outlives what it borrows.
                worker.start(unsafe { std::mem::transmute::<Box<dyn FnOnce() + Send + '_>, Job>(job) });
            }
            main()
        }));
        phase.end();
        let helped = self.helpers.iter().map(Worker::recall).fold(Ok(()), Result::and);
        helped.and(result).unwrap_or_else(|panic| panic::resume_unwind(panic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Control;

    #[test]
    fn a_helpers_panic_reaches_the_main_thread_and_the_pool_survives() {
        let mut pool = ThreadPool::default();
        pool.resize(3).unwrap();
        let control = Control::new(None, None);
        let phase = control.phase();
        let wait = || {
            while !phase.is_over() {
                thread::yield_now();
            }
        };
        assert!(panic::catch_unwind(AssertUnwindSafe(|| pool.work(&phase, |_| panic!("helper"), wait))).is_err());
        assert_eq!(pool.work(&control.phase(), |_| (), || 7), 7);
    }
}
