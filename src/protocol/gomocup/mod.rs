//! The dialect of Gomocup and of its manager Piskvork. `docs/gomoku.md` is the manual.

mod parse;
mod settings;

use std::collections::HashMap;

use super::dispatcher::{Command, Dialect, Failure, Fallible, Output};
use super::reader::Line;
use crate::engine::{Answer, BackgroundEngine, Event};
use crate::games::grid::{self, Grid};
use crate::model::Player;
use crate::model::notation::quote;
pub use parse::recognises;
use parse::{Point, Request};
use settings::Settings;

/// Both sets of rules treat the colours alike, so the engine's stones are always the first player's.
const ENGINE: Player = Player::First;

type Stones = HashMap<Point, Player>;

#[derive(Default)]
pub struct Gomocup {
    /// The board's width and height, once a game has started.
    size: Option<(usize, usize)>,
    stones: Stones,
    /// Between `BOARD` and `DONE`: the stones so far, or the first fault among them.
    listed: Option<Result<Stones, String>>,
    settings: Settings,
}

impl Gomocup {
    fn size(&self) -> Result<(usize, usize), String> {
        self.size.ok_or("no game has begun: send START first".into())
    }

    fn with_stone(&self, mut stones: Stones, point @ (column, row): Point, owner: Player) -> Result<Stones, String> {
        let (width, height) = self.size()?;
        if column >= width || row >= height {
            return Err(format!("{column},{row} is off the board"));
        }
        stones.insert(point, owner).map_or(Ok(stones), |_| Err(format!("{column},{row} is taken")))
    }

    fn set_position(&self, stones: &Stones, engine: &mut BackgroundEngine) -> Fallible {
        let (width, height) = self.size()?;
        let board =
            Grid::from_fn(width, height, |cell| stones.get(&(cell % width, height - 1 - cell / width)).copied());
        Ok(engine
            .set_position(Some(&format!("{} {}", board.map(grid::letter_of).text(), grid::letter_of(ENGINE))), "")?)
    }

    fn start(&mut self, size: Option<(usize, usize)>, engine: &mut BackgroundEngine) -> Fallible {
        let (width, height) = size.map_or_else(|| self.size(), Ok)?;
        self.size = Some((width, height)).filter(|_| [width, height].iter().all(|side| (5..=20).contains(side)));
        self.size.ok_or("each side of the board must have from 5 to 20 cells")?;
        self.stones.clear();
        self.settings.refill();
        self.set_position(&self.stones, engine)?;
        // Getting the hash table ready fills it, so that must wait until the manager has said how large it may be.
        if self.settings.knows_memory {
            engine.new_game()
        } else {
            engine.forget()
        }
        Ok(())
    }

    /// The stones are kept only if a search can begin.
    fn think(&mut self, stones: Stones, engine: &mut BackgroundEngine) -> Fallible {
        let limits = self.settings.limits()?;
        self.set_position(&stones, engine)?;
        if engine.position()?.result().is_some() {
            return Err("the game is over".into());
        }
        self.stones = stones;
        engine.go(limits);
        Ok(())
    }

    fn conclude(&mut self, answer: &Answer, output: &mut Output) -> Fallible {
        let (size, line) = (self.size()?, answer.info.variations.first().ok_or("the search found no move")?);
        let point = |name: &String| {
            grid::find_cell(name, grid::LETTERS, size)?.ok().map(|(column, row)| (column, size.1 - 1 - row))
        };
        let (column, row) = line.moves.first().and_then(point).ok_or("the search found no move")?;
        self.stones.insert((column, row), ENGINE);
        self.settings.spend(answer.info.time);
        output.line(format!(
            "MESSAGE depth {} score {} nodes {} pv {}",
            line.depth,
            line.score,
            answer.info.nodes,
            line.moves.join(" ")
        ));
        output.line(format!("{column},{row}"));
        Ok(())
    }
}

impl Dialect for Gomocup {
    type Request = Request;

    fn parse(line: &Line) -> Vec<Command<Request>> {
        parse::parse(line)
    }

    fn perform(&mut self, request: Request, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible {
        match (request, self.listed.take()) {
            // A list gets one answer, so a fault in it is kept until its end.
            (Request::Stone(point, owner), Some(listed)) => {
                let owner =
                    [ENGINE, !ENGINE].into_iter().nth(owner.wrapping_sub(1)).ok_or("a stone's owner must be 1 or 2");
                self.listed = Some(listed.and_then(|stones| self.with_stone(stones, point, owner?)));
            }
            (Request::Fault(cause), Some(listed)) => self.listed = Some(listed.and(Err(cause))),
            (Request::Unknown(name), Some(listed)) => {
                self.listed = Some(listed.and(Err(format!("expected a stone or DONE, found {}", quote(&name)))))
            }
            (Request::Done, Some(listed)) => self.think(listed?, engine)?,
            (Request::Stone(..) | Request::Done, None) => return Err("a list of stones must begin with BOARD".into()),
            (Request::Board, _) => self.listed = Some(Ok(Stones::new())),
            (Request::Info(key, value), listed) => {
                self.listed = listed;
                // A setting gets no answer, so the manager would take an error for the next move.
                self.settings.set(&key, &value, engine).unwrap_or_else(|cause| output.line(format!("MESSAGE {cause}")));
            }
            (Request::About, _) => {
                let version = env!("CARGO_PKG_VERSION");
                output.line(format!("name=\"Secateur\", version=\"{version}\", author=\"the Secateur developers\""));
            }
            (Request::Start(size), _) => self.start(size, engine).map(|()| output.line("OK"))?,
            (Request::Begin, _) => self.think(self.stones.clone(), engine)?,
            (Request::Turn(point), _) => self.think(self.with_stone(self.stones.clone(), point, !ENGINE)?, engine)?,
            (Request::Play(point @ (column, row)), _) => {
                self.stones = self.with_stone(self.stones.clone(), point, ENGINE)?;
                output.line(format!("{column},{row}"));
            }
            (Request::TakeBack(point @ (column, row)), _) => {
                self.stones.remove(&point).ok_or_else(|| format!("there is no stone on {column},{row}"))?;
                output.line("OK");
            }
            (Request::Unknown(name), None) => output.line(format!("UNKNOWN command {}", quote(&name))),
            (Request::Fault(cause), None) => return Err(cause.into()),
        }
        Ok(())
    }

    fn report_error(&self, cause: Failure, output: &mut Output) {
        output.line(format!("ERROR {cause}"));
    }

    fn announce(&mut self, event: Event, _: &mut BackgroundEngine, output: &mut Output) {
        match event {
            Event::Error(cause) => output.line(format!("MESSAGE {cause}")),
            Event::Answer(answer) => {
                self.conclude(&answer, output).unwrap_or_else(|cause| self.report_error(cause, output))
            }
            _ => {}
        }
    }
}
