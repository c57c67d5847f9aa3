//! A learning folder. Its files are only appended to or replaced atomically, so a kill corrupts none of them.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::Failure;
use super::state::{Generation, State};
use crate::learn::selfplay::file;
use crate::runtime::output;

pub const CHECKPOINT: &str = "training.checkpoint";
const STATE: &str = "state.json";
const LOG: &str = "log.tsv";
const LOCK: &str = ".lock";

pub struct Folder {
    path: PathBuf,
    game: &'static str,
    /// The operating system releases the lock however the process ends.
    _lock: File,
}

fn about<E: Display>(path: PathBuf) -> impl FnOnce(E) -> Failure {
    move |cause| format!("{}: {cause}", path.display()).into()
}

impl Folder {
    pub fn open(path: &Path, game: &'static str) -> Result<Self, Failure> {
        let open = || {
            fs::create_dir_all(path)?;
            let lock = File::create(path.join(LOCK))?;
            // Some network file systems have no locks, which is no reason to refuse them.
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                return Err(io::Error::other("another secateur learn is using this folder"));
            }
            output::sweep(path)?;
            Ok(Self { path: path.into(), game, _lock: lock })
        };
        open().map_err(about(path.into()))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Prefixes an error with the path of one of the files, or of the folder if `name` is empty.
    pub fn about<E: Display>(&self, name: &str) -> impl FnOnce(E) -> Failure {
        about(self.file(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.file(name).exists()
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        self.has(name).then(|| fs::read(self.file(name))).transpose().map_err(self.about(name))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        output::write(&self.file(name), bytes).map_err(self.about(name))
    }

    pub fn remove(&self, name: &str) -> Result<(), Failure> {
        if self.has(name) { fs::remove_file(self.file(name)).map_err(self.about(name)) } else { Ok(()) }
    }

    pub fn state(&self) -> Result<Option<State>, Failure> {
        let state = self.read(STATE)?.map(|bytes| State::from_json(&bytes, self.game));
        state.transpose().map_err(self.about(STATE))
    }

    pub fn save(&self, state: &State) -> Result<(), Failure> {
        self.write(STATE, &serde_json::to_vec_pretty(state).map_err(self.about(STATE))?)
    }

    /// Renames a log whose state is gone, because that log is the only record of its generations.
    pub fn set_log_aside(&self) -> Result<(), Failure> {
        let free =
            (1..).map(|number| format!("log-{number}.tsv")).find(|name| !self.has(name)).filter(|_| self.has(LOG));
        free.iter().try_for_each(|name| fs::rename(self.file(LOG), self.file(name))).map_err(self.about(LOG))
    }

    /// The log is rewritten from the state, so a kill cannot drop or repeat a row.
    pub fn write_log(&self, state: &State) -> Result<(), Failure> {
        let lines = std::iter::once(Generation::COLUMNS.into()).chain(state.generations.iter().map(Generation::row));
        self.write(LOG, lines.map(|line| line + "\n").collect::<String>().as_bytes())
    }

    /// Lists the names and lengths of the self-play files, whatever they are called. Hidden files are left out, because
    /// `rsync` copies into those.
    pub fn games(&self) -> Result<Vec<(String, u64)>, Failure> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let name = entry.ok()?.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
            let length = self.file(&name).metadata().ok().filter(fs::Metadata::is_file)?.len();
            (name.ends_with(".games") || file::is_of(&self.file(&name), self.game)).then_some((name, length))
        };
        let mut games: Vec<_> = fs::read_dir(&self.path).map_err(self.about(""))?.filter_map(describe).collect();
        games.sort();
        Ok(games)
    }
}
