//! The client for GTP, version 2. The engine keeps the board, and is told each move once.

use std::time::Duration;

use super::{Client, FinalStatus, MOVES_TO_GO, Reply, refused};
use crate::arena::fault::{ClientError, FaultKind};
use crate::arena::process::Process;
use crate::arena::spec::MoveLimits;
use crate::engine::{GameId, Limits, Position};
use crate::model::Player;
use crate::model::notation::quote;

const COLOURS: [&str; 2] = ["black", "white"];
const CLEAN_UP: &str = "kgs-genmove_cleanup";
const RULES: &str = "kgs-rules";
const HANDICAP: &str = "set_free_handicap";
const OUR_OPTIONS: &str = "secateur-setoption";
const OUR_NODES: &str = "secateur-nodes";

pub struct Gtp<'a> {
    process: Process<'a>,
    commands: Vec<String>,
    /// The engine has this many plies on its board.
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

    /// Sends a command. The inner result holds the text of the engine's success or failure response.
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

    /// Sends a command without which no game can be played, so that a failure ends the match.
    fn call_or_refuse(&mut self, command: &str) -> Result<String, ClientError> {
        self.call(command)?
            .map_err(|cause| ClientError::Refusal(format!("it answers '{command}' with {}", quote(&cause))))
    }

    /// Sends a command during a game, which the engine forfeits if the command fails.
    fn call_or_forfeit(&mut self, command: &str) -> Result<String, ClientError> {
        let fault = |cause: String| format!("it answered '{command}' with {}", quote(&cause));
        self.call(command)?.map_err(|cause| ClientError::Fault(FaultKind::IllegalMove, fault(cause)))
    }

    fn play(&mut self, player: Player, vertex: &str) -> Result<(), ClientError> {
        self.call_or_forfeit(&format!("play {} {vertex}", COLOURS[player.index()])).map(drop)
    }

    fn tell_moves(&mut self, position: &Position) -> Result<(), ClientError> {
        let news = position.plies().iter().skip(std::mem::replace(&mut self.known_plies, position.plies().len()));
        news.filter(|ply| !ply.is_implied).try_for_each(|ply| self.play(ply.player, &ply.text))
    }

    /// GTP counts whole seconds, but our own engine reads fractions too.
    /// The time is never given as 0, which would mean overtime or no limit.
    fn seconds(&self, time: Duration, round: fn(f64) -> f64) -> f64 {
        if self.knows(OUR_NODES) { time.as_millis().max(1) as f64 / 1000.0 } else { round(time.as_secs_f64()).max(1.0) }
    }
}

