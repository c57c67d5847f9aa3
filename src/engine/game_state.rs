//! A typed position, together with the history that its rules depend on.

use super::playable::Playable;
use crate::model::{NotationError, Outcome, Path, Repetition, Style, for_player};
use crate::records::DeadStones;
use crate::search::Line;

#[derive(Clone)]
pub struct GameState<G> {
    pub position: G,
    pub path: Path,
}

impl<G: Playable> GameState<G> {
    pub fn new(position: G) -> Self {
        Self { position, path: Path::default() }
    }

    pub fn play(&mut self, mv: G::Move) {
        self.path.advance(&mut self.position, mv);
    }

    pub fn is_superko(&self, mv: G::Move) -> bool {
        G::REPETITION == Repetition::Forbidden && self.path.forbids(&self.position, &self.position.after(mv))
    }

    /// The legal move that `word` names.
    pub fn parse_move(&self, word: &str, style: Style) -> Result<G::Move, NotationError> {
        let with_hint = |error: NotationError| match self.position.misspelt_move(word) {
            _ if self.position.outcome().is_some() => NotationError::GameOver(word.into()),
            Some(mv) => NotationError::Misspelt { found: word.into(), spelling: self.position.move_text(mv, style) },
            None => error.because(|| self.position.parse_familiar(word).err().and(self.position.objection(word))),
        };
        let mv = self.position.parse_move(word, style).map_err(with_hint)?;
        if self.is_superko(mv) { Err(NotationError::IllegalMove(word.into())) } else { Ok(mv) }
    }

    /// Prepares a search's line for a user: it stops where the game would, and its score is one that the game can have.
    pub fn tidy(&self, line: &Line<G::Move>) -> Line<G::Move> {
        let (mut end, mut moves) = (self.clone(), Vec::new());
        for &mv in &line.moves {
            moves.push(mv);
            end.play(mv);
            if end.path.is_drawn(&end.position) {
                break;
            }
        }
        // A first move that ends the game leaves nothing to estimate.
        let is_proven = line.is_proven || moves.len() <= 1 && end.path.outcome(&end.position).is_some();
        Line { score: line.score.reported(G::LARGEST_MARGIN), is_proven, moves, ..*line }
    }
}

/// How the game has ended for the mover of `position`, once any dead stones are off the board.
pub fn outcome_without_dead<G: Playable>(position: &G) -> Option<Outcome> {
    let outcome = position.outcome()?;
    let counted = position.final_score(DeadStones::Judged).map(|count| for_player(position.mover(), count.outcome));
    counted.filter(|counted| counted.sign() != outcome.sign()).or(Some(outcome))
}
