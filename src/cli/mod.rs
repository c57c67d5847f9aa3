//! The command line.

mod bench;
mod compare;
mod console;
mod engine_flags;
mod genfens;
mod learn;
mod matches;
mod solve;
mod trace;
#[cfg(feature = "tune")]
mod tune;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::catalog::{self, GameId};
use crate::protocol::{self, Protocol};

#[cfg(any(test, fuzzing))]
pub use solve::rehearse_file;

type Failure = Box<dyn Error>;

/// A game-tree search engine. With no command, it speaks its line protocol on stdin and stdout.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The game [default: chess, or the protocol's own]
    #[arg(long, global = true)]
    game: Option<GameId>,
    /// The dialect [default: the first command decides]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(subcommand)]
    command: Option<Tool>,
}

#[derive(Subcommand)]
enum Tool {
    /// Run a fixed search; its node count is the same on every machine
    Bench,
    /// Compare algorithms on seeded positions [default game: cresus]
    Compare(compare::CompareArgs),
    /// Draw the tree that a classic algorithm visits, as Graphviz DOT [default game: tree]
    Trace(trace::TraceArgs),
    /// Solve every position or puzzle of a file
    Solve(Box<solve::SolveArgs>),
    /// Play a match between two engines, and measure the difference in strength
    Match(Box<matches::MatchArgs>),
    /// Speak Hub, as draughts GUIs ask: the same as `--protocol hub`
    Hub,
    /// Play games against itself, as data for `train`
    Selfplay(learn::SelfPlayArgs),
    /// Learn an evaluation from self-play files
    Train(learn::TrainArgs),
    /// Improve a network by self-play, training and a match, again and again
    Learn(learn::LearnArgs),
    /// Tune the searches' constants by SPSA
    #[cfg(feature = "tune")]
    Tune(Box<tune::TuneArgs>),
}

/// Prefixes an error with the file that it is about.
fn about_file<E: Display>(path: &Path) -> impl Fn(E) -> Failure {
    move |cause| format!("{}: {cause}", path.display()).into()
}

/// As many as were asked for, or one for each core.
fn threads(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
}

/// A bar on stderr, which shows only on a terminal.
fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    ProgressBar::new(length).with_style(ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar()))
}

fn execute(arguments: Arguments) -> Result<ExitCode, Failure> {
    let game = arguments.game.unwrap_or(GameId::DEFAULT);
    let serve = |dialect| Ok(protocol::serve(io::stdin(), &mut io::stdout().lock(), dialect, arguments.game)?);
    if arguments.command.is_none() && arguments.protocol.is_none() && io::stdin().is_terminal() {
        console::remark("Secateur is ready. Type help for the commands, d for the board, or quit.");
    }
    match arguments.command {
        None => serve(arguments.protocol),
        Some(Tool::Hub) => serve(Some(Protocol::Hub)),
        Some(Tool::Bench) => bench::run(game),
        Some(Tool::Compare(tool)) => tool.run(arguments.game.unwrap_or(GameId::Cresus)),
        Some(Tool::Trace(tool)) => catalog::visit(arguments.game.unwrap_or(GameId::Tree), tool)?,
        Some(Tool::Solve(flags)) => return solve::run(game, &flags),
        Some(Tool::Match(tool)) => return tool.run(game),
        Some(Tool::Selfplay(tool)) => catalog::visit_learnable(game, tool)?,
        Some(Tool::Learn(tool)) => catalog::visit_learnable(game, tool)?,
        #[cfg(feature = "tune")]
        Some(Tool::Tune(flags)) => return flags.run(game),
        Some(Tool::Train(tool)) => catalog::visit_learnable(game, tool)?,
    }?;
    Ok(ExitCode::SUCCESS)
}

pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).format_timestamp_millis().init();
    // OpenBench passes a whole line as one argument, which no parser of flags would take.
    let outcome = match std::env::args_os().nth(1).and_then(|first| first.into_string().ok()) {
        Some(line) if line.starts_with("genfens") => genfens::run(GameId::DEFAULT, &line).map(|()| ExitCode::SUCCESS),
        _ => execute(Arguments::parse()),
    };
    match outcome {
        Ok(status) => status,
        // Whoever read the output has seen enough.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            console::remark(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}
