//! What a game may tell the tournament search. It gives facts and constants, never control flow.

use std::sync::atomic::AtomicU64;

use super::{Depth, Evaluator, Game, Meter, Move, Outcome, Score, Stopped, Window};

/// Slots in the history tables.
pub const SLOTS: usize = 768;
/// Kinds of noisy move that the history tables tell apart.
pub const VICTIMS: usize = 8;

/// What the opponent threatens and where the mover could, in a form that only the game reads.
pub type Threats = [[u64; 4]; 2];
/// Ways for a move to leave or enter a threat that the history tables tell apart.
pub const EXPOSURES: usize = 4;

/// Which selective techniques suit a game, with their margins in its score unit. One that is
/// `None` leaves no instructions in that game's search.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Half the width of the first aspiration window.
    pub aspiration: i32,
    /// Late moves and nodes without a table move are searched less deeply.
    pub reductions: bool,
    /// A node where the mover is forced is searched a ply deeper.
    pub extends_forced: bool,
    /// Per ply: a static score this far above beta ends the node (reverse futility).
    pub static_cutoff: Option<i32>,
    /// The static lead over beta that shortens the null-move search by one more ply.
    pub null_move: Option<i32>,
    /// How far outside the window a much shallower search must land to be believed (ProbCut).
    pub probable_cutoff: Option<i32>,
    /// Per ply: what a quiet move is assumed to gain at most.
    pub futility: Option<i32>,
    /// Quiet moves that are always tried near the horizon; the later ones are skipped.
    pub late_moves: Option<i32>,
    /// Per ply: how much a move may lose in the exchange on its square and still be tried.
    pub exchange: Option<i32>,
    /// Per ply, in sixteenths: by how much the table's move must beat the rest to be extended.
    pub singular: Option<i32>,
}

impl Tuning {
    /// Plain principal variation search.
    pub const SOUND: Self = Self {
        aspiration: 25,
        reductions: false,
        extends_forced: false,
        static_cutoff: None,
        null_move: None,
        probable_cutoff: None,
        futility: None,
        late_moves: None,
        exchange: None,
        singular: None,
    };
}

/// The defaults describe a game without captures, searched soundly.
pub trait Tactics: Game {
    const TUNING: Tuning = Tuning::SOUND;
    /// The depth at which `bench` takes seconds, not minutes.
    const BENCH_DEPTH: Depth = 10;

    /// Over how many more of its moves the mover should spread its clock.
    fn expected_moves(&self) -> u32 {
        22
    }

    /// Whether a move changes the static score so much that quiescence must play it out.
    fn is_noisy(&self, _mv: Self::Move) -> bool {
        false
    }

    fn each_noisy(&self, _visit: impl FnMut(Self::Move)) {}

    fn each_quiet(&self, visit: impl FnMut(Self::Move)) {
        self.each_move(visit);
    }

    /// The mover must answer something (a check, a compulsory capture), so may not stand pat.
    fn is_forced(&self) -> bool {
        false
    }

    /// [`Game::outcome`] where that is cheap. The search finds the other ends by having no move.
    fn obvious_outcome(&self) -> Option<Outcome> {
        self.outcome()
    }

    /// A quick static rank of a move: the higher, the sooner it is tried.
    fn promise(&self, _mv: Self::Move) -> i32 {
        0
    }

    /// The kind of thing that a noisy move takes, below [`VICTIMS`].
    fn victim(&self, _mv: Self::Move) -> usize {
        0
    }

    /// Whether the exchange that a move starts nets its mover at least `threshold`.
    fn exchange_reaches(&self, _mv: Self::Move, threshold: i32) -> bool {
        threshold <= 0
    }

    /// The key that a move usually leads to, if that is much quicker to find than to play it.
    fn likely_key(&self, _mv: Self::Move) -> Option<u64> {
        None
    }

    fn threats(&self) -> Threats {
        Threats::default()
    }

    /// How a quiet move stands to the threats, below [`EXPOSURES`].
    fn exposure(&self, _mv: Self::Move, _threats: &Threats) -> usize {
        0
    }

    /// Whether a quiet move forces an answer, as a check does. No static score can judge it.
    fn is_forcing(&self, _mv: Self::Move, _threats: &Threats) -> bool {
        false
    }

    /// What a quiet move adds to its promise by fleeing or making a threat, or loses by meeting one.
    fn urgency(&self, _mv: Self::Move, _threats: &Threats) -> i32 {
        0
    }

    /// Where the history tables keep a move, below [`SLOTS`]. Like moves should share a slot.
    fn slot(&self, mv: Self::Move) -> usize {
        usize::from(mv.code()) % (SLOTS / 2) * 2 + self.mover().index()
    }

    /// The position with the turn handed over, if having the move can be trusted to be an asset.
    fn null_move(&self) -> Option<Self> {
        None
    }

    /// Hashes of slowly changing parts of the position. The search learns the static score's
    /// error for each.
    fn structures(&self) -> Option<[u64; 3]> {
        None
    }

    /// Adjusts a static score for what the evaluator cannot know, such as a move counter.
    fn adjust(&self, score: Score) -> Score {
        score
    }

    /// What a specialised solver would face here, in a game that has one.
    fn endgame(&self) -> Option<Endgame> {
        None
    }

    /// That solver: whether the value of this unfinished position reaches `beta`.
    fn probe<E: Evaluator<Self>>(&self, _beta: Score, _tools: Tools<E>) -> Result<Probed<Self>, Stopped> {
        Err(Stopped)
    }

    /// The bound to probe next, given the `known` ones and a guess or the last probe's result.
    fn next_probe(&self, _known: Window, guess: Score) -> Score {
        guess
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Endgame {
    /// The most moves that are left to play, passes apart.
    pub plies: usize,
    /// Roughly what solving it costs.
    pub nodes: f64,
}

/// A bound on the value, on the side of `beta` where the value lies, and a move that attains it if
/// it is a lower bound.
pub type Probed<G> = (Score, Option<<G as Game>::Move>);

/// What one thread of a specialised solver is lent.
pub struct Tools<'a, E> {
    /// Shared by the threads and kept between probes. It starts as zeros, aligned to a page.
    pub memory: &'a [AtomicU64],
    pub meter: Meter<'a>,
    /// It stands at the position that is being probed.
    pub evaluator: E,
    pub thread: usize,
    pub threads: usize,
}
