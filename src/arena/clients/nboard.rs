//! NBoard, version 2. It sends each position as a GGF record, so it hosts the game that has those.

use std::time::Duration;

use super::{Client, Reply, hundredths, undeclared};
use crate::arena::fault::ClientError;
use crate::arena::process::Process;
use crate::arena::spec::MoveLimits;
use crate::engine::{GameId, Limits, Position};
use crate::model::Depth;
use crate::records::{GameRecord, RecordedMove, Syntax};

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
    fn allow(&mut self, patience: Duration) {
        self.process.allow(patience);
    }

    fn greet(&mut self, game: GameId) -> Result<(), ClientError> {
        if !Position::usual(game).is_ok_and(|board| board.game.conventions().syntax == Syntax::Ggf) {
            return Err(ClientError::Refusal(format!("NBoard does not host {game}")));
        }
        self.tell("nboard 2")
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        if name.eq_ignore_ascii_case("contempt") {
            self.tell(&format!("set contempt {value}"))
        } else {
            Err(undeclared(name))
        }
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

    fn catch_up(&mut self, board: &Position, limits: &Limits) -> Result<(), ClientError> {
        let mut record = GameRecord {
            players: ["black", "white"].map(Into::into),
            start: board.start(),
            moves: board.plies().iter().map(|ply| RecordedMove::new(&ply.text)).collect(),
            ..GameRecord::default()
        };
        // A GGF clock has whole seconds, so it is rounded up and the mover's last move charged the rest.
        if let Some(left) = limits.clocks[board.mover().index()] {
            let seconds = left.as_secs() + 1;
            record.tags.push(("Clock".into(), format!("{}:{:02}", seconds / 60, seconds % 60)));
            if let Some(last) = record.moves.iter_mut().nth_back(1) {
                last.time = Some(Duration::from_secs(seconds) - left);
            }
        }
        let game = board.write(&record).map_err(|error| ClientError::Refusal(error.to_string()))?;
        self.tell(&format!("set game {game}"))
    }

    fn think(&mut self, _: &Position, _: &Limits) -> Result<Reply, ClientError> {
        self.process.send("go");
        let answer = self.process.until("===", drop)?;
        // The specification has slashes between the fields, and its own example has spaces.
        let mut fields = answer.split(['/', ' ']);
        let mv = fields.next().unwrap_or_default().into();
        Ok(Reply { mv: Some(mv), score: fields.next().and_then(hundredths), depth: None })
    }
}
