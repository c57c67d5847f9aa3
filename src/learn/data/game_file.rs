//! A self-play file or pipe, whose chunks each epoch may have to read again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::runtime::output;

pub struct GameFile {
    /// A file is opened anew for each chunk: there may be more than a process can keep open.
    path: PathBuf,
    /// A pipe can be read only once, so its bytes are kept in a temporary file.
    spool: Option<Mutex<File>>,
}

impl GameFile {
    /// Also returns the reader for the first pass.
    pub fn open(path: &Path) -> io::Result<(Self, Box<dyn Read>)> {
        let is_stdin = path == Path::new("-");
        let input: Box<dyn Read> = if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let spool = (is_stdin || output::is_stream(path)).then(tempfile::tempfile).transpose()?;
        Ok((Self { path: path.into(), spool: spool.map(Mutex::new) }, input))
    }

    /// The first pass must call this with each chunk in order, so that a pipe can be read again.
    pub fn keep(&self, chunk: &[u8]) -> io::Result<()> {
        self.spool.iter().try_for_each(|spool| spool.lock().write_all(chunk))
    }

    pub fn read_again(&self, offset: u64, length: usize, checksum: u32) -> io::Result<Vec<u8>> {
        let read = |file: &mut File| {
            let mut bytes = vec![0; length];
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut bytes)?;
            if crc32fast::hash(&bytes) == checksum {
                Ok(bytes)
            } else {
                Err(io::Error::other("its games have changed"))
            }
        };
        let bytes = match &self.spool {
            Some(spool) => read(&mut spool.lock()),
            None => File::open(&self.path).and_then(|mut file| read(&mut file)),
        };
        bytes.map_err(|cause| io::Error::other(format!("{}: cannot read it again: {cause}", self.path.display())))
    }
}
