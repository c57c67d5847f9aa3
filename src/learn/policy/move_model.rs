//! Trains a move model by AdaGrad, with one step for each position. Rare inputs thus keep taking large steps.

use rayon::prelude::*;

use super::games::{Games, NO_HISTORY_ONE_IN, RecordedGame};
use super::{BATCH, Corpus, Done, Event, Losses, PolicySchedule, Training, train_in_stages};
use crate::model::maths::softmax;
use crate::model::{Imitable, MoveInputs, Notation, NotationError, Random};
use crate::network::move_model::{LARGEST_WEIGHT, MoveModel, NEURONS, Row};
use crate::records::suite::Case;

/// AdaGrad's initial sum of squared gradients, for random weights and for those of an earlier model.
const INITIAL_SQUARES: [f32; 2] = [0.1, 10.0];
/// The largest random weight in the hidden layer, and in the output.
const INITIAL_WEIGHTS: [f32; 2] = [0.05, 0.5];
/// Most moves are plainly wrong. One whose gradient is smaller than this is learned from only now and then.
const SMALL_GRADIENT: f32 = 0.03;

pub struct MoveCorpus<G: Notation> {
    pub games: Games<G>,
    pub start: Option<MoveModel>,
}

impl<G: Imitable + Notation> Corpus for MoveCorpus<G> {
    fn add(&mut self, case: Case) -> Result<(), NotationError> {
        self.games.add(case, |_, _| true)
    }

    fn counts(&self) -> [usize; 3] {
        self.games.counts()
    }

    fn train(&self, schedule: PolicySchedule, report: &dyn Fn(Event) -> Done) -> Done {
        let optimiser = AdaGrad::new(self.start.clone(), G::MOVE_INPUTS, schedule.seed);
        train_in_stages(&mut MoveTrainer { games: &self.games, optimiser, schedule, steps: 0 }, schedule.steps, report)
    }
}

struct Example {
    inputs: MoveInputs,
    /// The index of the move that was played.
    played: usize,
}

impl Example {
    fn of<G: Imitable + Notation>((game, ply): (&RecordedGame<G>, usize), has_history: bool) -> Self {
        let position = if has_history { game.before(ply) } else { game.before(ply).without_history() };
        let moves = position.moves();
        let played = moves.iter().position(|&mv| mv == game.moves[ply]).expect("it was legal when the game was added");
        Self { inputs: position.describe(&moves), played }
    }

    /// Returns the losses, and replaces each logit by the gradient with respect to it.
    fn losses(&self, logits: &mut [f32]) -> Losses {
        softmax(logits);
        let chance = logits[self.played];
        let is_hit = logits.iter().filter(|&&other| other >= chance).count() == 1;
        logits[self.played] -= 1.0;
        Losses { examples: 1, hits: is_hit.into(), moves: f64::from(-chance.ln()), ..Losses::default() }
    }
}

struct AdaGrad {
    model: MoveModel,
    /// For each row of the hidden layer, the sum of its mean squared gradients.
    hidden_squares: Vec<f32>,
    output_squares: f32,
    random: Random,
}

impl AdaGrad {
    fn new(start: Option<MoveModel>, inputs: usize, seed: u64) -> Self {
        let (squares, mut random) = (INITIAL_SQUARES[usize::from(start.is_some())], Random::new(seed));
        let mut row = |largest: f32| std::array::from_fn(|_| largest * (2.0 * random.fraction() - 1.0));
        let model = start.unwrap_or_else(|| MoveModel {
            hidden: (0..inputs).map(|_| row(INITIAL_WEIGHTS[0])).collect(),
            output: row(INITIAL_WEIGHTS[1]),
        });
        Self { model, hidden_squares: vec![squares; inputs], output_squares: squares, random }
    }

    fn learn(&mut self, example: &Example, rate: f32) -> Losses {
        let activations = self.model.activations(&example.inputs);
        let mut gradients: Vec<_> = activations.iter().map(|activations| self.model.logit(activations)).collect();
        let losses = example.losses(&mut gradients);
        let (mut for_position, mut for_output) = ([0.0; NEURONS], [0.0; NEURONS]);
        for ((active, activations), gradient) in example.inputs.of_moves().zip(&activations).zip(gradients) {
            // A small gradient is rounded at random, which keeps its mean.
            if gradient.abs() < SMALL_GRADIENT * self.random.fraction() {
                continue;
            }
            let gradient = gradient.abs().max(SMALL_GRADIENT).copysign(gradient);
            let mut for_move = [0.0; NEURONS];
            for neuron in 0..NEURONS {
                for_move[neuron] = gradient * self.model.output[neuron] * f32::from(activations[neuron] > 0.0);
                for_position[neuron] += for_move[neuron];
                for_output[neuron] += gradient * activations[neuron];
            }
            self.descend_hidden(active, &for_move, rate);
        }
        self.descend_hidden(example.inputs.of_position(), &for_position, rate);
        self.output_squares += mean_square(&for_output);
        descend(&mut self.model.output, &for_output, rate / self.output_squares.sqrt());
        losses
    }

    fn descend_hidden(&mut self, active: &[u16], gradient: &Row, rate: f32) {
        let square = mean_square(gradient);
        for input in active.iter().map(|&input| usize::from(input)) {
            self.hidden_squares[input] += square;
            descend(&mut self.model.hidden[input], gradient, rate / self.hidden_squares[input].sqrt());
        }
    }
}

fn mean_square(row: &Row) -> f32 {
    row.iter().map(|value| value * value).sum::<f32>() / NEURONS as f32
}

/// The weights stay within what the file can hold.
fn descend(weights: &mut Row, gradient: &Row, step: f32) {
    for (weight, gradient) in weights.iter_mut().zip(gradient) {
        *weight = (*weight - step * gradient).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
    }
}

struct MoveTrainer<'a, G: Notation> {
    games: &'a Games<G>,
    optimiser: AdaGrad,
    schedule: PolicySchedule,
    steps: u64,
}

impl<G: Imitable + Notation> Training for MoveTrainer<'_, G> {
    /// Only the examples are made in parallel, so the number of threads does not change the result.
    fn step(&mut self) -> Losses {
        let (first, PolicySchedule { seed, steps, rate, .. }) = (self.steps * BATCH, self.schedule);
        let draw = |number| {
            let random = &mut Random::stream(seed, number);
            Example::of(self.games.draw_move(random), random.below(NO_HISTORY_ONE_IN) > 0)
        };
        let examples: Vec<_> = (first..first + BATCH).into_par_iter().map(draw).collect();
        let rate = rate * (1.0 - self.steps as f32 / steps as f32);
        self.steps += 1;
        examples.iter().map(|example| self.optimiser.learn(example, rate)).fold(Losses::default(), Losses::plus)
    }

    fn to_bytes(&self) -> Result<Vec<u8>, &'static str> {
        Ok(self.optimiser.model.to_bytes(G::NAME))
    }

    fn held_out_losses(&self, most: usize) -> Losses {
        let examples = self.games.held_out_moves(most).into_iter().map(|mv| Example::of(mv, true));
        let losses = examples.map(|example| example.losses(&mut self.optimiser.model.logits(&example.inputs)));
        losses.fold(Losses::default(), Losses::plus)
    }
}
