//! The `--openings` of `selfplay` and `learn`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::file_report::FileReport;
use crate::cli::{Failure, about_file, console};
use crate::engine::{GameId, Learnable};
use crate::learn::selfplay::Repertoire;
use crate::model::Style;

#[derive(Args)]
pub struct RepertoireArgs {
    /// Start each game from some point in one of these records; - is stdin [default: a few random moves]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

impl RepertoireArgs {
    pub fn read<G: Learnable>(&self, game: GameId) -> Result<Repertoire, Failure> {
        let mut repertoire = Repertoire::default();
        let Some(file) = &self.openings else { return Ok(repertoire) };
        let source = game.source(file, Style::PLAIN, &[]);
        let mut entries = source.entries()?;
        let report = FileReport::new(source.name(), entries.size);
        while let Some((line, case)) = entries.next() {
            if let Err(cause) = case.and_then(|case| repertoire.add::<G>(&case)) {
                report.complain(line, cause);
            }
            report.advance(entries.bytes(), format_args!("{} games", repertoire.games()));
        }
        report.clear();
        if repertoire.games() == 0 {
            return Err(about_file(file)("it holds no game to start from"));
        }
        console::remark(format!("starting from {} recorded games", repertoire.games()));
        Ok(repertoire)
    }
}
