//! When a search on a game clock has seen enough. It reads no clock, so it is tested without one.

use std::time::Duration;

use super::node::Node;

/// How the two most tried root moves stand.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// The leader's surplus of playouts.
    lead: u32,
    /// The runner-up has the better results, so it is catching up.
    is_closing: bool,
}

impl Race {
    /// There is none without two moves.
    pub fn among(moves: &[Node]) -> Option<Self> {
        let mut tallies: Vec<_> = moves.iter().map(Node::own).collect();
        tallies.sort_by_key(|tally| tally.playouts());
        let (leader, rival) = (tallies.pop()?, tallies.pop()?);
        let is_closing = rival.share() > leader.share() && rival.playouts() > leader.playouts() / 8;
        Some(Self { lead: leader.playouts() - rival.playouts(), is_closing })
    }

    /// Whether to answer, after `playouts` in the time `elapsed`, on a move that deserves `target`.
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
