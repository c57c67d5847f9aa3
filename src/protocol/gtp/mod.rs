//! The Go Text Protocol, version 2, for Go and for Othello. `docs/go.md` is the manual.

mod analysis;
mod clock;
mod files;
mod kata_rules;
mod needless_move;
mod parse;
mod pass_and_resign;
mod replay;
mod write;

use std::time::{Duration, Instant};

pub use parse::recognises;
pub use replay::hosts;

use super::dispatcher::{Command, Dialect, Failure, Fallible, Output};
use super::reader::Line;
use crate::engine::{Answer, BackgroundEngine, Event, Limits};
use crate::games::go::{Go, History, Ownership, handicap};
use crate::model::notation::choose;
use crate::model::{Player, Style};
use crate::records::DeadStones;
use crate::search::Ban;
use analysis::{Analysis, Reporter};
use clock::{Clock, TimeControl};
use needless_move::FirstAnswer;
use parse::{Action, BoardAction, Request, SearchMode};
use pass_and_resign::{Choice, Passing};
use replay::{Hosted, PASS, play, replay, rules, undo};
use write::{result, vertices};

/// A move takes this long if it has neither a clock nor a node limit.
const UNTIMED_MOVE: Duration = Duration::from_secs(2);
const OTHELLO_SIZE: usize = 8;

/// A reply has no text yet if a search will give it later.
type Reply = Result<Option<String>, Failure>;

/// The request that the running search must answer.
struct PendingSearch {
    player: Player,
    mode: SearchMode,
    asked: Instant,
    reporter: Option<Reporter>,
    bans: Vec<Ban<String>>,
    passing: Passing,
    /// The answer of the first search, while [a second one](needless_move) runs.
    first: Option<FirstAnswer>,
}

#[derive(Default)]
pub struct Gtp {
    history: History,
    time_control: Option<TimeControl>,
    clocks: [Option<Clock>; 2],
    nodes: Option<u64>,
    /// A reply repeats this id, which came with its request.
    id: String,
    pending: Option<PendingSearch>,
}

impl Gtp {
    fn act(&mut self, action: Action, engine: &mut BackgroundEngine, output: &mut Output) -> Reply {
        match action {
            Action::Say(text) => return Ok(Some(text)),
            Action::Board(action) => return self.act_on_board(action, engine, output),
            Action::Nothing => return Ok(None),
            Action::Quit => {}
            Action::SetGame(name) => self.set_game(&name, engine)?,
            Action::SetOption { name, value } => match name.to_ascii_lowercase().as_str() {
                "game" | "uci_variant" => self.set_game(&value, engine)?,
                _ => self.set_option(&name, &value, engine)?,
            },
            Action::SetNodes(nodes) => self.nodes = nodes,
            Action::TimeControl(control) => {
                self.time_control = control;
                self.reset_clocks();
            }
            Action::TimeLeft { player, time, stones } => {
                self.clocks[player.index()].get_or_insert(Clock::new(TimeControl::default())).set(time, stones);
            }
        }
        Ok(Some(String::new()))
    }

    fn act_on_board(&mut self, action: BoardAction, engine: &mut BackgroundEngine, output: &mut Output) -> Reply {
        let game = Hosted::by(engine).ok_or("GTP hosts only Go and Othello; choose one with set_game")?;
        let size = self.history.size();
        let mut text = String::new();
        match action {
            BoardAction::Size(size) => match game {
                Hosted::Go if Go::SIZES.contains(&size) => self.begin(self.history.cleared(size), engine)?,
                Hosted::Othello if size == OTHELLO_SIZE => self.clear_board(engine)?,
                _ => return Err("unacceptable size".into()),
            },
            BoardAction::Clear => self.clear_board(engine)?,
            BoardAction::Komi(komi) => self.adopt(self.history.with_komi(komi), engine)?,
            BoardAction::Play(player, vertex) => {
                play(&mut self.history, player, &vertex, engine)?.then_some(()).ok_or("illegal move")?;
            }
            BoardAction::Undo => undo(&mut self.history, engine)?.then_some(()).ok_or("cannot undo")?,
            BoardAction::Rules(rules, compensation) => {
                go_position(engine)?;
                self.history.compensation = compensation;
                self.set_option(Style::RULES_OPTION, rules.name(), engine)?;
            }
            BoardAction::Search { player, mode, analysis } => {
                return self.search(player, mode, analysis, engine, output).map(|()| None);
            }
            BoardAction::Load(path, most) => {
                go_position(engine)?;
                let (history, rules) = files::load(&path, most, &self.history)?;
                rules.iter().try_for_each(|rules| engine.set_option(Style::RULES_OPTION, rules.name()))?;
                self.begin(history, engine)?;
            }
            BoardAction::Print(path) => {
                let record = go_position(engine).map(|_| self.history.sgf(rules(engine)))?;
                match path {
                    Some(path) => files::save(&path, &record)?,
                    None => text = record,
                }
            }
            BoardAction::FixedHandicap(count) => text = self.give_handicap(handicap::fixed(size, count), engine)?,
            BoardAction::FreeHandicap(count) => text = self.give_handicap(handicap::free(size, count), engine)?,
            BoardAction::SetHandicap(stones) => drop(self.give_handicap(Some(stones), engine)?),
            BoardAction::Score => {
                let score = engine.position()?.final_score(DeadStones::Judged);
                text = result(score.and_then(|score| score.lead).ok_or("cannot score")?);
            }
            BoardAction::List(status) => {
                let chains = Ownership::of(go_position(engine)?).chains(status);
                text = chains.iter().map(|stones| vertices(stones)).collect::<Vec<_>>().join("\n");
            }
            // An empty line would end the reply.
            BoardAction::Show => text = format!("\n{}", engine.position()?.diagram().trim_end().replace("\n\n", "\n")),
        }
        Ok(Some(text))
    }

