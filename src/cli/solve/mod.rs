//! `secateur solve`: runs every position or puzzle of a file, and prints a row for each.

mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::Failure;
use super::file_report::FileReport;
use super::game_flags::GameFlags;
use super::search_flags::SearchFlags;
use crate::benchmark::suite::SuiteRunner;
use crate::engine::GameId;
use report::Report;

#[derive(Args)]
#[command(after_help = "With no limit a position is solved, or searched for a second in a game too large for that.
In a perft suite, --depth and --nodes cap the counts that are checked [default: 10000000].

Examples:
  secateur solve --movetime 500 tactics.epd
  secateur solve --game othello --threads 4 endgames.obf")]
pub struct SolveArgs {
    /// The positions or puzzles; - is stdin
    file: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Do not draw solved puzzles
    #[arg(long)]
    no_draw: bool,
    #[command(flatten)]
    search: SearchFlags,
}

/// The exit status is 1 if an answer is wrong or a line is bad.
pub fn run(game: GameId, flags: &SolveArgs, game_flags: &GameFlags) -> Result<ExitCode, Failure> {
    let engine = flags.search.engine(game, game_flags)?;
    let source = game.source(&flags.file, engine.style(), &game_flags.for_reader);
    source.refuse_stdout()?;
    let mut entries = source.entries()?;
    let mut report = Report::new(FileReport::new(source.name(), entries.size), flags.json);
    let (limits, draws_solutions) = (flags.search.limits(), !flags.no_draw);
    let mut runner = SuiteRunner { engine, limits, style: source.style, draws_solutions };
    while let Some((line, case)) = entries.next() {
        match case.and_then(|case| runner.run(case).map_err(|error| error.to_string())) {
            Ok(result) => report.row(line, &result)?,
            Err(cause) => report.bad_line(line, &cause)?,
        }
        report.advance(entries.bytes());
    }
    Ok(if report.finish()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reads a file and sets up its positions, but searches none.
#[cfg(any(test, fuzzing))]
pub fn dry_run_file(path: &std::path::Path, engine: &mut crate::engine::Engine) {
    let (game, style) = (engine.game_id(), engine.style());
    let zeros: Vec<_> =
        game.flags.iter().filter(|flag| flag.value == Some("X,Y")).map(|flag| (flag.name, "0,0".into())).collect();
    for flags in [&[][..], &zeros] {
        let entries = game.source(path, style, flags).entries();
        for case in entries.into_iter().flatten().filter_map(|(_, case)| case.ok()) {
            let _ = engine.set_position(case.start.as_deref(), &case.moves);
            std::hint::black_box(case.claims.iter().map(ToString::to_string).count());
        }
    }
}
