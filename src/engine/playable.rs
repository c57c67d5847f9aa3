//! Names for the sets of traits that a game implements.

use crate::model::{Features, Presented};
use crate::network::FromWeights;
use crate::records::Refereed;
use crate::search::auto::Searchable;

/// A two-player game that has every algorithm, the protocols and the tools.
pub trait Playable: Searchable<Evaluator: FromWeights> + Presented + Refereed {}

impl<G: Searchable<Evaluator: FromWeights> + Presented + Refereed> Playable for G {}

/// A game that `selfplay`, `train` and `learn` also take.
pub trait Learnable: Playable + Features {}

impl<G: Playable + Features> Learnable for G {}