    fn set_option(&mut self, name: &str, value: &str, engine: &mut BackgroundEngine) -> Fallible {
        engine.set_option(name, value)?;
        // The compensation for a handicap depends on the rules.
        if name.eq_ignore_ascii_case(Style::RULES_OPTION) && Hosted::by(engine) == Some(Hosted::Go) {
            replay(&self.history, engine)?;
        }
        Ok(())
    }

    fn set_game(&mut self, name: &str, engine: &mut BackgroundEngine) -> Fallible {
        let game = choose("game", name, Hosted::ALL).map_err(|cause| format!("unsupported game: {cause}"))?;
        engine.set_option("Game", game.name())?;
        self.clear_board(engine)
    }

    fn clear_board(&mut self, engine: &mut BackgroundEngine) -> Fallible {
        self.begin(self.history.cleared(self.history.size()), engine)
    }

    fn begin(&mut self, history: History, engine: &mut BackgroundEngine) -> Fallible {
        engine.new_game();
        self.reset_clocks();
        self.adopt(history, engine)
    }

    fn adopt(&mut self, history: History, engine: &mut BackgroundEngine) -> Fallible {
        replay(&history, engine)?;
        self.history = history;
        Ok(())
    }

    fn reset_clocks(&mut self) {
        self.clocks = [self.time_control.map(Clock::new); 2];
    }

    fn give_handicap(&mut self, stones: Option<Vec<String>>, engine: &mut BackgroundEngine) -> Result<String, Failure> {
        if go_position(engine)?.fullness() > 0.0 {
            return Err("board not empty".into());
        }
        let handicap = stones.filter(|stones| stones.len() >= 2).ok_or("invalid number of stones")?;
        let history = self.history.with_handicap(&handicap).map_err(|cause| format!("bad vertex list: {cause}"))?;
        self.adopt(history, engine)?;
        Ok(vertices(&handicap))
    }

    /// Starts a search, whose reply is written when it ends. A pass that needs no search is answered at once.
    fn search(
        &mut self,
        player: Option<Player>,
        mode: SearchMode,
        analysis: Option<Analysis>,
        engine: &mut BackgroundEngine,
        output: &mut Output,
    ) -> Fallible {
        let (asked, player) = (Instant::now(), player.unwrap_or(engine.position()?.mover()));
        let has_ownership = analysis.as_ref().is_some_and(|analysis| analysis.has_ownership);
        if has_ownership {
            go_position(engine)?;
        }
        engine.position_mut()?.give_turn(player);
        let (passing, choice) = match go_position(engine) {
            Ok(position) if mode != SearchMode::Ponder => {
                let passing = Passing::of(position, self.history.ends_in_pass_by(!player));
                let legal = engine.position()?.legal_moves();
                (passing, pass_and_resign::choice(position, legal, passing, mode == SearchMode::CleanUp))
            }
            _ => (Passing::PlaysOn, Choice::Search(Vec::new())),
        };
        let owners = if has_ownership { go_position(engine)?.ownership() } else { Vec::new() };
        let bans = analysis.as_ref().map(|analysis| analysis.bans.clone()).unwrap_or_default();
        let reporter = analysis.map(|analysis| Reporter::open(analysis, owners, engine)).transpose()?;
        // An analysis is one long reply, which stays open while the search runs.
        if reporter.is_some() {
            output.line(format!("={}", self.id));
        }
        // After a clean-up, every stone that is left counts as alive.
        let removes_dead = mode != SearchMode::CleanUp;
        let pending = PendingSearch { player, mode, asked, reporter, bans: bans.clone(), passing, first: None };
        let limits = Limits { removes_dead, ..self.limits(&pending, engine.position()?.expected_moves()) };
        self.pending = Some(pending);
        match choice {
            Choice::Pass if !bans.iter().any(|ban| ban.covers(0, player, PASS.into())) => {
                self.conclude(None, engine, output)
            }
            Choice::Pass => engine.go(Limits { bans, ..limits }),
            Choice::Search(moves) => engine.go(Limits { moves, bans, ..limits }),
        }
        Ok(())
    }

