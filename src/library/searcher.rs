//! A search with typed positions and moves.

use std::fmt::Display;
use std::marker::PhantomData;
use std::time::Duration;

use super::adapter::Outside;
use super::learned::{self, Learned};
use super::rules::{Features, Outcome, Rules};
use crate::engine::{Blocking, Entry, Event, GameId, Limits};
use crate::model::{self, Depth, MAX_PLY};

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// After this many plies, up to 250.
    Depth(u32),
    /// After this many nodes, or playouts.
    Nodes(u64),
    /// After this long.
    Time(Duration),
    /// When the position's true value is proven, however long that takes.
    Solve,
}

/// A position's worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate in the unit of [`Rules::evaluate`], a final margin, or 0 for a draw. From `mcts`,
    /// the share of the playouts' points, from -1000 for none to 1000 for all.
    Value(i32),
    /// A forced win in this many plies.
    Win(u32),
    /// A forced loss in this many plies.
    Loss(u32),
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found<M> {
    /// The expected play, from the best move on. It is empty only if the game is over.
    pub line: Vec<M>,
    /// The worth of that line.
    pub score: Score,
    /// How the game ends with best play, if that was proven.
    pub proven: Option<Outcome>,
    /// The plies searched.
    pub depth: u32,
    /// The nodes searched.
    pub nodes: u64,
}

/// Why an option was refused, or a search failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn error(cause: impl Display) -> Error {
    Error(cause.to_string())
}

/// The engine, for one game. It keeps what it has learned from one search to the next.
pub struct Searcher<G> {
    engine: Blocking,
    game: PhantomData<G>,
}

impl<G: Rules> Searcher<G> {
    /// One thread, 64 MiB and the `auto` algorithm.
    ///
    /// # Errors
    ///
    /// If the system refuses a thread.
    pub fn new() -> Result<Self, Error> {
        Self::of(const { &[Entry::two_player::<Outside<G>>()] })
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
        learned::embedded::<G>().transpose().map_err(Error)?;
        Self::of(const { &[Entry::two_player::<Learned<G>>()] })
    }

    fn of(games: &'static [Entry]) -> Result<Self, Error> {
        let mut searcher = Self { engine: Blocking::new(GameId::first_of(games)).map_err(error)?, game: PhantomData };
        searcher.set_option("Move Overhead", "0")?;
        Ok(searcher)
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
        let words: Vec<_> = moves.iter().map(ToString::to_string).collect();
        self.engine.set_position(Some(&start.to_string()), &words.join(" ")).map_err(error)?;
        let mut fault = None;
        let answer = self.engine.search(limit.into_limits(), |event| {
            if let Event::Error(cause) = event {
                fault.get_or_insert(Error(cause));
            }
        });
        fault.map_or(Ok(()), Err)?;
        let best = answer.info.variations.first().ok_or_else(|| error("the search gave no line"))?;

        let mut position = start.clone();
        moves.iter().for_each(|&mv| position.play(mv));
        let read = |word: &String| {
            let named = position.moves().find(|mv| mv.to_string() == *word);
            let mv = named.ok_or_else(|| error("the rules give other moves to a position read from its text"))?;
            position.play(mv);
            Ok(mv)
        };
        let score = match best.score.plies_to_end() {
            Some(plies) if best.score.is_win() => Score::Win(plies as u32),
            Some(plies) => Score::Loss(plies as u32),
            None => Score::Value(best.score.0),
        };
        let proven = answer.proof.map(|outcome| match outcome {
            model::Outcome::Margin(lead) => Outcome::Margin(lead),
            outcome => outcome.choose([Outcome::Loss, Outcome::Draw, Outcome::Win]),
        });
        let line = best.moves.iter().map(read).collect::<Result<_, Error>>()?;
        Ok(Found { line, score, proven, depth: best.depth.unsigned_abs(), nodes: answer.info.nodes })
    }
}

impl Limit {
    fn into_limits(self) -> Limits {
        let none = Limits::default();
        match self {
            Self::Depth(plies) => Limits { depth: Some(plies.clamp(1, MAX_PLY as u32) as Depth), ..none },
            Self::Nodes(nodes) => Limits { nodes: Some(nodes), ..none },
            Self::Time(time) => Limits { move_time: Some(time), ..none },
            Self::Solve => Limits { solve: true, ..none },
        }
    }
}
