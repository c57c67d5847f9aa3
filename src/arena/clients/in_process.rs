//! The client for Secateur inside this process, which it calls directly.

use std::time::Duration;

use parking_lot::Mutex;

use super::{Client, Reply};
use crate::arena::fault::ClientError;
use crate::arena::spec::MoveLimits;
use crate::engine::{Engine, EngineError, GameId, Info, Limits, Position};
use crate::model::Bound;

pub struct InProcess(pub Engine);

fn refusal(error: EngineError) -> ClientError {
    ClientError::Refusal(error.to_string())
}

impl Client for InProcess {
    fn set_timeout(&mut self, _: Duration) {}

    fn handshake(&mut self, _: GameId) -> Result<(), ClientError> {
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        self.0.set_option(name, value).map_err(refusal)
    }

    fn new_game(&mut self, _: &Position, _: &MoveLimits) -> Result<(), ClientError> {
        self.0.new_game();
        Ok(())
    }

    fn think(&mut self, position: &Position, limits: &Limits) -> Result<Reply, ClientError> {
        self.0.copy_position(position);
        let exact = |info: &Info| {
            info.variations.first().filter(|line| line.bound == Bound::Exact).map(|line| (line.score, line.depth))
        };
        let earlier = Mutex::new(None);
        let note = |info| exact(&info).into_iter().for_each(|found| *earlier.lock() = Some(found));
        let answer = self.0.search_with(limits, &self.0.control(limits), &note);
        let (score, depth) = exact(&answer.info).or(earlier.into_inner()).unzip();
        Ok(Reply { mv: Some(answer.best_move().unwrap_or_default().into()), expected: None, score, depth })
    }
}
