//! The Go Text Protocol, version 2, for Go and for Othello. `docs/go.md` is the manual.

mod analysis;
mod clock;
mod etiquette;
mod files;
mod parse;
mod replay;
mod write;

use std::error::Error;
use std::time::{Duration, Instant};

pub use parse::recognises;
pub use replay::hosts;

use super::reader::Line;
use super::session::{Command, Dialect, Output};
use crate::engine::{Answer, BackgroundEngine, Event, Limits};
use crate::games::go::{Go, History, Rules, Survey, handicap};
use crate::model::Player;
use crate::model::notation::choose;
use crate::records::DeadStones;
use analysis::{Analysis, Reporter};
use clock::{Clock, TimeControl};
use etiquette::Choice;
use parse::{Action, BoardAction, Manner, Request};
use replay::{Hosted, PASS, play, replay, rules, undo};
use write::{result, vertices};

/// For a move with neither a clock nor a number of nodes.
const UNTIMED_MOVE: Duration = Duration::from_secs(2);
const OTHELLO_SIZE: usize = 8;

type Failure = Box<dyn Error>;
/// The text of a reply; none if a search gives it.
type Reply = Result<Option<String>, Failure>;

/// What the running search is for.
struct Purpose {
    player: Player,
    manner: Manner,
    asked: Instant,
    reporter: Option<Reporter>,
}

#[derive(Default)]
pub struct Gtp {
    history: History,
    time_control: Option<TimeControl>,
    clocks: [Option<Clock>; 2],
    nodes: Option<u64>,
    /// Of the request being answered.
    id: String,
    purpose: Option<Purpose>,
}

