//! What a match needs to know of a game, beyond its rules.

use super::{Notation, NotationError, Player, Style};

/// A position as GTP sets it up.
pub struct GtpSetup {
    /// The argument of `set_game`.
    pub game: &'static str,
    pub size: usize,
    pub komi: Option<f32>,
    /// To be played on the cleared board.
    pub stones: Vec<(Player, String)>,
}

/// The defaults give a match over UCI and UGI, with every game played to its end.
pub trait Refereed: Notation {
    /// The random moves of an opening, or one more.
    const OPENING_PLIES: usize = 4;
    /// The largest score of an opening that is near level.
    const LEVEL_SCORE: i32 = 100;
    /// A game is over when both engines keep scoring it beyond this.
    const DECISIVE_SCORE: Option<i32> = None;
    /// A long game is drawn when both engines keep scoring it within this.
    const DRAWN_SCORE: Option<i32> = None;

    /// The start position on a board of `size` cells a side.
    fn sized(_size: usize) -> Result<Self, NotationError> {
        Err(NotationError::Unequipped(format!("{} has no board size to choose", Self::NAME)))
    }

    /// The style that other programs need to be told this position in, if `style` will not do.
    fn needed_style(&self, style: Style) -> Style {
        style
    }

    /// In a game whose players may stop with dead stones on the board, those that look dead.
    fn dead_stones(&self) -> Option<Vec<String>> {
        None
    }

    /// The first player's lead once the `dead` stones are off the board, if it can be counted now.
    fn lead(&self, _dead: &[String]) -> Option<f32> {
        None
    }

    /// None if GTP does not host the game, or cannot set this position up.
    fn gtp_setup(&self) -> Option<GtpSetup> {
        None
    }

    /// The position as Hub's `pos` takes it, if Hub hosts the game.
    fn hub_position(&self) -> Option<String> {
        None
    }
}
