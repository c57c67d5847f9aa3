//! A learned evaluation of either kind: what `EvalFile` names.

use std::path::Path;
use std::sync::Arc;

use super::patterns::{self, PatternTables};
use super::{BLOCK, Network, NetworkError, Shape, file};
use crate::model::WdlModel;

#[derive(Clone, Debug, PartialEq)]
pub enum Weights {
    Network(Arc<Network>),
    Patterns(Arc<PatternTables>),
}

impl Weights {
    pub fn load(path: &Path, shape: Shape) -> Result<Self, NetworkError> {
        Self::from_bytes(&file::read(path, file::ENVELOPE)?, shape)
    }

    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, NetworkError> {
        if bytes.starts_with(patterns::ENVELOPE.magic) {
            Ok(Self::Patterns(PatternTables::from_bytes(bytes, shape)?.into()))
        } else {
            Ok(Self::Network(Network::from_bytes(bytes, shape)?.into()))
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Network(network) => network.to_bytes(),
            Self::Patterns(tables) => tables.to_bytes(),
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Network(network) => network.shape,
            Self::Patterns(tables) => tables.shape,
        }
    }

    pub fn wdl_model(&self, bucket: usize) -> WdlModel {
        match self {
            Self::Network(network) => network.wdl[bucket],
            Self::Patterns(tables) => tables.wdl,
        }
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        if let Self::Network(network) = self { Some(network) } else { None }
    }

    /// The width of the hidden layer, or 0 for pattern tables.
    pub fn neurons(&self) -> usize {
        self.network().map_or(0, |network| network.blocks * BLOCK)
    }
}
