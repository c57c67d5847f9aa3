//! The client for UCI, and for UGI, which differs from it in a few words.

use std::time::Duration;

use super::{Client, PONDER, Reply, SEARCH_LIMITS, refused, undeclared};
use crate::arena::fault::ClientError;
use crate::arena::process::Process;
use crate::arena::spec::{MoveLimits, ProtocolKind};
use crate::engine::{GameId, Limits, Position};
use crate::model::{MAX_PLY, Score, Style};

pub struct Uci<'a> {
    process: Process<'a>,
    protocol: ProtocolKind,
    /// Each option is kept as its name and the text that follows `type` in its declaration.
    options: Vec<(String, String)>,
    /// The engine is still set to this style, from its last game.
    style: Style,
}

impl<'a> Uci<'a> {
    pub fn new(process: Process<'a>, protocol: ProtocolKind) -> Self {
        Self { process, protocol, options: Vec::new(), style: Style::PLAIN }
    }

    fn declaration(&self, wanted: &str) -> Option<&(String, String)> {
        self.options.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))
    }

    fn go(&self, limits: &Limits) -> String {
        let players = if self.protocol == ProtocolKind::Ugi { ["p1", "p2"] } else { ["w", "b"] };
        let mut words = vec![if limits.ponder { "go ponder" } else { "go" }.to_owned()];
        for ((player, clock), increment) in players.iter().zip(limits.clocks).zip(limits.increments) {
            // Some engines take a clock of 0 for none.
            words.extend(clock.map(|clock| format!("{player}time {}", clock.as_millis().max(1))));
            words.extend(clock.map(|_| format!("{player}inc {}", increment.as_millis())));
        }
        words.extend(limits.moves_to_go.map(|moves| format!("movestogo {moves}")));
        words.extend(limits.move_time.map(|time| format!("movetime {}", time.as_millis())));
        words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
        words.extend(limits.depth.map(|depth| format!("depth {depth}")));
        words.extend(limits.mate.map(|moves| format!("mate {moves}")));
        words.extend(limits.solve.then(|| "solve".into()));
        words.join(" ")
    }

    fn start_search(&mut self, position: &Position, limits: &Limits) {
        let start = position.start().map_or("startpos".into(), |text| format!("fen {text}"));
        let gap = if position.plies().is_empty() { "" } else { " moves " };
        self.process.send(format!("position {start}{gap}{}\n{}", position.move_list(), self.go(limits)));
    }

    fn reply(&mut self, position: &Position) -> Result<Reply, ClientError> {
        let mut info = String::new();
        let answer = self.process.until("bestmove", |line| {
            let is_search = line.starts_with("info") && !line.starts_with("info string");
            let is_bound = || line.contains(" lowerbound") || line.contains(" upperbound");
            let is_best_line = || after(&line, "multipv").is_none_or(|rank| rank == "1");
            if is_search && line.contains(" score ") && is_best_line() && !is_bound() {
                info = line;
            }
        })?;
        let mv = answer.split_whitespace().next().unwrap_or_default();
        // The null move is the only way to pass that these dialects define.
        let mv = if mv == "0000" && position.legal_moves().iter().any(|legal| legal == "pass") { "pass" } else { mv };
        let depth = after(&info, "depth").and_then(|depth| depth.parse().ok());
        Ok(Reply {
            mv: Some(mv.into()),
            expected: after(&answer, "ponder").map(Into::into),
            score: score(&info),
            depth,
        })
    }
}

/// Returns the word after `key`.
fn after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|&word| word != key).nth(1)
}

