//! `loadsgf` and `printsgf`.

use std::fs::File;
use std::path::Path;

use crate::games::go::{History, Rules};
use crate::records::input::Input;
use crate::runtime::output;

/// The engine would answer nothing while it waited for a pipe or a terminal.
fn refuse_stream(path: &Path) -> Result<(), String> {
    if output::is_stream(path) { Err("it is not an ordinary file".into()) } else { Ok(()) }
}

fn open(path: &Path) -> Result<Input, String> {
    refuse_stream(path)?;
    File::open(path).map(Input::new).map_err(|error| error.to_string())
}

/// See [`History::load`].
pub fn load(path: &Path, most: usize, history: &History) -> Result<(History, Option<Rules>), String> {
    let read = |input: Input| {
        let progress = input.progress.clone();
        let loaded = history.load(input, most);
        progress.failure.get().cloned().map_or(loaded, Err).map_err(|(line, cause)| format!("line {line}: {cause}"))
    };
    open(path).and_then(read).map_err(|cause| format!("cannot load file: {cause}"))
}

/// Replaces a file only if it holds a bare game such as `printsgf` writes, so that nobody's names, notes or other games are lost.
pub fn save(path: &Path, record: &str) -> Result<(), String> {
    let write = || {
        refuse_stream(path)?;
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            let mut input = open(path)?;
            input.wants_notes = true;
            if let Some(loss) = History::would_lose(input) {
                return Err(format!("it holds {loss}, which would be lost; choose another name"));
            }
        }
        output::write(path, format!("{record}\n").as_bytes()).map_err(|error| error.to_string())
    };
    write().map_err(|cause| format!("cannot save file: {cause}"))
}
