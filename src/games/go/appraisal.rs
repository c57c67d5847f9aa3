//! What Go tells the tree of a leaf: the policy's priors, and a value from its ownership and a playout.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::{Go, Vertex};
use crate::model::maths::{logistic, softmax};
use crate::model::{LeafQuery, Mcts, Planar, Planes, Player, Value};
use crate::network::planar::{MOVE, OWNER, Pass, Policy};

static EMBEDDED: LazyLock<Policy> =
    LazyLock::new(|| Policy::from_bytes::<Go>(include_bytes!("go.policy")).expect("the embedded policy is sound"));

/// The records that it learns from hold hardly a pass, so the network has no opinion of one. These
/// are its weights against 1 for all other moves: the first, and an answer to one.
const PASS_WEIGHTS: [f32; 2] = [0.002, 0.05];
/// Filling an eye of one's own is legal, so a proof must still consider it.
const OWN_EYE_FACTOR: f32 = 1e-5;
/// Above 1, the search tries more moves than people would.
const TEMPERATURE: f32 = 1.1;
/// The lead that is worth a logit: so many points, and so many more for the root of those in doubt.
const SPREAD: (f32, f32) = (1.0, 0.5);
/// The same at the end of a playout, where nothing is in doubt.
const FINAL_SPREAD: f32 = 0.3;
/// The playout's part in a leaf's value.
const PLAYOUT_WEIGHT: f32 = 0.5;
/// See [`Mcts::wide_lead`]. In points for each line of the board.
const WIDE_LEAD: f32 = 1.5;

thread_local! {
    static PASS: RefCell<Pass> = RefCell::default();
}

/// What the network makes of a position, by cell.
pub(super) struct Opinion {
    logits: Vec<f32>,
    /// From 1 for the mover to -1.
    pub owners: Vec<f32>,
}

impl Go {
    #[inline]
    pub(super) fn policy(&self) -> &Policy {
        self.policy.as_deref().unwrap_or(&EMBEDDED)
    }

    pub(super) fn opinion(&self, symmetry: usize) -> Opinion {
        let planes = self.planes();
        PASS.with_borrow_mut(|pass| {
            let outputs = pass.run(&self.policy().weights, &planes.turned(symmetry), false);
            let cells = (0..outputs.len()).map(|cell| &outputs[planes.image(cell, symmetry)].0);
            let (logits, owners) = cells.map(|output| (output[MOVE], 2.0 * logistic(output[OWNER]) - 1.0)).unzip();
            Opinion { logits, owners }
        })
    }

    fn share_out(&self, opinion: &Opinion, priors: &mut [(Vertex, f32)]) {
        let logit = |mv| self.cell(mv).map_or(f32::MIN / 2.0, |cell| opinion.logits[cell] / TEMPERATURE);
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

    /// The mover's lead, from one in area.
    fn after_komi(&self, area_lead: f32) -> f32 {
        area_lead - if self.mover == Player::First { self.area_komi() } else { -self.area_komi() }
    }

    /// A lead is the safer, the fewer points are in doubt.
    fn judge(&self, opinion: &Opinion) -> Value {
        let lead = self.after_komi(opinion.owners.iter().sum());
        let doubt: f32 = opinion.owners.iter().map(|owner| 1.0 - owner * owner).sum();
        Value { share: logistic(lead / (SPREAD.0 + SPREAD.1 * doubt.sqrt())), lead }
    }

    fn sample(self, query: &mut LeafQuery<Vertex>) -> Value {
        // Every playout ends in passes, which says nothing of passing now.
        let note = |mv: Vertex| query.amaf_moves.push(mv.point().map(|_| mv));
        let for_black = self.clone().played_out(&mut query.random, note).board.area_lead() as f32;
        let lead = self.after_komi(if self.mover == Player::First { for_black } else { -for_black });
        Value { share: logistic(lead / FINAL_SPREAD), lead }
    }
}

impl Mcts for Go {
    const IS_STRONGEST: bool = true;

    fn evaluate_leaf(self, query: &mut LeafQuery<Vertex>) -> Value {
        if query.priors.is_empty() {
            return self.sample(query);
        }
        let opinion = self.opinion(query.random.below(Planes::SYMMETRIES));
        self.share_out(&opinion, &mut query.priors);
        self.judge(&opinion).towards(self.sample(query), PLAYOUT_WEIGHT)
    }

    fn wide_lead(&self) -> f32 {
        self.board.size() as f32 * WIDE_LEAD
    }

    fn counts_for_amaf(mv: Vertex) -> bool {
        mv != Vertex::PASS
    }
}
