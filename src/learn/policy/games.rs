//! Recorded games, split into those to learn from and those that are held out.

use std::sync::OnceLock;

use crate::model::{Move, Notation, NotationError, Outcome, Planar, Random, Style, mix};
use crate::records::suite::Case;

/// One game in this many is held out.
const HELD_OUT_ONE_IN: u64 = 50;
/// One example in this many hides the last moves, as a position that is set up does.
pub const NO_HISTORY_ONE_IN: usize = 20;

pub struct RecordedGame<G: Notation> {
    /// The start position is kept as text, which is far smaller than a position.
    start: Option<(String, Style)>,
    pub moves: Vec<G::Move>,
    pub key: u64,
    /// The outcome for the first player, if the record gives one.
    pub outcome: Option<Outcome>,
    /// In a planar game, the first player's ownership of each cell at the end. It is worked out when first wanted.
    pub owners: OnceLock<Vec<i8>>,
}

impl<G: Notation> RecordedGame<G> {
    fn parse(start: Option<&(String, Style)>) -> Result<G, NotationError> {
        start.map_or_else(|| Ok(G::start(0)), |(text, style)| G::parse(text, *style))
    }

    pub fn before(&self, ply: usize) -> G {
        let mut position = Self::parse(self.start.as_ref()).expect("it was read when the game was added");
        self.moves[..ply].iter().for_each(|&mv| position.play(mv));
        position
    }
}

pub struct Games<G: Notation> {
    pub training: Vec<RecordedGame<G>>,
    pub held_out: Vec<RecordedGame<G>>,
    /// For each training game, the number of moves in that game and in all the games before it.
    totals: Vec<usize>,
}

impl<G: Notation> Games<G> {
    pub fn new() -> Self {
        Self { training: Vec::new(), held_out: Vec::new(), totals: Vec::new() }
    }

    /// A game is left out if it has no move that `can_learn` accepts.
    pub fn add(&mut self, case: Case, can_learn: fn(&G, G::Move) -> bool) -> Result<(), NotationError> {
        let style = case.style.unwrap_or(Style::PLAIN);
        let start = case.start.map(|text| (text, style));
        let (mut position, mut moves) = (RecordedGame::<G>::parse(start.as_ref())?, Vec::new());
        for word in case.moves.split_whitespace() {
            let mv = position.parse_move(word, style)?;
            position.play(mv);
            moves.push(mv);
        }
        if !moves.iter().any(|&mv| can_learn(&position, mv)) {
            return Ok(());
        }
        // Only the opening decides whether a game is held out, so that a shorter record of the game is treated alike.
        let key = moves.iter().take(40).fold(0, |key, mv| mix(key ^ u64::from(mv.code())));
        let outcome = case.record.and_then(|record| record.tagged_outcome());
        let game = RecordedGame { start, moves, key, outcome, owners: OnceLock::new() };
        if key.is_multiple_of(HELD_OUT_ONE_IN) {
            self.held_out.push(game);
        } else {
            self.totals.push(self.moves() + game.moves.len());
            self.training.push(game);
        }
        Ok(())
    }

    /// Counts the moves of the training games.
    fn moves(&self) -> usize {
        self.totals.last().copied().unwrap_or(0)
    }

    /// Counts the training games, their moves, and the held-out games.
    pub fn counts(&self) -> [usize; 3] {
        [self.training.len(), self.moves(), self.held_out.len()]
    }

    /// Draws a training game.
    pub fn draw(&self, random: &mut Random) -> &RecordedGame<G> {
        &self.training[random.below(self.training.len())]
    }

    /// Draws a random move of a training game, as the game and the ply.
    pub fn draw_move(&self, random: &mut Random) -> (&RecordedGame<G>, usize) {
        let at = random.below(self.moves());
        let index = self.totals.partition_point(|&total| total <= at);
        (&self.training[index], at + self.training[index].moves.len() - self.totals[index])
    }

    /// About `most` moves, spread evenly over the held-out games.
    pub fn held_out_moves(&self, most: usize) -> Vec<(&RecordedGame<G>, usize)> {
        let all = self.held_out.iter().flat_map(|game| (0..game.moves.len()).map(move |ply| (game, ply)));
        all.clone().step_by(all.count().div_ceil(most).max(1)).collect()
    }
}

impl<G: Planar + Notation> Games<G> {
    /// A game with nothing but passes is left out.
    pub fn add_planar(&mut self, case: Case) -> Result<(), NotationError> {
        self.add(case, |position, mv| position.cell(mv).is_some())
    }
}
