//! Which child a simulation should try next: UCB1 without priors, and PUCT with them.

use super::node::{Node, Tally};
use crate::model::maths::logarithm;
use crate::model::parameters::{Puct, Uct};

/// So many simulations that made a move later count for half of [`Puct::rave_percent`].
const RAVE_HALF: f32 = 30.0;

fn fraction(percent: i32) -> f32 {
    percent as f32 / 100.0
}

pub fn ucb1(uct: Uct, parent: Tally) -> impl Fn(&Node) -> f32 {
    let curiosity = fraction(uct.exploration_percent) * logarithm(parent.playouts() + 1).sqrt();
    move |child| match child.own() {
        own if own.playouts() == 0 => f32::MAX,
        own => own.share() + curiosity / (own.playouts() as f32).sqrt(),
    }
}

/// The lead that would make the root an even game, for whoever is choosing.
///
/// Where nearly every simulation is won, or lost, their results no longer tell good moves from bad.
/// Against this komi they still do.
#[derive(Clone, Copy)]
pub struct DynamicKomi {
    pub par: f32,
    /// See [`crate::model::Mcts::wide_lead`].
    pub wide: f32,
}

impl DynamicKomi {
    /// From -1 to 1.
    fn success(self, lead: f32) -> f32 {
        (lead - self.par) / ((lead - self.par).abs() + self.wide)
    }
}

/// Rosin, "Multi-armed Bandits with Episode Context" (2011), in AlphaGo's form. A move's visits
/// follow its prior at first, so the tree widens only as a node is visited more.
pub fn puct(uct: Uct, puct: Puct, parent: &Node, komi: DynamicKomi) -> impl Fn(&Node) -> f32 {
    let (tally, lead) = (parent.own(), -parent.lead());
    let curiosity = fraction(uct.exploration_percent) * (tally.playouts().max(1) as f32).sqrt();
    // Each child starts with one imagined result, a little worse than its parent's.
    let first_play = 1.0 - tally.share() - fraction(puct.fpu_percent);
    let most_rave = fraction(puct.rave_percent);
    let lead_weight = fraction(puct.lead_percent);
    move |child| {
        let (own, rave) = (child.own(), child.rave());
        let (tried, made) = (own.playouts() as f32, rave.playouts() as f32);
        let rave_weight = most_rave * made / (made + RAVE_HALF);
        let share = (first_play + tried * own.share() + rave_weight * rave.share()) / (1.0 + tried + rave_weight);
        let lead = (lead + tried * child.lead()) / (1.0 + tried);
        share + lead_weight * komi.success(lead) + curiosity * child.prior() / (1.0 + tried)
    }
}
