//! The protocol of NBoard, the Othello GUI, version 2.

use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::{tag, take_till, take_until};
use nom::character::complete::{alpha1, char, multispace0};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};

use super::reader::{Line, TOO_LONG};
use super::session::Command::{self, Queued, Quit, Stop, Urgent};
use super::session::{Dialect, Output};
use super::words::{Parsed, integer, word};
use crate::engine::catalog::GameId;
use crate::engine::{Answer, Engine, Event, Info, Limits};
use crate::model::notation::quote;
use crate::model::{Bound, Depth, MAX_PLY, Player, Score};

const PASS: &str = "PA";
/// The endgame is solved from this many more empty squares than the depth, up to a limit.
const SOLVING_LEAD: usize = 8;
const MOST_SOLVED: usize = 24;

pub enum Request {
    Hello,
    SetDepth(Depth),
    SetGame(String),
    Move(String),
    Go,
    Hint(i64),
    Analyze,
    Learn,
    /// A `ping` has come, though its turn has not.
    Interrupt,
    Pong(String),
    Fault(String),
}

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

/// The `NAME[value]` pairs of a GGF record.
fn properties(record: &str) -> Parsed<'_, Vec<(&str, &str)>> {
    let property = (preceded(multispace0, alpha1), delimited(char('['), take_till(|c| c == ']'), char(']')));
    delimited((take_until("(;"), tag("(;")), many0(property), (multispace0, tag(";)"))).parse(record)
}

