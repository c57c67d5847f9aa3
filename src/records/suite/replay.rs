//! From a game in a file's spelling to a case in the engine's.

use super::{Case, Entry};
use crate::model::{Notation, NotationError, Style};
use crate::records::pgn::TextGame;

pub struct Replay<G> {
    pub position: G,
    style: Style,
    pub case: Case,
}

impl<G: Notation> Replay<G> {
    /// `position` is the start of `case`.
    pub fn new(position: G, style: Style, case: Case) -> Self {
        Self { position, style, case }
    }

    /// From the game's `FEN` tag, or else from the start position.
    pub fn of_tags(game: &TextGame) -> Result<Self, String> {
        let start = game.tag("FEN").map(|fen| fen.trim_end_matches('.'));
        let position = start.map_or_else(|| Ok(G::start(0)), |fen| G::parse(fen, Style::PLAIN));
        let case = Case { start: start.map(Into::into), ..Case::default() };
        Ok(Self::new(position.map_err(|error| error.to_string())?, Style::PLAIN, case))
    }

    pub fn play(&mut self, mv: G::Move) {
        self.case.moves.extend([&self.position.move_text(mv, self.style), " "]);
        self.position.play(mv);
    }

    /// Goes on from a position that no legal move leads to.
    pub fn jump_to(&mut self, position: G) {
        (self.case.start, self.case.moves) = (Some(position.text(self.style)), String::new());
        self.position = position;
    }
}

/// The end of a game's main line, or else the first fault with the line where it stands.
pub fn entry<G: Notation>(
    game: &TextGame,
    start: Result<Replay<G>, String>,
    play: impl Fn(&mut Replay<G>, &str) -> Result<(), NotationError>,
) -> Entry {
    let replayed = || {
        game.fault.map_or(Ok(()), |(line, cause)| Err((line, cause.to_owned())))?;
        let mut replay = start.map_err(|cause| (game.line, cause))?;
        for &(line, word) in &game.moves {
            play(&mut replay, word).map_err(|error| (line, error.to_string()))?;
        }
        Ok(replay.case)
    };
    replayed().map_or_else(|(line, cause)| (line, Err(cause)), |case| (game.line, Ok(case)))
}
