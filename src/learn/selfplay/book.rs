//! Recorded games, for self-play to branch off from.

use super::file::LONGEST_GAME;
use crate::model::{Features, Move, Notation, Random, Style};
use crate::records::suite::Case;

/// Holds the codes of each recorded game's moves.
#[derive(Default)]
pub struct OpeningBook(Vec<Box<[u16]>>);

impl OpeningBook {
    pub fn add<G: Notation>(&mut self, case: &Case) -> Result<(), String> {
        let (mut position, style) = (G::start(0), case.style.unwrap_or(Style::PLAIN));
        // A self-play file holds only moves, so it cannot store another start position.
        if case
            .start
            .as_ref()
            .is_some_and(|start| !G::parse(start, style).is_ok_and(|start| start.key() == position.key()))
        {
            return Err("it is not a game from the start position".into());
        }
        let mut codes = Vec::new();
        for word in case.moves.split_whitespace().take(LONGEST_GAME) {
            let mv = position.parse_move(word, style).map_err(|cause| cause.to_string())?;
            position.play(mv);
            codes.push(mv.code());
        }
        self.0.push(codes.into());
        Ok(())
    }

    pub fn games(&self) -> usize {
        self.0.len()
    }

    /// Draws a random game, cut off at a random point after its first few moves. Early points are likelier, because
    /// play from them reaches the later stages anyway.
    pub fn draw<G: Features>(&self, random: &mut Random) -> Option<&[u16]> {
        if self.0.is_empty() {
            return None;
        }
        let game = &self.0[random.below(self.0.len())];
        let least = G::OPENING_PLIES.min(game.len());
        let points = game.len() - least + 1;
        Some(&game[..least + random.below(points).min(random.below(points))])
    }
}
