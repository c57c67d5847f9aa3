//! The root search of self-play: Danihelka and others, "Policy Improvement by Planning with Gumbel" (2022).
//!
//! It samples a few moves from the policy without replacement, and narrows them down by sequential halving. Unlike
//! PUCT's visit counts, its result improves on the policy even after a few dozen simulations.

use super::memory::Memory;
use super::node::Node;
use super::selection::{DynamicKomi, fraction};
use super::simulate::Simulator;
use crate::model::maths::softmax;
use crate::model::{Mcts, Notation, Random};
use crate::search::Task;
use crate::table::{OutOfMemory, Store};

/// One move is sampled for every so many simulations, up to a limit.
const SIMULATIONS_A_MOVE: usize = 4;
const MOST_SAMPLED: usize = 16;
/// The difference between a sure win and a sure loss is worth this many logits.
const VALUE_SCALE: f32 = 20.0;

/// Moves are given by their codes.
pub struct Improvement {
    /// A move that is drawn from about the improved policy.
    pub sampled: u16,
    /// The better of the last two moves in the halving, without the noise.
    pub best: u16,
    /// Every move with its improved probability, the likeliest first.
    pub policy: Vec<(u16, f32)>,
}

/// Runs about as many `simulations` as it is given, on the caller's thread.
pub fn search<G: Mcts + Notation>(
    task: &Task<G>,
    store: &mut Store,
    simulations: usize,
) -> Result<Improvement, OutOfMemory> {
    let memory = store.get_or_build(Memory::<G>::within)?;
    // The halving assumes that all its moves start level. The cache saves most of what the old tree would have.
    memory.forget_tree();
    let (memory, mut random) = (memory.prepare(task), Random::stream(task.seed, 1));
    let (root, mut simulator) = (memory.tree.root(), Simulator::new(task, memory, Random::stream(task.seed, 2)));
    let children = memory.tree.children(root);
    let weight = task.parameters().puct.map_or(0.0, |puct| fraction(puct.lead_percent));
    let komi = DynamicKomi { even_lead: -root.lead(), scale: task.root.lead_scale(), weight };
    let own_value = 1.0 - root.stats().win_rate();
    let improved =
        || improved_logits(children, own_value, |child| child.stats().win_rate() + komi.utility(child.lead()));

    let noise: Vec<_> = children.iter().map(|_| random.gumbel()).collect();
    let mut left: Vec<_> = (0..children.len()).collect();
    let keep_best = |left: &mut Vec<usize>, count: usize| {
        let logits = improved();
        left.sort_by(|&one, &other| (logits[other] + noise[other]).total_cmp(&(logits[one] + noise[one])));
        left.truncate(count);
    };
    let sampled = (simulations / SIMULATIONS_A_MOVE).clamp(2, MOST_SAMPLED).min(children.len());
    let rounds = sampled.next_power_of_two().ilog2() as usize;
    for round in 0..rounds {
        keep_best(&mut left, sampled.div_ceil(1 << round));
        for _ in 0..(simulations / (rounds * left.len())).max(1) {
            left.iter().for_each(|&child| simulator.simulate(Some(&children[child])));
        }
    }
    keep_best(&mut left, 2);

    let mut chances = improved();
    softmax(&mut chances);
    let best = left.iter().copied().max_by(|&one, &other| chances[one].total_cmp(&chances[other])).unwrap_or(left[0]);
    let mut policy: Vec<_> = children.iter().map(Node::code).zip(chances).collect();
    policy.sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok(Improvement { sampled: children[left[0]].code(), best: children[best].code(), policy })
}

/// Each move's prior logit plus its scaled value. As in PUCT, a move starts with one virtual result. That is the mean of
/// the root's `own_value` and of the results so far, so that a move gains nothing by staying untried.
fn improved_logits(children: &[Node], own_value: f32, value: impl Fn(&Node) -> f32) -> Vec<f32> {
    let visits = |child: &Node| child.stats().visits() as f32;
    let tried = || children.iter().filter(|child| visits(child) > 0.0);
    let prior = |child: &Node| child.prior().max(f32::MIN_POSITIVE);
    let mass = tried().map(prior).sum::<f32>().max(f32::MIN_POSITIVE);
    let (mean, total) =
        (tried().map(|child| prior(child) / mass * value(child)).sum::<f32>(), tried().map(visits).sum::<f32>());
    let expected = (own_value + total * mean) / (1.0 + total);
    let logit =
        |child| prior(child).ln() + VALUE_SCALE * (expected + visits(child) * value(child)) / (1.0 + visits(child));
    children.iter().map(logit).collect()
}
