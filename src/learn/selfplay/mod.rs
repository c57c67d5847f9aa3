//! Games of the engine against itself.

mod book;
pub mod file;
mod opening;
mod output;

use std::io;

use parking_lot::Mutex;

use crate::arena::{Adjudication, Adjudicator};
use crate::engine::{GameState, Learnable, Limits, MoveFilter, Options, Session};
use crate::model::{Features, Move, Outcome, Random, for_player};
use crate::network::Weights;
use crate::runtime::Control;
use crate::search::{Line, SolverUse};
use crate::solver::Endgame;
pub use book::OpeningBook;
use file::{LONGEST_GAME, ScoredGame};
use opening::Opening;
pub use output::{AfterGame, Output};

/// One MiB is ample for a few thousand nodes a move, and small enough to stay in the cache.
pub const DEFAULT_HASH: usize = 1;
/// A search is cut off at this many times its allowance of nodes.
const NODE_OVERRUN: u64 = 20;
/// An ending is solved once that costs at most this many moves' allowances. The solver's nodes are
/// cheap, its estimate is generous, and one proof labels all the rest of the game.
const SOLVING_ALLOWANCES: f64 = 600.0;
/// One game may reject this many openings. The next is played whatever it is, so that a small game
/// or a strict filter cannot stall the run.
const MOST_REDRAWS: u64 = 200;
/// Of games that are to be cut short, one in this many is played out, because the WDL model is fitted to results.
const PLAYED_OUT_ONE_IN: usize = 32;
/// A short game that is won before its cut is given this final score, in logits.
const CERTAIN: i32 = 16;

/// Scores that shape a game, in logits.
struct Thresholds {
    /// An opening that scores beyond this is rejected.
    opening: Option<i32>,
    /// A game that keeps scoring beyond this is adjudicated as won.
    winning: i32,
}

impl Thresholds {
    fn of<G: Features>(opens_with_captures: bool) -> Self {
        if opens_with_captures {
            // These admit the dead draws that a network takes for wins, which it has most to learn from.
            Self { opening: Some(4), winning: 8 }
        } else if G::CAPTURE_OPENING_PERCENT > 0 {
            // Lopsided positions teach little, and the games that open with captures have enough of them.
            Self { opening: Some(2), winning: 4 }
        } else {
            // A decided game still teaches a margin.
            Self { opening: (!G::ENDS_IN_MARGIN).then_some(3), winning: 8 }
        }
    }

    /// A game that ends in a margin is never adjudicated, because only its end tells the margin.
    fn adjudication<G: Features>(&self) -> Adjudication {
        let [win, draw] =
            [(self.winning * G::SCALE, 6), (G::SCALE / 25, 14)].map(|rule| (!G::ENDS_IN_MARGIN).then_some(rule));
        Adjudication { win, draw, earliest_draw: 83, skips_reversals: true }
    }
}

pub struct SelfPlay<'a> {
    /// Without weights, the game's embedded ones are used.
    pub weights: Option<Weights>,
    /// If the book is empty, the openings are random.
    pub book: &'a OpeningBook,
    pub seed: u64,
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    /// An opening that scores beyond this for either side is drawn again.
    pub max_lead: Option<i32>,
    /// Games are cut short after this many scored moves. A game that ends in a margin must not be cut.
    pub plies: Option<usize>,
    /// Each thread has a hash table of this many MiB.
    pub hash: usize,
    pub threads: usize,
}

impl SelfPlay<'_> {
    /// See [`Output::add_games`].
    pub fn run<G: Learnable>(&self, output: &mut Output, games: u64, after_game: AfterGame) -> io::Result<()> {
        let session = || {
            let mut session = Session::new(self.hash);
            session.use_weights(self.weights.clone());
            session
        };
        let play = |session: &mut Session, number, output: &Mutex<&mut Output>| {
            session.store.clear();
            self.play::<G>(&mut Random::stream(self.seed, number), output, session).map(Some)
        };
        output.add_games(games, self.threads, session, play, after_game)
    }

    fn play<G: Learnable>(
        &self,
        random: &mut Random,
        output: &Mutex<&mut Output>,
        session: &mut Session,
    ) -> io::Result<ScoredGame> {
        let mut redraws = 0;
        let opens_with_captures = G::CAPTURE_OPENING_PERCENT > 0 && random.below(100) < G::CAPTURE_OPENING_PERCENT;
        let thresholds = Thresholds::of::<G>(opens_with_captures);
        let max_lead = self.max_lead.or(thresholds.opening.map(|lead| lead * G::SCALE));
        let (mut state, opening, mut line) = loop {
            let Opening { position, path, codes: opening } =
                Opening::<G>::random(self.book, opens_with_captures, redraws, random);
            let state = GameState { position, path };
            let line = self.think(&state, session)?;
            let is_last = redraws == MOST_REDRAWS;
            let is_level = max_lead.is_none_or(|most| line.score.0.abs() <= most);
            let is_new = (is_level || is_last) && output.lock().claim(state.position.key(), is_last);
            if is_new || is_last {
                break (state, opening, line);
            }
            redraws += 1;
        };
        let cut = self.plies.filter(|_| random.below(PLAYED_OUT_ONE_IN) > 0);
        let mut moves = Vec::new();
        let mut adjudicator = Adjudicator::new(thresholds.adjudication::<G>());
        let outcome = loop {
            moves.push((line.moves[0].code(), line.score));
            let score = for_player(state.position.mover(), line.score);
            let too_long = (moves.len() >= LONGEST_GAME).then_some(Outcome::Draw);
            if let Some(outcome) = adjudicator.rule(Some(score)).or(too_long) {
                break outcome;
            }
            if cut == Some(moves.len()) {
                break Outcome::Margin(score.0);
            }
            state.play(line.moves[0]);
            let GameState { position, path } = &state;
            let from_tablebase =
                || Some([Outcome::Loss, Outcome::Draw, Outcome::Win][(G::TABLEBASE?.result(position)? + 1) as usize]);
            if let Some(outcome) = path.outcome(position).or_else(from_tablebase) {
                break for_player(position.mover(), outcome);
            }
            line = if line.is_proven && line.moves.len() > 1 {
                Line::proven(line.depth, (-line.score).seen_from_node(1), line.moves.split_off(1))
            } else {
                self.think(&state, session)?
            };
        };
        let outcome = match outcome {
            // Results of only those games that end before their cut would bias the WDL model.
            Outcome::Win | Outcome::Draw | Outcome::Loss if cut.is_some() => {
                Outcome::Margin(outcome.sign() * CERTAIN * G::SCALE)
            }
            _ => outcome,
        };
        Ok(ScoredGame { outcome, opening, moves })
    }

    fn think<G: Learnable>(&self, state: &GameState<G>, session: &mut Session) -> io::Result<Line<G::Move>> {
        let is_solvable = |endgame: Endgame| endgame.nodes <= SOLVING_ALLOWANCES * self.nodes as f64;
        let (solver, soft_nodes) = match state.position.endgame().is_some_and(is_solvable) {
            true => (SolverUse::Always, None),
            false => (SolverUse::Never, Some(self.nodes)),
        };
        let control = Control::new(soft_nodes.map(|nodes| nodes.saturating_mul(NODE_OVERRUN)), None);
        let (limits, options) =
            (Limits { solver, soft_nodes, ..Limits::default() }, Options { uses_book: false, ..Options::default() });
        let mut found = session.search(state, (&limits, &MoveFilter::NONE), &options, &control, &|_| ());
        found.errors.pop().map_or_else(|| Ok(found.lines.swap_remove(0)), |cause| Err(io::Error::other(cause)))
    }
}
