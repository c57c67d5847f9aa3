//! The network file. `docs/formats.md` gives its layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use nom::Parser;
use nom::bytes::complete::take;
use nom::multi::count;
use nom::number::complete::{le_f32, le_i32, le_u32};
use thiserror::Error;

use super::{BLOCK, Block, Network, Shape};
use crate::model::WdlModel;
use crate::model::notation::quote;

pub(super) const ENVELOPE: Envelope = Envelope { magic: b"SECATNET", version: 2, kind: "network" };
const NAME_BYTES: usize = 16;
const CHECKSUM_BYTES: usize = 4;
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Debug, Error)]
pub enum NetworkError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a Secateur {0}")]
    Foreign(&'static str),
    #[error("it has format version {found}, and this release reads up to {latest}")]
    Version { found: u32, latest: u32 },
    #[error("it is a {kind} for {}, not for {expected}", quote(.found))]
    WrongGame { kind: &'static str, found: String, expected: &'static str },
    #[error("its layers or its scale do not fit this game")]
    Shape,
    #[error("it is truncated")]
    Truncated,
    #[error("it is damaged: the checksum does not match")]
    Damaged,
}

impl From<nom::Err<()>> for NetworkError {
    fn from(_: nom::Err<()>) -> Self {
        Self::Truncated
    }
}

/// The header and trailer of every file of weights or of exact results: its kind, version and game, and a checksum.
#[derive(Clone, Copy)]
pub struct Envelope {
    pub magic: &'static [u8; 8],
    /// This version is written, and all earlier versions are read too.
    pub version: u32,
    pub kind: &'static str,
}

impl Envelope {
    /// Checks the header, and returns the bytes after it.
    pub fn open<'a>(self, bytes: &'a [u8], game: &'static str) -> Result<&'a [u8], NetworkError> {
        Ok(self.open_with_version(bytes, game)?.0)
    }

    pub(super) fn open_with_version<'a>(
        self,
        bytes: &'a [u8],
        game: &'static str,
    ) -> Result<(&'a [u8], u32), NetworkError> {
        let (rest, version) = le_u32(bytes.strip_prefix(self.magic).ok_or(NetworkError::Foreign(self.kind))?)?;
        if !(1..=self.version).contains(&version) {
            return Err(NetworkError::Version { found: version, latest: self.version });
        }
        let (rest, name) = take(NAME_BYTES)(rest)?;
        let found = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
        if found == game {
            Ok((rest, version))
        } else {
            Err(NetworkError::WrongGame { kind: self.kind, found, expected: game })
        }
    }

    /// Checks that the `rest` of a file is its checksum.
    pub fn close(bytes: &[u8], rest: &[u8]) -> Result<(), NetworkError> {
        let (rest, checksum) = le_u32(rest)?;
        let is_whole = rest.is_empty() && checksum == crc32fast::hash(&bytes[..bytes.len() - CHECKSUM_BYTES]);
        is_whole.then_some(()).ok_or(NetworkError::Damaged)
    }

    pub fn seal(self, game: &str, contents: impl IntoIterator<Item = u8>) -> Vec<u8> {
        let mut bytes = self.magic.to_vec();
        bytes.extend(self.version.to_le_bytes());
        bytes.extend(format!("{game:\0<NAME_BYTES$}").bytes());
        bytes.extend(contents);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

pub fn read(path: &Path, envelope: Envelope) -> Result<Vec<u8>, NetworkError> {
    // Opening a pipe or reading a terminal could block for ever.
    if !path.metadata()?.is_file() {
        return Err(NetworkError::Foreign(envelope.kind));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn blocks_from(bytes: &[u8]) -> Vec<Block> {
    let block = |bytes: &[u8]| Block(std::array::from_fn(|at| i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]])));
    bytes.chunks_exact(size_of::<Block>()).map(block).collect()
}

impl Network {
    pub const MOST_NEURONS: usize = 2048;

    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, NetworkError> {
        let (rest, version) = ENVELOPE.open_with_version(bytes, shape.game)?;
        let (rest, (inputs, buckets, neurons, scale)) = (le_u32, le_u32, le_u32, le_i32).parse(rest)?;
        let (inputs, neurons) = (inputs as usize, neurons as usize);
        let fits = [shape.inputs, shape.inputs / shape.king_buckets].contains(&inputs)
            && buckets as usize == shape.buckets
            && neurons.is_multiple_of(BLOCK)
            && (1..=Self::MOST_NEURONS).contains(&neurons)
            && (1..1 << 16).contains(&scale);
        if !fits {
            return Err(NetworkError::Shape);
        }
        let rows = |rows: usize| take(2 * rows * neurons).map(blocks_from);
        let pair = (le_f32, le_f32).map(|(even, spread)| WdlModel { even, spread });
        let (rest, wdl) = count(pair, if version == 1 { 1 } else { shape.buckets }).parse(rest)?;
        let (rest, (weights, biases, output, output_biases)) =
            (rows(inputs), rows(1), rows(2 * shape.buckets), count(le_i32, shape.buckets)).parse(rest)?;
        Envelope::close(bytes, rest)?;
        let (wdl, hidden) =
            (wdl.repeat(shape.buckets / wdl.len()), [weights.repeat(shape.inputs / inputs), biases].concat());
        Ok(Self { shape, blocks: neurons / BLOCK, scale, wdl, hidden, output, output_biases })
    }

    /// Returns the checksum at the end of the network's file.
    pub fn checksum(&self) -> u32 {
        self.to_bytes().last_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let sizes = [self.shape.inputs, self.shape.buckets, self.blocks * BLOCK];
        bytes.extend(sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes()));
        bytes.extend(self.scale.to_le_bytes());
        bytes.extend(self.wdl.iter().flat_map(|wdl| [wdl.even, wdl.spread]).flat_map(f32::to_le_bytes));
        bytes.extend(self.hidden.iter().chain(&self.output).flat_map(|block| block.0).flat_map(i16::to_le_bytes));
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        ENVELOPE.seal(self.shape.game, bytes)
    }
}
