//! Mini-batch gradient descent.

use std::thread;

use super::adam::Adam;
use super::calibrate;
use super::dataset::{Dataset, Example, logistic};
use super::families::Families;
use super::layers::{Activations, Layers, WEIGHT_LIMIT};
use crate::model::{Features, Notation, Random, cpu};
use crate::network::{BLOCK, Network, Shape};

const BATCH: usize = 8192;

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: usize,
    /// The first learning rate. It falls to nothing along half a cosine.
    pub rate: f32,
    pub weight_decay: f32,
    /// The share of the target that is the game's result; the rest is the search's score.
    pub result_weight: f32,
    pub threads: usize,
    pub seed: u64,
}

impl Schedule {
    fn target<G: Features>(&self, example: &Example<G>) -> f32 {
        example.score + self.result_weight * (example.result - example.score)
    }
}

pub struct Trainer<G: Features> {
    data: Dataset<G>,
    schedule: Schedule,
    layers: Layers,
    adam: Adam,
    families: Families,
    /// One for each thread.
    gradients: Vec<Layers>,
    random: Random,
}

impl<G: Features + Notation> Trainer<G> {
    /// Starts from `start`, or else from `neurons` random ones.
    pub fn new(data: Dataset<G>, schedule: Schedule, start: Option<&Network>, neurons: usize) -> Self {
        let mut random = Random::new(schedule.seed);
        let mut layers =
            start.map_or_else(|| Layers::random(Shape::of::<G>(), neurons / BLOCK, &mut random), Layers::from);
        let adam = Adam::new(layers.values_mut().len(), schedule.weight_decay);
        let families = Families::new::<G>(layers.neurons(), schedule.weight_decay);
        let gradients = vec![layers.zeroed_like(); schedule.threads];
        Self { data, schedule, layers, adam, families, gradients, random }
    }

    /// One pass over the data, telling `advance` each batch's size. Returns the mean loss.
    pub fn epoch(&mut self, advance: impl Fn(usize)) -> f64 {
        let mut examples = std::mem::take(&mut self.data.training);
        self.random.shuffle(&mut examples);
        let all_steps = self.schedule.epochs * examples.len().div_ceil(BATCH);
        let mut loss = 0.0;
        for batch in examples.chunks(BATCH) {
            loss += self.accumulate(batch);
            let cooling = 0.5 + 0.5 * (std::f32::consts::PI * self.adam.steps() as f32 / all_steps as f32).cos();
            self.step(self.schedule.rate * cooling, batch.len());
            advance(batch.len());
        }
        self.data.training = examples;
        loss / self.data.training.len() as f64
    }

    /// Each thread sums the gradient of its share of a batch. Returns the summed loss.
    fn accumulate(&mut self, batch: &[Example<G>]) -> f64 {
        let (layers, schedule, seed) = (&self.layers, self.schedule, self.random.word());
        let work = |((share, gradient), number): ((&[Example<G>], &mut Layers), u64)| {
            let (mut random, mut state, mut loss) = (Random::stream(seed, number), Activations::default(), 0.0);
            cpu::dispatch(
                #[inline(always)]
                || {
                    for example in share {
                        let image = random.below(G::IMAGES);
                        loss +=
                            f64::from(layers.backward(example, image, schedule.target(example), &mut state, gradient));
                    }
                },
            );
            loss
        };
        let mut shares = batch.chunks(batch.len().div_ceil(schedule.threads)).zip(&mut self.gradients).zip(0..);
        let own = shares.next();
        thread::scope(|scope| {
            let helpers: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
            let join = |helper: thread::ScopedJoinHandle<f64>| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            own.map_or(0.0, work) + helpers.into_iter().map(join).sum::<f64>()
        })
    }

    fn step(&mut self, rate: f32, batch_size: usize) {
        let [total, others @ ..] = &mut self.gradients[..] else { return };
        for other in others {
            total.values_mut().iter_mut().zip(other.values_mut()).for_each(|(sum, term)| *sum += std::mem::take(term));
        }
        let (weights, gradient) = (self.layers.values_mut(), total.values_mut());
        self.families.add_to(weights, -1.0);
        self.families.step(gradient, batch_size, rate);
        self.adam.step(weights, gradient, batch_size, rate);
        self.families.add_to(weights, 1.0);
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT));
    }

    fn outputs<'a>(&'a self, examples: &'a [Example<G>]) -> impl Iterator<Item = (f32, &'a Example<G>)> {
        let mut state = Activations::default();
        examples.iter().map(move |example| (self.layers.forward(example, 0, &mut state), example))
    }

    /// The mean loss on the games that training never sees, if there are any: against the target,
    /// and against the result alone, which can be compared between runs with different targets.
    pub fn held_out_losses(&self) -> Option<[f64; 2]> {
        let held_out = &self.data.held_out;
        let mut means = [0.0; 2];
        for (output, example) in self.outputs(held_out) {
            for (mean, target) in means.iter_mut().zip([self.schedule.target(example), example.result]) {
                *mean += f64::from(logistic(output) - target).powi(2) / held_out.len() as f64;
            }
        }
        (!held_out.is_empty()).then_some(means)
    }

    pub fn network(&self) -> Network {
        let sample = &self.data.training[..self.data.training.len().min(100_000)];
        let results: Vec<_> =
            self.outputs(sample).map(|(output, example)| (output * G::SCALE as f32, example.sign)).collect();
        self.layers.quantised(G::SCALE, calibrate::odds(&results, G::SCALE as f32))
    }
}
