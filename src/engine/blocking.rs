//! An engine for the command-line tools, which wait for each answer.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, mpsc};

use super::catalog::GameId;
use super::{Answer, Engine, Event, Limits};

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
