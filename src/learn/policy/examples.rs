//! Recorded games, and the examples that are drawn from them.

use std::sync::OnceLock;

use crate::model::{Move, Notation, NotationError, Planar, Planes, Player, Random, Style, mix};
use crate::records::suite::Case;

/// One game in this many is held out.
const HELD_OUT_ONE_IN: u64 = 50;
/// One example in this many hides the last moves, as a position that is set up does.
const NO_HISTORY_ONE_IN: usize = 20;

pub struct Example {
    pub planes: Planes,
    /// The cell of the move that was played. `reply` is the cell of the move after it.
    pub played: usize,
    pub reply: Option<usize>,
    /// For each cell, the mover's share of it at the end.
    pub owners: Vec<f32>,
}

pub struct RecordedGame<G: Planar> {
    /// The start position is kept as text, which is far smaller than a position.
    start: Option<String>,
    pub moves: Vec<G::Move>,
    key: u64,
    /// The first player's share of each cell at the end, out of 255. It is worked out when first wanted.
    owners: OnceLock<Vec<u8>>,
}

impl<G: Planar + Notation> RecordedGame<G> {
    fn parse(start: Option<&str>) -> Result<G, NotationError> {
        start.map_or_else(|| Ok(G::start(0)), |text| G::parse(text, Style::PLAIN))
    }

    pub fn before(&self, ply: usize) -> G {
        let mut position = Self::parse(self.start.as_deref()).expect("it was read when the game was added");
        self.moves[..ply].iter().for_each(|&mv| position.play(mv));
        position
    }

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

pub struct Games<G: Planar> {
    pub training: Vec<RecordedGame<G>>,
    pub held_out: Vec<RecordedGame<G>>,
    /// For each training game, the number of moves in that game and in all the games before it.
    totals: Vec<usize>,
}

impl<G: Planar + Notation> Games<G> {
    pub fn new() -> Self {
        Self { training: Vec::new(), held_out: Vec::new(), totals: Vec::new() }
    }

    /// A game with nothing but passes is left out.
    pub fn add(&mut self, case: Case) -> Result<(), NotationError> {
        let (mut position, mut moves) = (RecordedGame::<G>::parse(case.start.as_deref())?, Vec::new());
        for word in case.moves.split_whitespace() {
            let mv = position.parse_move(word, Style::PLAIN)?;
            position.play(mv);
            moves.push(mv);
        }
        if moves.iter().all(|&mv| position.cell(mv).is_none()) {
            return Ok(());
        }
        // Only the opening decides whether a game is held out, so that a shorter record of the game is treated alike.
        let key = moves.iter().take(40).fold(0, |key, mv| mix(key ^ u64::from(mv.code())));
        let game = RecordedGame { start: case.start, moves, key, owners: OnceLock::new() };
        if key.is_multiple_of(HELD_OUT_ONE_IN) {
            self.held_out.push(game);
        } else {
            self.totals.push(self.moves() + game.moves.len());
            self.training.push(game);
        }
        Ok(())
    }

    /// Counts the moves of the training games.
    pub fn moves(&self) -> usize {
        self.totals.last().copied().unwrap_or(0)
    }

    /// Draws a random move of a training game, in a random symmetry.
    pub fn draw(&self, random: &mut Random) -> Example {
        loop {
            let at = random.below(self.moves());
            let index = self.totals.partition_point(|&total| total <= at);
            let (game, symmetry) = (&self.training[index], random.below(Planes::SYMMETRIES));
            let ply = at + game.moves.len() - self.totals[index];
            if let Some(example) = game.example(ply, symmetry, random.below(NO_HISTORY_ONE_IN) > 0) {
                return example;
            }
        }
    }
}
