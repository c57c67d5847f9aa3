//! The policy file. `docs/formats.md` gives its layout.

use std::path::Path;

use nom::Parser;
use nom::bytes::complete::take;
use nom::number::complete::le_u32;

use super::{Policy, PolicyWeights};
use crate::model::{Notation, Planar};
use crate::network::file::{Envelope, NetworkError, read};

const ENVELOPE: Envelope = Envelope { magic: b"SECATPOL", version: 1, kind: "policy" };
/// Training never gives a weight this large unless it has diverged.
const LARGEST_WEIGHT: f32 = 1000.0;

impl Policy {
    pub fn load<G: Planar + Notation>(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes::<G>(&read(path, ENVELOPE)?)
    }

    pub fn from_bytes<G: Planar + Notation>(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (rest, (planes, blocks, patterns)) = (le_u32, le_u32, le_u32).parse(ENVELOPE.open(bytes, G::NAME)?)?;
        let blocks = blocks as usize;
        if (planes as usize, patterns as usize) != (G::PLANES, G::PATTERNS)
            || !(1..=PolicyWeights::MOST_BLOCKS).contains(&blocks)
        {
            return Err(NetworkError::Shape);
        }
        let mut weights = PolicyWeights::zeros(G::PLANES, blocks);
        let (rest, (floats, patterns)) = (take(4 * weights.values().count()), take(G::PATTERNS)).parse(rest)?;
        Envelope::close(bytes, rest)?;
        weights.values_mut().zip(floats.as_chunks().0).for_each(|(weight, &bytes)| *weight = f32::from_le_bytes(bytes));
        if !weights.values().all(|weight| weight.abs() <= LARGEST_WEIGHT) {
            return Err(NetworkError::Shape);
        }
        Ok(Self { game: G::NAME, weights, patterns: patterns.into() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sizes = [self.weights.planes(), self.weights.blocks.len(), self.patterns.len()];
        let sizes = sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes());
        let weights = self.weights.values().flat_map(|weight| weight.to_le_bytes());
        ENVELOPE.seal(self.game, sizes.chain(weights).chain(self.patterns.iter().copied()))
    }
}
