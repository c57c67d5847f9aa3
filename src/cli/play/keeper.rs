//! Keeps the record of the game, and writes it however the program comes to end.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::console;
use crate::records::append::RecordFile;

const SIGNALS: &[i32] = &[
    SIGINT,
    SIGTERM,
    // The terminal's window was closed.
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];
const POLL: Duration = Duration::from_millis(50);

struct Unwritten {
    /// None once it has been written to.
    file: Option<RecordFile>,
    record: String,
}

impl Unwritten {
    /// If the file refuses the record, it goes to stderr.
    fn write(&mut self) -> io::Result<()> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        let written = file.add(&self.record);
        written.inspect_err(|_| console::remark(&self.record))
    }
}

pub struct Keeper(Arc<Mutex<Unwritten>>);

impl Keeper {
    /// The game will be added to `file`, which is at `path`.
    pub fn new(file: RecordFile, path: &Path) -> io::Result<Self> {
        let unwritten = Unwritten { file: Some(file), record: String::new() };
        let (unwritten, caught) = (Arc::new(Mutex::new(unwritten)), Arc::new(AtomicUsize::new(0)));
        for &signal in SIGNALS {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        let keeper = Self(Arc::clone(&unwritten));
        let saved = format!("\nThe game is saved in {}.", path.display());
        // The main thread may be waiting for a move, the engine's or the person's.
        std::thread::Builder::new().spawn(move || {
            while caught.load(Relaxed) == 0 {
                std::thread::sleep(POLL);
            }
            if unwritten.lock().write().is_ok() {
                console::remark(saved);
            }
            signal_hook::low_level::emulate_default_handler(caught.load(Relaxed) as i32)
        })?;
        Ok(keeper)
    }

    pub fn keep(&self, record: String) {
        self.0.lock().record = record;
    }

    pub fn write(&self) -> io::Result<()> {
        self.0.lock().write()
    }
}

/// For a game that ends in an error.
impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.write();
    }
}
