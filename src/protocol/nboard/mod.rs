//! The protocol of NBoard, the Othello GUI, version 2.

mod parse;

use std::time::Duration;

use super::reader::Line;
use super::session::{Command, Dialect, Output};
use crate::engine::{Answer, BackgroundEngine, Event, Info, Limits};
use crate::model::{Bound, Depth, Player, Score};
use parse::{Move, PASS, Record, Request};

/// The endgame is solved from this many more empty squares than the depth, up to a limit.
const SOLVING_LEAD: usize = 8;
const MOST_SOLVED: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Move,
    Hint,
    /// The position after this many moves, on the way back through the game.
    Analysis(usize),
}

pub struct NBoard {
    depth: Depth,
    start: Option<String>,
    moves: Vec<String>,
    clocks: [Option<Duration>; 2],
    purpose: Purpose,
    unanswered_pings: usize,
}

type Fallible = Result<(), Box<dyn std::error::Error>>;

fn written(mv: &str) -> String {
    if mv == "pass" { PASS.into() } else { mv.to_ascii_uppercase() }
}

fn discs(score: Score) -> String {
    format!("{:.2}", f64::from(score.0) / 100.0)
}

impl NBoard {
    pub fn new() -> Self {
        Self {
            depth: 12,
            start: None,
            moves: Vec::new(),
            clocks: [None; 2],
            purpose: Purpose::Move,
            unanswered_pings: 0,
        }
    }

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
        let player: Player = !engine.position()?.mover();
        if let Some(clock) = &mut self.clocks[player.index()] {
            *clock = clock.saturating_sub(time);
        }
        Ok(())
    }

    fn search(&mut self, purpose: Purpose, lines: i64, engine: &mut BackgroundEngine) -> Fallible {
        if let Purpose::Analysis(moves) = purpose {
            engine.position()?;
            engine.set_position(self.start.as_deref(), &self.moves[..moves].join(" "))?;
        }
        let empties = engine.position()?.text().matches('-').count();
        let solve = empties <= MOST_SOLVED.min(self.depth as usize + SOLVING_LEAD);
        let clocks = if purpose == Purpose::Move { self.clocks } else { [None; 2] };
        engine.set_option("MultiPV", &lines.clamp(1, 64).to_string())?;
        self.purpose = purpose;
        engine.go(Limits { depth: (!solve).then_some(self.depth), solve, clocks, ..Limits::default() });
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
        if let Purpose::Analysis(moves) = self.purpose {
            if self.unanswered_pings == 0 {
                // The GUI plots these as Black's.
                let for_black = if engine.position()?.mover() == Player::First { score } else { -score };
                output.line(format!("analysis {moves} {}", discs(for_black)));
                if moves > 0 {
                    return self.search(Purpose::Analysis(moves - 1), 1, engine);
                }
            }
            return Ok(engine.set_position(self.start.as_deref(), &self.moves.join(" "))?);
        }
        let (score, seconds) = (discs(score), answer.info.time.as_secs_f64());
        Self::report(&answer.info, output);
        output.line(format!("nodestats {} {seconds:.3}", answer.info.nodes));
        output.line(match self.purpose {
            Purpose::Move => format!("=== {}/{score}/{seconds:.3}", written(answer.best_move().unwrap_or("pass"))),
            _ => "status".into(),
        });
        Ok(())
    }

    fn try_perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible {
        match request {
            Request::Hello => output.line("set myname Secateur"),
            Request::SetDepth(depth) => self.depth = depth,
            // The GUI has moved on, so after a refusal the old position must not be answered for.
            Request::SetGame(record) => self.set_game(record, engine).inspect_err(|_| engine.refuse_position())?,
            Request::Move(mv) => self.play(mv, engine).inspect_err(|_| engine.refuse_position())?,
            Request::NoPosition => engine.refuse_position(),
            Request::Go => self.search(Purpose::Move, 1, engine)?,
            Request::Hint(lines) => self.search(Purpose::Hint, lines, engine)?,
            Request::Analyze => self.search(Purpose::Analysis(self.moves.len()), 1, engine)?,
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
}

fn complain(result: Fallible, output: &mut Output) {
    if let Err(cause) = result {
        output.line(format!("status error: {cause}"));
    }
}

impl Dialect for NBoard {
    type Request = Request;

    fn parse(line: &Line) -> Vec<Command<Request>> {
        parse::parse(line)
    }

    fn perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) {
        complain(self.try_perform(request, engine, output), output);
    }

    fn announce(&mut self, event: Event, engine: &mut BackgroundEngine, output: &mut Output) {
        match event {
            Event::Info(info) if !matches!(self.purpose, Purpose::Analysis(_)) => Self::report(&info, output),
            Event::Error(cause) => complain(Err(cause.into()), output),
            Event::Answer(answer) => complain(self.conclude(&answer, engine, output), output),
            _ => {}
        }
    }
}
