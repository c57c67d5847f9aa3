//! A learned evaluation of any kind: what `EvalFile` names.

use std::path::Path;
use std::sync::Arc;

use super::pattern_network::{self, PatternNetwork};
use super::patterns::{self, PatternTables};
use super::{BLOCK, Network, NetworkError, Shape, file};
use crate::model::WdlModel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Nnue,
    PatternTables,
    PatternNetwork,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nnue => "a network",
            Self::PatternTables => "pattern tables",
            Self::PatternNetwork => "a pattern network",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Weights {
    Network(Arc<Network>),
    Patterns(Arc<PatternTables>),
    PatternNetwork(Arc<PatternNetwork>),
}

impl Weights {
    pub fn load(path: &Path, shape: Shape) -> Result<Self, NetworkError> {
        Self::from_bytes(&file::read(path, file::ENVELOPE)?, shape)
    }

    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, NetworkError> {
        if bytes.starts_with(patterns::ENVELOPE.magic) {
            Ok(Self::Patterns(PatternTables::from_bytes(bytes, shape)?.into()))
        } else if bytes.starts_with(pattern_network::ENVELOPE.magic) {
            Ok(Self::PatternNetwork(PatternNetwork::from_bytes(bytes, shape)?.into()))
        } else {
            Ok(Self::Network(Network::from_bytes(bytes, shape)?.into()))
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Network(network) => network.to_bytes(),
            Self::Patterns(tables) => tables.to_bytes(),
            Self::PatternNetwork(network) => network.to_bytes(),
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Network(network) => network.shape,
            Self::Patterns(tables) => tables.shape,
            Self::PatternNetwork(network) => network.shape,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Network(_) => Kind::Nnue,
            Self::Patterns(_) => Kind::PatternTables,
            Self::PatternNetwork(_) => Kind::PatternNetwork,
        }
    }

    pub fn wdl_model(&self, bucket: usize) -> WdlModel {
        match self {
            Self::Network(network) => network.wdl[bucket],
            Self::Patterns(tables) => tables.wdl,
            Self::PatternNetwork(network) => network.wdl[bucket],
        }
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        if let Self::Network(network) = self { Some(network) } else { None }
    }

    /// The width of an NNUE's hidden layer, or 0 for the kinds whose size is fixed.
    pub fn neurons(&self) -> usize {
        self.network().map_or(0, |network| network.blocks * BLOCK)
    }
}