    fn limits(&self, pending: &PendingSearch, expected_moves: u32) -> Limits {
        let limits = match self.clocks[pending.player.index()] {
            _ if pending.mode == SearchMode::Ponder => return Limits { infinite: true, ..Limits::default() },
            Some(clock) => clock.limits(expected_moves, pending.asked.elapsed()),
            None => Limits { move_time: self.nodes.is_none().then_some(UNTIMED_MOVE), ..Limits::default() },
        };
        Limits { nodes: self.nodes, ..limits }
    }

    fn take_answer(&mut self, answer: Answer, engine: &mut BackgroundEngine, output: &mut Output) {
        match (self.second_search(&answer, engine), &mut self.pending) {
            (Some((first_answer, limits)), Some(pending)) => {
                pending.first = Some(first_answer);
                engine.go(limits);
            }
            (_, pending) => {
                let answer = match pending.as_mut().and_then(|pending| pending.first.take()) {
                    Some(first) => first.or(answer),
                    None => answer,
                };
                self.conclude(Some(&answer), engine, output);
            }
        }
    }

    fn second_search(&self, answer: &Answer, engine: &BackgroundEngine) -> Option<(FirstAnswer, Limits)> {
        let is_first_for_play = |pending: &&PendingSearch| {
            pending.first.is_none() && matches!(pending.mode, SearchMode::Play | SearchMode::Suggest)
        };
        let (pending, game) = (self.pending.as_ref().filter(is_first_for_play)?, engine.position().ok()?);
        let limits = Limits { bans: pending.bans.clone(), ..self.limits(pending, game.expected_moves()) };
        FirstAnswer::of(answer, go_position(engine).ok()?, pending.passing, limits, game.legal_moves())
    }

    /// Replies to the pending search. Without an answer, the move is a pass.
    fn conclude(&mut self, answer: Option<&Answer>, engine: &mut BackgroundEngine, output: &mut Output) {
        answer.iter().flat_map(|answer| &answer.notes).for_each(|note| log::warn!("{note}"));
        let Some(mut pending) = self.pending.take() else { return };
        let Some(reporter) = pending.reporter.take() else {
            return match self.make_move(&pending, answer, engine) {
                Ok(vertex) => self.reply(&vertex, output),
                Err(cause) => self.report_error(cause, output),
            };
        };
        reporter.close(answer.map(|answer| &answer.info), engine, output);
        if pending.mode != SearchMode::Ponder {
            match self.make_move(&pending, answer, engine) {
                Ok(vertex) => output.line(format!("play {vertex}")),
                Err(cause) => log::error!("{cause}"),
            }
        }
        output.line("");
    }

    fn make_move(
        &mut self,
        pending: &PendingSearch,
        answer: Option<&Answer>,
        engine: &mut BackgroundEngine,
    ) -> Result<String, Failure> {
        let (&PendingSearch { player, mode, asked, .. }, vertex) =
            (pending, answer.and_then(Answer::best_move).unwrap_or(PASS));
        let should_resign = |(answer, position)| pass_and_resign::should_resign(answer, position);
        if mode == SearchMode::Suggest {
            engine.position_mut()?.restore_turn();
        } else if mode == SearchMode::Play && answer.zip(go_position(engine).ok()).is_some_and(should_resign) {
            return Ok("resign".into());
        } else {
            play(&mut self.history, player, vertex, engine)?.then_some(()).ok_or("the search found no legal move")?;
            self.clocks[player.index()].iter_mut().for_each(|clock| clock.spend(asked.elapsed()));
        }
        Ok(vertices(&[vertex]))
    }

    fn reply(&self, text: &str, output: &mut Output) {
        output.line(format!("={}{}{text}\n", self.id, if text.is_empty() { "" } else { " " }));
    }
}

impl Dialect for Gtp {
    type Request = Request;

    const REQUESTS_END_ANALYSIS: bool = true;
    const BLANK_LINE: Option<Request> = Some(Request { id: String::new(), action: Ok(Action::Nothing) });

    fn parse(line: &Line) -> Vec<Command<Request>> {
        let Some(request) = parse::parse(line) else { return Vec::new() };
        let close = (request.action == Ok(Action::Quit)).then_some(Command::Close);
        [Command::Queued(request)].into_iter().chain(close).collect()
    }

    fn perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible {
        self.id = request.id;
        self.act(request.action?, engine, output)?.iter().for_each(|text| self.reply(text, output));
        Ok(())
    }

    fn report_error(&self, cause: Failure, output: &mut Output) {
        output.line(format!("?{} {cause}\n", self.id));
    }

    fn announce(&mut self, event: Event, engine: &mut BackgroundEngine, output: &mut Output) {
        match (event, &mut self.pending) {
            (Event::Answer(answer), _) => self.take_answer(answer, engine, output),
            (Event::Info(info), Some(PendingSearch { reporter: Some(reporter), .. })) => reporter.update(&info, output),
            // GTP has no place for a remark, and the search still gives a move.
            (Event::Error(cause), _) => log::error!("{cause}"),
            _ => {}
        }
    }
}

fn go_position(engine: &BackgroundEngine) -> Result<&Go, Failure> {
    Ok(engine.position()?.as_any().downcast_ref().ok_or("this command is only for Go")?)
}
