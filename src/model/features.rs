//! How a network sees a position.

use arrayvec::ArrayVec;

use super::patterns::Patterns;
use super::{Game, Player};

/// The inputs that a move switches on and off, in one player's view.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub added: ArrayVec<u16, 24>,
    pub removed: ArrayVec<u16, 24>,
}

/// A game whose evaluation can be learned. Each player has a view of the position: a sparse set
/// of inputs. Stored networks rely on their numbering, so it must not change between releases.
pub trait Features: Game {
    /// The network file that the game ships with, if it has one.
    const NETWORK: &'static [u8] = &[];
    const INPUTS: usize;
    /// The inputs are this many copies of one set, and a view uses one copy: in chess, by where its
    /// king stands. A network that has the set only once uses it for every zone.
    const KING_BUCKETS: usize = 1;
    /// Stages of the game, each with output weights of its own.
    const BUCKETS: usize;
    /// The score at which the odds of winning are e to 1.
    const SCALE: i32;
    /// Images of a position that have its value but other inputs, the position itself included.
    const SYMMETRIES: usize = 1;
    /// Random plies that open a self-play game.
    const OPENING_PLIES: usize;
    /// Self-play games in a hundred that open with a run of random captures. Level games rarely
    /// reach the endings and the imbalances that these start from.
    const THINNED_PERCENT: usize = 0;
    /// Another evaluation that the same games can teach. Its stages are the buckets.
    const PATTERNS: Option<Patterns<Self>> = None;

    /// Visits the inputs that are on: 128 at most.
    fn each_input(&self, view: Player, visit: impl FnMut(u16));

    /// What `input` becomes in an image. Image 0 is the position as it stands.
    fn image(input: u16, _image: usize) -> u16 {
        input
    }

    /// Adds what `mv` changes in each view to `changes`. Returns, for each view, whether that
    /// tells the whole story; if not, the view is computed afresh.
    fn changes(&self, mv: Self::Move, child: &Self, changes: &mut [Changes; 2]) -> [bool; 2];

    fn bucket(&self) -> usize;
}
