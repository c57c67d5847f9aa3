//! UCI, and UGI, its twin for any game. `protocol.md` is the manual.

mod parse;

use super::dispatcher::{Command, Dialect, Failure, Fallible, Output};
use super::reader::Line;
use crate::engine::settings::{self, Kind};
use crate::engine::{Answer, BackgroundEngine, EngineError, Event, GameId, Info, Variation};
use crate::model::{Bound, Player};
use parse::{Query, Request};

const HELP: &str = "\
uci, ugi                                  name the engine and list its options
setoption name NAME [value VALUE]         set one, e.g. setoption name Game value tictactoe
position startpos|fen TEXT [moves ...]    set the position
go [depth N] [nodes N] [movetime MS] ...  search; with no limit, until stop
go solve                                  search until the result is proven
go perft N                                count the move sequences of N plies
stop, ponderhit, isready, quit            act at once, even during a search
ucinewgame                                forget earlier searches
query p1turn|gameover|result|moves|fen    ask about the position
d, eval                                   show the board, or its static score

To play, set the position with the moves so far, and ask for the next:
  position startpos moves e2e4
  go movetime 1000";

pub struct Uci {
    pub is_ugi: bool,
}

impl Uci {
    fn conclude(&self, answer: &Answer, output: &mut Output) {
        report(&answer.info, output);
        answer.notes.iter().for_each(|note| output.line(format!("info string {note}")));
        if let Some(leaves) = answer.leaves {
            output.line(format!("info string leaves {leaves}"));
        }
        if let Some(outcome) = answer.proof {
            output.line(format!("info string proven {}", outcome.name()));
        }
        let best = answer.best_move().unwrap_or("(none)");
        output.line(match answer.expected_reply().filter(|_| !self.is_ugi) {
            Some(reply) => format!("bestmove {best} ponder {reply}"),
            None => format!("bestmove {best}"),
        });
    }
}

impl Dialect for Uci {
    type Request = Request;

    fn parse(line: &Line) -> Vec<Command<Request>> {
        parse::parse(line)
    }

    fn perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible {
        match request {
            Request::Handshake { is_ugi } => {
                self.is_ugi = is_ugi;
                introduce(engine.game_id(), output);
                output.line(if is_ugi { "ugiok" } else { "uciok" });
            }
            Request::IsReady => {
                engine.warm_up();
                output.line("readyok");
            }
            Request::NewGame => engine.forget(),
            Request::SetOption { name, value } => engine.set_option(&name, &value)?,
            Request::Position { start, moves } => engine.set_position(start.as_deref(), &moves)?,
            Request::NoPosition => engine.refuse_position(),
            Request::Go(limits) => engine.go(*limits),
            Request::Perft(depth) => engine.perft(depth)?,
            Request::Query(query) => output.line(format!("response {}", respond(query, engine)?).trim_end()),
            Request::Diagram => {
                let game = engine.position()?;
                output.line(format!("{}\nFen: {}", game.diagram(), game.text()));
            }
            Request::Evaluate => output.line(format!("info string eval {}", engine.evaluate()?)),
            Request::Help => {
                let games: Vec<_> = engine.game_id().all().map(|game| game.name).collect();
                output.line(format!("{HELP}\nGames: {}. Now: {}.", games.join(", "), engine.game_id()));
            }
            Request::Fault(cause) => return Err(cause.into()),
        }
        Ok(())
    }

    fn report_error(&self, cause: Failure, output: &mut Output) {
        output.line(format!("info string error: {cause}"));
    }

    fn announce(&mut self, event: Event, _: &mut BackgroundEngine, output: &mut Output) {
        match event {
            Event::Info(info) => report(&info, output),
            Event::CurrentMove { depth, mv, number } => {
                output.line(format!("info depth {depth} currmove {mv} currmovenumber {number}"));
            }
            Event::Error(cause) => self.report_error(cause.into(), output),
            Event::Answer(answer) => self.conclude(&answer, output),
            Event::PerftMove { mv, count } => output.line(format!("{mv}: {count}")),
            Event::PerftTotal(Some(total)) => output.line(format!("Nodes searched: {total}")),
            Event::PerftTotal(None) => output.line("info string perft stopped before the total was known"),
        }
    }
}

fn introduce(game: GameId, output: &mut Output) {
    output.line(concat!("id name Secateur ", env!("CARGO_PKG_VERSION")));
    output.line("id author the Secateur developers");
    for (name, kind) in settings::declarations(game) {
        let kind = match kind {
            Kind::Combo { default, choices, .. } => format!("combo default {default} var {}", choices.join(" var ")),
            Kind::Spin { default, min, max, .. } => format!("spin default {default} min {min} max {max}"),
            Kind::Check { default, .. } => format!("check default {default}"),
            Kind::Text(_) => "string default <empty>".into(),
            Kind::Button(_) => "button".into(),
        };
        output.line(format!("option name {name} type {kind}"));
    }
}

fn respond(query: Query, engine: &BackgroundEngine) -> Result<String, EngineError> {
    let game = engine.position()?;
    Ok(match query {
        Query::Turn => (game.mover() == Player::First).to_string(),
        Query::GameOver => game.result().is_some().to_string(),
        Query::Result => game.result().map_or("none", |result| result.choose(["p2win", "draw", "p1win"])).into(),
        Query::Moves if game.result().is_some() => String::new(),
        Query::Moves => game.legal_moves().join(" "),
        Query::Fen => game.text(),
    })
}

fn report(info: &Info, output: &mut Output) {
    for (line @ Variation { depth, seldepth, bound, chances, moves, .. }, number) in info.variations.iter().zip(1..) {
        let score = line.score_text();
        if moves.is_empty() {
            output.line(format!("info depth {depth} score {score}"));
            continue;
        }
        let bound = match bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        let chances = chances.map_or(String::new(), |[win, draw, loss]| format!(" wdl {win} {draw} {loss}"));
        let hits = if info.tablebase_hits == 0 { String::new() } else { format!(" tbhits {}", info.tablebase_hits) };
        output.line(format!(
            "info depth {depth} seldepth {seldepth} multipv {number} score {score}{bound}{chances} \
             nodes {} nps {} hashfull {}{hits} time {} pv {}",
            info.nodes,
            info.nodes_per_second(),
            info.hashfull,
            info.time.as_millis(),
            moves.join(" "),
        ));
    }
}
