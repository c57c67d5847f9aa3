//! The protocol of NBoard, the Othello GUI, version 2.

mod parse;

use std::time::Duration;

use super::dispatcher::{Command, Dialect, Failure, Fallible, Output};
use super::reader::Line;
use crate::engine::{Answer, BackgroundEngine, Event, Info, Limits};
use crate::model::{Bound, Depth, Score, for_player};
use parse::{Move, PASS, Record, Request};

const DEFAULT_DEPTH: Depth = 12;
/// An endgame is solved if its empty squares exceed the depth by at most this, and number at most [`MOST_SOLVED`].
const SOLVING_LEAD: usize = 8;
const MOST_SOLVED: usize = 24;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum SearchKind {
    #[default]
    Move,
    Hint,
    /// `analyze` works backwards through the game, and has reached the position after this many moves.
    Analysis(usize),
}

#[derive(Default)]
pub struct NBoard {
    depth: Option<Depth>,
    start: Option<String>,
    moves: Vec<String>,
    clocks: [Option<Duration>; 2],
    kind: SearchKind,
    unanswered_pings: usize,
}

fn written(mv: &str) -> String {
    if mv == "pass" { PASS.into() } else { mv.to_ascii_uppercase() }
}

fn discs(score: Score) -> String {
    format!("{:.2}", f64::from(score.0) / 100.0)
}

impl NBoard {
    fn set_game(&mut self, record: Record, engine: &mut BackgroundEngine) -> Fallible {
        (self.start, self.clocks) = (record.start, record.clocks);
        self.moves.clear();
        engine.set_position(self.start.as_deref(), "")?;
        record.moves.into_iter().try_for_each(|mv| self.play(mv, engine))
    }

    fn play(&mut self, Move { name, time }: Move, engine: &mut BackgroundEngine) -> Fallible {
        // Some records have both players pass once neither can move.
        if name.eq_ignore_ascii_case("pass") && engine.position()?.result().is_some() {
            return Ok(());
        }
        engine.play(&name)?;
        self.moves.push(name);
        if let Some(clock) = &mut self.clocks[(!engine.position()?.mover()).index()] {
            *clock = clock.saturating_sub(time);
        }
        Ok(())
    }

    fn search(&mut self, kind: SearchKind, lines: i64, engine: &mut BackgroundEngine) -> Fallible {
        if let SearchKind::Analysis(moves) = kind {
            engine.position()?;
            engine.set_position(self.start.as_deref(), &self.moves[..moves].join(" "))?;
        }
        let empties = engine.position()?.text().matches('-').count();
        let depth = self.depth.unwrap_or(DEFAULT_DEPTH);
        let solve = empties <= MOST_SOLVED.min(depth as usize + SOLVING_LEAD);
        let clocks = if kind == SearchKind::Move { self.clocks } else { [None; 2] };
        engine.set_option("MultiPV", &lines.clamp(1, 64).to_string())?;
        self.kind = kind;
        engine.go(Limits { depth: (!solve).then_some(depth), solve, clocks, ..Limits::default() });
        Ok(())
    }

    fn report(info: &Info, output: &mut Output) {
        for line in info.variations.iter().filter(|line| line.bound == Bound::Exact && !line.moves.is_empty()) {
            let moves: Vec<_> = line.moves.iter().map(|mv| written(mv)).collect();
            let depth = if line.is_proven { "100%".into() } else { line.depth.to_string() };
            output.line(format!("search {} {} 0 {depth}", moves.join("-"), discs(line.score)));
        }
    }

    fn conclude(&mut self, answer: &Answer, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible {
        let score = answer.info.variations.first().map_or(Score::DRAW, |line| line.score);
        if let SearchKind::Analysis(moves) = self.kind {
            if self.unanswered_pings == 0 {
                // The GUI plots these scores from Black's point of view.
                let for_black = for_player(engine.position()?.mover(), score);
                output.line(format!("analysis {moves} {}", discs(for_black)));
                if moves > 0 {
                    return self.search(SearchKind::Analysis(moves - 1), 1, engine);
                }
            }
            return Ok(engine.set_position(self.start.as_deref(), &self.moves.join(" "))?);
        }
        let (score, seconds) = (discs(score), answer.info.time.as_secs_f64());
        Self::report(&answer.info, output);
        output.line(format!("nodestats {} {seconds:.3}", answer.info.nodes));
        output.line(match self.kind {
            SearchKind::Move => format!("=== {}/{score}/{seconds:.3}", written(answer.best_move().unwrap_or("pass"))),
            _ => "status".into(),
        });
        Ok(())
    }
}

impl Dialect for NBoard {
    type Request = Request;

    fn parse(line: &Line) -> Vec<Command<Request>> {
        parse::parse(line)
    }

    fn perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible {
        match request {
            Request::Hello => output.line("set myname Secateur"),
            Request::SetDepth(depth) => self.depth = Some(depth),
            // The GUI has moved on, so after a refusal the old position must not be answered for.
            Request::SetGame(record) => self.set_game(record, engine).inspect_err(|_| engine.refuse_position())?,
            Request::Move(mv) => self.play(mv, engine).inspect_err(|_| engine.refuse_position())?,
            Request::NoPosition => engine.refuse_position(),
            Request::Go => self.search(SearchKind::Move, 1, engine)?,
            Request::Hint(lines) => self.search(SearchKind::Hint, lines, engine)?,
            Request::Analyze => self.search(SearchKind::Analysis(self.moves.len()), 1, engine)?,
            Request::Learn => output.line("learned"),
            Request::Interrupt => self.unanswered_pings += 1,
            Request::Pong(number) => {
                self.unanswered_pings -= 1;
                output.line(format!("pong {number}").trim_end());
            }
            Request::Fault(cause) => return Err(cause.into()),
        }
        Ok(())
    }

    fn report_error(&self, cause: Failure, output: &mut Output) {
        output.line(format!("status error: {cause}"));
    }

    fn announce(&mut self, event: Event, engine: &mut BackgroundEngine, output: &mut Output) {
        match event {
            Event::Info(info) if !matches!(self.kind, SearchKind::Analysis(_)) => Self::report(&info, output),
            Event::Error(cause) => self.report_error(cause.into(), output),
            Event::Answer(answer) => {
                self.conclude(&answer, engine, output).unwrap_or_else(|cause| self.report_error(cause, output));
            }
            _ => {}
        }
    }
}
