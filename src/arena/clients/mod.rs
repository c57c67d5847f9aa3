//! The referee's side of each dialect. A client only translates: the rules are the board's.

mod gtp;
mod hub;
mod in_process;
mod nboard;
mod uci;

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::fault::ClientError;
use super::process::Process;
use super::spec::{Dialect, Launch, MoveLimits};
use crate::engine::{Engine, GameId, Limits, Position};
use crate::model::notation::quote;
use crate::model::{Depth, Score};

/// What an engine answers when it is asked to move.
#[derive(Default)]
pub struct Reply {
    /// None if it resigns.
    pub mv: Option<String>,
    pub score: Option<Score>,
    pub depth: Option<Depth>,
}

/// How an engine sees a game that has ended in passes.
pub enum Opinion {
    /// It plays by our rules, in which every stone left on the board is alive.
    AllAlive,
    /// It expects dead stones to be taken off. It may be able to list them, and to capture them instead.
    Removes { dead: Option<Vec<String>>, can_clean_up: bool },
}

pub trait Client {
    /// Gives the requests that follow this long in all.
    fn allow(&mut self, patience: Duration);

    fn greet(&mut self, game: GameId) -> Result<(), ClientError>;

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError>;

    /// Follows the first options.
    fn initialise(&mut self) -> Result<(), ClientError> {
        Ok(())
    }

    /// The limits that this engine can be told, by their flags' names.
    fn known_limits(&self) -> Vec<&'static str> {
        vec!["tc", "movetime", "nodes", "depth", "mate", "solve"]
    }

    fn new_game(&mut self, board: &Position, limits: &MoveLimits) -> Result<(), ClientError>;

    /// Tells the engine what it need not be on the clock for.
    fn catch_up(&mut self, _board: &Position, _limits: &Limits) -> Result<(), ClientError> {
        Ok(())
    }

    fn think(&mut self, board: &Position, limits: &Limits) -> Result<Reply, ClientError>;

    fn opinion(&mut self, _board: &Position) -> Result<Opinion, ClientError> {
        Ok(Opinion::AllAlive)
    }

    /// Play goes on from `board`, until the dead stones are captured.
    fn resume(&mut self, _board: &Position) {}
}

pub fn launch<'a>(launch: &Launch, game: GameId, stop: &'a AtomicBool) -> io::Result<Box<dyn Client + 'a>> {
    let Launch::Process { command, dir, dialect } = launch else {
        return Ok(Box::new(in_process::InProcess(Engine::new(game))));
    };
    let dir = dir.as_deref();
    if let Some(dir) = dir.filter(|dir| !dir.is_dir()) {
        return Err(io::Error::other(format!("{} is not a folder", dir.display())));
    }
    let process = match command.split_first() {
        Some((program, arguments)) => Process::spawn(&locate(program, dir)?, arguments, dir, stop)?,
        None => {
            let arguments = ["--game", game.name, "--protocol", dialect.name()].map(String::from);
            Process::spawn(&std::env::current_exe()?, &arguments, dir, stop)?
        }
    };
    Ok(match dialect {
        Dialect::Uci | Dialect::Ugi => Box::new(uci::Uci::new(process, *dialect)),
        Dialect::Gtp => Box::new(gtp::Gtp::new(process)),
        Dialect::NBoard => Box::new(nboard::NBoard::new(process)),
        Dialect::Hub => Box::new(hub::Hub::new(process)),
    })
}

/// Systems differ on where a relative program is when the folder changes, so it is settled here: in
/// the engine's folder, then in ours, and for a bare name on the `PATH`.
fn locate(program: &str, dir: Option<&Path>) -> io::Result<PathBuf> {
    match dir.map(|dir| dir.join(program)).filter(|path| path.is_file()) {
        Some(path) => path::absolute(path),
        None if program.contains(path::is_separator) => path::absolute(program),
        None => Ok(program.into()),
    }
}

fn undeclared(name: &str) -> ClientError {
    ClientError::Refusal(format!("it has no option {}", quote(name)))
}

fn refused(name: &str, value: &str, cause: &str) -> ClientError {
    ClientError::Refusal(format!("it refuses {} for {name}: {}", quote(value), cause.replace(char::is_control, " ")))
}

/// A score that a dialect gives in whole men or discs.
fn hundredths(word: &str) -> Option<Score> {
    word.parse().ok().map(|score: f64| Score::estimate((100.0 * score).round() as i32))
}