impl Client for Gtp<'_> {
    fn set_timeout(&mut self, timeout: Duration) {
        self.process.set_timeout(timeout);
    }

    fn handshake(&mut self, game: GameId) -> Result<(), ClientError> {
        self.commands = self.call("list_commands")?.unwrap_or_default().split_whitespace().map(Into::into).collect();
        let setup = Position::usual(game).ok().and_then(|position| position.gtp_setup());
        let setup = setup.ok_or_else(|| ClientError::Refusal(format!("GTP does not host {game}")))?;
        if self.knows("set_game") { self.call_or_refuse(&format!("set_game {}", setup.game)).map(drop) } else { Ok(()) }
    }

    /// GTP has no options, so an option's name is sent as a command, with its value as the arguments.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let command = match name {
            _ if self.knows(name) => format!("{name} {value}"),
            // Each game begins by naming its rules.
            _ if name.eq_ignore_ascii_case("Rules") => return Ok(()),
            _ if self.knows(OUR_OPTIONS) => format!("{OUR_OPTIONS} name {name} value {value}"),
            _ => {
                let hint = format!("to set it for one engine only, give that engine option.{name}={value}");
                return Err(ClientError::Refusal(format!("it has no option {}; {hint}", quote(name))));
            }
        };
        self.call(&command)?.map(drop).map_err(|cause| refused(name, value, &cause))
    }

    fn known_limits(&self) -> Vec<&'static str> {
        let needs = [
            ("tc", "time_settings"),
            (MOVES_TO_GO, "time_settings"),
            ("movetime", "time_settings"),
            ("nodes", OUR_NODES),
            ("depth", "level"),
            ("Rules", RULES),
        ];
        needs.into_iter().filter(|(_, command)| self.knows(command)).map(|(limit, _)| limit).collect()
    }

    fn new_game(&mut self, position: &Position, limits: &MoveLimits) -> Result<(), ClientError> {
        let setup =
            position.gtp_setup().ok_or(ClientError::Refusal("GTP cannot set up this opening's position".into()))?;
        (self.known_plies, self.is_cleaning_up) = (0, false);
        self.call_or_refuse(&format!("boardsize {}", setup.size))?;
        self.call_or_refuse("clear_board")?;
        if let Some(rules) = setup.rules.filter(|_| self.knows(RULES)) {
            self.call_or_refuse(&format!("{RULES} {rules}"))?;
        }
        // An engine that is told of the handicap adds White's points for it by itself.
        let compensation = setup.compensation.filter(|_| self.knows(HANDICAP));
        if let Some(komi) = setup.komi {
            self.call_or_refuse(&format!("komi {}", komi - compensation.unwrap_or(0.0)))?;
        }
        let clock = limits.clock.map(|clock| match (clock.moves, self.seconds(clock.base, f64::ceil)) {
            // Canadian overtime is GTP's only way to ask for so many moves in so much time.
            (Some(moves), seconds) => format!("0 {seconds} {moves}"),
            (None, seconds) => format!("{seconds} 0 0"),
        });
        let each_move = limits.fixed.move_time.map(|time| format!("0 {} 1", self.seconds(time, f64::ceil)));
        for (command, arguments) in [
            ("time_settings", clock.or(each_move)),
            (OUR_NODES, limits.fixed.nodes.map(|nodes| nodes.to_string())),
            ("level", limits.fixed.depth.map(|depth| depth.to_string())),
        ] {
            if let Some(arguments) = arguments.filter(|_| self.knows(command)) {
                self.call_or_refuse(&format!("{command} {arguments}"))?;
            }
        }
        if compensation.is_some() {
            let vertices: Vec<_> = setup.stones.iter().map(|(_, vertex)| vertex.as_str()).collect();
            return self.call_or_refuse(&format!("{HANDICAP} {}", vertices.join(" "))).map(drop);
        }
        setup.stones.iter().try_for_each(|(owner, vertex)| self.play(*owner, vertex))
    }

    fn prepare_move(&mut self, position: &Position, limits: &Limits) -> Result<(), ClientError> {
        self.tell_moves(position)?;
        let mover = position.mover().index();
        if let Some(clock) = limits.clocks[mover].filter(|_| self.knows("time_left")) {
            let (seconds, stones) = (self.seconds(clock, f64::floor), limits.moves_to_go.unwrap_or(0));
            // An engine that has no use for the time still has to keep to it.
            let _ = self.call(&format!("time_left {} {seconds} {stones}", COLOURS[mover]))?;
        }
        Ok(())
    }

    fn think(&mut self, position: &Position, _: &Limits) -> Result<Reply, ClientError> {
        let command = if self.is_cleaning_up { CLEAN_UP } else { "genmove" };
        let vertex = self.call_or_forfeit(&format!("{command} {}", COLOURS[position.mover().index()]))?;
        self.known_plies += 1;
        Ok(Reply { mv: Some(vertex).filter(|vertex| !vertex.eq_ignore_ascii_case("resign")), ..Reply::default() })
    }

    fn final_status(&mut self, position: &Position) -> Result<FinalStatus, ClientError> {
        self.tell_moves(position)?;
        let list = if self.knows("final_status_list") { self.call("final_status_list dead")?.ok() } else { None };
        let dead = list.map(|list| list.split_whitespace().map(str::to_ascii_lowercase).collect());
        Ok(FinalStatus::Removes { dead, can_clean_up: self.knows(CLEAN_UP) })
    }

    fn resume(&mut self, position: &Position) {
        (self.known_plies, self.is_cleaning_up) = (position.plies().len(), true);
    }
}