impl Gtp {
    fn act(&mut self, action: Action, engine: &mut BackgroundEngine, output: &mut Output) -> Reply {
        match action {
            Action::Say(text) => return Ok(Some(text)),
            Action::Board(action) => return self.act_on_board(action, engine, output),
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
                Hosted::Othello if size == OTHELLO_SIZE => {
                    self.begin(self.history.cleared(self.history.size()), engine)?
                }
                _ => return Err("unacceptable size".into()),
            },
            BoardAction::Clear => self.begin(self.history.cleared(self.history.size()), engine)?,
            BoardAction::Komi(komi) => self.adopt(self.history.with_komi(komi), engine)?,
            BoardAction::Play(player, vertex) => {
                play(&mut self.history, player, &vertex, engine)?.then_some(()).ok_or("illegal move")?;
            }
            BoardAction::Undo => undo(&mut self.history, engine)?.then_some(()).ok_or("cannot undo")?,
            BoardAction::Rules(rules, compensation) => {
                go_position(engine)?;
                self.history.compensation = compensation;
                self.set_option(Rules::OPTION, rules.name(), engine)?;
            }
            BoardAction::Search { player, manner, analysis } => {
                return self.search(player, manner, analysis, engine, output).map(|()| None);
            }
            BoardAction::Load(path, most) => {
                go_position(engine)?;
                let (history, rules) = files::load(&path, most, &self.history)?;
                rules.iter().try_for_each(|rules| engine.set_option(Rules::OPTION, rules.name()))?;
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
                text = result(
                    engine
                        .position()?
                        .final_score(DeadStones::Judged)
                        .and_then(|score| score.lead)
                        .ok_or("cannot score")?,
                );
            }
            BoardAction::List(status) => {
                let chains = Survey::of(go_position(engine)?).chains(status);
                text = chains.iter().map(|stones| vertices(stones)).collect::<Vec<_>>().join("\n");
            }
            // An empty line would end the reply.
            BoardAction::Show => text = format!("\n{}", engine.position()?.diagram().trim_end().replace("\n\n", "\n")),
        }
        Ok(Some(text))
    }

    fn set_option(&mut self, name: &str, value: &str, engine: &mut BackgroundEngine) -> Result<(), Failure> {
        engine.set_option(name, value)?;
        // The compensation for a handicap depends on the rules.
        if name.eq_ignore_ascii_case(Rules::OPTION) && Hosted::by(engine) == Some(Hosted::Go) {
            replay(&self.history, engine)?;
        }
        Ok(())
    }

    fn set_game(&mut self, name: &str, engine: &mut BackgroundEngine) -> Result<(), Failure> {
        let game = choose("game", name, Hosted::ALL).map_err(|cause| format!("unsupported game: {cause}"))?;
        engine.set_option("Game", game.name())?;
        self.begin(self.history.cleared(self.history.size()), engine)
    }

    fn begin(&mut self, history: History, engine: &mut BackgroundEngine) -> Result<(), Failure> {
        engine.new_game();
        self.reset_clocks();
        self.adopt(history, engine)
    }

    fn adopt(&mut self, history: History, engine: &mut BackgroundEngine) -> Result<(), Failure> {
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

    /// It gives the reply itself, at once or when the search ends.
    fn search(
        &mut self,
        player: Option<Player>,
        manner: Manner,
        analysis: Option<Analysis>,
        engine: &mut BackgroundEngine,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let (asked, player) = (Instant::now(), player.unwrap_or(engine.position()?.mover()));
        let has_ownership = analysis.as_ref().is_some_and(|analysis| analysis.has_ownership);
        if has_ownership {
            go_position(engine)?;
        }
        engine.position_mut()?.give_turn(player);
        let choice = match go_position(engine) {
            Ok(position) if manner != Manner::Ponder => {
                let (legal, follows_pass) = (engine.position()?.legal_moves(), self.history.ends_in_pass_by(!player));
                etiquette::choice(position, legal, follows_pass, manner == Manner::CleanUp)
            }
            _ => Choice::Search(Vec::new()),
        };
        let owners = if has_ownership { go_position(engine)?.ownership() } else { Vec::new() };
        let bans = analysis.as_ref().map(|analysis| analysis.bans.clone()).unwrap_or_default();
        let reporter = analysis.map(|analysis| Reporter::open(analysis, owners, engine)).transpose()?;
        // An analysis is one long reply, which stays open while the search runs.
        if reporter.is_some() {
            output.line(format!("={}", self.id));
        }
        // After a clean-up, every stone that is left counts as alive.
        let limits = Limits { removes_dead: manner != Manner::CleanUp, ..self.limits(player, manner, asked, engine)? };
        self.purpose = Some(Purpose { player, manner, asked, reporter });
        match choice {
            Choice::Pass if !bans.iter().any(|ban| ban.covers(0, player, PASS.into())) => {
                self.conclude(None, engine, output)
            }
            Choice::Pass => engine.go(Limits { bans, ..limits }),
            Choice::Search(moves) => engine.go(Limits { moves, bans, ..limits }),
        }
        Ok(())
    }

    fn limits(
        &self,
        player: Player,
        manner: Manner,
        asked: Instant,
        engine: &BackgroundEngine,
    ) -> Result<Limits, Failure> {
        let limits = match self.clocks[player.index()] {
            _ if manner == Manner::Ponder => return Ok(Limits { infinite: true, ..Limits::default() }),
            Some(clock) => clock.limits(engine.position()?.expected_moves(), asked.elapsed()),
            None => Limits { move_time: self.nodes.is_none().then_some(UNTIMED_MOVE), ..Limits::default() },
        };
        Ok(Limits { nodes: self.nodes, ..limits })
    }

    /// Without an answer, the move is a pass.
    fn conclude(&mut self, answer: Option<&Answer>, engine: &mut BackgroundEngine, output: &mut Output) {
        answer.iter().flat_map(|answer| &answer.notes).for_each(|note| log::warn!("{note}"));
        let Some(mut purpose) = self.purpose.take() else { return };
        let Some(reporter) = purpose.reporter.take() else {
            let reply = self.make_move(&purpose, answer, engine);
            return self.reply(reply.map(Some), output);
        };
        reporter.close(answer.map(|answer| &answer.info), engine, output);
        if purpose.manner != Manner::Ponder {
            match self.make_move(&purpose, answer, engine) {
                Ok(vertex) => output.line(format!("play {vertex}")),
                Err(cause) => log::error!("{cause}"),
            }
        }
        output.line("");
    }

    fn make_move(
        &mut self,
        purpose: &Purpose,
        answer: Option<&Answer>,
        engine: &mut BackgroundEngine,
    ) -> Result<String, Failure> {
        let (&Purpose { player, manner, asked, .. }, vertex) =
            (purpose, answer.and_then(Answer::best_move).unwrap_or(PASS));
        let is_hopeless = |(answer, position)| etiquette::is_hopeless(answer, position);
        if manner == Manner::Suggest {
            engine.position_mut()?.restore_turn();
        } else if manner == Manner::Play && answer.zip(go_position(engine).ok()).is_some_and(is_hopeless) {
            return Ok("resign".into());
        } else {
            play(&mut self.history, player, vertex, engine)?.then_some(()).ok_or("the search found no legal move")?;
            self.clocks[player.index()].iter_mut().for_each(|clock| clock.spend(asked.elapsed()));
        }
        Ok(vertices(&[vertex]))
    }

    fn reply(&self, reply: Reply, output: &mut Output) {
        let id = &self.id;
        match reply {
            Ok(Some(text)) if text.is_empty() => output.line(format!("={id}\n")),
            Ok(Some(text)) => output.line(format!("={id} {text}\n")),
            Ok(None) => {}
            Err(cause) => output.line(format!("?{id} {cause}\n")),
        }
    }
}

impl Dialect for Gtp {
    type Request = Request;

    const REQUESTS_END_ANALYSIS: bool = true;

    fn parse(line: &Line) -> Vec<Command<Request>> {
        let Some(request) = parse::parse(line) else { return Vec::new() };
        let close = (request.action == Ok(Action::Quit)).then_some(Command::Close);
        [Command::Queued(request)].into_iter().chain(close).collect()
    }

    fn perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) {
        self.id = request.id;
        let reply = request.action.map_err(Failure::from).and_then(|action| self.act(action, engine, output));
        self.reply(reply, output);
    }

    fn announce(&mut self, event: Event, engine: &mut BackgroundEngine, output: &mut Output) {
        match (event, &mut self.purpose) {
            (Event::Answer(answer), _) => self.conclude(Some(&answer), engine, output),
            (Event::Info(info), Some(Purpose { reporter: Some(reporter), .. })) => reporter.update(&info, output),
            // GTP has no place for a remark, and the search still gives a move.
            (Event::Error(cause), _) => log::error!("{cause}"),
            _ => {}
        }
    }
}

fn go_position(engine: &BackgroundEngine) -> Result<&Go, Failure> {
    Ok(engine.position()?.as_any().downcast_ref().ok_or("this command is only for Go")?)
}
