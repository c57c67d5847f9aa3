//! Stopping a search: the token of one `go`, and each thread's count of nodes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// The most that a grace (see [`Meter::set_grace`]) may cost after a `stop` or the time limit. It is processor time, so
/// that a busy machine does not change what a small search finds.
const OVERTIME: Duration = Duration::from_millis(5);

/// A `stop` has come, or a limit is reached: the search must unwind now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// The stop token of one search, with its hard limits. It is never reused, so a `stop` can be
/// neither lost nor applied to a later search.
#[derive(Debug)]
pub struct Control {
    stopped: Arc<AtomicBool>,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
    node_limit: Option<u64>,
    time_limit: Option<Duration>,
    started: Instant,
    /// This is unset while pondering, when no limit applies.
    clock_started: OnceLock<Instant>,
    /// The main thread's processor time when a grace first kept it from stopping.
    overtime_started: OnceLock<Duration>,
}

impl Control {
    /// A token whose limits wait for [`Control::start_clock`].
    pub fn pondering(node_limit: Option<u64>, time_limit: Option<Duration>) -> Self {
        Self {
            stopped: Arc::default(),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
            node_limit,
            time_limit,
            started: Instant::now(),
            clock_started: OnceLock::new(),
            overtime_started: OnceLock::new(),
        }
    }

    pub fn new(node_limit: Option<u64>, time_limit: Option<Duration>) -> Self {
        let control = Self::pondering(node_limit, time_limit);
        control.start_clock();
        control
    }

    /// Runs a preliminary search under limits of its own. A `stop` ends it too, and its nodes count here.
    pub fn within<R>(&self, nodes: u64, time: Option<Duration>, search: impl FnOnce(&Self) -> R) -> R {
        let part = Self { stopped: Arc::clone(&self.stopped), ..Self::new(Some(nodes), time) };
        let result = search(&part);
        self.nodes.fetch_add(part.nodes(), Relaxed);
        self.tablebase_hits.fetch_add(part.tablebase_hits(), Relaxed);
        result
    }

    pub fn start_clock(&self) {
        self.clock_started.get_or_init(Instant::now);
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Whether the search was told to stop or has reached a hard limit.
    pub fn is_over(&self) -> bool {
        self.is_interrupted() || self.nodes_left() == 0
    }

    /// Whether the search was told to stop or has run out of time.
    pub fn is_interrupted(&self) -> bool {
        self.stopped.load(Relaxed) || self.time_left() == Some(Duration::ZERO)
    }

    pub fn node_limit(&self) -> Option<u64> {
        self.node_limit
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    pub fn has_limits(&self) -> bool {
        self.node_limit.is_some() || self.time_limit.is_some()
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    /// Time since the search began, pondering included.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Time until the hard limit, if one is running.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.time_limit?.saturating_sub(self.clock_started.get()?.elapsed()))
    }

    /// Nodes of all threads, as far as they have reported them.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn count_tablebase_hits(&self, hits: usize) {
        self.tablebase_hits.fetch_add(hits as u64, Relaxed);
    }

    pub fn tablebase_hits(&self) -> u64 {
        self.tablebase_hits.load(Relaxed)
    }

    fn nodes_left(&self) -> u64 {
        self.node_limit.filter(|_| !self.is_pondering()).map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes()))
    }

    /// Whether a search that is over may finish its grace. Only the main thread asks.
    fn allows_overtime(&self) -> bool {
        // A search that has only its nodes to count must repeat exactly.
        if !self.is_interrupted() {
            return true;
        }
        let Ok(now) = ThreadTime::try_now().map(|time| time.as_duration()) else { return false };
        now.saturating_sub(*self.overtime_started.get_or_init(|| now)) < OVERTIME
    }

    pub fn phase(&self) -> Phase<'_> {
        Phase { control: self, ended: AtomicBool::new(false) }
    }
}

/// A stretch of a search that its threads can end among themselves, leaving the token untouched.
#[derive(Debug)]
pub struct Phase<'a> {
    control: &'a Control,
    ended: AtomicBool,
}

impl Phase<'_> {
    pub fn end(&self) {
        self.ended.store(true, Relaxed);
    }

    pub fn is_over(&self) -> bool {
        self.ended.load(Relaxed) || self.control.is_over()
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { phase: self, nodes: 0, reported: 0, next_check: 0, stride: 1, checked: Instant::now(), grace: 0 }
    }
}

/// One thread's node count. Every few nodes it looks at the token and the clock.
#[derive(Debug)]
pub struct Meter<'a> {
    phase: &'a Phase<'a>,
    nodes: u64,
    reported: u64,
    next_check: u64,
    stride: u64,
    checked: Instant,
    grace: u64,
}

impl Meter<'_> {
    const LONGEST_STRIDE: u64 = 4096;
    const CHECK_INTERVAL: Duration = Duration::from_micros(200);

    /// Counts a node, unless the search must stop.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.check()?;
        }
        self.nodes += 1;
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<(), Stopped> {
        self.report();
        if self.phase.is_over() && !(self.nodes < self.grace && self.phase.control.allows_overtime()) {
            return Err(Stopped);
        }
        // A node costs from nanoseconds to a page fault or a playout, so the stride adapts.
        let now = Instant::now();
        let intervals = ((now - self.checked).as_micros() / Self::CHECK_INTERVAL.as_micros()) as u64;
        let stride = if intervals == 0 { self.stride * 2 } else { self.stride / (intervals + 1) };
        self.stride = stride.clamp(1, Self::LONGEST_STRIDE);
        self.checked = now;
        self.next_check = self.nodes + self.stride.min(self.phase.control.nodes_left());
        Ok(())
    }

    /// For slow work between nodes: looks at the token and the clock now, and counts nothing.
    pub fn poll(&mut self) -> Result<(), Stopped> {
        let control = self.phase.control;
        let is_cut_short = control.is_interrupted() && !(self.nodes < self.grace && control.allows_overtime());
        if is_cut_short { Err(Stopped) } else { Ok(()) }
    }

    /// Grants a grace: the main thread may pass its limits until it has searched `nodes`, within `OVERTIME`.
    pub fn set_grace(&mut self, nodes: u64) {
        self.grace = nodes;
        self.next_check = 0;
    }

    /// This thread's nodes.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Brings the shared count up to date.
    pub fn report(&mut self) {
        self.phase.control.nodes.fetch_add(self.nodes - self.reported, Relaxed);
        self.reported = self.nodes;
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(control: &Control) -> usize {
        let phase = control.phase();
        let mut meter = phase.meter();
        (0..50_000).take_while(|_| meter.tick().is_ok()).count()
    }

    #[test]
    fn one_thread_stops_exactly_at_the_node_limit() {
        let control = Control::new(Some(12_345), None);
        assert_eq!((ticks(&control), control.nodes()), (12_345, 12_345));
    }

    #[test]
    fn a_grace_outlasts_the_node_limit_but_not_a_stop_for_ever() {
        let control = Control::new(Some(10), None);
        let phase = control.phase();
        let mut meter = phase.meter();
        meter.set_grace(500);
        assert_eq!((0..).take_while(|_| meter.tick().is_ok()).count(), 500);
        meter.set_grace(u64::MAX);
        control.stop();
        while meter.tick().is_ok() {}
        assert_eq!(meter.poll(), Err(Stopped));
    }

    #[test]
    fn limits_wait_until_pondering_ends() {
        let control = Control::pondering(Some(10), Some(Duration::ZERO));
        assert_eq!(ticks(&control), 50_000);
        control.start_clock();
        assert_eq!(ticks(&control), 0);
    }
}
