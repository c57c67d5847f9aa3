//! A match: games are handed out to several runners until enough have been played.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::runner::GameRunner;
use super::{ArenaError, EngineSpec, FinishedGame, Openings, Sprt, Totals};
use crate::engine::GameId;

/// The caller's stop flag is checked this often.
const TICK: Duration = Duration::from_millis(20);
/// After so many repeated pairs in a row, a sequential test has run out of new games and ends.
const MOST_REPEATS_IN_A_ROW: u64 = 200;

#[derive(Clone, Debug)]
pub struct Match {
    pub game: GameId,
    pub engines: [EngineSpec; 2],
    pub openings: Openings,
    /// The match ends after this many games, including those of the earlier pairs.
    pub games: Option<u64>,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    pub adjudicates: bool,
    /// A resumed match continues from these totals.
    pub earlier: Totals,
}

/// A runner sends its own index with each game that it has finished.
type Report = (usize, Result<FinishedGame, ArenaError>);

impl Match {
    /// Plays until the games are done, the test has a verdict or `stop` is raised. `on_game` runs on
    /// the caller's thread as each game ends.
    pub fn play(&self, stop: &AtomicBool, on_game: impl FnMut(&FinishedGame, &Totals)) -> Result<Totals, ArenaError> {
        // A game or a size that cannot be played is no engine's fault, so it is found first.
        self.openings.get(self.game, self.earlier.next_opening)?.check(self.game)?;
        let left = self.games.map_or(u64::MAX, |games| games.saturating_sub(2 * self.earlier.pairs()));
        let halt = &AtomicBool::new(false);
        thread::scope(|scope| {
            let (report, reports) = mpsc::channel();
            let start_runner = |runner| {
                let (report, (order, orders)) = (report.clone(), mpsc::channel());
                crate::runtime::search_thread()
                    .spawn_scoped(scope, move || self.run_games(runner, &orders, &report, halt))?;
                Ok(order)
            };
            let runners = (0..self.concurrency.max(1)).take(left.try_into().unwrap_or(usize::MAX)).map(start_runner);
            let runners = runners.collect::<Result<Vec<_>, ArenaError>>();
            drop(report);
            let totals = runners.and_then(|runners| self.schedule(&runners, &reports, left, [stop, halt], on_game));
            halt.store(true, Relaxed);
            totals
        })
    }

    /// Plays the games whose numbers arrive in `orders`. Each runner's thread runs this.
    fn run_games(&self, index: usize, orders: &Receiver<u64>, report: &Sender<Report>, halt: &AtomicBool) {
        let mut runner = None;
        let mut play = |number: u64| {
            let runner = match &mut runner {
                Some(runner) => runner,
                empty => empty.insert(GameRunner::new(self.game, &self.engines, self.adjudicates, halt)?),
            };
            runner.play(&self.openings.get(self.game, number / 2)?, number)
        };
        for number in orders {
            // The match waits for every game that it has ordered, so even a panic must be reported.
            let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(number)));
            let failed = |_| Err(ArenaError::Setup("the referee failed".into()));
            let _ = report.send((index, played.unwrap_or_else(failed)));
        }
    }

    /// Keeps the runners busy. After a verdict the open pairs are still finished. If their results move the LLR back
    /// inside its bounds, the match goes on.
    fn schedule(
        &self,
        runners: &[Sender<u64>],
        reports: &Receiver<Report>,
        games: u64,
        [stop, halt]: [&AtomicBool; 2],
        mut on_game: impl FnMut(&FinishedGame, &Totals),
    ) -> Result<Totals, ArenaError> {
        let mut scoreboard = Scoreboard { totals: self.earlier.clone(), ..Scoreboard::default() };
        let mut next = 2 * self.earlier.next_opening;
        let (end, mut idle, mut failure) = (next.saturating_add(games), Vec::from_iter(runners), None);
        loop {
            halt.fetch_or(stop.load(Relaxed) || failure.is_some(), Relaxed);
            let is_exhausted = scoreboard.repeats_in_a_row >= MOST_REPEATS_IN_A_ROW;
            let is_decided = self.sprt.is_some_and(|sprt| is_exhausted || sprt.verdict(&scoreboard.totals).is_some());
            while next < end && !halt.load(Relaxed) && (next % 2 == 1 || !is_decided) {
                let Some(runner) = idle.pop() else { break };
                let _ = runner.send(next);
                next += 1;
            }
            if idle.len() == runners.len() {
                return failure.map_or(Ok(scoreboard.totals), Err);
            }
            let (runner, played) = match reports.recv_timeout(TICK) {
                Ok(report) => report,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(scoreboard.totals),
            };
            idle.push(&runners[runner]);
            match played {
                // The signal that stopped the match may have reached the engine too.
                Ok(FinishedGame { fault: Some(_), .. }) | Err(_) if stop.load(Relaxed) => {}
                Ok(game) => on_game(&game, scoreboard.add(&game)),
                Err(ArenaError::Interrupted) => {}
                Err(error) => failure = failure.or(Some(error)),
            }
        }
    }
}

#[derive(Default)]
struct Scoreboard {
    totals: Totals,
    /// For each opening with only one game finished, this holds that game's half points and key.
    halves: HashMap<u64, (usize, u64)>,
    /// The keys of the finished pairs reveal a pair that repeats.
    seen: HashSet<u64>,
    repeats_in_a_row: u64,
}

impl Scoreboard {
    fn add(&mut self, game: &FinishedGame) -> &Totals {
        let (totals, opening) = (&mut self.totals, game.number / 2);
        *[&mut totals.losses, &mut totals.draws, &mut totals.wins][game.half_points()] += 1;
        game.fault.iter().for_each(|fault| totals.faults[fault.engine] += 1);
        totals.next_opening = totals.next_opening.max(opening + 1);
        // The rotation tells apart two pairs that have the same games with the colours swapped.
        let key = game.game_key.rotate_left((game.number % 2) as u32);
        match self.halves.remove(&opening) {
            Some((points, other_key)) => {
                totals.pentanomial[points + game.half_points()] += 1;
                let is_repeat = !self.seen.insert(key ^ other_key);
                totals.repeats += u64::from(is_repeat);
                self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
            }
            None => drop(self.halves.insert(opening, (game.half_points(), key))),
        }
        totals
    }
}
