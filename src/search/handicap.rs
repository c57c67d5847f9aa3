//! Playing below full strength, as people do: by looking less far, and by misjudging close calls.

use std::hash::{BuildHasher, RandomState};

use super::{Goal, Line, Searched, Task, mcts, selective};
use crate::model::{Mcts, Notation, Random, Repetition, Tactics, best_first};
use crate::runtime::ThreadPool;
use crate::table::Store;

/// The moves that a weakened search weighs against each other.
const CANDIDATES: usize = 5;
/// At this noise, MCTS with a policy overlooks half of the root moves.
const NOISE_FOR_HALF_THE_MOVES: f32 = 4.0;
/// A simulation with a policy takes as long as this many plain ones, and is worth more.
const POLICY_COST: u64 = 10;
/// These nodes are enough to mate with a rook, at any level.
const FINISHING_NODES: u64 = 30_000;
/// The score at which a game counts as won, in units of the game's `SMALL_LEAD`.
const WINNING_LEAD: i32 = 10;
/// After this many reversible plies, play counts as making no progress.
const AIMLESS_PLIES: usize = 12;
const FEW_REPLIES: usize = 8;

/// The `Seed` of a user who has set none.
pub const DEFAULT_SEED: u64 = 1;

/// A seed that differs at each call.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// A strength level: a node limit, and noise in the scores of the root moves.
#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    nodes: u64,
    /// The typical error in a move's score, in units of the game's `SMALL_LEAD`.
    noise: f32,
}

impl Handicap {
    pub const LOWEST_ELO: u64 = 800;
    pub const HIGHEST_ELO: u64 = 2200;

    pub fn of<G: Tactics>(elo: u64) -> Self {
        const { assert!(G::LEVELS[0].0 == Self::LOWEST_ELO && G::LEVELS[G::LEVELS.len() - 1].0 == Self::HIGHEST_ELO) };
        let above = G::LEVELS.partition_point(|&(rating, ..)| rating < elo).clamp(1, G::LEVELS.len() - 1);
        let (low, high) = (G::LEVELS[above - 1], G::LEVELS[above]);
        let between = |from: f32, to: f32| from * (to / from).powf((elo - low.0) as f32 / (high.0 - low.0) as f32);
        Self { nodes: between(low.1, high.1).round() as u64, noise: between(low.2, high.2) }
    }

    /// A few random playouts are noisy enough by themselves. With a policy, some root moves are dropped at random too.
    pub fn search_mcts<G: Mcts + Notation>(self, task: &Task<G>, store: &mut Store) -> Searched<G> {
        let (mut nodes, mut moves, seed) = (self.nodes, task.moves.to_vec(), seed_of(task));
        if G::HAS_POLICY {
            nodes = nodes.div_ceil(POLICY_COST);
            let kept = moves.len() as f32 / (1.0 + (self.noise / NOISE_FOR_HALF_THE_MOVES).powi(2));
            Random::stream(seed, task.root.key()).shuffle(&mut moves);
            moves.truncate((kept.round() as usize).max(2 * CANDIDATES));
        }
        let goal = Goal { nodes: Some(nodes), ..task.goal };
        mcts::search(&Task { goal, seed, moves: &moves, pool: &ThreadPool::default(), ..*task }, store)
    }

    /// Runs a small MultiPV search, and chooses by noisy scores. A mate that the search sees outweighs any noise.
    pub fn search_selective<G: Tactics>(self, task: &Task<G>, store: &mut Store) -> Searched<G> {
        let mut search = |nodes, lines| {
            let goal = Goal { nodes: Some(nodes), lines, ..task.goal };
            let alone = Task { goal, tablebase: None, pool: &ThreadPool::default(), report: &|_| (), ..*task };
            selective::search(&alone, store)
        };
        let mut result = search(self.nodes, task.goal.lines.max(CANDIDATES))?;
        if needs_finishing(task.root, &result.lines) {
            let deeper = search(FINISHING_NODES, task.goal.lines)?;
            // A limit may have cut it short.
            if deeper.lines.first().is_some_and(|line| line.depth >= result.lines[0].depth) {
                result = deeper;
            }
        } else {
            let spread = self.noise * G::SMALL_LEAD as f32;
            result.lines = with_noise(result.lines, spread, Random::stream(seed_of(task), task.root.key()));
        }
        result.lines.truncate(task.goal.lines);
        Ok(result)
    }
}

/// Games against the clock differ, unless the user has chosen a seed. Under fixed limits they repeat.
pub fn seed_of<G: Tactics>(task: &Task<G>) -> u64 {
    if task.seed == DEFAULT_SEED && task.control.time_limit().is_some() { fresh_seed() } else { task.seed }
}

/// Whether the game is won, and aimless play would let it drift into a draw: either nothing has
/// happened for a while, or the opponent can only shuffle, like a bare king.
fn needs_finishing<G: Tactics>(root: &G, lines: &[Line<G::Move>]) -> bool {
    let is_won = lines.first().is_some_and(|line| line.score.0 >= WINNING_LEAD * G::SMALL_LEAD);
    let children = || lines.iter().map(|line| root.after(line.moves[0]));
    let only_shuffles = |child: G| child.moves().into_iter().all(|mv| child.after(mv).reversible_plies() > 0);
    // After a check the replies are always few, so every candidate move is tested.
    let is_helpless = || children().all(|child| child.count_moves() <= FEW_REPLIES) && children().any(only_shuffles);
    // A game with no move counter does not say when something has happened.
    let is_aimless = root.plies_to_draw() < usize::MAX && root.reversible_plies() >= AIMLESS_PLIES;
    G::REPETITION == Repetition::Draws && is_won && (is_aimless || is_helpless())
}

/// Sorts the lines by their scores with random errors added.
fn with_noise<M>(lines: Vec<Line<M>>, spread: f32, mut random: Random) -> Vec<Line<M>> {
    let add_noise = |line: Line<M>| {
        let error = if line.score.is_decisive() { 0.0 } else { spread * (random.fraction() - random.fraction()) };
        (line.score.0 + (2.0 * error) as i32, line)
    };
    let mut noisy: Vec<_> = lines.into_iter().map(add_noise).collect();
    best_first(&mut noisy, |&(score, _)| score);
    noisy.into_iter().map(|(_, line)| line).collect()
}
