//! One engine at a table: started when it is needed, and held to its time.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::clients::{self, Client, Opinion, Reply};
use super::fault::{ClientError, FaultKind};
use super::spec::{EngineSpec, Launch, TimeControl};
use crate::engine::{GameId, Limits, Position};
use crate::model::notation::quote;

/// For starting, and for any request but a move.
const SETUP_PATIENCE: Duration = Duration::from_secs(20);
/// A clock may be overdrawn by this much, for the referee's own delays. The debt is not forgiven.
const OVERDRAFT: Duration = Duration::from_millis(100);
/// A move may take twice its fixed move time, and this much more.
const MOVE_TIME_SLACK: Duration = Duration::from_secs(2);
/// With no time to go by, a move may take this long, and a millisecond for each node.
const UNTIMED_PATIENCE: Duration = Duration::from_secs(10);
/// For a move that no limit gives a measure of.
const OWN_PACE: Duration = Duration::from_secs(60);

pub struct Seat<'a> {
    pub spec: EngineSpec,
    game: GameId,
    /// None after a fault, until the next game.
    client: Option<Box<dyn Client + 'a>>,
    /// The limits that the engine cannot be told.
    pub unknown_limits: Vec<&'static str>,
    /// With the overdraft.
    clock: Option<Duration>,
    stop: &'a AtomicBool,
}

impl<'a> Seat<'a> {
    pub fn new(spec: EngineSpec, game: GameId, stop: &'a AtomicBool) -> Self {
        Self { spec, game, client: None, unknown_limits: Vec::new(), clock: None, stop }
    }

    /// Starts the engine, unless it is running. No game is at stake yet, so a failure is a refusal.
    pub fn start(&mut self) -> Result<(), ClientError> {
        if self.client.is_some() {
            return Ok(());
        } else if self.spec.limits.is_empty() {
            return Err(ClientError::Refusal("it has neither a clock nor a limit".into()));
        }
        self.client = Some(self.launch().map_err(|trouble| match (trouble, &self.spec.launch) {
            (ClientError::Fault(kind, cause), Launch::Process { command, dialect, .. }) => {
                let program = if command.is_empty() { "this program".into() } else { quote(&command.join(" ")) };
                let hint = if kind == FaultKind::Hang { "; check its protocol, or raise its timeout" } else { "" };
                ClientError::Refusal(format!("cannot start {program} as a {} engine: {cause}{hint}", dialect.name()))
            }
            (trouble, _) => trouble,
        })?);
        let Limits { move_time, nodes, depth, mate, solve, .. } = self.spec.limits.fixed;
        let known = self.client()?.known_limits();
        let given = [
            ("movetime", move_time.is_some()),
            ("nodes", nodes.is_some()),
            ("depth", depth.is_some()),
            ("mate", mate.is_some()),
            ("solve", solve),
            ("tc", self.spec.limits.clock.is_some()),
        ];
        self.unknown_limits = given
            .into_iter()
            .filter(|(name, is_given)| *is_given && !known.contains(name))
            .map(|(name, _)| name)
            .collect();
        Ok(())
    }

