//! The evaluation of an outside game that has features: a network once there is one.

use std::sync::Arc;

use super::adapter::{ByRules, Outside};
use super::rules::{self, Features};
use crate::model::{self, Changes, Evaluator, Player, Score};
use crate::network::{Accumulators, FromWeights, Network, Shape, Weights};

pub const MOST_INPUTS: usize = 8192;

pub type Learned<G> = Outside<G, NetworkIfAny<G>>;

#[derive(Clone)]
pub struct NetworkIfAny<G>(Option<Accumulators<Learned<G>>>);

impl<G: Features> model::Features for Learned<G> {
    const INPUTS: usize = {
        assert!(G::INPUTS <= MOST_INPUTS, "Features::INPUTS is above 8192");
        G::INPUTS
    };
    const BUCKETS: usize = 1;
    const SCALE: i32 = 200;
    const OPENING_PLIES: usize = 4;

    fn each_input(&self, view: Player, visit: impl FnMut(u16)) {
        self.position.inputs([rules::Player::First, rules::Player::Second][view.index()]).for_each(visit);
    }

    fn changes(&self, _: Self::Move, _: &Self, _: &mut [Changes; 2]) -> [bool; 2] {
        [false; 2]
    }

    fn bucket(&self) -> usize {
        0
    }
}

/// Every position is summed afresh, so the steps between them need not be followed.
impl<G: Features> Evaluator<Learned<G>> for NetworkIfAny<G> {
    fn evaluate(&mut self, position: &Learned<G>) -> Score {
        let Some(network) = &mut self.0 else { return ByRules.evaluate(position) };
        network.reset();
        network.evaluate(position)
    }
}

/// Reads the game's embedded network, if it has one.
pub fn embedded<G: Features>() -> Option<Result<Network, String>> {
    let read = |bytes| Network::from_bytes(bytes, Shape::of::<Learned<G>>());
    G::NETWORK.map(|bytes| read(bytes).map_err(|cause| format!("Features::NETWORK of {}: {cause}", G::NAME)))
}

impl<G: Features> FromWeights for NetworkIfAny<G> {
    const SHAPE: Option<Shape> = Some(Shape::of::<Learned<G>>());

    fn create(custom: Option<Weights>) -> Self {
        let custom = custom.as_ref().and_then(Weights::network).cloned();
        // A bad one has been refused when the game was registered.
        Self(custom.or_else(|| embedded::<G>()?.ok().map(Arc::new)).map(Accumulators::new))
    }

    fn weights(&self) -> Option<Weights> {
        self.0.as_ref().map(Accumulators::network)
    }
}
