//! An episode is a sample of one game's positions. Training takes them from the last to the first, so that each forward
//! pass also yields the prediction that the earlier positions' targets need.

use super::games::{NO_HISTORY_ONE_IN, RecordedGame};
use super::losses::Targets;
use super::returns::Return;
use crate::model::{Notation, Planar, Planes, Random, for_player};
use crate::network::planar::Prediction;

/// The mean distance in plies between an episode's positions, for each cell. An episode is then about as long on any board.
const GAP: f32 = 0.032;
/// The share of a return that passes from one of those positions to the one before it.
const LAMBDA: f32 = 0.85;
/// The win rate is learned at these komis, in spreads from the predicted median. The game's own komi would teach nothing
/// once the game is decided.
const KOMIS: [f32; 5] = [-2.5, -1.0, 0.0, 1.0, 2.5];

/// A position in one of its symmetries, and what was played there.
pub struct Example {
    pub planes: Planes,
    symmetry: usize,
    /// This is 1 if the first player is to move, and otherwise -1.
    sign: f32,
    moves: Vec<(usize, f32)>,
    reply: Option<usize>,
}

impl Example {
    /// `moves` holds the best moves with their probabilities, the likeliest first.
    pub fn new<G: Planar>(position: &G, moves: &[(G::Move, f32)], reply: Option<G::Move>, symmetry: usize) -> Self {
        let planes = position.planes();
        let image = |mv| position.cell(mv).map(|cell| planes.image(cell, symmetry));
        let moves = moves.iter().map(|&(mv, share)| (image(mv).unwrap_or(planes.side.pow(2)), share)).collect();
        let (sign, reply) = (for_player(position.mover(), 1.0), reply.and_then(image));
        Self { planes: planes.turned(symmetry), symmetry, sign, moves, reply }
    }

    pub fn drawn<G: Planar>(
        position: &G,
        moves: &[(G::Move, f32)],
        reply: Option<G::Move>,
        random: &mut Random,
    ) -> Self {
        let bare = (random.below(NO_HISTORY_ONE_IN) == 0).then(|| position.without_history());
        Self::new(bare.as_ref().unwrap_or(position), moves, reply, random.below(Planes::SYMMETRIES))
    }
}

pub struct Episode {
    examples: Vec<Example>,
    /// The return after the last of the remaining examples, for the first player.
    later: Return,
    /// What is still to be done with the game's end, before the first use of `later`.
    ending: Option<Ending>,
    lambda: f32,
}

struct Ending {
    /// From 0 to 1. The network's own prediction makes up for what an unfinished game leaves open.
    certainty: f32,
    /// The first player's komi, and the sign of the recorded result.
    result: Option<(f32, f32)>,
}

impl Episode {
    /// `owners` is the ownership at the end of the game, for the first player.
    pub fn new(examples: Vec<Example>, owners: Vec<f32>) -> Self {
        let certainty = owners.iter().map(|owner| owner * owner).sum::<f32>() / owners.len() as f32;
        Self {
            examples,
            later: Return::of_ending(owners),
            ending: Some(Ending { certainty, result: None }),
            lambda: LAMBDA,
        }
    }

    /// Decides whether to take the position before the last `plies_left` moves. The last position is always taken.
    pub fn takes(side: usize, plies_left: usize, random: &mut Random) -> bool {
        plies_left == 1 || random.fraction() * GAP * (side.pow(2) as f32) < 1.0
    }

    pub fn next_example(&mut self) -> Option<Example> {
        self.examples.pop()
    }

    /// The targets of the example that was taken last, for which the network has made this `prediction`.
    pub fn targets(&mut self, example: &Example, prediction: &Prediction) -> Targets {
        let Example { planes, symmetry, sign, moves, reply } = example;
        let predicted = Return::of_prediction(prediction.clone()).seen(*sign, |cell| planes.image(cell, *symmetry));
        if let Some(Ending { certainty, result }) = self.ending.take() {
            self.later.blend(&predicted, certainty);
            if let Some((komi, winner)) = result.filter(|(komi, winner)| (self.later.score - komi) * winner < 0.0) {
                self.later.shift_to(komi + winner);
            }
        }
        let later = self.later.seen(*sign, |cell| planes.image(cell, Planes::inverse(*symmetry)));
        self.later.blend(&predicted, self.lambda);
        let komis = KOMIS.map(|spreads| prediction.median + spreads * prediction.spread);
        let win_rates = komis.map(|komi| (komi, later.win_rate(komi))).into();
        Targets { moves: moves.clone(), reply: *reply, win_rates, score: later.score, owners: later.owners }
    }
}

impl<G: Planar + Notation> RecordedGame<G> {
    /// `example` is called with each position, the move, the reply and the number of moves left. Passes are left out.
    fn episode(&self, mut example: impl FnMut(&G, G::Move, Option<G::Move>, usize) -> Option<Example>) -> Episode {
        let (mut position, mut examples) = (self.before(0), Vec::new());
        let end = self.moves.iter().rposition(|&mv| position.cell(mv).is_some()).map_or(0, |last| last + 1);
        for (ply, &mv) in self.moves[..end].iter().enumerate() {
            if position.cell(mv).is_some() {
                examples.extend(example(&position, mv, self.moves.get(ply + 1).copied(), end - ply));
            }
            position.play(mv);
        }
        let owners = self
            .owners
            .get_or_init(|| position.final_owners(&mut Random::new(self.key)).into_iter().map(owner_as_byte).collect());
        let mut episode = Episode::new(examples, owners.iter().copied().map(owner_from_byte).collect());
        let result = self.outcome.map(|outcome| (for_player(position.mover(), position.komi()), outcome.sign() as f32));
        episode.ending.iter_mut().for_each(|ending| ending.result = result);
        episode
    }

    pub fn training_episode(&self, random: &mut Random) -> Episode {
        self.episode(|position, mv, reply, plies_left| {
            let is_taken = Episode::takes(position.side(), plies_left, random);
            is_taken.then(|| Example::drawn(position, &[(mv, 1.0)], reply, random))
        })
    }

    /// Takes one position in `stride`. Their targets come from the end of the game alone, so that the losses of two
    /// networks can be compared.
    pub fn test_episode(&self, stride: usize) -> Episode {
        let phase = (self.key >> 32) as usize % stride;
        let episode = self.episode(|position, mv, reply, plies_left| {
            (plies_left % stride == phase).then(|| Example::new(position, &[(mv, 1.0)], reply, 0))
        });
        Episode { ending: None, lambda: 1.0, ..episode }
    }
}

pub fn owner_as_byte(owner: f32) -> i8 {
    (owner * f32::from(i8::MAX)).round() as i8
}

pub fn owner_from_byte(byte: i8) -> f32 {
    (f32::from(byte) / f32::from(i8::MAX)).max(-1.0)
}
