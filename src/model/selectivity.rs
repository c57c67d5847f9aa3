//! What the tournament search may prune, reduce and extend. A game gives constants, never control flow.

use super::{Depth, MoveOrder, Score};

/// Which selective techniques suit a game, with their margins in its score unit. One that is
/// `None` leaves no instructions in that game's search.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Half the width of the first aspiration window.
    pub aspiration: i32,
    /// The game has noisy moves, or a static score that is slow enough to be worth remembering.
    pub quiescence: bool,
    /// The tablebase is quick enough to be asked past the horizon.
    pub probes_leaves: bool,
    /// Late moves and nodes without a table move are searched less deeply.
    pub reductions: bool,
    /// In 1024ths of a ply: the further reduction of the moves after one that has raised alpha.
    pub raised_alpha: i32,
    /// Up to this depth, the table cuts off only where a cut-off is expected.
    pub table_doubt_depth: Depth,
    /// Per ply: the history that a cut-off earns.
    pub history_bonus: i32,
    /// Up to this depth, a quiet move that cuts off at the first try earns none.
    pub easy_depth: Depth,
    /// Per ply: a static score this far above beta ends the node (reverse futility).
    pub static_cutoff: Option<i32>,
    /// Per ply: a static score this far below alpha leaves the node to its noisy moves.
    pub razoring: Option<i32>,
    /// Per ply: a search of half the depth that lands this far below alpha ends the node.
    pub probable_failure: Option<i32>,
    /// The static lead over beta that shortens the null-move search by one more ply.
    pub null_move: Option<i32>,
    /// How far outside the window a shallower search must land to be believed (Multi-ProbCut), in
    /// hundredths of [`Selectivity::spread`].
    pub probable_cutoff: Option<i32>,
    /// Per ply: what a quiet move is assumed to gain at most.
    pub futility: Option<i32>,
    /// Quiet moves that are always tried near the horizon; the later ones are skipped.
    pub late_moves: Option<i32>,
    /// Per ply: how much a move may lose in the exchange on its square and still be tried.
    pub exchange: Option<i32>,
    /// Per ply, in sixteenths: by how much the table's move must beat the rest to be extended.
    pub singular: Option<i32>,
    /// The least depth at which the table's move is tested for that.
    pub singular_depth: Depth,
    /// What the correction tables' sum is divided by.
    pub correction_divisor: i32,
}

impl Tuning {
    /// Plain principal variation search.
    pub const SOUND: Self = Self {
        aspiration: 25,
        quiescence: true,
        probes_leaves: false,
        reductions: false,
        raised_alpha: 0,
        table_doubt_depth: 0,
        history_bonus: 220,
        easy_depth: 0,
        static_cutoff: None,
        razoring: None,
        probable_failure: None,
        null_move: None,
        probable_cutoff: None,
        futility: None,
        late_moves: None,
        exchange: None,
        singular: None,
        singular_depth: 6,
        correction_divisor: 22,
    };
}

/// The defaults give a sound search.
pub trait Selectivity: MoveOrder {
    const TUNING: Tuning = Tuning::SOUND;

    /// The mover has so little left that one quiet move may be all that holds, or that any move may harm.
    /// No move of its is pruned, and no null move is tried.
    fn is_delicate(&self) -> bool {
        false
    }

    /// Whether a forced mover has so little choice that the node is searched a ply deeper.
    fn is_cornered(&self) -> bool {
        false
    }

    /// The position with the turn handed over, if having the move is an asset in this game.
    fn null_move(&self) -> Option<Self> {
        None
    }

    /// The standard deviation of a `deep` search's score round a `shallow` one's.
    fn spread(&self, _shallow: Depth, _deep: Depth) -> i32 {
        0
    }

    /// Hashes of up to five slowly changing parts of the position. The search learns the static
    /// score's error for each.
    fn structures(&self) -> impl ExactSizeIterator<Item = u64> {
        std::iter::empty()
    }

    /// Whether one move leads back to one of the `earlier` positions, whose keys end with the parent's.
    fn can_repeat(&self, _earlier: &[u64]) -> bool {
        false
    }

    /// Adjusts a static score for what the evaluator cannot know, such as a move counter.
    fn adjust(&self, score: Score) -> Score {
        score
    }
}
