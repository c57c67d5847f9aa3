//! GTP, version 2. The engine keeps the board, and is told each move once.

use std::time::Duration;

use super::{Client, Opinion, Reply, refused, undeclared};
use crate::arena::fault::{ClientError, FaultKind};
use crate::arena::process::Process;
use crate::arena::spec::MoveLimits;
use crate::engine::{GameId, Limits, Position};
use crate::model::Player;
use crate::model::notation::quote;

const COLOURS: [&str; 2] = ["black", "white"];
const CLEAN_UP: &str = "kgs-genmove_cleanup";
const RULES: &str = "kgs-rules";
const OUR_OPTIONS: &str = "secateur-setoption";
const OUR_NODES: &str = "secateur-nodes";

pub struct Gtp<'a> {
    process: Process<'a>,
    commands: Vec<String>,
    /// The plies that the engine has on its board.
    known_plies: usize,
    is_cleaning_up: bool,
}

impl<'a> Gtp<'a> {
    pub fn new(process: Process<'a>) -> Self {
        Self { process, commands: Vec::new(), known_plies: 0, is_cleaning_up: false }
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// The text of a success, or of a failure.
    fn call(&mut self, command: &str) -> Result<Result<String, String>, ClientError> {
        self.process.send(command);
        let mut text = String::new();
        while !text.starts_with(['=', '?']) {
            text = self.process.line()?;
        }
        loop {
            match self.process.line()?.as_str() {
                "" if text.starts_with('=') => return Ok(Ok(text[1..].trim().into())),
                "" => return Ok(Err(text[1..].trim().into())),
                line => text.extend([" ", line]),
            }
        }
    }

    /// For a command without which no game can be played.
    fn demand(&mut self, command: &str) -> Result<String, ClientError> {
        self.call(command)?
            .map_err(|cause| ClientError::Refusal(format!("it answers '{command}' with {}", quote(&cause))))
    }

    /// For a command of the game, whose failure loses it.
    fn insist(&mut self, command: &str) -> Result<String, ClientError> {
        let fault = |cause: String| format!("it answered '{command}' with {}", quote(&cause));
        self.call(command)?.map_err(|cause| ClientError::Fault(FaultKind::IllegalMove, fault(cause)))
    }

    fn play(&mut self, player: Player, vertex: &str) -> Result<(), ClientError> {
        self.insist(&format!("play {} {vertex}", COLOURS[player.index()])).map(drop)
    }

    fn tell_moves(&mut self, board: &Position) -> Result<(), ClientError> {
        let news = board.plies().iter().skip(std::mem::replace(&mut self.known_plies, board.plies().len()));
        news.filter(|ply| !ply.is_implied).try_for_each(|ply| self.play(ply.player, &ply.text))
    }

    /// GTP counts whole seconds, but our own engine reads fractions too.
    /// The time is never given as 0, which would mean overtime or no limit.
    fn seconds(&self, time: Duration, round: fn(f64) -> f64) -> f64 {
        if self.knows(OUR_NODES) { time.as_millis().max(1) as f64 / 1000.0 } else { round(time.as_secs_f64()).max(1.0) }
    }
}

impl Client for Gtp<'_> {
    fn allow(&mut self, patience: Duration) {
        self.process.allow(patience);
    }

    fn greet(&mut self, game: GameId) -> Result<(), ClientError> {
        self.commands = self.call("list_commands")?.unwrap_or_default().split_whitespace().map(Into::into).collect();
        let start = Position::usual(game).ok();
        let setup = start.and_then(|board| board.gtp_setup());
        let setup = setup.ok_or_else(|| ClientError::Refusal(format!("GTP does not host {game}")))?;
        if self.knows("set_game") { self.demand(&format!("set_game {}", setup.game)).map(drop) } else { Ok(()) }
    }

    /// GTP has no options, so one is a command of the engine's own, and its value the arguments.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let command = match name {
            _ if self.knows(name) => format!("{name} {value}"),
            // Each game begins by naming its rules.
            _ if name.eq_ignore_ascii_case("Rules") && self.knows(RULES) => return Ok(()),
            _ if self.knows(OUR_OPTIONS) => format!("{OUR_OPTIONS} name {name} value {value}"),
            _ => return Err(undeclared(name)),
        };
        self.call(&command)?.map(drop).map_err(|cause| refused(name, value, &cause))
    }

    fn known_limits(&self) -> Vec<&'static str> {
        let needs = [("tc", "time_settings"), ("movetime", "time_settings"), ("nodes", OUR_NODES), ("depth", "level")];
        needs.into_iter().filter(|(_, command)| self.knows(command)).map(|(limit, _)| limit).collect()
    }

    fn new_game(&mut self, board: &Position, limits: &MoveLimits) -> Result<(), ClientError> {
        let setup =
            board.gtp_setup().ok_or(ClientError::Refusal("GTP cannot set up this opening's position".into()))?;
        (self.known_plies, self.is_cleaning_up) = (0, false);
        self.demand(&format!("boardsize {}", setup.size))?;
        self.demand("clear_board")?;
        if let Some(rules) = setup.rules.filter(|_| self.knows(RULES)) {
            self.demand(&format!("{RULES} {rules}"))?;
        }
        if let Some(komi) = setup.komi {
            self.demand(&format!("komi {komi}"))?;
        }
        let absolute = limits.clock.map(|clock| format!("{} 0 0", self.seconds(clock.base, f64::ceil)));
        let each_move = limits.fixed.move_time.map(|time| format!("0 {} 1", self.seconds(time, f64::ceil)));
        for (command, arguments) in [
            ("time_settings", absolute.or(each_move)),
            (OUR_NODES, limits.fixed.nodes.map(|nodes| nodes.to_string())),
            ("level", limits.fixed.depth.map(|depth| depth.to_string())),
        ] {
            if let Some(arguments) = arguments.filter(|_| self.knows(command)) {
                self.demand(&format!("{command} {arguments}"))?;
            }
        }
        setup.stones.iter().try_for_each(|(owner, vertex)| self.play(*owner, vertex))
    }

    fn catch_up(&mut self, board: &Position, limits: &Limits) -> Result<(), ClientError> {
        self.tell_moves(board)?;
        let mover = board.mover().index();
        if let Some(clock) = limits.clocks[mover].filter(|_| self.knows("time_left")) {
            // An engine that has no use for the time still has to keep to it.
            let _ = self.call(&format!("time_left {} {} 0", COLOURS[mover], self.seconds(clock, f64::floor)))?;
        }
        Ok(())
    }

    fn think(&mut self, board: &Position, _: &Limits) -> Result<Reply, ClientError> {
        let command = if self.is_cleaning_up { CLEAN_UP } else { "genmove" };
        let vertex = self.insist(&format!("{command} {}", COLOURS[board.mover().index()]))?;
        self.known_plies += 1;
        Ok(Reply { mv: Some(vertex).filter(|vertex| !vertex.eq_ignore_ascii_case("resign")), ..Reply::default() })
    }

    fn opinion(&mut self, board: &Position) -> Result<Opinion, ClientError> {
        self.tell_moves(board)?;
        let list = if self.knows("final_status_list") { self.call("final_status_list dead")?.ok() } else { None };
        let dead = list.map(|list| list.split_whitespace().map(str::to_ascii_lowercase).collect());
        Ok(Opinion::Removes { dead, can_clean_up: self.knows(CLEAN_UP) })
    }

    fn resume(&mut self, board: &Position) {
        (self.known_plies, self.is_cleaning_up) = (board.plies().len(), true);
    }
}
