//! `secateur analyse`: games again, with each move scored and the mistakes marked.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use clap::{Args, value_parser};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::file_report::FileReport;
use super::game_flags::GameFlags;
use super::search_flags::SearchFlags;
use super::{Failure, threads};
use crate::engine::{GameId, Opening, Position};
use crate::model::{NotationError, Style};
use crate::records::notes::{self, Mark};
use crate::records::suite::{Case, Reading};
use crate::records::{GameRecord, Syntax};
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

/// A game, and the place of one of its moves.
type Job = (Arc<GameRecord>, usize);
type Outcome = Result<ReviewedMove, String>;

impl AnalyseArgs {
    /// Exits with 1 if a game is bad.
    pub fn run(&self, game: GameId, of_games: &GameFlags) -> Result<ExitCode, Failure> {
        let board = Position::usual(game)?;
        let engine = self.search.engine(game, of_games)?;
        let (style, seed) = (engine.style(), engine.options().seed);
        let source = game.source(&self.file, style, &[]);
        source.refuse_stdout()?;
        let games = source.games()?;
        let judges =
            self.concurrency.map_or_else(|| (threads(None) / self.search.threads(of_games)).max(1), usize::from);
        drop(engine);

        let ((jobs, queue), (sender, outcomes)) = (mpsc::channel(), mpsc::channel());
        let queue = Mutex::new(queue);
        std::thread::scope(|scope| {
            for sender in vec![sender; judges] {
                let queue = &queue;
                crate::runtime::search_thread()
                    .spawn_scoped(scope, move || self.work(game, of_games, queue, &sender))?;
            }
            let report = FileReport::new(source.name(), games.size);
            Analyst { game, board, style, seed, is_json: self.json, jobs, outcomes, report }.work_through(games)
        })
    }

    fn work(
        &self,
        game: GameId,
        of_games: &GameFlags,
        queue: &Mutex<mpsc::Receiver<Job>>,
        outcomes: &mpsc::Sender<Outcome>,
    ) {
        let reviewer = |engine| Reviewer::new(engine, self.search.limits());
        let mut reviewer = self.search.engine(game, of_games).map(reviewer).map_err(|cause| cause.to_string());
        for (record, index) in std::iter::from_fn(|| queue.lock().recv().ok()) {
            let outcome = reviewer.as_mut().map_err(|cause| cause.clone()).and_then(|it| it.review(&record, index));
            if outcomes.send(outcome).is_err() {
                return;
            }
        }
    }
}

/// Hands each game's moves to the judges, and prints what they find. Dropping it sends them home.
struct Analyst {
    game: GameId,
    board: Position,
    style: Style,
    seed: u64,
    is_json: bool,
    jobs: mpsc::Sender<Job>,
    outcomes: mpsc::Receiver<Outcome>,
    report: FileReport,
}

impl Analyst {
    fn work_through(mut self, mut games: Reading) -> Result<ExitCode, Failure> {
        let (mut status, mut number, mut bytes) = (ExitCode::SUCCESS, 0, 0);
        while let Some((line, case)) = games.next() {
            number += 1;
            let span = std::mem::replace(&mut bytes, games.bytes())..bytes;
            for note in case.iter().flat_map(|case| &case.notes) {
                self.report.warn(line, note);
            }
            let record = case.and_then(|case| self.record(case).map_err(|error| error.to_string()));
            match record.and_then(|record| self.analyse(record, number, line, span)) {
                Ok(text) => self.report.print(&text)?,
                Err(cause) => {
                    self.report.complain(line, format_args!("{cause}; game {number} is left out"));
                    status = ExitCode::FAILURE;
                }
            }
        }
        self.report.clear();
        Ok(status)
    }

    /// A game that came as a line has no record yet.
    fn record(&self, case: Case) -> Result<GameRecord, NotationError> {
        if let Some(record) = case.record {
            return Ok(*record);
        }
        let opening = Opening { start: case.start, moves: case.moves, style: case.style.unwrap_or(self.style) };
        let board = Position::after(self.game, &opening, None, self.seed)?;
        let mut record = GameRecord {
            read_as: Some(board.game.conventions().syntax).filter(|&syntax| syntax == Syntax::Lines),
            ..board.record()
        };
        case.id.iter().chain(&case.remarks).for_each(|remark| record.add_remark(remark));
        Ok(record)
    }

    /// What to print for a game, which lies in this `span` of the file's bytes.
    fn analyse(
        &mut self,
        record: GameRecord,
        number: usize,
        line: usize,
        span: std::ops::Range<u64>,
    ) -> Result<String, String> {
        let (record, gone) = (Arc::new(record), "the searches have failed");
        let played: Vec<_> = (0..record.moves.len()).filter(|&index| !record.moves[index].is_verbatim).collect();
        played.iter().try_for_each(|&index| self.jobs.send((Arc::clone(&record), index))).map_err(|_| gone)?;
        let (total, mut outcomes) = (played.len() as u64, Vec::new());
        for done in 0..total {
            let progress = format_args!("game {number}, move {} of {total}", done + 1);
            self.report.advance(span.start + (span.end - span.start) * done / total, progress);
            outcomes.push(self.outcomes.recv().map_err(|_| gone)?);
        }
        let mut judged = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?;
        judged.sort_by_key(|judged| judged.judgement.index);
        judged.iter().flat_map(|judged| &judged.errors).for_each(|cause| self.report.complain_once(line, cause));

        let (mut record, traits) = (Arc::unwrap_or_clone(record), self.board.game.conventions());
        let judgements: Vec<_> = judged.iter().map(|judged| judged.judgement.clone()).collect();
        for summary in notes::summaries(&record, traits.sides, &judgements) {
            self.report.remark(format_args!("game {number}: {summary}"));
        }
        if self.is_json {
            return Ok(judged
                .iter()
                .zip(1..)
                .map(|(judged, ply)| format!("{}\n", row(&record, number, ply, judged)))
                .collect());
        }
        notes::annotate(&mut record, traits.syntax, traits.sides, &judgements);
        self.board.write(&record).map_err(|error| error.to_string())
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
        "mark": judgement.mark().map(Mark::name),
    });
    match judgement.score.moves_to_end() {
        Some(moves) => row["mate"] = moves.into(),
        None => row["cp"] = judgement.score.0.into(),
    }
    row
}
