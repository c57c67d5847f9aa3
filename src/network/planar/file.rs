//! The policy file. `docs/formats.md` gives its layout.

use std::path::Path;

use nom::Parser;
use nom::bytes::complete::take;
use nom::multi::count;
use nom::number::complete::{le_f32, le_u32};

use super::filter::TAPS;
use super::heads::{MOVE, PASS};
use super::quantised::{LEFT_LIMIT, RIGHT_LIMIT, column_scales};
use super::tensor::Tensor;
use super::vector::LANES;
use super::weights::Role;
use super::{Policy, PolicyNetwork, PolicyShape, PolicyWeights};
use crate::model::{Notation, Planar};
use crate::network::file::{Envelope, NetworkError, read};

const ENVELOPE: Envelope = Envelope { magic: b"SECATPOL", version: 2, kind: "policy" };
const VERSION_1_CHANNELS: u32 = 48;
/// Training never gives a weight this large unless it has diverged.
const LARGEST_WEIGHT: f32 = 1000.0;

fn read_tensor<'a>(bytes: &'a [u8], tensor: &mut Tensor) -> Result<&'a [u8], NetworkError> {
    let (rest, (scales, numbers)) = (count(le_f32, tensor.columns()), take(tensor.values().len())).parse(bytes)?;
    for ((weight, &number), scale) in tensor.values_mut().iter_mut().zip(numbers).zip(scales.iter().cycle()) {
        *weight = f32::from(number as i8) * scale;
    }
    Ok(rest)
}

/// The dense layers are stored just as they are multiplied, so that storing them loses nothing.
fn write_tensor(bytes: &mut Vec<u8>, role: Role, tensor: &Tensor) {
    let scales =
        column_scales(tensor, if matches!(role, Role::Dense | Role::Output) { RIGHT_LIMIT } else { LEFT_LIMIT });
    let scales: &[f32] = bytemuck::cast_slice(&scales);
    bytes.extend(scales.iter().flat_map(|scale| scale.to_le_bytes()));
    bytes.extend(
        tensor.values().iter().zip(scales.iter().cycle()).map(|(weight, scale)| (weight / scale).round() as i8 as u8),
    );
}

/// Version 1 holds floats. It pools only over chains, normalises nothing, and has only the first three outputs.
fn read_version_1<'a>(bytes: &'a [u8], role: Role, tensor: &mut Tensor) -> Result<&'a [u8], NetworkError> {
    let stored = if role == Role::Pooling { tensor.columns() } else { tensor.values().len() };
    let (rest, floats) = count(le_f32, stored).parse(bytes)?;
    tensor.values_mut()[..stored].copy_from_slice(&floats);
    if role == Role::Output {
        for row in &mut tensor.vectors {
            row.0[PASS..].fill(0.0);
            // A pass is then as likely as an average cell.
            row.0[PASS] = row.0[MOVE];
        }
    }
    Ok(rest)
}

impl PolicyWeights {
    pub fn has_diverged(&self) -> bool {
        !self.tensors().all(|(_, tensor)| tensor.values().iter().all(|weight| weight.abs() <= LARGEST_WEIGHT))
    }
}

impl Policy {
    pub fn load<G: Planar + Notation>(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes::<G>(&read(path, ENVELOPE)?)
    }

    pub fn from_bytes<G: Planar + Notation>(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (rest, version) = ENVELOPE.open_with_version(bytes, G::NAME)?;
        let (rest, (planes, blocks, patterns)) = (le_u32, le_u32, le_u32).parse(rest)?;
        let (mut rest, (channels, is_normalised)) =
            if version == 1 { (rest, (VERSION_1_CHANNELS, 0)) } else { (le_u32, le_u32).parse(rest)? };
        let shape = PolicyShape { planes: planes as usize, channels: channels as usize, blocks: blocks as usize };
        let fits = (1..=G::PLANES).contains(&shape.planes)
            && patterns as usize == G::PATTERNS
            && (1..=PolicyShape::MOST_BLOCKS).contains(&shape.blocks)
            && (1..=PolicyShape::MOST_CHANNELS).contains(&shape.channels)
            && shape.channels.is_multiple_of(LANES);
        if !fits {
            return Err(NetworkError::Shape);
        }
        let mut weights = PolicyWeights { is_normalised: is_normalised != 0, ..PolicyWeights::zeros(shape) };
        for (role, tensor) in weights.tensors_mut() {
            rest = if version == 1 { read_version_1(rest, role, tensor)? } else { read_tensor(rest, tensor)? };
        }
        // An older policy ignores the planes that were added after it.
        weights.stem.vectors.resize(G::PLANES * TAPS * weights.stem.width, Default::default());
        let (rest, patterns) = take(G::PATTERNS)(rest)?;
        Envelope::close(bytes, rest)?;
        if weights.has_diverged() {
            return Err(NetworkError::Shape);
        }
        Ok(Self { game: G::NAME, network: PolicyNetwork::new(weights), patterns: patterns.into() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let PolicyShape { planes, channels, blocks } = self.network.weights.shape();
        let sizes = [planes, blocks, self.patterns.len(), channels, self.network.weights.is_normalised.into()];
        let mut bytes = sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes()).collect();
        self.network.weights.tensors().for_each(|(role, tensor)| write_tensor(&mut bytes, role, tensor));
        bytes.extend(&self.patterns);
        ENVELOPE.seal(self.game, bytes)
    }
}
