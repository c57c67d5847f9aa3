//! Selection: which child a simulation tries next, by UCB1 without priors and by PUCT with them.

use super::node::{Node, Stats};
use crate::model::maths::logarithm;
use crate::model::parameters::{Puct, Uct};

pub fn fraction(percent: i32) -> f32 {
    percent as f32 / 100.0
}

/// UCB1: a child's win rate, plus an exploration term that shrinks with its visits. Unvisited children come first.
pub fn ucb1(uct: Uct, parent: Stats) -> impl Fn(&Node) -> f32 {
    let exploration = fraction(uct.exploration_percent) * logarithm(parent.visits() + 1).sqrt();
    move |child| match child.stats() {
        stats if stats.visits() == 0 => f32::MAX,
        stats => stats.win_rate() + exploration / (stats.visits() as f32).sqrt(),
    }
}

/// Dynamic komi: the lead that would make the root an even game, for the player who is choosing.
///
/// Where nearly every simulation is won, or lost, their results no longer tell good moves from bad.
/// Against this komi they still do.
#[derive(Clone, Copy)]
pub struct DynamicKomi {
    pub even_lead: f32,
    /// See [`crate::model::Mcts::lead_scale`].
    pub scale: f32,
    /// The most that a lead can add to a win rate, or take from it.
    pub weight: f32,
}

impl DynamicKomi {
    /// What a lead adds to a win rate.
    pub fn utility(self, lead: f32) -> f32 {
        self.weight * (lead - self.even_lead) / ((lead - self.even_lead).abs() + self.scale)
    }
}

/// PUCT: Rosin, "Multi-armed Bandits with Episode Context" (2011), in AlphaGo's form. A move's visits follow its prior
/// at first, so the tree widens only as a node is visited more.
pub fn puct(uct: Uct, puct: Puct, parent: &Node, komi: DynamicKomi) -> impl Fn(&Node) -> f32 {
    let (stats, lead) = (parent.stats(), -parent.lead());
    let exploration = fraction(uct.exploration_percent) * (stats.visits().max(1) as f32).sqrt();
    // First-play urgency: each child starts with one virtual result, a little worse than its parent's win rate.
    let first_play_urgency = 1.0 - stats.win_rate() - fraction(puct.fpu_percent);
    move |child| {
        let stats = child.stats();
        let visits = stats.visits() as f32;
        let win_rate = (first_play_urgency + visits * stats.win_rate()) / (1.0 + visits);
        let lead = (lead + visits * child.lead()) / (1.0 + visits);
        win_rate + komi.utility(lead) + exploration * child.prior() / (1.0 + visits)
    }
}
