//! Leaf evaluation for MCTS: the priors and the value both come from one pass of the network.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::geometry::POINTS;
use super::{Go, Vertex};
use crate::model::maths::{logistic, softmax};
use crate::model::{LeafQuery, Mcts, Planar, Planes, Value, for_player};
use crate::network::planar::{Pass, Policy, Prediction};

static EMBEDDED: LazyLock<Policy> =
    LazyLock::new(|| Policy::from_bytes::<Go>(Go::POLICY).expect("the embedded policy is sound"));

/// Records of games hold hardly any passes, so the network may not have learned them. These are the least priors of a
/// first pass and of a pass in reply to one.
const LEAST_PASS_PRIORS: [f32; 2] = [0.002, 0.05];
/// Filling an eye of one's own is legal, so a proof must still consider it.
const OWN_EYE_FACTOR: f32 = 1e-5;
/// The softmax temperature. Above 1, the search tries more moves than people would.
const TEMPERATURE: f32 = 1.1;
/// [`Mcts::lead_scale`], in points for each line of the board.
const WIDE_LEAD: f32 = 1.5;

thread_local! {
    static FORWARD_PASS: RefCell<Pass> = RefCell::default();
}

impl Go {
    #[inline]
    pub(super) fn policy(&self) -> &Policy {
        self.policy.as_deref().unwrap_or(&EMBEDDED)
    }

    pub(super) fn predict(&self, symmetry: usize) -> Prediction {
        let planes = self.planes();
        FORWARD_PASS.with_borrow_mut(|pass| {
            let turned = pass.run(&self.policy().network, &planes.turned(symmetry), false);
            Prediction::of(&(0..turned.len()).map(|cell| turned[planes.image(cell, symmetry)]).collect::<Vec<_>>())
        })
    }

    /// Each point's owner, from 1 for Black to -1 for White. It is the mean of several of the network's estimates, for
    /// which the sides take turns to move first.
    pub(super) fn predicted_owners(&self, estimates: usize) -> [f32; POINTS] {
        let mut sums = [0.0; POINTS];
        for (symmetry, mover) in (0..estimates).zip([!self.mover, self.mover].into_iter().cycle()) {
            let owners = self.with_board(self.board.clone(), mover).predict(symmetry).owners;
            self.board.points().for_each(|point| sums[point] += for_player(mover, owners[self.cell_of(point)]));
        }
        sums.map(|sum| sum / estimates as f32)
    }

    fn fill_priors(&self, prediction: &Prediction, priors: &mut [(Vertex, f32)]) {
        let logit = |mv| prediction.logits[self.cell(mv).unwrap_or(prediction.owners.len())] / TEMPERATURE;
        let mut chances: Vec<_> = priors.iter().map(|&(mv, _)| logit(mv)).collect();
        softmax(&mut chances);
        for ((mv, prior), chance) in priors.iter_mut().zip(chances) {
            *prior = match mv.point() {
                None => chance.max(LEAST_PASS_PRIORS[usize::from(self.passes > 0)]),
                Some(point) if self.board.around(point).is_eye(self.mover) => chance * OWN_EYE_FACTOR,
                Some(_) => chance,
            };
        }
        let total: f32 = priors.iter().map(|(_, prior)| prior).sum();
        priors.iter_mut().for_each(|(_, prior)| *prior /= total);
    }

    fn network_value(&self, prediction: &Prediction) -> Value {
        Value { share: logistic(prediction.win_logit(self.komi())), lead: prediction.score - self.komi() }
    }

    fn final_value(&self) -> Value {
        let lead = for_player(self.mover, self.board.area_lead() as f32) - self.komi();
        Value { share: if lead == 0.0 { 0.5 } else { f32::from(lead > 0.0) }, lead }
    }
}

impl Mcts for Go {
    const PREFERS_MCTS: bool = true;

    fn evaluate_leaf(self, query: &mut LeafQuery<Vertex>) -> Value {
        if self.is_over() {
            return self.final_value();
        }
        let prediction = self.predict(query.random.below(Planes::SYMMETRIES));
        self.fill_priors(&prediction, &mut query.priors);
        self.network_value(&prediction)
    }

    fn lead_scale(&self) -> f32 {
        self.board.size() as f32 * WIDE_LEAD
    }
}
