//! The client for NBoard, version 2. Each position is sent as a GGF record, so the game's records must be GGF.

use std::time::Duration;

use super::{Client, Reply, undeclared};
use crate::arena::fault::ClientError;
use crate::arena::process::Process;
use crate::arena::spec::MoveLimits;
use crate::engine::{GameId, Limits, Position};
use crate::model::Depth;
use crate::records::{GameRecord, Syntax, sgf};

/// The dialect requires a depth, and some engines play by nothing else.
const DEFAULT_DEPTH: Depth = 12;

pub struct NBoard<'a> {
    process: Process<'a>,
    pings: u32,
    /// Some engines load their book again whenever they are told a depth.
    has_depth: bool,
}

impl<'a> NBoard<'a> {
    pub fn new(process: Process<'a>) -> Self {
        Self { process, pings: 0, has_depth: false }
    }

    /// Sends `line`, and waits until the engine has dealt with it.
    fn tell(&mut self, line: &str) -> Result<(), ClientError> {
        self.pings += 1;
        self.process.send(format!("{}\nping {}", line.trim_end(), self.pings));
        self.process.until("pong", drop).map(drop)
    }
}

impl Client for NBoard<'_> {
    fn set_timeout(&mut self, timeout: Duration) {
        self.process.set_timeout(timeout);
    }

    fn handshake(&mut self, game: GameId) -> Result<(), ClientError> {
        if game.conventions().syntax != Syntax::Ggf {
            return Err(ClientError::Refusal(format!("NBoard does not host {game}")));
        }
        self.tell("nboard 2")
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let is_known = name.eq_ignore_ascii_case("contempt");
        if is_known { self.tell(&format!("set contempt {value}")) } else { Err(undeclared(name)) }
    }

    fn known_limits(&self) -> Vec<&'static str> {
        vec!["tc", "depth"]
    }

    fn new_game(&mut self, _: &Position, limits: &MoveLimits) -> Result<(), ClientError> {
        if std::mem::replace(&mut self.has_depth, true) {
            return Ok(());
        }
        self.tell(&format!("set depth {}", limits.fixed.depth.unwrap_or(DEFAULT_DEPTH)))
    }

    fn prepare_move(&mut self, position: &Position, limits: &Limits) -> Result<(), ClientError> {
        let mut record = GameRecord { players: ["black", "white"].map(Into::into), ..position.record() };
        // A GGF clock has whole seconds, so it is rounded up, and the mover's last move is charged the difference.
        if let Some(left) = limits.clocks[position.mover().index()] {
            let seconds = left.as_secs() + 1;
            record.tags.push(("Clock".into(), format!("{}:{:02}", seconds / 60, seconds % 60)));
            if let Some(last) = record.moves.iter_mut().nth_back(1) {
                last.time = Some(Duration::from_secs(seconds) - left);
            }
        }
        let game = position.write(&record).map_err(|error| ClientError::Refusal(error.to_string()))?;
        self.tell(&format!("set game {game}"))
    }

    fn think(&mut self, _: &Position, _: &Limits) -> Result<Reply, ClientError> {
        self.process.send("go");
        let answer = self.process.until("===", drop)?;
        // The specification has slashes between the fields, and its own example has spaces.
        let mv = sgf::ggf_move(&answer.replace(' ', "/"));
        Ok(Reply { mv: Some(mv.text), score: mv.score, ..Reply::default() })
    }
}
