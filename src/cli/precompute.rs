//! `secateur precompute`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::learn::pool;
use super::matches::stop_on_signal;
use super::{Failure, about_file, console, progress_bar, threads};
use crate::engine::{Book, GameId, Tally};
use crate::model::Style;
use crate::model::precomputed::{Precomputation, Precomputer};
use crate::runtime::output;

#[derive(Args)]
#[command(after_help = "Examples:
  secateur precompute --game draughts -o draughts.tables
  secateur precompute --game chess club.pgn -o chess.openings")]
pub struct PrecomputeArgs {
    /// People's games, from which the book of the weak levels in chess or Othello is counted; - is stdin
    games: Vec<PathBuf>,
    /// File to write; an unfinished book in it is continued [default: the name of the built-in one]
    #[arg(long, short)]
    output: Option<PathBuf>,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl PrecomputeArgs {
    pub fn run(self, game: GameId, precomputer: Option<Precomputer>) -> Result<(), Failure> {
        match (Tally::of_people(game), precomputer, self.games.is_empty()) {
            (Some(tally), _, false) => self.count(game, tally),
            (_, Some(precomputer), true) => self.compute(precomputer),
            (Some(_), None, true) => Err(format!("the book of {game} is counted from games: name their files").into()),
            (None, Some(_), false) => Err(format!("{game} has no book of people's games; see --game").into()),
            (None, None, _) => Err(format!("{game} has no built-in book or tables").into()),
        }
    }

    fn count(self, game: GameId, mut tally: Tally) -> Result<(), Failure> {
        let path = self.output.unwrap_or_else(|| format!("{game}.openings").into());
        if earlier_contents(&path)?.is_some_and(|bytes| !bytes.is_empty() && !Book::is_ours(&bytes)) {
            return Err(about_file(&path)("it is not a Secateur book of openings, so it is not overwritten"));
        }
        for file in &self.games {
            if let Some(fault) = tally.add(file, Style::PLAIN).map_err(about_file(file))? {
                console::remark(format_args!("warning: {}: {fault}", file.display()));
            }
        }
        let games = format!("{} games; {} with a program or another start are left out", tally.counted, tally.skipped);
        let book = tally.into_common_moves();
        if book.entries.is_empty() {
            return Err(format!("no move is common enough for a book in {games}").into());
        }
        output::write(&path, &book.to_bytes(game.name)).map_err(about_file(&path))?;
        let (moves, positions) = (book.entries.len(), book.positions().count());
        console::say(format!("{}: {moves} moves in {positions} positions, from {games}", path.display()));
        Ok(())
    }

    fn compute(self, precomputer: Precomputer) -> Result<(), Failure> {
        const STEPS: u64 = 10_000;
        let path = self.output.unwrap_or_else(|| precomputer.file.into());
        let earlier = earlier_contents(&path)?;
        let (bar, stop) = (progress_bar(STEPS, "steps"), stop_on_signal()?);
        let precomputation = Precomputation {
            earlier: earlier.as_deref().filter(|bytes| !bytes.is_empty()),
            save: &|bytes| Ok(output::write(&path, bytes)?),
            report: &|share| bar.set_position((share * STEPS as f64) as u64),
            stop: &stop,
        };
        let summary = pool(threads(self.threads))?.install(|| (precomputer.run)(&precomputation));
        bar.finish_and_clear();
        console::say(format!("{}: {}", path.display(), summary.map_err(about_file(&path))?));
        Ok(())
    }
}

/// Checks that the output can be written, and reads what it holds now.
fn earlier_contents(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    if output::is_stream(path) {
        return Err(about_file(path)("it must be an ordinary file"));
    }
    output::check(path).map_err(about_file(path))?;
    path.exists().then(|| std::fs::read(path)).transpose().map_err(about_file(path))
}
