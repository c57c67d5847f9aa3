//! Writing a whole file, so that a reader finds the old contents or the new and never a part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

/// The prefix and suffix in the name of a file that is still being written.
const DRAFT: [&str; 2] = [".secateur-", ".part"];

/// Whether `path` is a FIFO or a device, which must be written to and not replaced.
pub fn is_stream(path: &Path) -> bool {
    // On Windows, `NUL` and named pipes have no metadata, but their full paths show what they are.
    let is_device =
        cfg!(windows) && std::path::absolute(path).is_ok_and(|full| full.to_string_lossy().starts_with(r"\\.\"));
    is_device || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Whether what is written to `path` would mix with the standard output. `-` stands for that.
pub fn is_stdout(path: &Path) -> bool {
    // Opening a FIFO would wait for its writer, so only an ordinary file is compared.
    let is_same_file = || path.is_file() && Handle::from_path(path).is_ok_and(|file| is_redirected_to(&file));
    ["-", "/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path) || is_same_file()
}

/// Whether the standard output goes to this ordinary file.
pub fn is_redirected_to(file: &Handle) -> bool {
    file.as_file().metadata().is_ok_and(|about| about.is_file()) && Handle::stdout().is_ok_and(|stdout| stdout == *file)
}

/// Where symbolic links lead, even if nothing is there yet.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match (path.metadata(), path.read_link()) {
        (Ok(file), _) if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => Err(error),
        (_, Ok(target)) => destination(&path.with_file_name("").join(target)),
        (_, Err(_)) => std::path::absolute(path),
    }
}

/// Whether writing to one would replace the other, however they are spelled.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let resolve = |path| {
        let path = destination(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    resolve(one).is_some_and(|one| Some(one) == resolve(other))
}

/// Creates a temporary file beside `destination`, as a rename cannot cross file systems. Dropping it removes it.
fn draft(destination: &Path) -> io::Result<NamedTempFile> {
    let folder = destination.with_file_name("");
    tempfile::Builder::new().prefix(DRAFT[0]).suffix(DRAFT[1]).make_in(folder, |path| File::create_new(path))
}

/// Tells before long work whether [`write`] could store its result.
pub fn check(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { draft(&destination(path)?).map(drop) }
}

/// Removes the drafts that a kill has left in a folder where nothing is being written.
pub fn sweep(folder: &Path) -> io::Result<()> {
    let is_draft = |name: &str| name.starts_with(DRAFT[0]) && name.ends_with(DRAFT[1]);
    let mut drafts = fs::read_dir(folder)?.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_draft));
    drafts.try_for_each(|entry| fs::remove_file(entry.path()))
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        // A device cannot be truncated on Windows.
        return File::options().write(true).open(path)?.write_all(bytes);
    }
    let destination = destination(path)?;
    let mut draft = draft(&destination)?;
    if let Ok(old) = destination.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(destination).map(drop).map_err(|failure| failure.error)
}
