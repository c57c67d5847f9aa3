//! Saving and resuming an unfinished training. `docs/formats.md` gives the file's layout.

use std::io;
use std::path::Path;

use nom::Parser;
use nom::number::complete::{le_f64, le_u32, le_u64};

use super::{Schedule, Training};
use crate::model::mix;
use crate::network::{Envelope, NetworkError};
use crate::runtime::output;

const MAGIC: &[u8] = b"SECATCKP";
const VERSION: u32 = 1;
const OTHER_RUN: &str = "it is the checkpoint of a run with other games or other flags; remove it to start anew";

/// The part of a checkpoint that belongs to the trainer.
pub struct TrainerState<'a> {
    /// The checksum of the starting network, or 0.
    pub start_checksum: u32,
    pub steps: &'a mut u64,
    pub parameters: [&'a mut [f32]; 3],
}

/// Hashes all that a resumed training must have in common with the one that wrote the checkpoint.
fn fingerprint(data: u64, Schedule { epochs, rate, decay, huber, seed }: Schedule, start_checksum: u32) -> u64 {
    let settings = [epochs.into(), rate.to_bits(), decay.to_zero.to_bits(), decay.to_start.to_bits(), start_checksum];
    settings.into_iter().chain(huber.map(f32::to_bits)).fold(data ^ seed, |hash, word| mix(hash ^ u64::from(word)))
}

impl Training<'_> {
    pub fn checkpoint(&mut self) -> Option<Vec<u8>> {
        let state = self.trainer.state()?;
        let fingerprint = fingerprint(self.data.fingerprint(), self.schedule, state.start_checksum);
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        bytes.extend([fingerprint, *state.steps, self.runs, self.loss.to_bits()].map(u64::to_le_bytes).as_flattened());
        bytes.extend(state.parameters.into_iter().flatten().flat_map(|value| value.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Some(bytes)
    }

    pub fn save(&mut self, path: &Path) -> io::Result<()> {
        self.checkpoint().map_or(Ok(()), |bytes| output::write(path, &bytes))
    }

    /// Continues from the checkpoint at `path`, and returns whether there was one. If there was none, one is written
    /// at once, so that an unusable path is reported before the long work.
    pub fn resume(&mut self, path: &Path) -> Result<bool, NetworkError> {
        match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(self.save(path).map(|()| false)?),
            bytes => self.restore(&bytes?).map(|()| true),
        }
    }

    /// Continues from a [`Training::checkpoint`] of the same training. An error changes nothing.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), NetworkError> {
        let Some(state) = self.trainer.state() else { return Ok(()) };
        let (rest, version) = le_u32(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign("checkpoint"))?)?;
        if version != VERSION {
            return Err(NetworkError::Version { found: version, latest: VERSION });
        }
        let (rest, (found, steps, runs, loss)) = (le_u64, le_u64, le_u64, le_f64).parse(rest)?;
        let ([values @ .., checksum], []) = rest.as_chunks::<4>() else { return Err(NetworkError::Damaged) };
        Envelope::close(bytes, checksum)?;
        let expected = fingerprint(self.data.fingerprint(), self.schedule, state.start_checksum);
        if found != expected || values.len() != state.parameters.iter().map(|part| part.len()).sum::<usize>() {
            return Err(io::Error::other(OTHER_RUN).into());
        }
        for (parameter, &value) in state.parameters.into_iter().flatten().zip(values) {
            *parameter = f32::from_le_bytes(value);
        }
        (*state.steps, self.runs, self.loss) = (steps, runs, loss);
        Ok(())
    }
}
