//! `secateur learn`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::game_span::GameSpan;
use super::{neurons, pool, read_records, threads};
use crate::cli::console::{remark, say};
use crate::cli::matches::stop_on_signal;
use crate::cli::{Failure, about_file};
use crate::engine::GameId;
use crate::learn::Learner;
use crate::learn::learning_loop::evaluation::EvaluationStages;
use crate::learn::learning_loop::policy::{PolicyLoop, RecordUse};
use crate::learn::learning_loop::{Event, Generation, LearningLoop, Plan, Stages};
use crate::learn::selfplay::DEFAULT_HASH;

const EXAMPLE: &str = "Examples:
  secateur learn --game othello othello-run --hours 8     # then set EvalFile to othello-run/best.net
  secateur learn --game go go-run --records people.sgf    # then set PolicyFile to go-run/best.policy";

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct LearnArgs {
    /// The folder for the games, the networks and the log; the same command goes on after a kill
    dir: PathBuf,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_name = "H", value_parser = hours)]
    hours: Option<Duration>,
    /// Nodes a move in self-play [default: 80, or 32 in Go]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Memory for each search of self-play
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH as u16, value_parser = value_parser!(u16).range(1..))]
    hash: u16,
    /// The fewest new positions in a generation [default: 8000000, or 400000 in Go]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    positions: Option<u64>,
    #[command(flatten)]
    span: GameSpan,
    /// In Go: games between people, which training mixes in so that their moves are not forgotten
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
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
    pub fn run_for_evaluation(&self, game: GameId, learner: &Learner) -> Result<(), Failure> {
        if self.records.is_some() {
            return Err(format!("{game} learns only from its own play, so it takes no --records").into());
        }
        let (plies, book) = (self.span.plies(game)?, self.span.book(game, learner)?);
        self.run(game, &EvaluationStages { learner, book, plies, neurons: self.neurons })
    }

    pub fn run_for_policy(&self, game: GameId, mut stages: Box<dyn PolicyLoop>) -> Result<(), Failure> {
        if self.neurons.is_some() {
            return Err("--neurons cannot change a policy; imitate chooses its size".into());
        } else if self.span.plies.is_some() {
            return Err(format!("--plies cannot cut {game} short: only its end tells who owns the board").into());
        } else if [&self.span.openings, &self.records].iter().all(|file| file.as_deref() == Some("-".as_ref())) {
            return Err("stdin can be read only once, so --openings or --records needs a file".into());
        }
        for (file, purpose) in [(&self.span.openings, RecordUse::Opening), (&self.records, RecordUse::Training)] {
            let (Some(file), mut games) = (file, 0) else { continue };
            let mut add =
                |case| stages.add(purpose, case).inspect(|&count| games = count).map_err(|cause| cause.to_string());
            read_records(game, file, "games", &mut add)?;
            if games == 0 {
                return Err(about_file(file)("it holds no game to use, beside any that is held out"));
            }
        }
        self.run(game, &*stages)
    }

    fn run(&self, game: GameId, stages: &dyn Stages) -> Result<(), Failure> {
        const TICKS: u64 = 1000;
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
        let start = self.eval_file.as_deref().map(|path| stages.load(path).map_err(about_file(path))).transpose()?;
        let (&Self { nodes, positions, .. }, hash, stop) = (self, self.hash.into(), stop_on_signal()?);
        let deadline = self.hours.map(|time| Instant::now() + time);
        let threads = threads(self.threads);
        let plan = Plan { game, stages, nodes, positions, hash, threads, deadline, stop: &stop, report: &report };
        let standing = pool(threads)?.install(|| LearningLoop::open(&self.dir, plan, start, self.seed)?.run());
        bar.finish_and_clear();
        let (core_hours, best) = standing.map_err(|cause| cause as Failure)?;
        let best = best.map_or("the first network".into(), |generation| format!("generation {generation}"));
        let standing = format!("{} is {best}, after {core_hours:.2} core-hours", self.dir.join(plan.best()).display());
        let print = if self.json { remark } else { say };
        print(standing);
        remark("all work is saved, and the same command goes on from here");
        Ok(())
    }
}
