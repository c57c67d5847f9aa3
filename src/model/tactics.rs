//! What a game tells the depth-limited searches: its evaluation, its move order, and what may be pruned.
//!
//! A game gives facts and constants here, and never control flow.

use super::{Depth, Evaluator, Game, Level, Move, Outcome, Parameters, Random, Score};

/// The number of distinct values of [`Tactics::history_index`].
pub const HISTORY_INDICES: usize = 768;
/// The number of distinct values of [`Tactics::captured_kind`].
pub const CAPTURED_KINDS: usize = 8;
/// The number of distinct values of [`Tactics::threat_index`].
pub const THREAT_INDICES: usize = 4;

/// Room for a game to note each side's threats once for all the moves of a node. Only that game reads it.
pub type Threats = [[u64; 4]; 2];

/// The defaults describe a game without captures, and give it a search that prunes nothing unsoundly.
pub trait Tactics: Game {
    /// [`super::Stateless`] evaluates by [`Tactics::heuristic`]. A learned evaluation has a type of its own.
    type Evaluator: Evaluator<Self>;

    /// The game's own table of search constants.
    const PARAMETERS: Parameters = Parameters::PLAIN;
    /// The depth at which `bench` takes seconds.
    const BENCH_DEPTH: Depth = 10;
    /// The depth for `compare`, and the number of random plies that lead to each of its positions.
    const COMPARISON: (Depth, u16) = (5, 4);
    /// Whether `solve` should try to prove a position when it is given no limit.
    const IS_SOLVABLE: bool = true;
    /// Whether `go mate` uses proof numbers too. It assumes that no move loses the game at once for its own player.
    const HAS_MATE_SOLVER: bool = false;
    /// Whether some legal moves are listed neither as noisy nor as quiet. See [`Tactics::each_remote`].
    const HAS_REMOTE_MOVES: bool = false;
    /// A score that is just worth noticing. The strength levels measure their errors in this unit.
    const SMALL_LEAD: i32 = 25;
    /// What `UCI_Elo` means, in rising order over its whole range. These defaults only put the levels in order.
    const LEVELS: &[Level] = &[
        Level { lines: 12.0, ..Level::new(400, 3.0, 64.0) },
        Level::new(800, 10.0, 16.0),
        Level::new(1300, 500.0, 4.0),
        Level::new(1600, 2500.0, 2.0),
        Level::new(1850, 12_000.0, 0.7),
        Level::new(2200, 100_000.0, 0.1),
        Level::new(2800, 1_000_000.0, 0.01),
    ];

    // The strength levels.

    /// How likely a person is to play each of `moves`, as logits, if the game has a move model.
    fn move_logits(&self, _moves: &[Self::Move]) -> Option<Vec<f32>> {
        None
    }

    /// The position as a player sees it who has overlooked something. It serves only for [`Tactics::move_logits`], which
    /// must accept the real position's moves in it.
    fn with_oversight(&self, _random: &mut Random) -> Option<Self> {
        None
    }

    // Evaluation.

    /// A hand-written static evaluation, for the mover.
    fn heuristic(&self) -> i32 {
        0
    }

    /// Scales a static evaluation for what the evaluator cannot know, such as a move counter.
    fn scale_eval(&self, eval: Score) -> Score {
        eval
    }

    /// Hashes of up to five slowly changing parts of the position, which index the correction history.
    fn correction_keys(&self) -> impl ExactSizeIterator<Item = u64> {
        std::iter::empty()
    }

    // Quiescence.

    /// Whether a move changes the evaluation so much that the quiescence search must play it out.
    fn is_noisy(&self, _mv: Self::Move) -> bool {
        false
    }

    fn each_noisy(&self, _visit: impl FnMut(Self::Move)) {}

    fn each_quiet(&self, visit: impl FnMut(Self::Move)) {
        self.each_move(visit);
    }

