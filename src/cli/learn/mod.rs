//! The tools that learn an evaluation, and what they share.

mod campaign;
mod cut;
mod imitate;
mod repertoire;
mod selfplay;
mod train;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};
use rayon::{ThreadPool, ThreadPoolBuilder};

use campaign::LearnArgs;
pub use imitate::ImitateArgs;
use selfplay::SelfPlayArgs;
use train::TrainArgs;

use super::{Failure, about_file, threads};
use crate::engine::{GameId, Learnable};
use crate::network::{BLOCK, Network, Shape, Weights};

#[derive(Subcommand)]
pub enum Command {
    /// Play games against itself, as data for `train`
    Selfplay(SelfPlayArgs),
    /// Learn an evaluation from self-play files
    Train(TrainArgs),
    /// Improve a network by self-play, training and a match, again and again
    Learn(LearnArgs),
}

/// The commands, compiled for one game.
pub struct Tools {
    pub run: fn(Command, GameId) -> Result<(), Failure>,
    #[cfg(any(test, fuzzing))]
    pub dataset: fn(crate::learn::data::Labelling, usize) -> crate::learn::data::Dataset,
}

impl Tools {
    pub fn of<G: Learnable>() -> Self {
        Self {
            run: |command, game| match command {
                Command::Selfplay(tool) => tool.run::<G>(game),
                Command::Train(tool) => tool.run::<G>(),
                Command::Learn(tool) => tool.run::<G>(game),
            },
            #[cfg(any(test, fuzzing))]
            dataset: crate::learn::data::Dataset::new::<G>,
        }
    }
}

#[derive(Args)]
struct Effort {
    /// Seed of all random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Threads that last for a whole training run.
pub fn pool(threads: usize) -> Result<ThreadPool, Failure> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::runtime::STACK_BYTES).build()?)
}

/// The file that a run is to write. Unless `-o` has named it, it must not replace anything.
fn output_path(named: Option<&Path>, default: String) -> Result<PathBuf, Failure> {
    match named {
        Some(path) => Ok(path.into()),
        None if has_contents(Path::new(&default)) => {
            Err(format!("{default} already exists; name another file with -o, or replace it with -o {default}").into())
        }
        None => Ok(default.into()),
    }
}

fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn neurons(text: &str) -> Result<usize, String> {
    let fits = |&count: &usize| count.is_multiple_of(BLOCK) && (1..=Network::MOST_NEURONS).contains(&count);
    text.parse().ok().filter(fits).ok_or(format!("expected a multiple of {BLOCK}, up to {}", Network::MOST_NEURONS))
}

/// Such as `3 of 200 games (1.50 %)`.
fn share(some: u64, games: u64) -> String {
    format!("{some} of {games} games ({:.2} %)", 100.0 * some as f64 / games.max(1) as f64)
}

fn load_weights<G: Learnable>(path: Option<&Path>) -> Result<Option<Weights>, Failure> {
    path.map(|path| Weights::load(path, Shape::of::<G>()).map_err(about_file(path))).transpose()
}
