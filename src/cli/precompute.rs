//! `secateur precompute`.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::learn::pool;
use super::matches::stop_on_signal;
use super::{Failure, about_file, console, progress_bar, threads};
use crate::model::precomputed::{Precomputation, Precomputer};
use crate::runtime::output;

#[derive(Args)]
#[command(after_help = "Example:\n  secateur precompute --game draughts -o draughts.tables")]
pub struct PrecomputeArgs {
    /// File to write; an unfinished book in it is continued [default: the name of the built-in one]
    #[arg(long, short)]
    output: Option<PathBuf>,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl PrecomputeArgs {
    pub fn run(self, precomputer: Precomputer) -> Result<(), Failure> {
        const STEPS: u64 = 10_000;
        let path = self.output.unwrap_or_else(|| precomputer.file.into());
        if output::is_stream(&path) {
            return Err(about_file(&path)("it must be an ordinary file"));
        }
        output::check(&path).map_err(about_file(&path))?;
        let earlier = path.exists().then(|| std::fs::read(&path)).transpose().map_err(about_file(&path))?;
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