    /// Visits the moves that are so far from the play that they are tried only when all the others lose. A move that is sure
    /// to lose at least as quickly as any other is hopeless, and need not be tried at all.
    fn each_remote(&self, _with_hopeless: bool, _visit: impl FnMut(Self::Move)) {}

    /// The exact mate score of an unfinished game, counted from here, if the threats on the board already tell it.
    fn evident_mate(&self) -> Option<Score> {
        None
    }

    /// Whether the mover must answer a check or make a compulsory capture, and so may not stand pat.
    fn is_forced(&self) -> bool {
        false
    }

    /// [`Game::outcome`] where that is cheap. The search finds the other endings when it has no move.
    fn quick_outcome(&self) -> Option<Outcome> {
        self.outcome()
    }

    /// Static exchange evaluation: whether the exchange that a move starts gains at least `threshold`.
    fn see_ge(&self, _mv: Self::Move, threshold: i32) -> bool {
        threshold <= 0
    }

    // Move ordering.

    /// A quick static rank of a move. Moves with higher ranks are tried sooner.
    fn move_score(&self, _mv: Self::Move) -> i32 {
        0
    }

    /// Where the history tables keep a move. Moves that are alike should share an index.
    fn history_index(&self, mv: Self::Move) -> usize {
        usize::from(mv.code()) % (HISTORY_INDICES / 2) * 2 + self.mover().index()
    }

    /// The kind of thing that a noisy move takes, which indexes the capture history.
    fn captured_kind(&self, _mv: Self::Move) -> usize {
        0
    }

    fn threats(&self) -> Threats {
        Threats::default()
    }

    /// Tells whether a quiet move leaves a threat or walks into one, which indexes the quiet history.
    fn threat_index(&self, _mv: Self::Move, _threats: &Threats) -> usize {
        0
    }

    /// What a quiet move adds to its rank by escaping or making a threat, or loses by walking into one.
    fn threat_score(&self, _mv: Self::Move, _threats: &Threats) -> i32 {
        0
    }

    /// The key that a move usually leads to, if that is much quicker to find than playing it. It serves for prefetching.
    fn key_after(&self, _mv: Self::Move) -> Option<u64> {
        None
    }

    // Pruning and extensions.

    /// Whether a quiet move forces an answer, as a check does. No static evaluation can judge such a move.
    fn is_forcing(&self, _mv: Self::Move, _threats: &Threats) -> bool {
        false
    }

    /// Whether the opponent has a threat that the mover must meet. Reverse futility pruning then leaves the node alone,
    /// since a static evaluation cannot tell whether the threat can be met.
    fn is_threatened(&self) -> bool {
        false
    }

    /// Whether the mover has so little left that zugzwang is likely. The search then prunes no move and tries no null move.
    fn risks_zugzwang(&self) -> bool {
        false
    }

    /// The only legal move of a forced mover, if there is just one. The search plays it at no cost in depth.
    fn single_reply(&self) -> Option<Self::Move> {
        None
    }

    /// Whether a forced mover has so little choice that the node is searched one ply deeper.
    fn has_check_extension(&self) -> bool {
        false
    }

    /// The position with the turn handed over, in a game where having the move is an asset.
    fn null_move(&self) -> Option<Self> {
        None
    }

    /// For Multi-ProbCut: the standard deviation of a `deep` search's score round a `shallow` search's.
    fn probcut_sigma(&self, _shallow: Depth, _deep: Depth) -> i32 {
        0
    }

    /// Whether one move leads back to one of the `earlier` positions, whose keys end with the parent's.
    fn has_upcoming_repetition(&self, _earlier: &[u64]) -> bool {
        false
    }

    // The length of the game.

    /// The number of further moves over which the mover should spread its clock.
    fn expected_moves(&self) -> u32 {
        22
    }

    /// The plies to the farthest leaf, if the position spells out its whole game, as a written tree does.
    fn height(&self) -> Option<Depth> {
        None
    }
}
