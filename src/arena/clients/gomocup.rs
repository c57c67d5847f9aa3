//! The client for the dialect of Gomocup. Each position is sent whole, with `BOARD`.

use std::time::Duration;

use super::{Client, Reply};
use crate::arena::fault::ClientError;
use crate::arena::process::Process;
use crate::arena::spec::MoveLimits;
use crate::engine::{GameId, Limits, Position};
use crate::games::grid::{self, Grid};
use crate::model::notation::quote;
use crate::model::{Player, Style};

/// The dialect's way of saying that a time is unlimited.
const UNLIMITED: u128 = i32::MAX as u128;

pub struct Gomocup<'a> {
    process: Process<'a>,
    /// The `INFO` lines of the options, which some engines accept only after `START`.
    settings: Vec<String>,
}

fn board(position: &Position) -> Result<Grid<Player>, ClientError> {
    let text = position.text();
    grid::parse_line_game(&text, grid::LETTERS.len())
        .map(|(board, ..)| board)
        .map_err(|error| ClientError::Refusal(error.to_string()))
}

impl<'a> Gomocup<'a> {
    pub fn new(process: Process<'a>) -> Self {
        Self { process, settings: Vec::new() }
    }

    /// Returns the next line that is no remark for the user.
    fn answer(&mut self) -> Result<String, ClientError> {
        loop {
            let line = self.process.line()?;
            if !line.is_empty() && !["MESSAGE", "DEBUG"].iter().any(|kind| line.starts_with(kind)) {
                return Ok(line);
            }
        }
    }
}

impl Client for Gomocup<'_> {
    fn set_timeout(&mut self, timeout: Duration) {
        self.process.set_timeout(timeout);
    }

    fn handshake(&mut self, game: GameId) -> Result<(), ClientError> {
        if game.name != "gomoku" {
            return Err(ClientError::Refusal(format!("Gomocup does not host {game}")));
        }
        self.process.send("ABOUT");
        self.answer().map(drop)
    }

    /// An engine ignores the keys that it does not know, so it refuses none.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        match name.to_ascii_lowercase().as_str() {
            "rules" => {}
            "rule" => {
                return Err(ClientError::Refusal("the referee needs the rules too: choose them with --rules".into()));
            }
            "threads" => self.settings.push(format!("thread_num {value}")),
            _ => self.settings.push(format!("{name} {value}")),
        }
        Ok(())
    }

    fn known_limits(&self) -> Vec<&'static str> {
        vec!["tc", "movetime", "nodes", "depth", Style::RULES_OPTION]
    }

    fn new_game(&mut self, position: &Position, limits: &MoveLimits) -> Result<(), ClientError> {
        let Grid { width, height, .. } = board(position)?;
        let start = if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") };
        let total = limits.clock.map(|clock| clock.base.as_millis());
        let mut settings = vec![
            format!("rule {}", u8::from(position.style().is_rule_set())),
            format!("timeout_match {}", total.unwrap_or(0)),
            format!("timeout_turn {}", limits.fixed.move_time.map_or(UNLIMITED, |time| time.as_millis())),
        ];
        settings.extend(limits.clock.map(|clock| format!("time_increment {}", clock.increment.as_millis())));
        settings.extend(limits.fixed.depth.map(|depth| format!("max_depth {depth}")));
        settings.extend(limits.fixed.nodes.map(|nodes| format!("max_node {nodes}")));
        let settings: String =
            settings.iter().chain(&self.settings).map(|setting| format!("INFO {setting}\n")).collect();
        // The second start gives the engine time to act on its settings before its clock runs.
        for lines in [start.clone(), settings + &start] {
            self.process.send(lines);
            let answer = self.answer()?;
            if answer != "OK" {
                return Err(ClientError::Refusal(format!("it answers {start} with {}", quote(&answer))));
            }
        }
        Ok(())
    }

    fn think(&mut self, position: &Position, limits: &Limits) -> Result<Reply, ClientError> {
        let (board, mover) = (board(position)?, position.mover());
        // Some engines replay the list, so the players take turns in it, and the opponent comes last.
        let mut counts = [0; 2];
        let mut stones: Vec<_> = board.pieces().collect();
        stones.sort_by_cached_key(|&(_, owner)| {
            counts[owner.index()] += 1;
            (counts[owner.index()], owner == mover)
        });
        let line = |&(cell, owner): &(usize, Player)| {
            format!(
                "{},{},{}\n",
                cell % board.width,
                board.height - 1 - cell / board.width,
                1 + u8::from(owner != mover)
            )
        };
        let left = limits.clocks[mover.index()].map_or(UNLIMITED, |left| left.as_millis());
        self.process
            .send(format!("INFO time_left {left}\nBOARD\n{}DONE", stones.iter().rev().map(line).collect::<String>()));
        let answer = self.answer()?;
        let name = answer.split_once(',').and_then(|(column, row)| {
            let column = column.trim().parse().ok().filter(|&column: &usize| column < board.width)?;
            Some(grid::cell_name(
                (board.height - 1).checked_sub(row.trim().parse().ok()?)? * board.width + column,
                board.width,
            ))
        });
        Ok(Reply { mv: Some(name.unwrap_or(answer)), ..Reply::default() })
    }
}
