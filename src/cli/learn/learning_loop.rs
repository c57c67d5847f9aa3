//! `secateur learn`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::game_span::GameSpan;
use super::{load_weights, neurons, pool, threads};
use crate::cli::Failure;
use crate::cli::console::{remark, say};
use crate::cli::matches::stop_on_signal;
use crate::engine::GameId;
use crate::learn::Learner;
use crate::learn::learning_loop::{DEFAULT_NODES, DEFAULT_POSITIONS, Event, Generation, LearningLoop, Plan, Recipe};
use crate::learn::selfplay::DEFAULT_HASH;

const EXAMPLE: &str = "Example:
  secateur learn --game othello othello-run --hours 8     # then set EvalFile to othello-run/best.net";

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct LearnArgs {
    /// The folder for the games, the networks and the log; the same command goes on after a kill
    dir: PathBuf,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_name = "H", value_parser = hours)]
    hours: Option<Duration>,
    /// Nodes a move in self-play
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Memory for each search of self-play
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH as u16, value_parser = value_parser!(u16).range(1..))]
    hash: u16,
    /// The fewest new positions in a generation
    #[arg(long, default_value_t = DEFAULT_POSITIONS, value_parser = value_parser!(u64).range(1..))]
    positions: u64,
    #[command(flatten)]
    span: GameSpan,
    /// Widen the hidden layer to this [default: as in the first network]
    #[arg(long, value_parser = neurons)]
    neurons: Option<usize>,
    /// In a new folder: the network to start from, instead of the built-in one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    /// In a new folder: the seed of all random choices [default: random, so that machines differ]
    #[arg(long)]
    seed: Option<u64>,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one JSON object for each generation
    #[arg(long)]
    json: bool,
}

fn hours(text: &str) -> Result<Duration, &'static str> {
    let hours = text.parse::<f64>().ok().filter(|hours| (0.0..=1e6).contains(hours));
    hours.map(|hours| Duration::from_secs_f64(3600.0 * hours)).ok_or("expected a number of hours, such as 0.5")
}

fn describe(row: &Generation) -> String {
    let Generation { generation, core_hours, positions, games, .. } = row;
    let [elo, error] = [row.elo, row.elo_error].map(|elo| elo.unwrap_or(f64::INFINITY));
    let verdict = if row.accepted { "accepted" } else { "not accepted" };
    format!(
        "generation {generation}: {core_hours:.2} core-hours, {positions} positions, \
         Elo {elo:+.1} ± {error:.1} in {games} games, {verdict}"
    )
}

impl LearnArgs {
    pub fn run(self, game: GameId, learner: &Learner) -> Result<(), Failure> {
        const TICKS: u64 = 1000;
        let plies = self.span.plies(game)?;
        let book = &self.span.book(game, learner)?;
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent} %");
        let bar = ProgressBar::new(TICKS).with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let report = |event: Event| match event {
            Event::Progress { generation, stage, fraction } => {
                bar.set_message(format!("generation {generation}, {stage}"));
                bar.set_position((fraction * TICKS as f64) as u64);
            }
            Event::Warning(cause) => bar.suspend(|| remark(format!("warning: {cause}"))),
            Event::Judged(row) if self.json => bar.suspend(|| say(serde_json::json!(row))),
            Event::Judged(row) => bar.suspend(|| say(describe(row))),
        };
        let (start, stop) = (load_weights(learner, self.eval_file.as_deref())?, stop_on_signal()?);
        let Self { nodes, positions, neurons, .. } = self;
        let recipe = Recipe { nodes, plies, hash: self.hash.into(), positions, neurons };
        let deadline = self.hours.map(|time| Instant::now() + time);
        let threads = threads(self.threads);
        let plan = Plan { game, learner, recipe, book, threads, deadline, stop: &stop, report: &report };
        let standing = pool(threads)?.install(|| LearningLoop::open(&self.dir, plan, start, self.seed)?.run());
        bar.finish_and_clear();
        let (core_hours, best) = standing.map_err(|cause| cause as Failure)?;
        let best = best.map_or("the first network".into(), |generation| format!("generation {generation}"));
        let standing = format!("{} is {best}, after {core_hours:.2} core-hours", self.dir.join("best.net").display());
        let print = if self.json { remark } else { say };
        print(standing);
        Ok(())
    }
}
