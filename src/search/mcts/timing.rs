//! Time management for MCTS. It reads no clock, so it is tested without one.

use std::time::Duration;

use super::node::Node;

/// How the two most visited root moves stand.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// How many more visits the leader has than the runner-up.
    lead: u32,
    /// The runner-up has the better results, so it is catching up.
    is_closing: bool,
}

impl Race {
    /// Returns `None` if there are fewer than two moves.
    pub fn among(moves: &[Node]) -> Option<Self> {
        let mut stats: Vec<_> = moves.iter().map(Node::stats).collect();
        stats.sort_by_key(|stats| stats.visits());
        let (leader, rival) = (stats.pop()?, stats.pop()?);
        let is_closing = rival.win_rate() > leader.win_rate() && rival.visits() > leader.visits() / 8;
        Some(Self { lead: leader.visits() - rival.visits(), is_closing })
    }

    /// Whether to stop, after `playouts` in the time `elapsed`: either the soft limit `target` is used up, or the
    /// runner-up can no longer catch the leader.
    pub fn is_decided(self, playouts: u64, elapsed: Duration, target: Duration) -> bool {
        let allowed = if self.is_closing { 2 * target } else { target };
        let to_come = playouts as f64 * allowed.saturating_sub(elapsed).as_secs_f64() / elapsed.as_secs_f64();
        elapsed >= allowed || elapsed >= target / 4 && f64::from(self.lead) > to_come
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a search with a target of 100 ms and ten playouts a millisecond ends.
    fn milliseconds_used(lead: u32, is_closing: bool) -> u64 {
        let target = Duration::from_millis(100);
        (1..)
            .find(|&time| Race { lead, is_closing }.is_decided(10 * time, Duration::from_millis(time), target))
            .unwrap()
    }

    #[test]
    fn a_safe_lead_saves_time_and_a_closing_rival_gets_more() {
        assert_eq!(milliseconds_used(0, false), 100);
        assert_eq!(milliseconds_used(405, false), 60);
        assert_eq!(milliseconds_used(0, true), 200);
    }
}
