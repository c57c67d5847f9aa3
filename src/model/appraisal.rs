//! The boundary between Monte Carlo tree search and a game: priors for a leaf's moves, and its value.

use super::{Game, Random, Score, play_out};

/// The search's constants for one game.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// Whether it plays this game better than a depth-limited search, so that `auto` uses it.
    pub is_strongest: bool,
    /// The weight of the exploration term, for results between 0 and 1.
    pub exploration: f32,
    /// Simulations that end at a leaf before it gets children.
    pub expansion: u32,
    /// For a game that gives priors.
    pub guidance: Option<Guidance>,
}

impl Sampling {
    /// Plain UCT.
    pub const UCT: Self = Self { is_strongest: false, exploration: 0.7, expansion: 1, guidance: None };
}

#[derive(Clone, Copy, Debug)]
pub struct Guidance {
    /// Below the root, only so many moves become children, unless a proof is sought.
    pub width: usize,
    /// How much worse than its parent's share an untried move's is taken to be.
    pub first_play_penalty: f32,
    /// The simulations that made a move later count as at most this many of its own.
    pub rave: f32,
    /// Of the result against the dynamic komi, beside the true one.
    pub lead_weight: f32,
}

impl Guidance {
    /// RAVE needs [`super::Move::code`]s below this.
    pub const CODES: usize = 512;
}

/// For the mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// From 0 for a sure loss to 1 for a sure win.
    pub share: f32,
    /// In the game's own points. Only a guided search uses it.
    pub lead: f32,
}

impl Value {
    /// A blend, with `weight` for the other.
    pub fn towards(self, other: Self, weight: f32) -> Self {
        let blend = |own: f32, other: f32| own + weight * (other - own);
        Self { share: blend(self.share, other.share), lead: blend(self.lead, other.lead) }
    }
}

/// What the search asks beside the value, and where the answers go.
pub struct Inquiry<M> {
    pub random: Random,
    /// If the leaf is to get children, its moves. The game shares out 1 among them.
    pub priors: Vec<(M, f32)>,
    /// For RAVE: a guided game adds any line that it has looked along, with `None` for a move that
    /// is not [timeless](Appraised::is_timeless).
    pub sequel: Vec<Option<M>>,
}

impl<M: Copy> Inquiry<M> {
    pub fn new(random: Random) -> Self {
        Self { random, priors: Vec::new(), sequel: Vec::new() }
    }

    /// The value, and the `moves` with their priors, the likeliest first.
    pub fn consult<G: Appraised<Move = M>>(&mut self, position: &G, moves: &[M]) -> (Value, Vec<(M, f32)>) {
        self.priors = moves.iter().map(|&mv| (mv, 0.0)).collect();
        let value = position.clone().appraise(self);
        self.priors.sort_by(|one, other| other.1.total_cmp(&one.1));
        (value, std::mem::take(&mut self.priors))
    }
}

/// The defaults know nothing beforehand, and value a position by playing on at random.
pub trait Appraised: Game {
    const SAMPLING: Sampling = Sampling::UCT;

    #[inline]
    fn appraise(self, inquiry: &mut Inquiry<Self::Move>) -> Value {
        play_out(self, &mut inquiry.random, |position, random| random.pick(&position.moves()))
    }

    /// A lead over the dynamic komi that earns half of [`Guidance::lead_weight`].
    fn wide_lead(&self) -> f32 {
        1.0
    }

    /// Whether making this move later says something about making it now, as RAVE assumes.
    fn is_timeless(_mv: Self::Move) -> bool {
        true
    }
}

/// A search by playouts scores a position by its share of their points: from -1000 for none to
/// 1000 for all.
impl Score {
    const ALL_POINTS: f32 = 1000.0;

    pub fn of_share(share: f32) -> Self {
        Self(((2.0 * share - 1.0) * Self::ALL_POINTS).round() as i32)
    }

    pub fn share(self) -> f32 {
        ((self.0 as f32 / Self::ALL_POINTS + 1.0) / 2.0).clamp(0.0, 1.0)
    }
}
