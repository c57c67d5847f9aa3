//! What the manager's `INFO` lines have set: the limits of time and memory, and the rules.

use std::time::Duration;

use crate::engine::{BackgroundEngine, DEFAULT_HASH, Limits};
use crate::games::gomoku::Gomoku;
use crate::model::notation::quote;
use crate::model::{Depth, MAX_PLY, Style};
use crate::protocol::dispatcher::Fallible;
use crate::protocol::words::integer;

/// A move takes this long if the manager has set no limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
/// A manager forfeits a late move, so this much of a turn is left unused, beside the engine's own overhead.
const SPARED_PERCENT: u32 = 3;
/// The program needs up to this many MiB beside its hash table.
const OTHER_MEMORY: i64 = 24;
/// The values of the `rule` setting that are played here.
const FREESTYLE: i64 = 0;
const EXACTLY_FIVE: i64 = 1;

#[derive(Default)]
pub struct Settings {
    turn: Option<Duration>,
    /// The time for a whole game, and what is left of it. A total of zero means that there is no limit.
    total: Option<Duration>,
    left: Option<Duration>,
    increment: Duration,
    depth: Option<Depth>,
    nodes: Option<u64>,
    unknown_rule: Option<String>,
    pub knows_memory: bool,
}

impl Settings {
    /// Unknown keys are ignored, as the specification asks.
    pub fn set(&mut self, key: &str, text: &str, engine: &mut BackgroundEngine) -> Fallible {
        let number = integer(text).map(|(_, number)| number).ok();
        let value =
            || number.ok_or_else(|| format!("{} takes a whole number, not {}", key.to_lowercase(), quote(text)));
        let time = || value().map(|value| Duration::from_millis(value.clamp(0, i32::MAX.into()) as u64));
        let limit = || value().map(|value| Some(value).filter(|&value| value > 0));
        match key {
            "TIMEOUT_TURN" => self.turn = Some(time()?),
            "TIMEOUT_MATCH" => (self.total, self.left) = (Some(time()?), None),
            "TIME_LEFT" => self.left = Some(time()?),
            "TIME_INCREMENT" => self.increment = time()?,
            "MAX_DEPTH" => self.depth = limit()?.map(|depth| depth.min(MAX_PLY as i64) as Depth),
            "MAX_NODE" => self.nodes = limit()?.map(|nodes| nodes as u64),
            "THREAD_NUM" => engine.set_option("Threads", &value()?.max(1).to_string())?,
            "MAX_MEMORY" => {
                let allowed = limit()?.map_or(i64::MAX, |bytes| (bytes >> 20) - OTHER_MEMORY);
                engine.set_option("Hash", &allowed.clamp(1, DEFAULT_HASH as i64).to_string())?;
                self.knows_memory = true;
            }
            "RULE" => {
                let Style { option, value: standard, default } = Gomoku::STANDARD;
                self.unknown_rule = (!matches!(number, Some(FREESTYLE | EXACTLY_FIVE))).then(|| quote(text));
                engine.set_option(option, if number == Some(EXACTLY_FIVE) { standard } else { default })?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The clock runs on for a manager that does not send `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.or(self.total).map(|left| left.saturating_sub(time) + self.increment);
    }

    pub fn refill(&mut self) {
        self.left = None;
    }

    pub fn limits(&self) -> Result<Limits, String> {
        if let Some(rule) = &self.unknown_rule {
            return Err(format!("rule {rule} is not played here, only 0 (freestyle) and 1 (exactly five)"));
        }
        let clock = self.left.or(self.total).filter(|_| self.total != Some(Duration::ZERO));
        let move_time = self.turn.map(|turn| turn - turn * SPARED_PERCENT / 100);
        let (clocks, increments) = ([clock; 2], [self.increment; 2]);
        let limits =
            Limits { move_time, clocks, increments, depth: self.depth, nodes: self.nodes, ..Limits::default() };
        Ok(if limits.is_infinite() { Limits { move_time: Some(DEFAULT_MOVE_TIME), ..limits } } else { limits })
    }
}
