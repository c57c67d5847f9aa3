//! The inputs through which an NNUE sees a position.

use arrayvec::ArrayVec;

use super::patterns::Patterns;
use super::{Game, Player};

/// No view of a position has more active inputs than this.
pub const MOST_ACTIVE: usize = 800;

/// The inputs that a move switches on and off, in one player's view.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub added: ArrayVec<u16, 96>,
    pub removed: ArrayVec<u16, 96>,
}

/// A game whose evaluation can be learned. Each player has a view of the position: a sparse set
/// of inputs. Stored networks rely on their numbering, so it must not change between releases.
pub trait Features: Game {
    /// The network file that the game ships with, if it has one. An empty file lets `learn` start from nothing.
    const NETWORK: &'static [u8] = &[];
    const INPUTS: usize;
    /// The inputs are this many copies of one set, and each view uses one copy. In chess, the square of the view's king
    /// selects the copy. A stored network that has the set only once uses it for every king bucket.
    const KING_BUCKETS: usize = 1;
    /// The number of output buckets. Each stage of the game has its own output weights.
    const BUCKETS: usize;
    /// The score at which the odds of winning are e to 1.
    const SCALE: i32;
    /// The number of symmetric images of a position that have its value but other inputs, including the position
    /// itself.
    const SYMMETRIES: usize = 1;
    /// The number of random plies that open a self-play game.
    const OPENING_PLIES: usize;
    /// The percentage of self-play games that open with a run of random captures. Level games rarely reach the endings
    /// and material imbalances that these games start from.
    const CAPTURE_OPENING_PERCENT: usize = 0;
    /// The mean distance in plies of the later scores that `learn` blends into a label. It can be long in a game where a
    /// quick search seldom throws a lead away.
    const LOOK_AHEAD: f32 = 4.0;
    /// The error in the winning chance beyond which `learn`'s loss is linear. It suits a game whose large errors mostly come
    /// from a later blunder.
    const HUBER: Option<f32> = Some(0.04);
    /// Whether positions with a mate score are learned from. They are where the inputs show how such a win comes about.
    const LEARNS_FROM_MATES: bool = false;
    /// The game's patterns, if it has any. Pattern tables and a pattern network learn from the same games as the NNUE.
    const PATTERNS: Option<Patterns<Self>> = None;

    /// Visits the active inputs, of which there may be at most [`MOST_ACTIVE`]. An input may come more than once.
    fn each_input(&self, view: Player, visit: impl FnMut(u16));

    /// What `input` becomes in an image. Image 0 is the position as it stands.
    fn image(input: u16, _image: usize) -> u16 {
        input
    }

    /// Adds what `mv` changes in each view to `changes`. Returns, for each view, whether those changes are complete. If
    /// they are not, the view's accumulator is refreshed.
    fn changes(&self, mv: Self::Move, child: &Self, changes: &mut [Changes; 2]) -> [bool; 2];

    fn bucket(&self) -> usize;
}
