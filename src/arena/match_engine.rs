//! One engine in a match. It is started when it is needed, and held to its time limits.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::clients::{self, Client, FinalStatus, MOVES_TO_GO, PONDER, Reply};
use super::clock::{Clock, TimeControl};
use super::fault::{ClientError, FaultKind};
use super::spec::{EngineSpec, Launch};
use crate::engine::{GameId, Limits, Position};
use crate::model::Player;
use crate::model::notation::quote;

/// An engine has this long to start, and to answer any request other than one for a move.
const SETUP_TIMEOUT: Duration = Duration::from_secs(20);
/// A clock may run this far below zero, to allow for the referee's own delays.
const TIME_MARGIN: Duration = Duration::from_millis(100);
/// A move may take twice its fixed move time, and this much more.
const MOVE_TIME_SLACK: Duration = Duration::from_secs(2);
/// Without a time limit, a move may take this long, plus a millisecond for each node.
const UNTIMED_TIMEOUT: Duration = Duration::from_secs(10);
/// A move may take this long if its limits suggest no duration.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

pub struct MatchEngine<'a> {
    pub spec: EngineSpec,
    game: GameId,
    /// A fault ends the client, and the next game starts another.
    client: Option<Box<dyn Client + 'a>>,
    /// These limits were given, but the engine's protocol cannot carry them.
    pub unknown_limits: Vec<&'static str>,
    clock: Option<Clock>,
    /// The engine is thinking about the position that these moves lead to.
    pondered: Option<String>,
    stop: &'a AtomicBool,
}

impl<'a> MatchEngine<'a> {
    pub fn new(spec: EngineSpec, game: GameId, stop: &'a AtomicBool) -> Self {
        Self { spec, game, client: None, unknown_limits: Vec::new(), clock: None, pondered: None, stop }
    }

    /// Starts the engine, unless it is running. No game is at stake yet, so a failure is a refusal.
    pub fn start(&mut self) -> Result<(), ClientError> {
        if self.client.is_some() {
            return Ok(());
        } else if self.spec.limits.is_empty() {
            return Err(ClientError::Refusal("it has neither a clock nor a limit".into()));
        }
        self.client = Some(self.launch().map_err(|error| match (error, &self.spec.launch) {
            (ClientError::Fault(kind, cause), Launch::Process { command, protocol, .. }) => {
                let program = if command.is_empty() { "this program".into() } else { quote(&command.join(" ")) };
                let hint = if kind == FaultKind::Hang { "; check its protocol, or raise its timeout" } else { "" };
                ClientError::Refusal(format!("cannot start {program} as a {} engine: {cause}{hint}", protocol.name()))
            }
            (error, _) => error,
        })?);
        let Limits { move_time, nodes, depth, mate, solve, .. } = self.spec.limits.fixed;
        let known = self.client()?.known_limits();
        let limits = [
            ("movetime", move_time.is_some()),
            ("nodes", nodes.is_some()),
            ("depth", depth.is_some()),
            ("mate", mate.is_some()),
            ("solve", solve),
            ("Rules", self.spec.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Rules"))),
            ("tc", self.spec.limits.clock.is_some()),
            (MOVES_TO_GO, self.spec.limits.clock.is_some_and(|clock| clock.moves.is_some())),
            (PONDER, self.spec.ponders),
        ];
        let unknown = limits.into_iter().filter(|(name, is_given)| *is_given && !known.contains(name));
        self.unknown_limits = unknown.map(|(name, _)| name).collect();
        Ok(())
    }

    fn launch(&self) -> Result<Box<dyn Client + 'a>, ClientError> {
        let mut client = clients::launch(&self.spec, self.game, self.stop)
            .map_err(|error| ClientError::Fault(FaultKind::Crash, error.to_string()))?;
        client.set_timeout(self.setup_timeout());
        client.handshake(self.game)?;
        if self.spec.ponders {
            client.allow_pondering()?;
        }
        self.spec.options.iter().try_for_each(|(name, value)| client.set_option(name, value))?;
        client.initialise()?;
        Ok(client)
    }

    pub fn shut_down(&mut self) {
        (self.client, self.pondered) = (None, None);
    }

    fn setup_timeout(&self) -> Duration {
        self.spec.limits.timeout.unwrap_or_default().max(SETUP_TIMEOUT)
    }

    /// Returns the running engine's client, ready for a request that is not on the clock.
    fn client(&mut self) -> Result<&mut (dyn Client + 'a), ClientError> {
        let timeout = self.setup_timeout();
        let client = self.client.as_deref_mut().ok_or(ClientError::Refusal("it is not running".into()))?;
        client.set_timeout(timeout);
        Ok(client)
    }

