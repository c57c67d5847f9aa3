//! An engine for the command-line tools, which wait for each answer.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, mpsc};

use super::event::{Answer, Event};
use super::limits::Limits;
use super::registry::GameId;
use super::state::{Engine, EngineError};

pub struct Blocking {
    engine: Engine,
    events: mpsc::Receiver<Event>,
}

impl Blocking {
    pub fn new(game: GameId) -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        // Sending fails only when the engine is being dropped.
        Ok(Self { engine: Engine::new(game, Arc::new(move |event| drop(sender.send(event))))?, events })
    }

    /// Searches until a limit or the search's own end, showing `watch` the events on the way.
    pub fn search(&mut self, limits: Limits, mut watch: impl FnMut(Event)) -> Answer {
        self.engine.go(limits);
        for event in &self.events {
            match self.engine.receive(event).or_else(|| self.engine.stop()) {
                Some(Event::Answer(answer)) => return answer,
                Some(event) => watch(event),
                None => {}
            }
        }
        Answer::default()
    }

    /// The number of move sequences of `depth` plies, unless the count fails.
    pub fn count(&mut self, depth: usize) -> Result<Option<u64>, EngineError> {
        self.engine.perft(depth)?;
        Ok(self
            .events
            .iter()
            .find_map(|event| match self.engine.receive(event)? {
                Event::PerftTotal(total) => Some(total),
                _ => None,
            })
            .flatten())
    }
}

impl Deref for Blocking {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl DerefMut for Blocking {
    fn deref_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }
}
