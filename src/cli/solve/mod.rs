//! `secateur solve`: every position or puzzle of a file.
//!
//! It drives the engine by text, as any client would, so a new game needs nothing here.

mod flags;
mod marking;
mod report;

use std::process::ExitCode;
use std::time::Instant;

use super::Failure;
use super::file_report::FileReport;
use super::game_flags::GameFlags;
use crate::engine::{Engine, GameId};
use crate::model::Style;
use crate::records::suite::{Case, Claim};
use crate::runtime::Control;
pub use flags::SolveArgs;
use report::{Finding, Mark, Report, Row};

/// Exits with 1 if an answer is wrong or a line is bad.
pub fn run(game: GameId, flags: &SolveArgs, of_games: &GameFlags) -> Result<ExitCode, Failure> {
    let engine = flags.search.engine(game, of_games)?;
    let source = game.source(&flags.file, engine.style(), &of_games.for_reader);
    source.refuse_stdout()?;
    let mut entries = source.entries()?;
    let mut report = Report::new(FileReport::new(source.name(), entries.size), flags.json);
    let mut solver = Solver { engine, flags, style: source.style };
    while let Some((line, case)) = entries.next() {
        match case.and_then(|case| solver.solve(case)) {
            Ok(row) => report.row(line, &row)?,
            Err(cause) => report.bad_line(line, &cause)?,
        }
        report.advance(entries.bytes());
    }
    Ok(if report.finish()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reads a file and sets up its positions, but searches none.
#[cfg(any(test, fuzzing))]
pub fn dry_run_file(path: &std::path::Path, engine: &mut Engine) {
    let (game, style) = (engine.game_id(), engine.style());
    let zeros: Vec<_> =
        game.flags.iter().filter(|flag| flag.value == Some("X,Y")).map(|flag| (flag.name, "0,0".into())).collect();
    for flags in [&[][..], &zeros] {
        let entries = game.source(path, style, flags).entries();
        for case in entries.into_iter().flatten().filter_map(|(_, case)| case.ok()) {
            let _ = engine.set_position(case.start.as_deref(), &case.moves);
            std::hint::black_box(case.claims.iter().map(Claim::to_string).count());
        }
    }
}

struct Solver<'a> {
    engine: Engine,
    flags: &'a SolveArgs,
    /// For a position that shows none of its own.
    style: Style,
}

impl Solver<'_> {
    fn solve(&mut self, case: Case) -> Result<Row, String> {
        let started = Instant::now();
        self.engine.use_style(case.style.unwrap_or(self.style));
        self.engine.set_position(case.start.as_deref(), &case.moves).map_err(|error| error.to_string())?;
        let fen = self.engine.position().map_err(|error| error.to_string())?.text();
        let mut row = if case.perft.is_empty() { self.search(&case.claims) } else { self.count(&case.perft)? };
        row.time = started.elapsed();
        row.drawing = self.draw(&row.finding)?;
        row.notes.extend(case.notes);
        Ok(Row { id: case.id, fen, ..row })
    }

    fn search(&mut self, claims: &[Claim]) -> Row {
        let limits = self.flags.limits(self.engine.game_id(), claims);
        // An estimate should not depend on the lines before it. A proof cannot, so it keeps the table.
        if !limits.solve {
            self.engine.forget();
        }
        let mut answer = self.engine.search(&limits);
        let errors = std::mem::take(&mut answer.errors);
        let mark = match claims {
            [] if !errors.is_empty() && answer.proof.is_none() && self.engine.game_id().is_puzzle => Mark::Failed,
            [] => Mark::Unchecked,
            _ if claims.iter().all(|claim| marking::is_met(claim, &answer)) => Mark::Right,
            _ => Mark::Wrong,
        };
        let expected = (!claims.is_empty()).then(|| claims.iter().map(Claim::to_string).collect::<Vec<_>>().join(", "));
        Row { expected, errors, notes: answer.notes.clone(), ..Row::new(mark, Finding::Answer(answer)) }
    }

    /// Stops at the first count that differs.
    fn count(&mut self, listed: &[(usize, u64)]) -> Result<Row, String> {
        let wanted: Vec<_> = self.flags.perft_within_limits(listed).collect();
        let mut row = Row::new(Mark::Unchecked, Finding::Nothing);
        for &(depth, expected) in &wanted {
            let count = self
                .engine
                .position()
                .map_err(|error| error.to_string())?
                .divide(depth, &Control::new(None, None), &|_| ())
                .ok_or("the count failed")?;
            let mark = if count == expected { Mark::Right } else { Mark::Wrong };
            row = Row { expected: Some(expected.to_string()), ..Row::new(mark, Finding::Count { depth, count }) };
            if mark == Mark::Wrong {
                break;
            }
        }
        if wanted.len() < listed.len() {
            row.notes.push(format!("{} of {} depths skipped", listed.len() - wanted.len(), listed.len()));
        }
        Ok(row)
    }

    /// The board after a puzzle's solution.
    fn draw(&mut self, finding: &Finding) -> Result<Option<String>, String> {
        let Some(line) = finding.best_line().filter(|line| line.is_solution && !self.flags.no_draw) else {
            return Ok(None);
        };
        let played = line.moves.iter().try_for_each(|mv| self.engine.play(mv));
        played.and_then(|()| self.engine.position()).map(|game| Some(game.diagram())).map_err(|error| error.to_string())
    }
}
