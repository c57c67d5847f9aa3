//! Training a planar policy on recorded games.

use rayon::prelude::*;

use super::descent::Descent;
use super::games::{Games, RecordedGame};
use super::losses::Losses;
use super::{Corpus, Done, Event, PolicySchedule, Training, initialisation, playout_patterns, train_in_stages};
use crate::model::{Notation, NotationError, Planar, Random};
use crate::network::planar::{Pass, Policy, PolicyNetwork, PolicyShape, Prediction};
use crate::records::suite::Case;

pub struct PlanarCorpus<G: Notation> {
    pub games: Games<G>,
    pub start: Option<Policy>,
}

impl<G: Planar + Notation> Corpus for PlanarCorpus<G> {
    fn add(&mut self, case: Case) -> Result<(), NotationError> {
        self.games.add_planar(case)
    }

    fn counts(&self) -> [usize; 3] {
        self.games.counts()
    }

    fn start_shape(&self) -> Option<PolicyShape> {
        self.start.as_ref().map(|start| start.network.weights().shape())
    }

    /// The starting policy must have the channels of the schedule, and no more blocks.
    fn train(&self, schedule: PolicySchedule, report: &dyn Fn(Event) -> Done) -> Done {
        let (games, start, random) = (&self.games, self.start.as_ref(), &mut Random::new(schedule.seed));
        let shape = PolicyShape { planes: G::PLANES, channels: schedule.channels, blocks: schedule.blocks };
        let weights = match start {
            Some(start) => initialisation::deepened(start.network.weights(), shape.blocks),
            None => initialisation::random(shape, random),
        };
        let descent = Descent::new(weights, schedule.seed);
        let patterns = playout_patterns::fit(games, start.map(|start| &start.patterns[..]));
        let mut trainer = PolicyTrainer { games, descent, patterns, schedule, steps: 0 };
        train_in_stages(&mut trainer, schedule.steps, report)
    }
}

struct PolicyTrainer<'a, G: Notation> {
    games: &'a Games<G>,
    descent: Descent,
    patterns: Vec<u8>,
    schedule: PolicySchedule,
    steps: u64,
}

impl<G: Planar + Notation> Training for PolicyTrainer<'_, G> {
    fn step(&mut self) -> Losses {
        let (games, PolicySchedule { steps, rate, .. }) = (self.games, self.schedule);
        self.steps += 1;
        self.descent.step(rate, self.steps - 1, steps, &|random| games.draw(random).training_episode(random))
    }

    fn to_bytes(&self) -> Result<Vec<u8>, &'static str> {
        self.descent.to_bytes(G::NAME, &self.patterns).ok_or("the weights have run away: try a lower --rate")
    }

    fn held_out_losses(&self, most: usize) -> Losses {
        let (games, network) = (&self.games.held_out, PolicyNetwork::new(self.descent.weights.clone()));
        let stride = games.iter().map(|game| game.moves.len()).sum::<usize>().div_ceil(most);
        let test = |pass: &mut Pass, game: &RecordedGame<G>| {
            let (mut episode, mut losses) = (game.test_episode(stride), Losses::default());
            while let Some(example) = episode.next_example() {
                let outputs = pass.run(&network, &example.planes, false);
                let prediction = Prediction::of(outputs);
                let targets = episode.targets(&example, &prediction);
                losses = losses.plus(Losses::of(&targets, &prediction, outputs, &mut outputs.to_vec()));
            }
            losses
        };
        games.par_iter().map_init(Pass::default, test).reduce(Losses::default, Losses::plus)
    }
}
