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

impl From<Network> for Weights {
    fn from(network: Network) -> Self {
        Self::Network(network.into())
    }
}

impl From<PatternTables> for Weights {
    fn from(tables: PatternTables) -> Self {
        Self::Patterns(tables.into())
    }
}

impl Weights {
    pub fn load(path: &Path, shape: Shape) -> Result<Self, NetworkError> {
        Self::from_bytes(&file::read(path, file::ENVELOPE)?, shape)
    }

    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, NetworkError> {
        if bytes.starts_with(patterns::ENVELOPE.magic) {
            PatternTables::from_bytes(bytes, shape).map(Self::from)
        } else {
            Network::from_bytes(bytes, shape).map(Self::from)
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
            Self::Network(network) => network.odds[bucket],
            Self::Patterns(tables) => tables.odds,
        }
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        if let Self::Network(network) = self { Some(network) } else { None }
    }

    /// Pattern tables have none.
    pub fn neurons(&self) -> usize {
        self.network().map_or(0, |network| network.blocks * BLOCK)
    }
}
