//! A puzzle behind [`AnyGame`].

mod search;

use std::any::Any;

use super::any_game::AnyGame;
use super::event::{Answer, Emit, Event};
use super::limits::Limits;
use super::options::Options;
use super::session::{Session, catch_panic};
use crate::model::{NotationError, Outcome, Puzzle, Score};
use crate::records::BoardSetup;
use crate::runtime::{Control, Meter, Stopped};
use search::{Request, legal_move};

#[derive(Clone)]
struct OnePlayer<B>(B);

pub fn create<B: Puzzle>(
    text: Option<&str>,
    _: BoardSetup,
    options: &Options,
) -> Result<Box<dyn AnyGame>, NotationError> {
    let mut puzzle = Box::new(OnePlayer(B::parse(text.unwrap_or(B::EXAMPLE))?));
    puzzle.configure(options);
    Ok(puzzle)
}

impl<B: Puzzle> OnePlayer<B> {
    fn moves(&self) -> Vec<B::Move> {
        if self.0.is_solved() { Vec::new() } else { self.0.moves() }
    }
}

impl<B: Puzzle> AnyGame for OnePlayer<B> {
    fn duplicate(&self) -> Box<dyn AnyGame> {
        Box::new(self.clone())
    }

    fn configure(&mut self, options: &Options) {
        self.0.use_resources(&options.resources);
    }

    fn check_resources(&self) -> Result<(), String> {
        self.0.check_resources()
    }

    fn as_any(&self) -> &dyn Any {
        &self.0
    }

    fn legal_moves(&self) -> Vec<String> {
        self.moves().iter().map(B::Move::to_string).collect()
    }

    fn make(&mut self, word: &str) -> Result<String, NotationError> {
        let mv = legal_move(&self.0, word)?;
        self.0.play(&mv);
        Ok(mv.to_string())
    }

    fn unmake(&mut self, plies: usize) {
        (0..plies).for_each(|_| _ = self.0.undo());
    }

    fn result(&self) -> Option<Outcome> {
        if self.0.is_solved() {
            return Some(Outcome::Win);
        }
        (self.0.check_resources().is_ok() && self.0.moves().is_empty()).then_some(Outcome::Loss)
    }

    fn search(
        &self,
        session: &mut Session,
        limits: &Limits,
        options: &Options,
        control: &Control,
        emit: Emit,
    ) -> Answer {
        let request = Request { board: &self.0, limits, options };
        let search = |()| catch_panic(|| request.answer(session.store.release(), control, emit));
        self.check_resources().and_then(search).map_err(|cause| emit(Event::Error(cause))).unwrap_or_default()
    }

    /// The protocol keeps `depth` small, so the recursion is safe.
    fn perft(&mut self, depth: usize, meter: &mut Meter) -> Result<u64, Stopped> {
        let Some(depth) = depth.checked_sub(1) else { return Ok(1) };
        meter.tick()?;
        let moves = self.moves();
        if depth == 0 {
            return Ok(moves.len() as u64);
        }
        let count = |mv| {
            self.0.play(mv);
            let count = self.perft(depth, meter);
            self.0.undo();
            count
        };
        moves.iter().map(count).sum()
    }

    fn evaluate(&self, _: &mut Session) -> Score {
        self.result().map_or(Score::DRAW, |outcome| Score::of(outcome, 0))
    }

    /// The first look at the system's word list reads it. If there is none, the search reports that.
    fn warm_up(&self, _: &mut Session, _: &Options) {
        let _ = self.check_resources();
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn diagram(&self) -> String {
        self.0.diagram()
    }
}
