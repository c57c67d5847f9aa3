//! Keeping the engine in step with the game as the controller has told it.

use crate::engine::{BackgroundEngine, EngineError};
use crate::games::go::{History, Rules};
use crate::model::{Notation, Player};

pub const PASS: &str = "pass";

/// The games that GTP can host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosted {
    Go,
    Othello,
}

impl Hosted {
    /// `reversi` is the name that the Quarry GUI once used for Othello.
    pub const ALL: [(&str, Self); 3] = [("go", Self::Go), ("othello", Self::Othello), ("reversi", Self::Othello)];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn by(engine: &BackgroundEngine) -> Option<Self> {
        [Self::Go, Self::Othello].into_iter().find(|game| game.name() == engine.game_id().name)
    }
}

pub fn hosts(game: &str) -> bool {
    Hosted::ALL.iter().any(|&(name, _)| name == game)
}

pub fn rules(engine: &BackgroundEngine) -> Rules {
    Rules::of(engine.style())
}

/// Brings the engine to the end of `history`.
pub fn replay(history: &History, engine: &mut BackgroundEngine) -> Result<(), EngineError> {
    let start = match Hosted::by(engine) {
        Some(Hosted::Go) => Some(history.start(rules(engine)).text(engine.style())),
        _ => None,
    };
    engine.set_position(start.as_deref(), "")?;
    history.moves.iter().try_for_each(|(player, vertex)| make(*player, vertex, engine).map(drop))
}

/// Returns false, and changes nothing, if the move is illegal.
pub fn play(
    history: &mut History,
    player: Player,
    vertex: &str,
    engine: &mut BackgroundEngine,
) -> Result<bool, EngineError> {
    let is_made = make(player, vertex, engine)?;
    if is_made {
        history.moves.push((player, vertex.into()));
    } else {
        engine.position_mut()?.restore_turn();
    }
    Ok(is_made)
}

/// Returns false if there is no move to take back.
pub fn undo(history: &mut History, engine: &mut BackgroundEngine) -> Result<bool, EngineError> {
    history.moves.pop().map_or(Ok(false), |_| replay(history, engine).map(|()| true))
}

/// A controller may go on passing when a game of Othello is over, and the engine is not told. In Go
/// play may always resume.
fn is_after_the_end(vertex: &str, engine: &BackgroundEngine) -> Result<bool, EngineError> {
    Ok(vertex == PASS && Hosted::by(engine) == Some(Hosted::Othello) && engine.position()?.result().is_some())
}

fn make(player: Player, vertex: &str, engine: &mut BackgroundEngine) -> Result<bool, EngineError> {
    engine.position_mut()?.give_turn(player);
    // Go has many rule sets, and the controller is the referee.
    if Hosted::by(engine) == Some(Hosted::Go) {
        return Ok(engine.position_mut()?.impose(vertex));
    }
    let is_made = engine.position_mut()?.play(vertex).is_ok();
    Ok(is_made || is_after_the_end(vertex, engine)?)
}
