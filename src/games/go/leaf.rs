//! Leaf evaluation for MCTS: priors from the policy network, and a value from its ownership and one playout.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::{Go, Vertex};
use crate::model::maths::{logistic, softmax};
use crate::model::{LeafQuery, Mcts, Planar, Planes, Value, for_player};
use crate::network::planar::{MOVE, OWNER, Pass, Policy};

static EMBEDDED: LazyLock<Policy> =
    LazyLock::new(|| Policy::from_bytes::<Go>(include_bytes!("go.policy")).expect("the embedded policy is sound"));

/// The training records hold hardly any passes, so the network does not predict them. These are the weights of a
/// first pass and of a pass in reply to one, against 1 for all other moves together.
const PASS_WEIGHTS: [f32; 2] = [0.002, 0.05];
/// Filling an eye of one's own is legal, so a proof must still consider it.
const OWN_EYE_FACTOR: f32 = 1e-5;
/// The softmax temperature. Above 1, the search tries more moves than people would.
const TEMPERATURE: f32 = 1.1;
/// The lead in points that is worth one logit is `.0 + .1 * sqrt(uncertain points)`.
const LEAD_SCALE: (f32, f32) = (1.0, 0.5);
/// The lead that is worth one logit at the end of a playout, where no point is uncertain.
const FINAL_LEAD_SCALE: f32 = 0.3;
/// The playout's weight in a leaf's value. The network's ownership has the rest.
const PLAYOUT_WEIGHT: f32 = 0.5;
/// [`Mcts::lead_scale`], in points for each line of the board.
const WIDE_LEAD: f32 = 1.5;

thread_local! {
    static FORWARD_PASS: RefCell<Pass> = RefCell::default();
}

/// The network's outputs for each cell of a position.
pub(super) struct Prediction {
    logits: Vec<f32>,
    /// The ownership, from 1 for the mover to -1 for the opponent.
    pub owners: Vec<f32>,
}

impl Go {
    #[inline]
    pub(super) fn policy(&self) -> &Policy {
        self.policy.as_deref().unwrap_or(&EMBEDDED)
    }

    pub(super) fn predict(&self, symmetry: usize) -> Prediction {
        let planes = self.planes();
        FORWARD_PASS.with_borrow_mut(|pass| {
            let outputs = pass.run(&self.policy().weights, &planes.turned(symmetry), false);
            let cells = (0..outputs.len()).map(|cell| &outputs[planes.image(cell, symmetry)].0);
            let (logits, owners) = cells.map(|output| (output[MOVE], 2.0 * logistic(output[OWNER]) - 1.0)).unzip();
            Prediction { logits, owners }
        })
    }

    fn fill_priors(&self, prediction: &Prediction, priors: &mut [(Vertex, f32)]) {
        let logit = |mv| self.cell(mv).map_or(f32::MIN / 2.0, |cell| prediction.logits[cell] / TEMPERATURE);
        let mut chances: Vec<_> = priors.iter().map(|&(mv, _)| logit(mv)).collect();
        softmax(&mut chances);
        for ((mv, prior), chance) in priors.iter_mut().zip(chances) {
            *prior = match mv.point() {
                None => PASS_WEIGHTS[usize::from(self.passes > 0)],
                Some(point) if self.board.around(point).is_eye(self.mover) => chance * OWN_EYE_FACTOR,
                Some(_) => chance,
            };
        }
        let total: f32 = priors.iter().map(|(_, prior)| prior).sum();
        priors.iter_mut().for_each(|(_, prior)| *prior /= total);
    }

    /// Turns the mover's lead in area into a lead with komi.
    fn after_komi(&self, area_lead: f32) -> f32 {
        area_lead - for_player(self.mover, self.area_komi())
    }

    /// The value that the predicted ownership implies. The fewer points are uncertain, the safer a lead is.
    fn network_value(&self, prediction: &Prediction) -> Value {
        let lead = self.after_komi(prediction.owners.iter().sum());
        let uncertainty: f32 = prediction.owners.iter().map(|owner| 1.0 - owner * owner).sum();
        Value { share: logistic(lead / (LEAD_SCALE.0 + LEAD_SCALE.1 * uncertainty.sqrt())), lead }
    }

    fn playout_value(self, query: &mut LeafQuery<Vertex>) -> Value {
        // Every playout ends in passes, so RAVE must not credit them.
        let on_move = |mv: Vertex| query.amaf_moves.push(mv.point().map(|_| mv));
        let for_black = self.clone().played_out(&mut query.random, on_move).board.area_lead() as f32;
        let lead = self.after_komi(for_player(self.mover, for_black));
        Value { share: logistic(lead / FINAL_LEAD_SCALE), lead }
    }
}

impl Mcts for Go {
    const PREFERS_MCTS: bool = true;

    fn evaluate_leaf(self, query: &mut LeafQuery<Vertex>) -> Value {
        if query.priors.is_empty() {
            return self.playout_value(query);
        }
        let prediction = self.predict(query.random.below(Planes::SYMMETRIES));
        self.fill_priors(&prediction, &mut query.priors);
        self.network_value(&prediction).towards(self.playout_value(query), PLAYOUT_WEIGHT)
    }

    fn lead_scale(&self) -> f32 {
        self.board.size() as f32 * WIDE_LEAD
    }

    fn counts_for_amaf(mv: Vertex) -> bool {
        mv != Vertex::PASS
    }
}
