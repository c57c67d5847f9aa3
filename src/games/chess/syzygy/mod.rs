//! Ronald de Man's Syzygy tablebases: finding the tables in their folders, and opening them.

mod compression;
mod cursor;
mod index;
mod material;
mod probe;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use thiserror::Error;

use crate::model::notation::quote;
use material::Material;
use probe::Syzygy;
use table::{Kind, Table};

#[derive(Debug, Error)]
#[error("{}: {cause}", quote(.name))]
pub struct SyzygyError {
    name: String,
    cause: io::Error,
}

fn about(path: &Path) -> impl Fn(io::Error) -> SyzygyError {
    |cause| SyzygyError { name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(), cause }
}

fn damaged() -> io::Error {
    io::Error::other("the table is damaged or incomplete")
}

#[derive(PartialEq, Eq)]
struct TableFile {
    path: PathBuf,
    material: Material,
    kind: Kind,
    /// The length and the time tell whether the file has changed.
    version: (u64, Option<SystemTime>),
}

impl TableFile {
    /// Returns `None` if the name is not that of a table, such as `KQvKR.rtbw` in any letter case.
    fn at(path: &Path) -> Option<io::Result<Self>> {
        let name = path.file_name()?.to_str()?.to_ascii_lowercase();
        let (ending, kind) = match name.split_once('.')? {
            (ending, "rtbw") => (ending, Kind::Results),
            (ending, "rtbz") => (ending, Kind::Distances),
            _ => return None,
        };
        let material = Material::named(ending)?.normalised();
        // Opening a pipe could block for ever.
        let about = path.metadata().and_then(|about| about.is_file().then_some(about).ok_or_else(damaged));
        Some(about.map(|about| Self {
            path: path.into(),
            material,
            kind,
            version: (about.len(), about.modified().ok()),
        }))
    }

    /// A table of results that this file cannot do without, and that is not among those `present`.
    fn lacks(&self, present: &HashSet<Material>) -> Option<Material> {
        [self.material].into_iter().chain(self.material.after_captures()).find(|needed| !present.contains(needed))
    }

    fn open(&self) -> io::Result<Table> {
        // SAFETY: the map is only read. Like every reader of these tables, it relies on no other program changing the
        // file meanwhile.
        let file = unsafe { memmap2::Mmap::map(&File::open(&self.path)?) }?;
        Table::read(file, self.material, self.kind).ok_or_else(damaged)
    }
}

/// The tables in `folder`, from the smallest ending to the largest.
fn tables_in(folder: &Path) -> Result<Vec<TableFile>, SyzygyError> {
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(about(folder))? {
        let path = entry.map_err(about(folder))?.path();
        files.extend(TableFile::at(&path).transpose().map_err(about(&path))?);
    }
    files.sort_by_key(|file| (file.material.pieces(), file.material));
    Ok(files)
}

/// The tables that some folders hold.
#[derive(PartialEq, Eq)]
pub struct Listing(Vec<TableFile>);

impl Listing {
    /// `list` is separated as the system's `PATH` is. A folder that would add no usable table is refused.
    pub fn of(list: &str) -> Result<Self, SyzygyError> {
        let mut folders: Vec<_> = std::env::split_paths(list).filter(|folder| folder != Path::new("")).collect();
        if folders.is_empty() {
            folders.push(list.into());
        }
        let files = folders.iter().map(|folder| tables_in(folder)).collect::<Result<Vec<_>, _>>()?;
        let results = files.iter().flatten().filter(|file| file.kind == Kind::Results);
        let present = results.map(|file| file.material).collect();
        for (folder, files) in folders.iter().zip(&files) {
            let lacking: Option<Vec<_>> = files.iter().map(|file| file.lacks(&present)).collect();
            let cause = match lacking.as_deref() {
                None => continue,
                Some([]) => "it holds no .rtbw file (its subfolders are not searched)".into(),
                Some([first, ..]) => format!("its tables cannot be used without others, such as {first}.rtbw"),
            };
            return Err(about(folder)(io::Error::other(cause)));
        }
        Ok(Self(files.into_iter().flatten().collect()))
    }

    pub fn open(&self) -> Result<Syzygy, SyzygyError> {
        let mut tables = HashMap::new();
        for file in &self.0 {
            tables.entry((file.material, file.kind)).or_insert(file.open().map_err(about(&file.path))?);
        }
        Ok(Syzygy::new(tables))
    }
}
