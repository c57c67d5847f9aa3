//! Searching a game of one's own, with its own types for positions and moves.

use super::adapter::{ByRules, Outside, OutsideMove};
use super::engine::quiet_engine;
use super::found::{Error, Found, Limit, Score, error};
use super::learned::{self, NetworkIfAny};
use super::rules::{Features, Outcome, Rules};
use crate::engine::{Engine, Entry, GameId, GameState, Limits, MoveFilter};
use crate::model::{Evaluator, Game, NotationError};
use crate::network::FromWeights;
use crate::runtime::on_search_thread;

type Search<G> = fn(&Engine, &G, &[<G as Rules>::Move], &Limits) -> Result<Found<<G as Rules>::Move>, Error>;

/// The engine, for one game. It keeps what it has learned from one search to the next.
pub struct Searcher<G: Rules> {
    engine: Engine,
    /// The search, compiled for the evaluator that was chosen.
    search: Search<G>,
}

impl<G: Rules> Searcher<G> {
    /// One thread, 64 MiB and the `auto` algorithm.
    ///
    /// # Errors
    ///
    /// None at present.
    pub fn new() -> Result<Self, Error> {
        Self::of::<ByRules>()
    }

    /// Like [`Searcher::new`], but it evaluates by [`Features::NETWORK`] or by the option `EvalFile`.
    ///
    /// # Errors
    ///
    /// Also if that is no network for this game.
    pub fn with_features() -> Result<Self, Error>
    where
        G: Features,
    {
        learned::embedded::<G>().transpose().map_err(error)?;
        Self::of::<NetworkIfAny<G>>()
    }

    fn of<E: Evaluator<Outside<G, E>> + FromWeights>() -> Result<Self, Error> {
        let game = GameId::first_of(const { &[Entry::two_player::<Outside<G, E>>()] });
        Ok(Self { engine: quiet_engine(game)?, search: search::<G, E> })
    }

    /// Sets an option of the protocol, such as `Algorithm`, `Threads` or `Hash`.
    ///
    /// # Errors
    ///
    /// If there is no such option, or it does not take that value.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.engine.set_option(name, value).map_err(error)
    }

    /// Searches `position`.
    ///
    /// # Errors
    ///
    /// If the memory cannot be had, or the rules break their contract.
    pub fn search(&mut self, position: &G, limit: Limit) -> Result<Found<G::Move>, Error> {
        self.search_after(position, &[], limit)
    }

    /// Searches the position that `moves` lead to, knowing which positions would be repetitions.
    ///
    /// # Errors
    ///
    /// Also if a move is illegal.
    pub fn search_after(&mut self, start: &G, moves: &[G::Move], limit: Limit) -> Result<Found<G::Move>, Error> {
        let (engine, search) = (&self.engine, self.search);
        on_search_thread(|| search(engine, start, moves, &limit.into_limits()), || ()).map_err(error)?
    }
}

fn search<G: Rules, E: Evaluator<Outside<G, E>> + FromWeights>(
    engine: &Engine,
    start: &G,
    moves: &[G::Move],
    limits: &Limits,
) -> Result<Found<G::Move>, Error> {
    let mut state = GameState::new(Outside::<G, E>::new(start.clone()));
    for &mv in moves {
        if !state.position.moves().contains(&OutsideMove(mv)) {
            return Err(error(NotationError::IllegalMove(mv.to_string())));
        }
        state.play(OutsideMove(mv));
    }
    if engine.options().algorithm.is_for_puzzles() {
        return Err(error("dfs and bfs are for puzzles"));
    }
    let control = engine.control(limits);
    let mut found =
        engine.session.lock().search(&state, (limits, &MoveFilter::NONE), engine.options(), &control, &|_| ());
    found.errors.pop().map_or(Ok(()), |cause| Err(error(cause)))?;
    let best = state.tidy(&found.lines[0]);
    Ok(Found {
        line: best.moves.iter().map(|mv| mv.0).collect(),
        score: Score::of(best.score),
        proven: found.proof.map(Outcome::of),
        depth: best.depth.unsigned_abs(),
        nodes: control.nodes(),
    })
}
