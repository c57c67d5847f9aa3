//! A last action for a program that is ended from outside: by Ctrl-C, by a signal, or by the closing of its terminal.

use std::io;

/// Has `action` run on another thread, after which the program ends as it would have done without it.
#[cfg(unix)]
pub fn before_termination(action: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    const POLL: Duration = Duration::from_millis(50);

    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
    }
    let watch = move || {
        while caught.load(Relaxed) == 0 {
            std::thread::sleep(POLL);
        }
        action();
        signal_hook::low_level::emulate_default_handler(caught.load(Relaxed) as i32)
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Has `action` run on another thread, after which the program ends as it would have done without it.
#[cfg(windows)]
pub fn before_termination(action: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use parking_lot::Mutex;
    use windows_sys::Win32::Foundation::{FALSE, TRUE};
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    static ACTIONS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

    /// Windows ends the program as soon as this returns, so the work cannot be left to another thread. The lock makes a
    /// second event wait for the first.
    extern "system" fn handle(_event: u32) -> i32 {
        ACTIONS.lock().drain(..).for_each(|action| action());
        FALSE
    }

    ACTIONS.lock().push(Box::new(action));
    // SAFETY: the handler has the signature that Windows expects, and may run on any thread at any time.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(handle), TRUE) } != FALSE;
    is_set.then_some(()).ok_or_else(io::Error::last_os_error)
}
