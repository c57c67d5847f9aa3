//! `secateur analyse`: prints a file's games again, with each move scored and the mistakes marked.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};
use serde_json::{Value, json};

use super::file_report::FileReport;
use super::game_flags::GameFlags;
use super::search_flags::SearchFlags;
use super::{Failure, threads};
use crate::engine::{GameId, Position};
use crate::model::NotationError;
use crate::records::GameRecord;
use crate::records::notes::{self, Severity};
use crate::review::whole_game::review_game;
use crate::review::{ReviewedMove, Reviewer};

#[derive(Args)]
#[command(after_help = "With no limit, each search takes 250 ms, or a second in a game that is searched by playouts.
Standard Connect Four is solved exactly. A move that seems to be a mistake is searched again, four times as long.

Examples:
  secateur analyse games.pgn > annotated.pgn
  secateur analyse --game othello --depth 12 --json games.ggf")]
pub struct AnalyseArgs {
    /// The games; - is stdin
    file: PathBuf,
    /// Print one JSON object a move, instead of the records
    #[arg(long)]
    json: bool,
    /// Moves that are searched at once [default: as many as fill the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    #[command(flatten)]
    search: SearchFlags,
}

impl AnalyseArgs {
    /// The exit status is 1 if a game had to be left out.
    pub fn run(&self, game: GameId, game_flags: &GameFlags) -> Result<ExitCode, Failure> {
        let start = Position::usual(game)?;
        let engine = self.search.engine(game, game_flags)?;
        let (style, seed) = (engine.style(), engine.options().seed);
        let source = game.source(&self.file, style, &[]);
        source.refuse_stdout()?;
        let mut games = source.games()?;
        let mut reviewers = vec![Reviewer::new(engine, self.search.limits())];
        for _ in 1..self.concurrency.map_or_else(|| threads(None) / self.search.threads(game_flags), usize::from) {
            reviewers.push(Reviewer::new(self.search.engine(game, game_flags)?, self.search.limits()));
        }

        let mut report = FileReport::new(source.name(), games.size);
        let (mut status, mut number, mut end) = (ExitCode::SUCCESS, 0, 0);
        while let Some((line, case)) = games.next() {
            number += 1;
            // The bar moves through the game's bytes of the file as its moves are reviewed.
            let begin = std::mem::replace(&mut end, games.bytes());
            let text = case.and_then(|case| {
                case.notes.iter().for_each(|note| report.warn(line, note));
                let record = game.record_of(case, style, seed).map_err(|error| error.to_string())?;
                let moves = review_game(&mut reviewers, &record, &|done, total| {
                    let message = format_args!("game {number}, move {} of {total}", done + 1);
                    report.advance(begin + (end - begin) * done / total, message);
                })?;
                moves.iter().flat_map(|mv| &mv.errors).for_each(|cause| report.complain_once(line, cause));
                self.render(&start, (number, record), &moves, &report).map_err(|error| error.to_string())
            });
            match text {
                Ok(text) => report.print(&text)?,
                Err(cause) => {
                    report.complain(line, format_args!("{cause}; game {number} is left out"));
                    status = ExitCode::FAILURE;
                }
            }
        }
        report.clear();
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
        for summary in notes::summaries(&record, conventions.sides, &judgements) {
            report.remark(format_args!("game {number}: {summary}"));
        }
        if self.json {
            return Ok(moves.iter().zip(1..).map(|(mv, ply)| format!("{}\n", row(&record, number, ply, mv))).collect());
        }
        notes::annotate(&mut record, conventions.syntax, conventions.sides, &judgements);
        start.write(&record)
    }
}

fn row(record: &GameRecord, number: usize, ply: usize, ReviewedMove { judgement, fen, .. }: &ReviewedMove) -> Value {
    let mut row = json!({
        "game": number,
        "ply": ply,
        "fen": fen,
        "move": record.moves[judgement.index].text,
        "best": judgement.best.first(),
        "loss": (f64::from(judgement.loss) * 1e4).round() / 1e4,
        "mark": judgement.severity().map(Severity::name),
    });
    match judgement.score.moves_to_end() {
        Some(moves) => row["mate"] = moves.into(),
        None => row["cp"] = judgement.score.0.into(),
    }
    row
}