/// Checks a value against its option's declaration, because most engines ignore a bad value silently.
fn check_value(kind: &str, value: &str) -> Option<String> {
    let is_among = |choices: &[&str]| choices.iter().any(|choice| choice.trim().eq_ignore_ascii_case(value));
    match kind.split(' ').next()? {
        "check" => (!is_among(&["true", "false"])).then(|| "it takes true or false".into()),
        "combo" => {
            let choices: Vec<_> = kind.split(" var ").skip(1).collect();
            (!choices.is_empty() && !is_among(&choices)).then(|| format!("it takes {}", choices.join(", ")))
        }
        "spin" => {
            let (min, max): (i128, i128) = (after(kind, "min")?.parse().ok()?, after(kind, "max")?.parse().ok()?);
            let fits = value.parse().is_ok_and(|number| (min..=max).contains(&number));
            (!fits).then(|| format!("it takes a whole number from {min} to {max}"))
        }
        _ => None,
    }
}

fn score(info: &str) -> Option<Score> {
    let number = |key| after(info, key)?.parse::<i32>().ok();
    let mate = |moves: i32| {
        let plies = 2 * (moves.unsigned_abs() as usize).min(MAX_PLY);
        if moves > 0 { Score::win_at(plies - 1) } else { Score::loss_at(plies) }
    };
    number("cp").map(Score::estimate).or_else(|| number("mate").map(mate))
}

impl Client for Uci<'_> {
    fn set_timeout(&mut self, timeout: Duration) {
        self.process.set_timeout(timeout);
    }

    fn handshake(&mut self, game: GameId) -> Result<(), ClientError> {
        self.process.send(self.protocol.name());
        self.process.until(&format!("{}ok", self.protocol.name()), |line| {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            let declared = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            self.options.extend(declared.map(|(name, kind)| (name.into(), kind.into())));
        })?;
        if self.declaration("Game").is_some() { self.set_option("Game", game.name) } else { Ok(()) }
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let (name, kind) = self.declaration(name).cloned().ok_or_else(|| undeclared(name))?;
        let mut complaint = check_value(&kind, value);
        if complaint.is_none() {
            let setting = if kind == "button" { String::new() } else { format!(" value {value}") };
            self.process.send(format!("setoption name {name}{setting}\nisready"));
            self.process.until("readyok", |line| {
                let text = line.trim_start_matches("info string ");
                if text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("error")) {
                    complaint.get_or_insert(text[5..].trim_start_matches([':', ' ']).into());
                }
            })?;
        }
        complaint.map_or(Ok(()), |cause| Err(refused(&name, value, &cause)))
    }

    fn known_limits(&self) -> Vec<&'static str> {
        // UGI's `bestmove` has no room for the expected reply.
        let ponders = self.protocol == ProtocolKind::Uci && self.declaration("Ponder").is_some();
        SEARCH_LIMITS.into_iter().chain(ponders.then_some(PONDER)).collect()
    }

    fn new_game(&mut self, position: &Position, _: &MoveLimits) -> Result<(), ClientError> {
        match (std::mem::replace(&mut self.style, position.style()), position.style()) {
            (old, new) if old == new => {}
            (old, Style::PLAIN) => self.set_option(old.option, old.default)?,
            (_, new) => self.set_option(new.option, new.value)?,
        }
        self.process.send(format!("{}newgame\nisready", self.protocol.name()));
        self.process.until("readyok", drop).map(drop)
    }

    fn think(&mut self, position: &Position, limits: &Limits) -> Result<Reply, ClientError> {
        self.start_search(position, limits);
        self.reply(position)
    }

    fn allow_pondering(&mut self) -> Result<(), ClientError> {
        if self.declaration("Ponder").is_some() { self.set_option("Ponder", "true") } else { Ok(()) }
    }

    fn ponder(&mut self, position: &Position, limits: &Limits) {
        self.start_search(position, limits);
    }

    fn ponder_hit(&mut self, position: &Position) -> Result<Reply, ClientError> {
        self.process.send("ponderhit");
        self.reply(position)
    }

    fn stop_pondering(&mut self) -> Result<(), ClientError> {
        self.process.send("stop");
        self.process.until("bestmove", drop).map(drop)
    }
}
