//! The boundary between Monte Carlo tree search and a game: priors for a leaf's moves, and its value.

use super::{Move, Random, Score, Tactics, playout};

/// A leaf's value, for the mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// The win rate, from 0 for a sure loss to 1 for a sure win.
    pub share: f32,
    /// The score lead, in the game's own points. Only a search with a policy uses it.
    pub lead: f32,
}

/// What the search asks beside the value, and where the answers go.
pub struct LeafQuery<M> {
    pub random: Random,
    /// The leaf's moves, if it is being expanded. The game fills in their priors, which sum to 1.
    pub priors: Vec<(M, f32)>,
}

impl<M: Move> LeafQuery<M> {
    pub fn new(random: Random) -> Self {
        Self { random, priors: Vec::new() }
    }

    /// Returns the value, and the codes of the `moves` with their priors, the likeliest first.
    pub fn evaluate_with_priors<G: Mcts<Move = M>>(&mut self, position: &G, moves: &[M]) -> (Value, Vec<(u16, f32)>) {
        self.priors = moves.iter().map(|&mv| (mv, 0.0)).collect();
        let value = position.clone().evaluate_leaf(self);
        // Only a game with a policy comes here. The test keeps the sort from being compiled for the others.
        if G::HAS_POLICY {
            self.priors.sort_by(|one, other| other.1.total_cmp(&one.1));
        }
        (value, self.priors.drain(..).map(|(mv, prior)| (mv.code(), prior)).collect())
    }
}

/// The defaults give no priors, and evaluate a leaf by a random playout.
pub trait Mcts: Tactics {
    /// Whether MCTS plays this game better than a depth-limited search, so that `auto` uses it.
    const PREFERS_MCTS: bool = false;
    /// Whether the game gives priors for its moves.
    const HAS_POLICY: bool = Self::PARAMETERS.puct.is_some();

    #[inline]
    fn evaluate_leaf(self, query: &mut LeafQuery<Self::Move>) -> Value {
        playout(self, &mut query.random, |position, random| random.pick(&position.moves()))
    }

    /// A lead over the dynamic komi that earns half of [`super::parameters::Puct::lead_percent`].
    fn lead_scale(&self) -> f32 {
        1.0
    }
}

/// MCTS reports a win rate as a score, from -1000 for a sure loss to 1000 for a sure win.
impl Score {
    const ALL_POINTS: f32 = 1000.0;

    pub fn of_win_rate(win_rate: f32) -> Self {
        Self(((2.0 * win_rate - 1.0) * Self::ALL_POINTS).round() as i32)
    }

    pub fn win_rate(self) -> f32 {
        ((self.0 as f32 / Self::ALL_POINTS + 1.0) / 2.0).clamp(0.0, 1.0)
    }
}