    fn launch(&self) -> Result<Box<dyn Client + 'a>, ClientError> {
        let mut client = clients::launch(&self.spec.launch, self.game, self.stop)
            .map_err(|error| ClientError::Fault(FaultKind::Crash, error.to_string()))?;
        client.allow(self.setup_patience());
        client.greet(self.game)?;
        self.spec.options.iter().try_for_each(|(name, value)| client.set_option(name, value))?;
        client.initialise()?;
        Ok(client)
    }

    pub fn dismiss(&mut self) {
        self.client = None;
    }

    fn setup_patience(&self) -> Duration {
        self.spec.limits.timeout.unwrap_or_default().max(SETUP_PATIENCE)
    }

    /// The running engine, ready for a request that is not on the clock.
    fn client(&mut self) -> Result<&mut (dyn Client + 'a), ClientError> {
        let patience = self.setup_patience();
        let client = self.client.as_deref_mut().ok_or(ClientError::Refusal("it is not running".into()))?;
        client.allow(patience);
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

    pub fn new_game(&mut self, board: &Position) -> Result<(), ClientError> {
        self.start()?;
        let limits = self.spec.limits.clone();
        self.clock = limits.clock.map(|clock| clock.base + OVERDRAFT);
        self.client()?.new_game(board, &limits)
    }

    /// The time that the engine is told it has, and its increment.
    pub fn clock(&self) -> Option<(Duration, Duration)> {
        Some((self.clock?.saturating_sub(OVERDRAFT), self.spec.limits.clock?.increment))
    }

    /// The time after which a move loses. Engines treat a move time as a target, so it has much slack.
    fn time_allowed(&self) -> Option<Duration> {
        let move_time = self.spec.limits.fixed.move_time.filter(|_| !self.unknown_limits.contains(&"movetime"));
        self.clock.or(move_time.map(|time| 2 * time + MOVE_TIME_SLACK))
    }

    /// How long the referee waits for a move.
    fn patience(&self) -> Duration {
        let (fixed, timeout) = (&self.spec.limits.fixed, self.spec.limits.timeout);
        if let Some(allowed) = self.time_allowed() {
            return allowed.min(timeout.unwrap_or(Duration::MAX));
        }
        let by_depth = fixed.depth.map(|depth| 1000 * u64::from(depth.unsigned_abs()).pow(2).min(1 << 20));
        let nodes = [fixed.nodes, by_depth].into_iter().flatten().min().filter(|_| self.unknown_limits.is_empty());
        let by_nodes = |nodes| UNTIMED_PATIENCE + Duration::from_millis(nodes).min(TimeControl::LONGEST);
        timeout.or(nodes.map(by_nodes)).unwrap_or(OWN_PACE)
    }

    /// Asks for a move, and charges its time. `opponent` is the other seat's [`Seat::clock`].
    pub fn think(
        &mut self,
        board: &Position,
        opponent: Option<(Duration, Duration)>,
    ) -> Result<(Reply, Duration), ClientError> {
        let mut limits = self.spec.limits.fixed.clone();
        if let Some(own) = self.clock() {
            // Some engines need both clocks, even against an opponent that has none.
            for (player, (clock, increment)) in [(board.mover(), own), (!board.mover(), opponent.unwrap_or(own))] {
                (limits.clocks[player.index()], limits.increments[player.index()]) = (Some(clock), increment);
            }
        }
        let (allowed, patience) = (self.time_allowed(), self.patience());
        let client = self.client()?;
        client.catch_up(board, &limits)?;
        client.allow(patience);
        let asked = Instant::now();
        let reply = client.think(board, &limits).map_err(|trouble| match trouble {
            ClientError::Fault(FaultKind::Hang, cause) if allowed == Some(patience) => {
                ClientError::Fault(FaultKind::Time, cause)
            }
            trouble => trouble,
        })?;
        let time = asked.elapsed();
        if let Some(excess) = allowed.and_then(|allowed| time.checked_sub(allowed)) {
            return Err(ClientError::Fault(
                FaultKind::Time,
                format!("its move came {} ms late", excess.as_millis() + 1),
            ));
        }
        self.clock = self.clock.zip(self.spec.limits.clock).map(|(clock, control)| clock - time + control.increment);
        Ok((reply, time))
    }

    pub fn opinion(&mut self, board: &Position) -> Result<Opinion, ClientError> {
        let patience = self.spec.limits.timeout.unwrap_or(OWN_PACE).max(SETUP_PATIENCE);
        let client = self.client()?;
        // Judging a whole board can take an engine longer than any move.
        client.allow(patience);
        client.opinion(board)
    }

    pub fn resume(&mut self, board: &Position) {
        self.client.iter_mut().for_each(|client| client.resume(board));
    }
}
