//! `secateur match`: engines play each other, in a match or a tournament.

mod engines;
mod openings;
mod record_file;
mod report;
mod table;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::{Args, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::engine_flags::EngineFlags;
use super::game_flags::GameFlags;
use super::{Failure, threads};
use crate::arena::{ArenaError, Openings, Schedule, Sprt, Standings, Tournament};
use crate::engine::GameId;
use crate::model::notation::choose;
use engines::Engines;
pub use engines::LimitFlags;
pub use openings::OpeningFlags;
use record_file::TournamentFile;
use report::Report;

const DEFAULT_GAMES: u64 = 100;
const EXAMPLES: &str = "Examples:
  secateur match --game othello --engine name=new option.EvalFile=new.net --engine name=old --tc 2+0.02 --sprt 0,10
  secateur match --engine name=ours --engine cmd=stockfish --engine cmd=toga2 --tc 40/60 --games 20 -o games.pgn --resume
  secateur match --game go --size 19 --engine name=ours --engine 'cmd=gnugo --mode gtp' protocol=gtp --tc 60 -o games.sgf";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct MatchArgs {
    #[command(flatten)]
    engines: Engines,
    /// The first engine plays each of the others, instead of all playing all
    #[arg(long)]
    gauntlet: bool,
    /// Games for each pairing [default: 100, or no limit with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1, with these error rates [default: 0.05]
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Games at once [default: one for each core, or half as many if engines ponder]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: Option<u16>,
    /// Play every game to its end, however clear its result
    #[arg(long)]
    no_adjudication: bool,
    /// Add the games to this file, in the game's usual record format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Count the games that the output file already holds, and play the rest
    #[arg(long, requires = "output")]
    resume: bool,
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
    fn tournament(
        &self,
        game: GameId,
        options: &[(String, String)],
        openings: Openings,
    ) -> Result<Tournament, Failure> {
        let engines = self.engines.specs(&self.limits, options)?;
        if self.sprt.is_some() && engines.len() > 2 {
            return Err(format!("--sprt compares two engines, and there are {}", engines.len()).into());
        }
        // The referee counts the game, so it must know the rules even if no engine would refuse them.
        for (name, value) in engines.iter().flat_map(|engine| &engine.options) {
            let sets =
                game.styles.iter().filter(|style| style.is_rule_set() && style.option.eq_ignore_ascii_case(name));
            let names: Vec<_> = sets.flat_map(|style| [(style.default, ()), (style.value, ())]).collect();
            if !names.is_empty() {
                choose("rules", value, names)?;
            }
        }
        // An engine that ponders needs a core of its own, or it would slow its opponent down.
        let cores_a_game = if engines.iter().any(|engine| engine.ponders) { 2 } else { 1 };
        Ok(Tournament {
            game,
            schedule: if self.gauntlet { Schedule::gauntlet } else { Schedule::round_robin }(engines.len()),
            engines,
            openings,
            games: self.games.or(self.sprt.is_none().then_some(DEFAULT_GAMES)),
            sprt: self.sprt,
            concurrency: self.concurrency.map_or((threads(None) / cores_a_game).max(1), usize::from),
            adjudicates: !self.no_adjudication,
        })
    }

    /// Exits with 1 if some openings could not be read.
    pub fn run(&self, game: GameId, flags: &GameFlags) -> Result<ExitCode, Failure> {
        let options = self.options.options(flags);
        let (openings, status) = self.openings.read(game, &options)?;
        let tournament = self.tournament(game, &options, openings)?;
        let mut standings = Standings::new(&tournament.schedule);
        let open = |path| TournamentFile::open(path, &tournament, self.resume.then_some(&mut standings));
        let mut file = self.output.as_deref().map(open).transpose()?;
        let stop = stop_on_signal()?;
        match tournament.check(&stop) {
            Ok(()) | Err(ArenaError::Interrupted) => {}
            Err(error) => return Err(error.into()),
        }

        let (mut report, mut written) = (Report::new(&tournament, &standings, self.json), Ok(()));
        let played = tournament.play(&mut standings, &stop, |mut game, standings| {
            if let Some(Err(error)) = file.as_mut().map(|file| file.add(&mut game)) {
                (file, written) = (None, Err(error));
                stop.store(true, Relaxed);
            }
            report.game(&game, standings);
        });
        report.finish(&standings, played.is_ok());
        played?;
        written.map(|()| status)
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
