//! A position of a built-in game.

use std::fmt;

use super::found::{Error, error};
use super::rules::{Outcome, Player};
use crate::built_in;
use crate::engine::{self, Options};
use crate::model::for_player;

/// A position of a built-in game, which remembers the moves that led to it so that it can tell a repetition.
///
/// Games, positions and moves are written as `protocol.md` describes. [`Display`](fmt::Display) writes the position
/// as [`Position::parse`] reads it.
///
/// ```
/// use secateur::{Outcome, Player, Position};
///
/// let mut position = Position::start("chess")?;
/// assert_eq!(position.moves().len(), 20);
/// for mv in ["f2f3", "e7e5", "g2g4", "d8h4"] {
///     position.play(mv)?;
/// }
/// assert_eq!((position.mover(), position.outcome()), (Player::First, Some(Outcome::Loss)));
/// assert_eq!(position.to_string(), "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3");
/// # Ok::<(), secateur::Error>(())
/// ```
#[derive(Clone)]
pub struct Position(pub(super) engine::Position);

impl Position {
    /// The start position of `game`, such as `"chess"` or `"go"`.
    ///
    /// # Errors
    ///
    /// If this build has no such game.
    pub fn start(game: &str) -> Result<Self, Error> {
        Self::new(game, None)
    }

    /// The position that `text` describes, such as a FEN in chess.
    ///
    /// # Errors
    ///
    /// If this build has no such game, or `text` is not one of its positions.
    pub fn parse(game: &str, text: &str) -> Result<Self, Error> {
        Self::new(game, Some(text))
    }

    fn new(game: &str, text: Option<&str>) -> Result<Self, Error> {
        let game = built_in::PROGRAM.default_game().find(game).map_err(error)?;
        let mut position = engine::Position::new(game, text, &Options::default()).map_err(error)?;
        position.use_needed_style();
        Ok(Self(position))
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Player {
        [Player::First, Player::Second][self.0.mover().index()]
    }

    /// The legal moves. A forced pass is one of them, and there are none once the game is over.
    pub fn moves(&self) -> Vec<String> {
        if self.0.result().is_some() { Vec::new() } else { self.0.legal_moves() }
    }

    /// Makes a move.
    ///
    /// # Errors
    ///
    /// If the move is illegal. The position is then unchanged.
    pub fn play(&mut self, mv: &str) -> Result<(), Error> {
        self.0.play(mv).map_err(error)
    }

    /// How the game has ended for the player to move, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.result().map(|result| Outcome::of(for_player(self.0.mover(), result)))
    }

    /// The board, drawn in text for a person to look at.
    pub fn diagram(&self) -> String {
        self.0.diagram()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.text())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {self}", self.0.game)
    }
}
