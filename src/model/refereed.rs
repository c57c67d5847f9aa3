//! What a match and a review need to know of a game, beyond its rules.

use super::{DeadStones, FinalScore, Notation, NotationError, Odds, Outcome, Player, Style, for_player};

/// A position as GTP sets it up.
pub struct GtpSetup {
    /// The argument of `set_game`.
    pub game: &'static str,
    pub size: usize,
    pub komi: Option<f32>,
    /// The argument of `kgs-rules`.
    pub rules: Option<&'static str>,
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

    /// The score of one disc or coin, in a game that ends in a margin.
    const POINT: i32 = 1;
    /// The score at which a person's odds of winning are e to 1. A review measures mistakes on this curve.
    const REVIEW_SCALE: f32 = 2.7 * Self::LEVEL_SCORE as f32;
    /// Whether a review marks a missed mate even in a game that stays won, as chess players expect.
    const MARKS_MISSED_MATES: bool = false;

    /// The start position on a board of `size` cells a side.
    fn sized(_size: usize) -> Result<Self, NotationError> {
        Err(NotationError::Unequipped(format!("{} has no board size to choose", Self::NAME)))
    }

    /// The style that other programs need to be told this position in, if `style` will not do.
    fn needed_style(&self, style: Style) -> Style {
        style
    }

    /// The result if the game ends here. None if the rules cannot count an unfinished game.
    fn final_score(&self, _dead: DeadStones) -> Option<FinalScore> {
        Some(match for_player(self.mover(), self.outcome()?) {
            Outcome::Margin(lead) => FinalScore::counted(lead as f32 / Self::POINT as f32, Vec::new()),
            outcome => FinalScore::uncounted(outcome),
        })
    }

    /// The first player's expected result, from 0 to 1, if the game is so near its end that a count can tell.
    fn estimated_result(&self) -> Option<f32> {
        None
    }

    /// False if no sequence of legal moves can give `player` the win.
    fn can_win(&self, _player: Player) -> bool {
        true
    }

    /// How scores turn into results in the engine's own games on a clock, if that has been measured.
    fn odds(&self) -> Option<Odds> {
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
