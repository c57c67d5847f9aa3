//! A tournament: its games are handed out to several runners until all have been played. A match is a tournament of two.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::match_engine::MatchEngine;
use super::runner::GameRunner;
use super::{ArenaError, EngineSpec, FinishedGame, Openings, Schedule, Sprt, Standings};
use crate::engine::{GameId, Opening};

/// The caller's stop flag is checked this often.
const TICK: Duration = Duration::from_millis(20);
/// After so many repeated pairs in a row, a sequential test has run out of new games and ends.
const MOST_REPEATS_IN_A_ROW: u64 = 200;

#[derive(Clone, Debug)]
pub struct Tournament {
    pub game: GameId,
    /// No two engines have the same name.
    pub engines: Vec<EngineSpec>,
    pub schedule: Schedule,
    pub openings: Openings,
    /// Each pairing plays this many games.
    pub games: Option<u64>,
    /// The test is for a match between two engines.
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    pub adjudicates: bool,
}

/// A runner sends its own index with each game that it has finished.
type Report = (usize, Result<FinishedGame, ArenaError>);

/// A runner's thread, as the tournament sees it.
struct Worker {
    orders: Sender<u64>,
    /// The game that the runner is playing, or else the last one that it played.
    game: Option<u64>,
    is_busy: bool,
}

impl Tournament {
    /// Fails if the first game cannot be set up, or if an engine cannot start. An engine's first game may be hours away.
    pub fn check(&self, stop: &AtomicBool) -> Result<(), ArenaError> {
        self.openings.get(self.game, 0)?.check(self.game)?;
        // Two engines both start with the first game anyway.
        for spec in self.engines.iter().filter(|_| self.engines.len() > 2) {
            MatchEngine::new(spec.clone(), self.game, stop).start().map_err(|error| error.into_error(&spec.name))?;
        }
        Ok(())
    }

    /// Plays the games that `standings` lacks, until they are done, the test has a verdict or `stop` is raised. `on_game`
    /// runs on the caller's thread as each game ends.
    pub fn play(
        &self,
        standings: &mut Standings,
        stop: &AtomicBool,
        on_game: impl FnMut(FinishedGame, &Standings),
    ) -> Result<(), ArenaError> {
        let halt = &AtomicBool::new(false);
        thread::scope(|scope| {
            let (report, reports) = mpsc::channel();
            let start_worker = |index| {
                let (report, (orders, inbox)) = (report.clone(), mpsc::channel());
                crate::runtime::search_thread()
                    .spawn_scoped(scope, move || self.run_games(index, &inbox, &report, halt))?;
                Ok(Worker { orders, game: None, is_busy: false })
            };
            let count = self.games_left(standings).take(self.concurrency.max(1)).count();
            let workers = (0..count).map(start_worker).collect::<Result<Vec<_>, ArenaError>>();
            drop(report);
            let played = workers.and_then(|workers| self.direct(workers, &reports, standings, [stop, halt], on_game));
            halt.store(true, Relaxed);
            played
        })
    }

    fn games_left(&self, standings: &Standings) -> impl Iterator<Item = u64> {
        self.schedule.games(self.games.unwrap_or(u64::MAX)).filter(|&game| !standings.is_finished(game))
    }

    /// Plays the games whose numbers arrive in `orders`. Each runner's thread runs this.
    fn run_games(&self, index: usize, orders: &Receiver<u64>, report: &Sender<Report>, halt: &AtomicBool) {
        let mut runner: Option<GameRunner> = None;
        // A random opening takes some searches to find, and the next game often has the same one.
        let mut last: Option<(u64, Opening)> = None;
        let mut play = |number: u64| {
            let specs = self.schedule.pairings[self.schedule.pairing_of(number)].map(|engine| &self.engines[engine]);
            let runner = runner.get_or_insert_with(|| GameRunner::new(self.game, specs, self.adjudicates, halt));
            runner.change_engines(specs);
            let wanted = self.schedule.opening_of(number);
            let (_, opening) = match &mut last {
                Some(last) if last.0 == wanted => last,
                other => other.insert((wanted, self.openings.get(self.game, wanted)?)),
            };
            runner.play(opening, number)
        };
        for number in orders {
            // The tournament waits for every game that it has ordered, so even a panic must be reported.
            let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(number)));
            let failed = |_| Err(ArenaError::Setup("the referee failed".into()));
            let _ = report.send((index, played.unwrap_or_else(failed)));
        }
    }

    fn is_decided(&self, standings: &Standings) -> bool {
        let is_exhausted = standings.repeats_in_a_row >= MOST_REPEATS_IN_A_ROW;
        self.sprt.is_some_and(|sprt| is_exhausted || sprt.verdict(&standings.totals[0]).is_some())
    }

    /// Chooses the place in `queue` of the game that the idle worker `index` plays next.
    ///
    /// Starting an engine takes time, so a pair of games stays with one runner if the others have something else to do.
    /// After a verdict, only the pairs that have begun are finished.
    fn choose(&self, queue: &VecDeque<u64>, workers: &[Worker], index: usize, standings: &Standings) -> Option<usize> {
        let busy = || workers.iter().filter(|worker| worker.is_busy).filter_map(|worker| worker.game);
        if self.is_decided(standings) {
            return queue
                .iter()
                .position(|game| standings.is_finished(game ^ 1) || busy().any(|other| other == game ^ 1));
        }
        let has_same_engines = |one: u64, other: u64| self.schedule.pairing_of(one) == self.schedule.pairing_of(other);
        let own = queue.iter().position(|&game| workers[index].game.is_some_and(|last| last / 2 == game / 2));
        let free = || queue.iter().position(|&game| !busy().any(|other| has_same_engines(other, game)));
        own.or_else(free).or((!queue.is_empty()).then_some(0))
    }

    /// Keeps the runners busy. If the pairs that end after a verdict move the LLR back inside its bounds, the match goes on.
    fn direct(
        &self,
        mut workers: Vec<Worker>,
        reports: &Receiver<Report>,
        standings: &mut Standings,
        [stop, halt]: [&AtomicBool; 2],
        mut on_game: impl FnMut(FinishedGame, &Standings),
    ) -> Result<(), ArenaError> {
        let (mut games, mut queue) = (self.schedule.games(self.games.unwrap_or(u64::MAX)), VecDeque::new());
        let mut failure = None;
        loop {
            halt.fetch_or(stop.load(Relaxed) || failure.is_some(), Relaxed);
            for index in 0..workers.len() {
                if workers[index].is_busy || halt.load(Relaxed) {
                    continue;
                }
                let room = 2 * workers.len() - queue.len();
                queue.extend(games.by_ref().filter(|&game| !standings.is_finished(game)).take(room));
                let Some(game) = self.choose(&queue, &workers, index, standings).and_then(|at| queue.remove(at)) else {
                    break;
                };
                let _ = workers[index].orders.send(game);
                (workers[index].game, workers[index].is_busy) = (Some(game), true);
            }
            if workers.iter().all(|worker| !worker.is_busy) {
                return failure.map_or(Ok(()), Err);
            }
            let (index, played) = match reports.recv_timeout(TICK) {
                Ok(report) => report,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(ArenaError::Setup("the referee failed".into())),
            };
            workers[index].is_busy = false;
            match played {
                // The signal that stopped the tournament may have reached the engine too.
                Ok(FinishedGame { fault: Some(_), .. }) | Err(_) if stop.load(Relaxed) => {}
                Ok(game) => {
                    standings.add(&game.score);
                    on_game(game, standings);
                }
                Err(ArenaError::Interrupted) => {}
                Err(error) => failure = failure.or(Some(error)),
            }
        }
    }
}