/// `[[hours:]minutes:]seconds`, before any `/` or `,` that adds other terms.
fn duration(text: &str) -> Option<Duration> {
    let mut parts = text.split(['/', ',']).next()?.split(':');
    Duration::try_from_secs_f64(parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part.trim().parse::<f64>().ok()?))?)
        .ok()
}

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

    fn set_game(&mut self, record: &str, engine: &mut Engine) -> Fallible {
        let (_, properties) =
            properties(record).map_err(|_| format!("expected a GGF record, found {}", quote(record)))?;
        let find = |wanted: &str| {
            properties.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|&(_, value)| value)
        };
        let board = |text: &str| {
            text.trim().strip_prefix('8').map(String::from).ok_or(format!("not an 8×8 board: {}", quote(text)))
        };
        self.start = find("BO").map(board).transpose()?;
        self.clocks =
            ["TB", "TW"].map(|own| find(own).or(find("TI")).and_then(duration).filter(|time| !time.is_zero()));
        self.moves.clear();
        engine.set_position(self.start.as_deref(), "")?;
        let mut moves = properties.iter().filter(|(name, _)| ["B", "W"].contains(&&*name.to_ascii_uppercase()));
        moves.try_for_each(|(_, text)| self.play(text, engine))
    }

    /// `text` is `move[/eval[/seconds]]`.
    fn play(&mut self, text: &str, engine: &mut Engine) -> Fallible {
        let mut fields = text.split('/').map(str::trim);
        let mv = fields.next().map(|mv| if mv.eq_ignore_ascii_case(PASS) { "pass" } else { mv }).unwrap_or_default();
        // Some records have both players pass once neither can move.
        if mv.eq_ignore_ascii_case("pass") && engine.game()?.result().is_some() {
            return Ok(());
        }
        engine.play(if mv.is_empty() { text } else { mv })?;
        self.moves.push(mv.into());
        let player: Player = !engine.game()?.mover();
        if let (Some(clock), Some(used)) = (&mut self.clocks[player.index()], fields.nth(1).and_then(duration)) {
            *clock = clock.saturating_sub(used);
        }
        Ok(())
    }

    fn search(&mut self, purpose: Purpose, lines: i64, engine: &mut Engine) -> Fallible {
        if let Purpose::Analysis(moves) = purpose {
            engine.game()?;
            engine.set_position(self.start.as_deref(), &self.moves[..moves].join(" "))?;
        }
        let empties = engine.game()?.text(engine.style()).matches('-').count();
        let solve = empties <= MOST_SOLVED.min(self.depth as usize + SOLVING_LEAD);
        let clocks = if purpose == Purpose::Move { self.clocks } else { [None; 2] };
        engine.set_option("MultiPV", &lines.clamp(1, 64).to_string())?;
        self.purpose = purpose;
        engine.go(Limits { depth: (!solve).then_some(self.depth), solve, clocks, ..Limits::default() });
        Ok(())
    }

    fn report(info: &Info, is_exact: bool, output: &mut Output) {
        for line in info.variations.iter().filter(|line| line.bound == Bound::Exact && !line.moves.is_empty()) {
            let moves: Vec<_> = line.moves.iter().map(|mv| written(mv)).collect();
            let depth = if is_exact { "100%".into() } else { line.depth.to_string() };
            output.line(format!("search {} {} 0 {depth}", moves.join("-"), discs(line.score)));
        }
    }

    fn conclude(&mut self, answer: &Answer, engine: &mut Engine, output: &mut Output) -> Fallible {
        let score = discs(answer.info.variations.first().map_or(Score::DRAW, |line| line.score));
        if let Purpose::Analysis(moves) = self.purpose {
            if self.unanswered_pings == 0 {
                output.line(format!("analysis {moves} {score}"));
                if moves > 0 {
                    return self.search(Purpose::Analysis(moves - 1), 1, engine);
                }
            }
            return Ok(engine.set_position(self.start.as_deref(), &self.moves.join(" "))?);
        }
        let seconds = answer.info.time.as_secs_f64();
        Self::report(&answer.info, answer.proof.is_some(), output);
        output.line(format!("nodestats {} {seconds:.3}", answer.info.nodes));
        output.line(match self.purpose {
            Purpose::Move => format!("=== {}/{score}/{seconds:.3}", written(answer.best_move().unwrap_or("pass"))),
            _ => "status".into(),
        });
        Ok(())
    }

    fn try_perform(&mut self, request: Request, engine: &mut Engine, output: &mut Output) -> Fallible {
        match request {
            Request::Hello => output.line("set myname Secateur"),
            Request::SetDepth(depth) => self.depth = depth,
            // The GUI has moved on, so after a refusal the old position must not be answered for.
            Request::SetGame(record) => self.set_game(&record, engine).inspect_err(|_| engine.refuse_position())?,
            Request::Move(text) => self.play(&text, engine).inspect_err(|_| engine.refuse_position())?,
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

    const GAME: GameId = GameId::Othello;

    fn parse(line: &Line) -> Vec<Command<Request>> {
        if !line.is_whole {
            return vec![Queued(Request::SetGame(String::new())), Queued(Request::Fault(TOO_LONG.into()))];
        }
        let next =
            |input| word(input).map_or((String::new(), ""), |(rest, word)| (word.to_ascii_lowercase(), rest.trim()));
        let (name, rest) = next(&line.text);
        let (subject, value) = next(rest);
        vec![Queued(match (name.as_str(), subject.as_str()) {
            ("nboard", _) => Request::Hello,
            ("set", "depth") => match integer(value) {
                Ok((_, depth)) => Request::SetDepth(depth.clamp(1, MAX_PLY as i64) as Depth),
                Err(_) => Request::Fault(format!("depth takes a whole number, not {}", quote(value))),
            },
            ("set", "game") => Request::SetGame(value.into()),
            ("move", _) => Request::Move(rest.into()),
            ("go", _) => Request::Go,
            ("hint", _) => Request::Hint(integer(rest).map_or(1, |(_, lines)| lines)),
            ("analyze", _) => Request::Analyze,
            ("learn", _) => Request::Learn,
            ("ping", _) => return vec![Urgent(Request::Interrupt), Stop, Queued(Request::Pong(subject))],
            ("quit", _) => return vec![Quit],
            // The protocol asks that unknown lines be ignored.
            _ => return Vec::new(),
        })]
    }

    fn perform(&mut self, request: Request, engine: &mut Engine, output: &mut Output) {
        complain(self.try_perform(request, engine, output), output);
    }

    fn announce(&mut self, event: Event, engine: &mut Engine, output: &mut Output) {
        match event {
            Event::Info(info) if !matches!(self.purpose, Purpose::Analysis(_)) => Self::report(&info, false, output),
            Event::Error(cause) => complain(Err(cause.into()), output),
            Event::Answer(answer) => complain(self.conclude(&answer, engine, output), output),
            _ => {}
        }
    }
}
