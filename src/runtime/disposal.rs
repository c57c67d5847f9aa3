//! Freeing gibibytes takes longer than a move may, so it is done on a thread of its own.

use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

/// Less than this is freed about as quickly as a thread starts.
const LARGE_BYTES: usize = 8 << 20;

static UNDER_WAY: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Drops `value`, which holds about `bytes`, without waiting for that.
pub fn dispose_of(value: impl Send + 'static, bytes: usize) {
    if bytes >= LARGE_BYTES {
        let mut under_way = UNDER_WAY.lock();
        under_way.retain(|thread| !thread.is_finished());
        // If no thread can be had, the closure is dropped here, and `value` with it.
        under_way.extend(thread::Builder::new().name("disposal".into()).spawn(move || drop(value)));
    }
}

/// Returns once all the memory that was disposed of has been freed.
pub fn await_disposals() {
    let under_way = std::mem::take(&mut *UNDER_WAY.lock());
    under_way.into_iter().for_each(|thread| drop(thread.join()));
}
