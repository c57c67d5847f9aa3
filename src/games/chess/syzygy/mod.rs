//! Ronald de Man's Syzygy tablebases, read by `pyrrhic-rs`.

#![cfg_attr(not(any(target_arch = "x86_64", target_vendor = "apple")), allow(dead_code, unused_imports))]

mod inspect;
#[cfg(any(target_arch = "x86_64", target_vendor = "apple"))]
mod probe;

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;

use thiserror::Error;

use super::Chess;
use crate::model::Tablebase;
use crate::model::notation::quote;
use inspect::Table;

#[derive(Debug, Error)]
pub enum SyzygyError {
    #[error("{}: {cause}", quote(.name))]
    File { name: String, cause: io::Error },
    #[error("it holds no .rtbw file")]
    Empty,
    #[error("{0}")]
    Unavailable(&'static str),
}

fn about(path: &Path) -> impl Fn(io::Error) -> SyzygyError {
    |cause| {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        SyzygyError::File { name, cause }
    }
}

/// Folders whose tables are safe to read.
#[derive(Clone, PartialEq, Eq)]
pub struct Folders {
    /// The folders are joined by colons, as the prober expects.
    list: String,
    most_pieces: usize,
    /// The endings, such as `KQvK`, that have a DTZ table.
    with_distances: HashSet<String>,
}

impl Folders {
    /// `list` is separated as the system's `PATH` is.
    pub fn inspect(list: &str) -> Result<Self, SyzygyError> {
        let folders: Vec<_> = std::env::split_paths(list).filter(|folder| folder != Path::new("")).collect();
        let (mut most_pieces, mut with_distances) = (0, HashSet::new());
        for folder in &folders {
            for entry in folder.read_dir().map_err(about(folder))? {
                let path = entry.map_err(about(folder))?.path();
                let Some(table) = path.file_name().and_then(|name| Table::named(name.to_str()?)) else { continue };
                check(&table, &path).map_err(about(&path))?;
                most_pieces = most_pieces.max(if table.is_wdl { table.pieces() } else { 0 });
                with_distances
                    .extend(path.file_stem().filter(|_| !table.is_wdl).map(|stem| stem.to_string_lossy().into()));
            }
        }
        let list = folders.iter().map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(":");
        if most_pieces == 0 { Err(SyzygyError::Empty) } else { Ok(Self { list, most_pieces, with_distances }) }
    }

    /// The prober keeps its state in globals, so the last tablebase must have been dropped.
    pub fn open(self) -> Result<Box<dyn Tablebase<Chess>>, SyzygyError> {
        #[cfg(any(target_arch = "x86_64", target_vendor = "apple"))]
        return Ok(Box::new(probe::Syzygy::open(self)?));
        #[cfg(not(any(target_arch = "x86_64", target_vendor = "apple")))]
        Err(SyzygyError::Unavailable("this build, for ARM Linux or ARM Windows, cannot read tablebases"))
    }
}

fn check(table: &Table, path: &Path) -> io::Result<()> {
    let damaged = || io::Error::other("the table is damaged or incomplete");
    // Opening a pipe could block for ever.
    if !path.metadata()?.is_file() {
        return Err(damaged());
    }
    // SAFETY: the map is only read. Like every reader of these tables, it relies on no other
    // program shortening the file meanwhile.
    let bytes = unsafe { memmap2::Mmap::map(&File::open(path)?) }?;
    table.is_sound(&bytes).then_some(()).ok_or_else(damaged)
}
