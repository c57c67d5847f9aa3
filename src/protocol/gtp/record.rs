//! The game as the controller has told it. Komi may change at any time, so it must be replayable.

use crate::engine::{Engine, EngineError};
use crate::games::go::{Go, handicap};
use crate::model::{Notation, Player};

pub const PASS: &str = "pass";

/// The games that GTP can host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosted {
    Go,
    Othello,
}

impl Hosted {
    /// With the name that Quarry once used for Othello.
    pub const ALL: [(&str, Self); 3] = [("go", Self::Go), ("othello", Self::Othello), ("reversi", Self::Othello)];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn by(engine: &Engine) -> Option<Self> {
        [Self::Go, Self::Othello].into_iter().find(|game| game.name() == engine.options().game.name())
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    pub size: usize,
    pub komi: f32,
    pub handicap: Vec<String>,
    pub moves: Vec<(Player, String)>,
}

impl Default for Record {
    fn default() -> Self {
        Self { size: Go::USUAL_SIZE, komi: Go::USUAL_KOMI, handicap: Vec::new(), moves: Vec::new() }
    }
}

impl Record {
    pub fn cleared(&self) -> Self {
        Self { size: self.size, komi: self.komi, ..Self::default() }
    }

    /// Brings the engine to the end of this record. Bad handicap stones leave it as it was.
    pub fn replay(&self, engine: &mut Engine) -> Result<(), EngineError> {
        let start = match Hosted::by(engine) {
            Some(Hosted::Go) => Some(handicap::start(self.size, self.komi, &self.handicap)?.text(engine.style())),
            _ => None,
        };
        engine.set_position(start.as_deref(), "")?;
        self.moves.iter().try_for_each(|(player, vertex)| make(*player, vertex, engine))
    }

    /// Returns false, and changes nothing, if the move is illegal.
    pub fn play(&mut self, player: Player, vertex: &str, engine: &mut Engine) -> Result<bool, EngineError> {
        engine.give_turn(player);
        // The engine alone would take the opponent's move for one that follows a forced pass.
        let legal = engine.game()?.legal_moves(engine.style());
        let is_legal = legal.iter().any(|mv| mv == vertex) || legal.is_empty() && vertex == PASS;
        if is_legal {
            make(player, vertex, engine)?;
            self.moves.push((player, vertex.into()));
        } else {
            self.replay(engine)?;
        }
        Ok(is_legal)
    }

    pub fn ends_in_pass_by(&self, player: Player) -> bool {
        self.moves.last().is_some_and(|(mover, vertex)| *mover == player && vertex == PASS)
    }
}

/// A controller may go on passing when the game is over.
fn make(player: Player, vertex: &str, engine: &mut Engine) -> Result<(), EngineError> {
    engine.give_turn(player);
    if vertex == PASS && engine.game()?.result().is_some() { Ok(()) } else { engine.play(vertex) }
}