    /// The value also holds after a restart.
    #[cfg(any(test, feature = "tune"))]
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        self.start()?;
        self.client()?.set_option(name, value)?;
        self.spec.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.spec.options.push((name.into(), value.into()));
        Ok(())
    }

    pub fn new_game(&mut self, position: &Position) -> Result<(), ClientError> {
        self.start()?;
        let limits = self.spec.limits.clone();
        self.clock = limits.clock.map(|control| Clock::new(control, TIME_MARGIN));
        self.client()?.new_game(position, &limits)
    }

    /// The limits of a search for `player`, whom this engine plays.
    fn limits(&self, player: Player, opponent: &Self) -> Limits {
        let fixed = self.spec.limits.fixed.clone();
        match &self.clock {
            // Some engines need both clocks, even against an opponent that has none.
            Some(own) => own.limit(fixed, player, opponent.clock.as_ref().unwrap_or(own)),
            None => fixed,
        }
    }

    /// A move that takes longer loses on time. Engines treat a move time as a target, so that limit has much slack.
    fn time_allowed(&self) -> Option<Duration> {
        let move_time = self.spec.limits.fixed.move_time.filter(|_| !self.unknown_limits.contains(&"movetime"));
        self.clock.map(|clock| clock.until_flag_fall()).or(move_time.map(|time| 2 * time + MOVE_TIME_SLACK))
    }

    /// The referee waits this long for a move.
    fn move_timeout(&self) -> Duration {
        let (fixed, timeout) = (&self.spec.limits.fixed, self.spec.limits.timeout);
        if let Some(allowed) = self.time_allowed() {
            return allowed.min(timeout.unwrap_or(Duration::MAX));
        }
        let by_depth = fixed.depth.map(|depth| 1000 * u64::from(depth.unsigned_abs()).pow(2).min(1 << 20));
        let nodes = [fixed.nodes, by_depth].into_iter().flatten().min().filter(|_| self.unknown_limits.is_empty());
        let by_nodes = |nodes| UNTIMED_TIMEOUT + Duration::from_millis(nodes).min(TimeControl::LONGEST);
        timeout.or(nodes.map(by_nodes)).unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Makes a request on the engine's clock, and returns the time that it took.
    fn timed<T>(
        &mut self,
        request: impl FnOnce(&mut dyn Client) -> Result<T, ClientError>,
    ) -> Result<(T, Duration), ClientError> {
        let (allowed, timeout) = (self.time_allowed(), self.move_timeout());
        let client = self.client()?;
        client.set_timeout(timeout);
        let asked = Instant::now();
        let answer = request(client).map_err(|error| match error {
            ClientError::Fault(FaultKind::Hang, _) if allowed == Some(timeout) => {
                let cause = format!("it did not answer in the {} ms that it had left", timeout.as_millis());
                ClientError::Fault(FaultKind::Time, cause)
            }
            error => error,
        })?;
        let time = asked.elapsed();
        if let Some(excess) = allowed.and_then(|allowed| time.checked_sub(allowed)) {
            let cause = format!("its move came {} ms late", excess.as_millis() + 1);
            return Err(ClientError::Fault(FaultKind::Time, cause));
        }
        self.clock.iter_mut().for_each(|clock| clock.spend(time));
        Ok((answer, time))
    }

    /// Asks for a move. The clock runs from now, so pondering is free, but the time to stop after a miss is not.
    pub fn think(&mut self, position: &Position, opponent: &Self) -> Result<(Reply, Duration), ClientError> {
        let (reply, time) = match self.pondered.take() {
            Some(moves) if moves == position.move_list() => self.timed(|client| client.ponder_hit(position))?,
            missed => {
                let stopping = missed.map(|_| self.timed(|client| client.stop_pondering())).transpose()?;
                let limits = self.limits(position.mover(), opponent);
                self.client()?.prepare_move(position, &limits)?;
                let (reply, time) = self.timed(|client| client.think(position, &limits))?;
                (reply, time + stopping.map_or(Duration::ZERO, |((), time)| time))
            }
        };
        self.clock.iter_mut().for_each(Clock::press);
        Ok((reply, time))
    }

    /// Has the engine think about the `expected` reply to its last move, if that would bring its turn again.
    pub fn ponder(&mut self, position: &Position, expected: &str, opponent: &Self) {
        if !self.spec.ponders || self.unknown_limits.contains(&PONDER) || position.result().is_some() {
            return;
        }
        let (mut after, player) = (position.clone(), !position.mover());
        let is_legal = after.play(expected).and_then(|()| after.play_implied()).is_ok();
        if is_legal && after.result().is_none() && after.mover() == player {
            let limits = Limits { ponder: true, ..self.limits(player, opponent) };
            self.client.iter_mut().for_each(|client| client.ponder(&after, &limits));
            self.pondered = Some(after.move_list());
        }
    }

    /// Ends any pondering. The result of the game stands, so an engine that does not stop is only restarted.
    pub fn end_game(&mut self) {
        if self.pondered.take().is_some() && self.client().and_then(|client| client.stop_pondering()).is_err() {
            self.shut_down();
        }
    }

    pub fn final_status(&mut self, position: &Position) -> Result<FinalStatus, ClientError> {
        let timeout = self.spec.limits.timeout.unwrap_or(DEFAULT_TIMEOUT).max(SETUP_TIMEOUT);
        let client = self.client()?;
        // Judging a whole board can take an engine longer than any move.
        client.set_timeout(timeout);
        client.final_status(position)
    }

    pub fn resume(&mut self, position: &Position) {
        self.client.iter_mut().for_each(|client| client.resume(position));
    }
}
