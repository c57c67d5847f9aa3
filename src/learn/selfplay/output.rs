//! A self-play file that is open for more games, and the threads that fill it.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

use super::file::{Body, FileError, ScoredGame, Writer};
use crate::model::Notation;

/// This is called after each game, and may end the run.
pub type AfterGame<'a> = &'a mut (dyn FnMut(&Output) -> ControlFlow<()> + Send);

pub struct Output {
    writer: Writer,
    /// These are the keys of the positions that the file's games start from. Where the search is deterministic, the same
    /// start would give the same game.
    starts: HashSet<u64>,
    pub games: u64,
    pub positions: u64,
    /// So many games start where an earlier one did.
    pub duplicates: u64,
}

impl Output {
    /// Opens a file of scored games.
    pub fn open<G: Notation>(path: &Path) -> Result<Self, FileError> {
        Self::open_with(path, G::NAME, |game: &ScoredGame| game.start::<G>().map(|start| start.key()))
    }

    /// `start` gives the key of a game's first position, if duplicates are to be avoided.
    pub fn open_with<B: Body>(
        path: &Path,
        name: &'static str,
        start: fn(&B) -> Option<u64>,
    ) -> Result<Self, FileError> {
        let (mut starts, mut games, mut positions, mut duplicates) = (HashSet::new(), 0, 0, 0);
        let writer = Writer::append(path, name, |game: B| {
            games += 1;
            positions += game.positions() as u64;
            duplicates += u64::from(start(&game).is_some_and(|start| !starts.insert(start)));
        })?;
        Ok(Self { writer, starts, games, positions, duplicates })
    }

    pub fn torn_bytes(&self) -> usize {
        self.writer.torn_bytes
    }

    /// Marks `key` as the start of a game, and tells whether it is a new one.
    pub(super) fn claim(&mut self, key: u64, is_played_anyway: bool) -> bool {
        let is_new = self.starts.insert(key);
        self.duplicates += u64::from(!is_new && is_played_anyway);
        is_new
    }

    /// Appends `games` games, or fewer if `after_game` breaks or `play` gives up. `play` is told each game's number in the
    /// file, so a restarted run goes on to new games. Each thread has its own `memory`, since fresh memory for each game
    /// would cost as much as a quick game does.
    pub fn add_games<M, B: Body>(
        &mut self,
        games: u64,
        threads: usize,
        memory: impl Fn() -> M + Sync,
        play: impl Fn(&mut M, u64, &Mutex<&mut Self>) -> io::Result<Option<B>> + Sync,
        after_game: AfterGame,
    ) -> io::Result<()> {
        let (next, end) = (AtomicU64::new(self.games), AtomicU64::new(self.games.saturating_add(games)));
        let (output, after_game) = (Mutex::new(self), Mutex::new(after_game));
        let work = || {
            let mut memory = memory();
            loop {
                let number = next.fetch_add(1, Relaxed);
                if number >= end.load(Relaxed) {
                    return Ok(());
                }
                let Some(game) = play(&mut memory, number, &output)? else { return Ok(()) };
                let mut output = output.lock();
                output.writer.write(&game)?;
                output.games += 1;
                output.positions += game.positions() as u64;
                if after_game.lock()(&output).is_break() {
                    end.store(0, Relaxed);
                }
            }
        };
        thread::scope(|scope| {
            let spawn = |_| crate::runtime::search_thread().spawn_scoped(scope, work);
            let workers = (0..threads).map(spawn).collect::<io::Result<Vec<_>>>()?;
            workers.into_iter().try_for_each(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }
}
