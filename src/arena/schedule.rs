//! A match: games shared out among several tables, until there are enough.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::{ArenaError, EngineSpec, Finished, Openings, Sprt, Table, Totals};
use crate::engine::GameId;

/// How often the caller's stop flag is looked at.
const TICK: Duration = Duration::from_millis(20);
/// After so many repeated pairs in a row, a sequential test has run out of new games and ends.
const MOST_REPEATS_IN_A_ROW: u64 = 200;

#[derive(Clone, Debug)]
pub struct Match {
    pub game: GameId,
    pub engines: [EngineSpec; 2],
    pub openings: Openings,
    /// The most games, the earlier pairs included.
    pub games: Option<u64>,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    pub adjudicates: bool,
    /// The totals to go on from.
    pub earlier: Totals,
}

/// A table's number, and the game that it has finished.
type Report = (usize, Result<Finished, ArenaError>);

impl Match {
    /// Plays until the games are done, the test has a verdict or `stop` is raised. `on_game` runs on
    /// the caller's thread as each game ends.
    pub fn play(&self, stop: &AtomicBool, on_game: impl FnMut(&Finished, &Totals)) -> Result<Totals, ArenaError> {
        // A game or a size that cannot be played is no engine's fault, so it is found first.
        self.openings.get(self.game, self.earlier.next_opening)?.check(self.game)?;
        let left = self.games.map_or(u64::MAX, |games| games.saturating_sub(2 * self.earlier.pairs()));
        let halt = &AtomicBool::new(false);
        thread::scope(|scope| {
            let (report, reports) = mpsc::channel();
            let open_table = |table| {
                let (report, (order, orders)) = (report.clone(), mpsc::channel());
                crate::runtime::search_thread()
                    .spawn_scoped(scope, move || self.host(table, &orders, &report, halt))?;
                Ok(order)
            };
            let tables = (0..self.concurrency.max(1)).take(left.try_into().unwrap_or(usize::MAX)).map(open_table);
            let tables = tables.collect::<Result<Vec<_>, ArenaError>>();
            drop(report);
            let totals = tables.and_then(|tables| self.direct(&tables, &reports, left, [stop, halt], on_game));
            halt.store(true, Relaxed);
            totals
        })
    }

    /// One table's thread: plays the games whose numbers it is sent.
    fn host(&self, index: usize, orders: &Receiver<u64>, report: &Sender<Report>, halt: &AtomicBool) {
        let mut table = None;
        let mut play = |number: u64| {
            let table = match &mut table {
                Some(table) => table,
                empty => empty.insert(Table::new(self.game, &self.engines, self.adjudicates, halt)?),
            };
            table.play(&self.openings.get(self.game, number / 2)?, number)
        };
        for number in orders {
            // The match waits for every game that it has ordered, so even a panic must be reported.
            let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(number)));
            let _ =
                report.send((index, played.unwrap_or_else(|_| Err(ArenaError::Setup("the referee failed".into())))));
        }
    }

    /// Keeps the tables busy. After a verdict the open pairs are still finished, and should they
    /// take it back, the match goes on.
    fn direct(
        &self,
        tables: &[Sender<u64>],
        reports: &Receiver<Report>,
        games: u64,
        [stop, halt]: [&AtomicBool; 2],
        mut on_game: impl FnMut(&Finished, &Totals),
    ) -> Result<Totals, ArenaError> {
        let mut tally = Tally { totals: self.earlier.clone(), ..Tally::default() };
        let mut next = 2 * self.earlier.next_opening;
        let (end, mut idle, mut failure) = (next.saturating_add(games), Vec::from_iter(tables), None);
        loop {
            halt.fetch_or(stop.load(Relaxed) || failure.is_some(), Relaxed);
            let is_exhausted = tally.repeats_in_a_row >= MOST_REPEATS_IN_A_ROW;
            let is_decided = self.sprt.is_some_and(|sprt| is_exhausted || sprt.verdict(&tally.totals).is_some());
            while next < end && !halt.load(Relaxed) && (next % 2 == 1 || !is_decided) {
                let Some(table) = idle.pop() else { break };
                let _ = table.send(next);
                next += 1;
            }
            if idle.len() == tables.len() {
                return failure.map_or(Ok(tally.totals), Err);
            }
            let (table, played) = match reports.recv_timeout(TICK) {
                Ok(report) => report,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(tally.totals),
            };
            idle.push(&tables[table]);
            match played {
                // The signal that stopped the match may have reached the engine too.
                Ok(Finished { fault: Some(_), .. }) | Err(_) if stop.load(Relaxed) => {}
                Ok(game) => on_game(&game, tally.add(&game)),
                Err(ArenaError::Interrupted) => {}
                Err(error) => failure = failure.or(Some(error)),
            }
        }
    }
}

#[derive(Default)]
struct Tally {
    totals: Totals,
    /// By opening, the half points and the key of a game whose twin has not ended.
    halves: HashMap<u64, (usize, u64)>,
    /// The keys of the finished pairs.
    seen: HashSet<u64>,
    repeats_in_a_row: u64,
}

impl Tally {
    fn add(&mut self, game: &Finished) -> &Totals {
        let (totals, opening) = (&mut self.totals, game.number / 2);
        *[&mut totals.losses, &mut totals.draws, &mut totals.wins][game.half_points()] += 1;
        game.fault.iter().for_each(|fault| totals.faults[fault.engine] += 1);
        totals.next_opening = totals.next_opening.max(opening + 1);
        // The rotation tells apart two pairs that have the same games with the colours swapped.
        let key = game.game_key.rotate_left((game.number % 2) as u32);
        match self.halves.remove(&opening) {
            Some((points, twin_key)) => {
                totals.pentanomial[points + game.half_points()] += 1;
                let is_repeat = !self.seen.insert(key ^ twin_key);
                totals.repeats += u64::from(is_repeat);
                self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
            }
            None => drop(self.halves.insert(opening, (game.half_points(), key))),
        }
        totals
    }
}
