//! This engine, with no process and no dialect between.

use std::io;
use std::time::Duration;

use super::{Client, Reply};
use crate::arena::fault::Trouble;
use crate::arena::spec::MoveLimits;
use crate::engine::board::Board;
use crate::engine::{Blocking, EngineError, Event, GameId, Info, Limits};
use crate::model::Bound;

pub struct InProcess(Blocking);

impl InProcess {
    pub fn new(game: GameId) -> io::Result<Self> {
        Blocking::new(game).map(Self)
    }
}

fn refusal(error: EngineError) -> Trouble {
    Trouble::Refusal(error.to_string())
}

impl Client for InProcess {
    fn allow(&mut self, _: Duration) {}

    fn greet(&mut self, _: GameId) -> Result<(), Trouble> {
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Trouble> {
        self.0.set_option(name, value).map_err(refusal)
    }

    fn new_game(&mut self, board: &dyn Board, _: &MoveLimits) -> Result<(), Trouble> {
        self.0.new_game();
        self.0.use_style(board.style());
        Ok(())
    }

    fn think(&mut self, board: &dyn Board, limits: &Limits) -> Result<Reply, Trouble> {
        self.0.set_position(board.start(), &board.move_list()).map_err(refusal)?;
        let exact = |info: &Info| {
            info.variations.first().filter(|line| line.bound == Bound::Exact).map(|line| (line.score, line.depth))
        };
        let mut earlier = None;
        let answer = self.0.search(limits.clone(), |event| {
            if let Event::Info(info) = event {
                earlier = exact(&info).or(earlier);
            }
        });
        let (score, depth) = exact(&answer.info).or(earlier).unzip();
        Ok(Reply { mv: Some(answer.best_move().unwrap_or_default().into()), score, depth })
    }
}
