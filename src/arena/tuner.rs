//! The games of an SPSA run, played on several threads.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

use super::runner::GameRunner;
use super::spsa::Spsa;
use super::{ArenaError, EngineSpec, FinishedGame, Openings};
use crate::engine::GameId;

pub struct Tuner<'a> {
    pub game: GameId,
    pub engines: [EngineSpec; 2],
    pub openings: Openings,
    pub concurrency: usize,
    pub stop: &'a AtomicBool,
}

impl Tuner<'_> {
    /// Tunes until the run ends or `stop` is raised. `on_pair` sees the values after each pair of games.
    pub fn tune(
        &self,
        spsa: &mut Spsa,
        on_pair: impl FnMut(&Spsa, &[FinishedGame; 2]) + Send,
    ) -> Result<(), ArenaError> {
        let names: Vec<_> = spsa.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        let (pairs, next, shared) = (spsa.pairs, AtomicU64::new(0), Mutex::new((spsa, on_pair)));
        let play = || {
            let mut runner = GameRunner::new(self.game, self.engines.each_ref(), true, self.stop);
            for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < pairs) {
                let trial = shared.lock().0.trial(index);
                for (name, values) in names.iter().zip(&trial.values) {
                    (0..2).try_for_each(|engine| runner.set_option(engine, name, &values[engine].to_string()))?;
                }
                let games = runner.play_pair(&self.openings.get(self.game, index)?, index)?;
                let (spsa, on_pair) = &mut *shared.lock();
                // A forfeit says nothing about the values.
                if games.iter().all(|game| game.fault.is_none()) {
                    spsa.learn(&trial, games.iter().map(|game| game.score.first_engines_outcome().sign()).sum());
                }
                on_pair(spsa, &games);
            }
            Ok(())
        };
        let play_or_halt = || match play() {
            Err(_) if self.stop.swap(true, Relaxed) => Ok(()),
            outcome => outcome,
        };
        thread::scope(|scope| {
            let spawn = |_| crate::runtime::search_thread().spawn_scoped(scope, play_or_halt);
            let threads = (0..self.concurrency).map(spawn).collect::<Result<Vec<_>, _>>()?;
            threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }
}
