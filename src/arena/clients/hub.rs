//! Hub, version 2.

use std::time::Duration;

use super::{Client, Reply, hundredths, undeclared};
use crate::arena::fault::ClientError;
use crate::arena::process::Process;
use crate::arena::spec::MoveLimits;
use crate::engine::{GameId, Limits, Position};
use crate::model::notation::quote;

pub struct Hub<'a> {
    process: Process<'a>,
    params: Vec<String>,
    /// Until then an engine need not answer `ping`.
    is_initialised: bool,
}

impl<'a> Hub<'a> {
    pub fn new(process: Process<'a>) -> Self {
        Self { process, params: Vec::new(), is_initialised: false }
    }

    /// Sends `lines` and waits for `answer`. An error before it is about a parameter.
    fn settle(&mut self, lines: &str, answer: &str) -> Result<(), ClientError> {
        let mut complaint = None;
        self.process.send(lines);
        self.process.until(answer, |line| {
            let message = line.strip_prefix("error").map(|rest| rest.trim().trim_start_matches("message="));
            complaint = complaint.take().or(message.map(|message| quote(message.trim_matches('"'))));
        })?;
        complaint.map_or(Ok(()), |cause| Err(ClientError::Refusal(format!("it refuses its options: {cause}"))))
    }
}

/// The value of `key=value`, where that is one word.
fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|word| Some(word.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"')))
}

impl Client for Hub<'_> {
    fn allow(&mut self, patience: Duration) {
        self.process.allow(patience);
    }

    fn greet(&mut self, game: GameId) -> Result<(), ClientError> {
        if !Position::usual(game).is_ok_and(|board| board.hub_position().is_some()) {
            return Err(ClientError::Refusal(format!("Hub does not host {game}")));
        }
        self.process.send("hub");
        let declared = |line: &str| value(line.strip_prefix("param ")?, "name").map(String::from);
        self.process.until("wait", |line| self.params.extend(declared(&line))).map(drop)
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        // Hub's names are in lower case with dashes: `eval-file` for `EvalFile`.
        let bare = |name: &str| name.replace(['-', ' '], "").to_ascii_lowercase();
        let name = self.params.iter().find(|known| bare(known) == bare(name)).ok_or_else(|| undeclared(name))?;
        let is_word = !value.is_empty() && !value.contains([' ', '=']);
        let mark = if is_word { "" } else { "\"" };
        self.process.send(format!("set-param name={name} value={mark}{value}{mark}"));
        if self.is_initialised { self.settle("ping", "pong") } else { Ok(()) }
    }

    fn initialise(&mut self) -> Result<(), ClientError> {
        self.is_initialised = true;
        self.settle("init", "ready")
    }

    fn known_limits(&self) -> Vec<&'static str> {
        vec!["tc", "movetime", "nodes", "depth"]
    }

    fn new_game(&mut self, _: &Position, _: &MoveLimits) -> Result<(), ClientError> {
        self.process.send("new-game\nping");
        self.process.until("pong", drop).map(drop)
    }

    fn think(&mut self, board: &Position, limits: &Limits) -> Result<Reply, ClientError> {
        let (mover, mut level) = (board.mover().index(), Vec::new());
        level.extend(limits.depth.map(|depth| format!("depth={depth}")));
        level.extend(limits.nodes.map(|nodes| format!("nodes={nodes}")));
        level.extend(limits.move_time.map(|time| format!("move-time={:.3}", time.as_secs_f64())));
        if let Some(clock) = limits.clocks[mover] {
            // The engine adds the increment before its move, and our clock already holds it.
            let increment = limits.increments[mover].min(clock);
            level.push(format!("time={:.3} inc={:.3}", (clock - increment).as_secs_f64(), increment.as_secs_f64()));
        }
        let start = board.hub_position().unwrap_or_default();
        let moves = if board.plies().is_empty() { String::new() } else { format!(" moves=\"{}\"", board.move_list()) };
        self.process.send(format!("pos pos={start}{moves}\nlevel {}\ngo think", level.join(" ")));
        let mut reply = Reply::default();
        let answer = self.process.until("done", |line| {
            if let Some(score) = line.strip_prefix("info ").and_then(|info| value(info, "score")) {
                (reply.score, reply.depth) =
                    (hundredths(score), value(&line, "depth").and_then(|word| word.parse().ok()));
            }
        })?;
        Ok(Reply { mv: Some(value(&answer, "move").unwrap_or_default().into()), ..reply })
    }
}
