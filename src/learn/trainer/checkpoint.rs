//! A training run in mid-course, as a file. `docs/formats.md` gives its layout.

use nom::bytes::complete::tag;
use nom::number::complete::{le_f64, le_u32, le_u64};
use nom::{IResult, Parser};
use thiserror::Error;

use super::{Progress, Trainer};

const MAGIC: &[u8] = b"SECATCKP";
const VERSION: u32 = 1;

#[derive(Debug, Error, PartialEq, Eq)]
pub enum CheckpointError {
    #[error("it is not a Secateur checkpoint")]
    Foreign,
    #[error("it has format version {0}, and this release reads up to {VERSION}")]
    Version(u32),
    #[error("it is damaged: the checksum does not match")]
    Damaged,
    #[error("it is the checkpoint of a run with other games or other flags; remove it to start anew")]
    OtherRun,
}

impl<G> Trainer<G> {
    fn parameters(&mut self) -> [&mut [f32]; 3] {
        let (own, shared) = (&mut self.optimiser.own[..], &mut self.optimiser.shared[..]);
        let [own, shared] = [own, shared].map(bytemuck::must_cast_slice_mut);
        [bytemuck::must_cast_slice_mut(&mut self.layers.rows), own, shared]
    }

    pub fn checkpoint(&mut self) -> Vec<u8> {
        let Progress { runs, loss } = self.progress;
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        bytes.extend(
            [self.fingerprint, self.optimiser.steps, runs, loss.to_bits()].map(u64::to_le_bytes).as_flattened(),
        );
        bytes.extend(self.parameters().into_iter().flatten().flat_map(|value| value.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Goes on from a [`Trainer::checkpoint`] of the same run. After an error nothing has changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), CheckpointError> {
        let head: IResult<_, _, ()> = (tag(MAGIC), le_u32).parse(bytes);
        let (rest, (_, version)) = head.map_err(|_| CheckpointError::Foreign)?;
        if version != VERSION {
            return Err(CheckpointError::Version(version));
        }
        let fields: IResult<_, _, ()> = (le_u64, le_u64, le_u64, le_f64).parse(rest);
        let (rest, (fingerprint, steps, runs, loss)) = fields.map_err(|_| CheckpointError::Damaged)?;
        let ([values @ .., checksum], []) = rest.as_chunks::<4>() else { return Err(CheckpointError::Damaged) };
        if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
            return Err(CheckpointError::Damaged);
        }
        if fingerprint != self.fingerprint
            || values.len() != self.parameters().iter().map(|part| part.len()).sum::<usize>()
        {
            return Err(CheckpointError::OtherRun);
        }
        for (parameter, &value) in self.parameters().into_iter().flatten().zip(values) {
            *parameter = f32::from_le_bytes(value);
        }
        (self.optimiser.steps, self.progress) = (steps, Progress { runs, loss });
        Ok(())
    }
}
