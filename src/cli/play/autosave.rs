//! Holds the latest record of the game, and writes it once, however the program ends.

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

struct PendingRecord {
    /// The file is taken out when the record is written, so that the game is added only once.
    file: Option<RecordFile>,
    record: String,
}

impl PendingRecord {
    /// If the file cannot be written, the record goes to stderr so that the game is not lost.
    fn write(&mut self) -> io::Result<()> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        let written = file.add(&self.record);
        written.inspect_err(|_| console::remark(&self.record))
    }
}

pub struct Autosave(Arc<Mutex<PendingRecord>>);

impl Autosave {
    /// The game will be added to `file`, which is at `path`.
    pub fn new(file: RecordFile, path: &Path) -> io::Result<Self> {
        let pending = PendingRecord { file: Some(file), record: String::new() };
        let (pending, caught) = (Arc::new(Mutex::new(pending)), Arc::new(AtomicUsize::new(0)));
        for &signal in SIGNALS {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        let autosave = Self(Arc::clone(&pending));
        let saved = format!("\nThe game is saved in {}.", path.display());
        // Signals need a thread of their own, because the main thread may be blocked waiting for either player's move.
        std::thread::Builder::new().spawn(move || {
            while caught.load(Relaxed) == 0 {
                std::thread::sleep(POLL);
            }
            if pending.lock().write().is_ok() {
                console::remark(saved);
            }
            signal_hook::low_level::emulate_default_handler(caught.load(Relaxed) as i32)
        })?;
        Ok(autosave)
    }

    pub fn update(&self, record: String) {
        self.0.lock().record = record;
    }

    pub fn write(&self) -> io::Result<()> {
        self.0.lock().write()
    }
}

/// A game that ends in an error is saved too.
impl Drop for Autosave {
    fn drop(&mut self) {
        let _ = self.write();
    }
}
