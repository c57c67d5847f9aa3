//! Searching the built-in games.

use std::sync::{Arc, mpsc};

use parking_lot::Mutex;

use super::found::{Error, Found, Limit, Score, error};
use super::position::Position;
use super::rules::Outcome;
use crate::built_in;
use crate::engine::{self, GameId, Info, Variation};
use crate::runtime::{Control, on_search_thread};

/// The engine for one built-in game. It keeps what it has learned from one search to the next.
///
/// ```
/// use secateur::{Engine, Limit, Position, Score};
///
/// let position = Position::parse("chess", "k7/8/2K5/8/8/8/8/1R6 w")?;
/// let mut engine = Engine::new("chess")?;
/// engine.set_option("Hash", "16")?;
/// let found = engine.search(&position, Limit::Depth(8), |lines| println!("{:?}", lines[0].score))?;
/// assert_eq!((found.line[0].as_str(), found.score), ("c6c7", Score::Win(3)));
/// # Ok::<(), secateur::Error>(())
/// ```
pub struct Engine {
    engine: engine::Engine,
    stop: StopHandle,
}

/// Stops an [`Engine`]'s search from another thread, or from its progress callback.
///
/// ```
/// use secateur::{Engine, Limit, Position};
///
/// let mut engine = Engine::new("othello")?;
/// let stop = engine.stop_handle();
/// let found = engine.search(&Position::start("othello")?, Limit::Infinite, |lines| {
///     if lines[0].depth == 6 {
///         stop.stop();
///     }
/// })?;
/// assert!(found.depth >= 6);
/// # Ok::<(), secateur::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Mutex<Option<Arc<Control>>>>);

impl StopHandle {
    /// Ends the search that is running, which then returns its best line so far. A later search is not affected.
    pub fn stop(&self) {
        self.0.lock().iter().for_each(|control| control.stop());
    }
}

/// An engine that keeps no time back, since no GUI is waiting for its moves.
pub fn quiet_engine(game: GameId) -> Result<engine::Engine, Error> {
    let mut engine = engine::Engine::new(game);
    engine.set_option("Move Overhead", "0").map_err(error)?;
    Ok(engine)
}

impl Engine {
    /// An engine for `game`, such as `"chess"`, with one thread, 64 MiB and the `auto` algorithm.
    ///
    /// # Errors
    ///
    /// If this build has no such game.
    pub fn new(game: &str) -> Result<Self, Error> {
        let game = built_in::PROGRAM.default_game().find(game).map_err(error)?;
        Ok(Self { engine: quiet_engine(game)?, stop: StopHandle::default() })
    }

    /// Sets an option of the protocol, such as `Threads`, `Hash`, `MultiPV` or `Algorithm`.
    ///
    /// # Errors
    ///
    /// If there is no such option, or it does not take that value.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.engine.set_option(name, value).map_err(error)
    }

    /// A handle that can stop any later search of this engine.
    pub fn stop_handle(&self) -> StopHandle {
        self.stop.clone()
    }

    /// Searches `position`. After each iteration, `progress` is shown the best lines so far, the best one first.
    ///
    /// # Errors
    ///
    /// If the position belongs to another game, or the memory cannot be had.
    pub fn search(
        &mut self,
        position: &Position,
        limit: Limit,
        mut progress: impl FnMut(&[Found<String>]),
    ) -> Result<Found<String>, Error> {
        self.run(position, limit, &mut progress)
    }

    fn run(
        &mut self,
        Position(position): &Position,
        limit: Limit,
        progress: &mut dyn FnMut(&[Found<String>]),
    ) -> Result<Found<String>, Error> {
        let (engine, limits) = (&mut self.engine, limit.into_limits());
        if position.game != engine.game_id() {
            return Err(error(format!(
                "the engine plays {}, and the position is one of {}",
                engine.game_id(),
                position.game
            )));
        }
        // The moves are written as the position writes them, but the option `Rules` says how the game is counted.
        let rule_set = Some(engine.style()).filter(|style| style.is_rule_set());
        engine.copy_position(position);
        rule_set.into_iter().for_each(|style| engine.use_style(style));
        let control = Arc::new(engine.control(&limits));
        *self.stop.0.lock() = Some(Arc::clone(&control));

        // The caller's stack may be too small for a search, and its callback may not be able to leave its thread.
        let (sender, infos) = mpsc::channel();
        let search = move || engine.search_with(&limits, &control, &|info| drop(sender.send(info)));
        let report = || {
            let _stop_if_the_callback_panics = StopOnDrop(&self.stop);
            infos.iter().map(|info| lines(&info)).filter(|lines| !lines.is_empty()).for_each(|lines| progress(&lines));
        };
        let mut answer = on_search_thread(search, report).map_err(error)?;
        answer.errors.pop().map_or(Ok(()), |cause| Err(error(cause)))?;
        // A puzzle that has no solution has no line.
        let none = Found { line: Vec::new(), score: Score::Loss(0), proven: None, depth: 0, nodes: answer.info.nodes };
        Ok(Found { proven: answer.proof.map(Outcome::of), ..lines(&answer.info).into_iter().next().unwrap_or(none) })
    }
}

struct StopOnDrop<'a>(&'a StopHandle);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

fn lines(info: &Info) -> Vec<Found<String>> {
    let found = |line: &Variation| Found {
        line: line.moves.clone(),
        score: if line.is_solution { Score::Win(line.moves.len() as u32) } else { Score::of(line.score) },
        proven: None,
        depth: line.depth.unsigned_abs(),
        nodes: info.nodes,
    };
    info.variations.iter().map(found).collect()
}
