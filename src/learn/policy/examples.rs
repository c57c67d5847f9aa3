//! The examples that a planar policy draws from recorded games.

use super::games::{Games, NO_HISTORY_ONE_IN, RecordedGame};
use crate::model::{Notation, Planar, Planes, Player, Random};

pub struct Example {
    pub planes: Planes,
    /// The cell of the move that was played. `reply` is the cell of the move after it.
    pub played: usize,
    pub reply: Option<usize>,
    /// For each cell, the mover's share of it at the end.
    pub owners: Vec<f32>,
}

impl<G: Planar + Notation> RecordedGame<G> {
    fn owners(&self) -> &[u8] {
        self.owners.get_or_init(|| {
            let owners = self.before(self.moves.len()).final_owners(&mut Random::new(self.key));
            owners.into_iter().map(|owner| ((owner + 1.0) * 127.5).round() as u8).collect()
        })
    }

    /// Returns `None` if the move at `ply` is a pass.
    pub fn example(&self, ply: usize, symmetry: usize, has_history: bool) -> Option<Example> {
        let position = self.before(ply);
        let played = position.cell(self.moves[ply])?;
        let planes = if has_history { position.planes() } else { position.without_history().planes() };
        let image = |cell| planes.image(cell, symmetry);
        let mut owners = vec![0.0; self.owners().len()];
        for (cell, &share) in self.owners().iter().enumerate() {
            owners[image(cell)] = f32::from(if position.mover() == Player::First { share } else { !share }) / 255.0;
        }
        let reply = self.moves.get(ply + 1).and_then(|&mv| position.cell(mv)).map(image);
        Some(Example { played: image(played), reply, owners, planes: planes.turned(symmetry) })
    }
}

impl<G: Planar + Notation> Games<G> {
    /// Draws a random move of a training game, in a random symmetry.
    pub fn draw(&self, random: &mut Random) -> Example {
        loop {
            let ((game, ply), symmetry) = (self.draw_move(random), random.below(Planes::SYMMETRIES));
            if let Some(example) = game.example(ply, symmetry, random.below(NO_HISTORY_ONE_IN) > 0) {
                return example;
            }
        }
    }
}
