//! `secateur analyse`: prints a file's games again, with each move scored and the mistakes marked.

mod html;
mod json;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};

use super::file_report::FileReport;
use super::game_flags::GameFlags;
use super::search_flags::SearchFlags;
use super::{Failure, threads};
use crate::engine::{GameId, Position};
use crate::model::NotationError;
use crate::records::summary::summaries;
use crate::records::{GameRecord, notes};
use crate::review::page::Page;
use crate::review::whole_game::review_game;
use crate::review::{ReviewedMove, Reviewer, Wanted};

#[derive(Args)]
#[command(after_help = "With no limit, each search takes 100 ms, but 250 ms in Othello and a second in Go.
Standard Connect Four is solved exactly. A move that seems to be a mistake is searched again, four times as long.

Examples:
  secateur analyse games.pgn > annotated.pgn
  secateur analyse games.pgn --html review.html > annotated.pgn
  secateur analyse --game othello --depth 12 --json games.ggf")]
pub struct AnalyseArgs {
    /// The games; - is stdin
    file: PathBuf,
    /// Print one JSON object a move, instead of the records
    #[arg(long)]
    json: bool,
    /// Also write the review as a page, with a board, a graph and a second try at each mistake
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Moves that are searched at once [default: as many as fill the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    #[command(flatten)]
    search: SearchFlags,
}

/// One game of the file.
struct Game {
    line: usize,
    /// The number of the file's bytes that had been read when the game was complete.
    end: u64,
    warnings: Vec<String>,
    record: Result<GameRecord, String>,
}

impl AnalyseArgs {
    /// The exit status is 1 if a game had to be left out.
    pub fn run(&self, game: GameId, game_flags: &GameFlags) -> Result<ExitCode, Failure> {
        let start = Position::usual(game)?;
        let engine = self.search.engine(game, game_flags)?;
        let (style, seed) = (engine.style(), engine.options().seed);
        let source = game.source(&self.file, style, &[]);
        source.refuse_stdout()?;
        self.html.iter().try_for_each(|path| html::check(path, &source))?;
        let mut entries = source.games()?;
        let size = entries.size;
        let games = std::iter::from_fn(|| {
            let (line, mut case) = entries.next()?;
            let warnings = case.as_mut().map(|case| std::mem::take(&mut case.notes)).unwrap_or_default();
            let record = case.and_then(|case| game.record_of(case, style, seed).map_err(|error| error.to_string()));
            Some(Game { line, end: entries.bytes(), warnings, record })
        });
        let games: Box<dyn Iterator<Item = Game>> = match self.html {
            Some(_) => Box::new(html::read_all(games, &source)?.into_iter()),
            None => Box::new(games),
        };
        let wanted = Wanted { every_move: self.json, page: self.html.is_some() };
        let mut reviewers = vec![Reviewer::new(engine, self.search.limits(), wanted)?];
        for _ in 1..self.concurrency.map_or_else(|| threads(None) / self.search.threads(game_flags), usize::from) {
            reviewers.push(Reviewer::new(self.search.engine(game, game_flags)?, self.search.limits(), wanted)?);
        }

        let (mut report, mut page) = (FileReport::new(source.name(), size), Page::new(game, seed));
        let (mut status, mut begin) = (ExitCode::SUCCESS, 0);
        for (Game { line, end, warnings, record }, number) in games.zip(1..) {
            warnings.iter().for_each(|warning| report.warn(line, warning));
            let text = record.and_then(|record| {
                // The bar moves through the game's bytes of the file as its moves are reviewed.
                let moves = review_game(&mut reviewers, &record, &|done, total| {
                    let message = format_args!("game {number}, move {} of {total}", done + 1);
                    report.advance(begin + (end - begin) * done / total, message);
                })?;
                moves.iter().flat_map(|mv| &mv.errors).for_each(|cause| report.complain_once(line, cause));
                if wanted.page {
                    page.add(number, &record, &moves).map_err(|error| error.to_string())?;
                }
                self.render(&start, (number, record), &moves, &report).map_err(|error| error.to_string())
            });
            match text {
                Ok(text) => report.print(&text)?,
                Err(cause) => {
                    report.complain(line, format_args!("{cause}; game {number} is left out"));
                    status = ExitCode::FAILURE;
                }
            }
            begin = end;
        }
        report.clear();
        match &self.html {
            Some(path) if page.is_empty() => report.remark(format_args!("{} is not written", path.display())),
            Some(path) => html::write(path, &page)?,
            None => {}
        }
        Ok(status)
    }

    /// Prints each player's summary on stderr, and returns the text for stdout.
    fn render(
        &self,
        start: &Position,
        (number, mut record): (usize, GameRecord),
        moves: &[ReviewedMove],
        report: &FileReport,
    ) -> Result<String, NotationError> {
        let conventions = start.game.conventions();
        let judgements: Vec<_> = moves.iter().map(|mv| mv.judgement.clone()).collect();
        for summary in summaries(&record, conventions.sides, &judgements) {
            report.remark(format_args!("game {number}: {summary}"));
        }
        if self.json {
            return Ok(json::rows(number, moves));
        }
        notes::annotate(&mut record, conventions.syntax, conventions.sides, &judgements);
        start.write(&record)
    }
}
