//! `secateur match`: two engines play each other.

mod engines;
mod openings;
mod report;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::{Args, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::engine_flags::EngineFlags;
use super::game_flags::GameFlags;
use super::{Failure, about_file, console, threads};
use crate::arena::{Match, Sprt, Totals};
use crate::engine::GameId;
use engines::Engines;
pub use engines::LimitFlags;
pub use openings::OpeningFlags;
use report::Report;

const DEFAULT_GAMES: u64 = 100;
const EXAMPLES: &str = "Examples:
  secateur match --game othello --engine name=new option.EvalFile=new.net --engine name=old --tc 2+0.02 --sprt 0,10
  secateur match --game go --size 19 --engine name=ours --engine 'cmd=gnugo --mode gtp' protocol=gtp --tc 60 -o games.sgf";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct MatchArgs {
    #[command(flatten)]
    engines: Engines,
    /// Games to play [default: 100, or no limit with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1, with errors of 5 %
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Games at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: Option<u16>,
    /// Play every game to its end, however clear its result
    #[arg(long)]
    no_adjudication: bool,
    /// Add the games to this file, in the game's usual record format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object for each game, and one with the totals
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    options: EngineFlags,
}

impl MatchArgs {
    /// Exits with 1 if some openings could not be read.
    pub fn run(&self, game: GameId, flags: &GameFlags) -> Result<ExitCode, Failure> {
        let options = self.options.options(flags);
        let (openings, status) = self.openings.read(game, &options)?;
        let setup = Match {
            game,
            engines: self.engines.specs(&self.limits, &options)?,
            openings,
            games: self.games.or(self.sprt.is_none().then_some(DEFAULT_GAMES)),
            sprt: self.sprt,
            concurrency: threads(self.concurrency),
            adjudicates: !self.no_adjudication,
            earlier: Totals::default(),
        };
        let path = self.output.as_deref().unwrap_or(Path::new(""));
        let names = setup.engines.each_ref().map(|engine| engine.name.as_str());
        let mut file =
            self.output.as_ref().map(|_| game.record_file(path, &names)).transpose().map_err(about_file(path))?;
        console::make_way_for(path);

        let (stop, mut report, mut written) = (stop_on_signal()?, Report::new(&setup, self.json), Ok(()));
        let played = setup.play(&stop, |game, totals| {
            if let Some(Err(error)) = file.as_mut().map(|file| file.add(&game.text)) {
                (file, written) = (None, Err(error));
                stop.store(true, Relaxed);
            }
            report.game(game, totals);
        });
        report.finish(played.is_ok());
        played?;
        written.map_err(about_file(path))?;
        Ok(status)
    }
}

/// Returns a flag that Ctrl-C or SIGTERM raises. A second signal does no more, since `timeout` sends two at once.
pub fn stop_on_signal() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}
