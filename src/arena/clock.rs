//! A time control, and one player's clock under it.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::engine::Limits;
use crate::model::Player;
use crate::model::notation::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The clock gains `base` again after every so many moves.
    pub moves: Option<u32>,
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// A longer time is refused, which keeps deadlines far from overflow.
    pub const LONGEST: Duration = Duration::from_secs(1 << 24);

    /// Reads `[[HOURS:]MINUTES:]SECONDS`.
    pub fn seconds(text: &str) -> Option<Duration> {
        let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| *number >= 0.0);
        let seconds = text.splitn(3, ':').try_fold(0.0, |sum, part| Some(60.0 * sum + number(part)?))?;
        Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= Self::LONGEST)
    }

    fn parse(text: &str) -> Option<Self> {
        let (moves, times) = match text.split_once('/') {
            Some((moves, times)) => (Some(moves.trim().parse().ok().filter(|&moves| moves > 0)?), times),
            None => (None, text),
        };
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let (base, increment) = (Self::seconds(base)?, Self::seconds(increment)?);
        // With no base, the first move has one increment to spend, as every later one does.
        let base = if base.is_zero() && moves.is_none() { increment } else { base };
        (!base.is_zero()).then_some(Self { moves, base, increment })
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected = "[MOVES/]TIME[+INCREMENT] in seconds, such as 10+0.1, 1:00+1 or 40/60";
        Self::parse(text).ok_or_else(|| format!("expected {expected}, found {}", quote(text)))
    }
}

/// Writes the form of PGN's `TimeControl` tag.
impl fmt::Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.moves.iter().try_for_each(|moves| write!(formatter, "{moves}/"))?;
        write!(formatter, "{}", self.base.as_secs_f64())?;
        if self.increment.is_zero() { Ok(()) } else { write!(formatter, "+{}", self.increment.as_secs_f64()) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    control: TimeControl,
    /// The time that is left includes `margin`.
    left: Duration,
    margin: Duration,
    moves_to_go: Option<u32>,
}

impl Clock {
    /// The flag falls only once the clock has run `margin` below zero. The margin is given once a game.
    pub fn new(control: TimeControl, margin: Duration) -> Self {
        Self { control, left: control.base + margin, margin, moves_to_go: control.moves }
    }

    /// The clock of a player who has made so many `moves`, and has `left` on it. It has no margin.
    pub fn after(control: TimeControl, moves: u32, left: Duration) -> Self {
        let moves_to_go = control.moves.map(|period| period - moves % period);
        Self { control, left, margin: Duration::ZERO, moves_to_go }
    }

    /// The time that the player is told.
    pub fn shown(&self) -> Duration {
        self.left.saturating_sub(self.margin)
    }

    pub fn until_flag_fall(&self) -> Duration {
        self.left
    }

    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }

    /// Ends a move, which earns the increment and perhaps a new period.
    pub fn press(&mut self) {
        self.left += self.control.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            (self.left, self.moves_to_go) = (self.left + self.control.base, self.control.moves);
        }
    }

    /// Adds both clocks to the limits of a search by `player`, who owns this one.
    pub fn limit(&self, mut limits: Limits, player: Player, opponent: &Self) -> Limits {
        for (player, clock) in [(player, self), (!player, opponent)] {
            limits.clocks[player.index()] = Some(clock.shown());
            limits.increments[player.index()] = clock.control.increment;
        }
        Limits { moves_to_go: self.moves_to_go, ..limits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_as_cute_chess_reads_them() {
        for (text, meant) in [
            ("40/60", "40/60"),
            ("1:00+1", "60+1"),
            ("40/1:30.5+0.25", "40/90.5+0.25"),
            ("1:30:00+30", "5400+30"),
            ("0+0.1", "0.1+0.1"),
        ] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), meant);
        }
        for text in ["", "0", "0/60", "40/", "40/0+1", "-1/60", "1:-5", "1:1:1:1", "5+", "nan", "inf", "40/60/60"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_new_period_adds_to_the_time_that_was_saved() {
        let mut clock = Clock::new("2/10+1".parse().unwrap(), Duration::from_secs(5));
        let told = [3, 4, 1].map(|seconds| {
            clock.spend(Duration::from_secs(seconds));
            clock.press();
            (clock.shown().as_secs(), clock.moves_to_go)
        });
        assert_eq!(told, [(8, Some(1)), (15, Some(2)), (15, Some(1))]);
    }
}
