//! Holds the latest record of the game, and writes it once, however the program ends.

use std::io;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::cli::console;
use crate::records::append::RecordFile;
use crate::runtime::before_termination;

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
        let pending = Arc::new(Mutex::new(PendingRecord { file: Some(file), record: String::new() }));
        let autosave = Self(Arc::clone(&pending));
        let saved = format!("\nThe game is saved in {}.", path.display());
        before_termination(move || {
            if pending.lock().write().is_ok() {
                console::remark(saved);
            }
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
