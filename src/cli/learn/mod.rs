//! The tools that learn an evaluation, and what they share.

mod game_span;
mod imitate;
mod learning_loop;
mod selfplay;
mod train;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use imitate::ImitateArgs;
use learning_loop::LearnArgs;
use selfplay::SelfPlayArgs;
use train::TrainArgs;

use super::file_report::FileReport;
use super::{Failure, about_file, console, threads};
use crate::engine::GameId;
use crate::learn::Learner;
use crate::model::Style;
use crate::network::{BLOCK, Network, NetworkError, Weights};
use crate::records::suite::Case;
use crate::runtime::output;

#[derive(Subcommand)]
pub enum Command {
    /// Play games against itself, as data for `train`
    Selfplay(SelfPlayArgs),
    /// Learn an evaluation from self-play files
    Train(TrainArgs),
    /// Improve a network by self-play, training and a match, again and again
    Learn(LearnArgs),
}

impl Command {
    pub fn run(self, game: GameId, learner: &Learner) -> Result<(), Failure> {
        match self {
            Self::Selfplay(tool) => tool.run(game, learner),
            Self::Train(tool) => tool.effort.on_pool(|| tool.run(learner)),
            Self::Learn(tool) => tool.run_for_evaluation(game, learner),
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

impl Effort {
    fn on_pool<T: Send>(&self, work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
        // A `Failure` cannot be sent between threads, but its text can.
        Ok(pool(threads(self.threads))?.install(|| work().map_err(|cause| cause.to_string()))?)
    }
}

pub fn pool(threads: usize) -> Result<ThreadPool, Failure> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::runtime::STACK_BYTES).build()?)
}

/// Chooses the output file, and checks before hours of training that it can be written. An existing file is replaced
/// only if `-o` has named it and `load` accepts it.
fn output_path<T>(
    named: Option<&Path>,
    default: &str,
    load: impl Fn(&Path) -> Result<T, NetworkError>,
) -> Result<PathBuf, Failure> {
    let path = named.unwrap_or(Path::new(default));
    console::make_way_for(path);
    if has_contents(path) {
        named.ok_or(format!("{default} already exists; name another file with -o, or replace it with -o {default}"))?;
        load(path).map_err(|cause| about_file(path)(format!("will not overwrite this file: {cause}")))?;
    }
    output::check(path).map_err(about_file(path))?;
    Ok(path.into())
}

/// Passes each record of a file to `add`, which returns the number of `unit`s so far. A record that cannot be used is
/// reported and skipped. Returns whether every record was used.
fn read_records(
    game: GameId,
    file: &Path,
    unit: &str,
    add: &mut dyn FnMut(Case) -> Result<usize, String>,
) -> Result<bool, Failure> {
    let source = game.source(file, Style::PLAIN, &[]);
    let mut entries = source.entries()?;
    let (report, mut is_whole) = (FileReport::new(source.name(), entries.size), true);
    while let Some((line, case)) = entries.next() {
        let added = case.and_then(&mut *add).inspect_err(|cause| report.complain(line, cause));
        is_whole &= added.map(|count| report.advance(entries.bytes(), format_args!("{count} {unit}"))).is_ok();
    }
    report.clear();
    Ok(is_whole)
}

fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn between(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    let fits = move |value: &f32| (least..=most).contains(value);
    move |text| text.parse().ok().filter(fits).ok_or(format!("expected a number from {least} to {most}"))
}

fn multiple_of(unit: usize, most: usize) -> impl Fn(&str) -> Result<usize, String> + Clone {
    let fits = move |&count: &usize| count.is_multiple_of(unit) && (1..=most).contains(&count);
    move |text| text.parse().ok().filter(fits).ok_or(format!("expected a multiple of {unit}, up to {most}"))
}

fn neurons(text: &str) -> Result<usize, String> {
    multiple_of(BLOCK, Network::MOST_NEURONS)(text)
}

/// Formats a count such as `3 of 200 games (1.50 %)`.
fn share(some: u64, games: u64) -> String {
    format!("{some} of {games} games ({:.2} %)", 100.0 * some as f64 / games.max(1) as f64)
}

fn load_weights(learner: &Learner, path: Option<&Path>) -> Result<Option<Weights>, Failure> {
    path.map(|path| Weights::load(path, learner.shape).map_err(about_file(path))).transpose()
}
