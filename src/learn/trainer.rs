//! Mini-batch gradient descent with AdamW (Loshchilov and Hutter, 2019).

use std::thread;

use super::calibrate;
use super::dataset::{Dataset, Example, logistic};
use super::layers::{Activations, Layers, WEIGHT_LIMIT};
use crate::model::{Features, Notation, Random, cpu};
use crate::network::{BLOCK, Network, Shape};

const BATCH: usize = 8192;
const MEAN_MEMORY: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;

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
    mean: Layers,
    variance: Layers,
    /// One for each thread.
    gradients: Vec<Layers>,
    random: Random,
    steps: usize,
}

impl<G: Features + Notation> Trainer<G> {
    /// Starts from `start`, or else from `neurons` random ones.
    pub fn new(data: Dataset<G>, schedule: Schedule, start: Option<&Network>, neurons: usize) -> Self {
        let mut random = Random::new(schedule.seed);
        let layers = start.map_or_else(|| Layers::random(Shape::of::<G>(), neurons / BLOCK, &mut random), Layers::from);
        let (mean, variance) = (layers.zeroed_like(), layers.zeroed_like());
        let gradients = vec![layers.zeroed_like(); schedule.threads];
        Self { data, schedule, layers, mean, variance, gradients, random, steps: 0 }
    }

    /// One pass over the data, telling `advance` each batch's size. Returns the mean loss.
    pub fn epoch(&mut self, advance: impl Fn(usize)) -> f64 {
        let mut examples = std::mem::take(&mut self.data.training);
        self.random.shuffle(&mut examples);
        let all_steps = self.schedule.epochs * examples.len().div_ceil(BATCH);
        let mut loss = 0.0;
        for batch in examples.chunks(BATCH) {
            loss += self.accumulate(batch);
            let cooling = 0.5 + 0.5 * (std::f32::consts::PI * self.steps as f32 / all_steps as f32).cos();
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
        self.steps += 1;
        // Both averages start at zero, which biases them for the first steps.
        let warmth = |memory: f32| 1.0 - memory.powf(self.steps as f32);
        let stride = rate * warmth(VARIANCE_MEMORY).sqrt() / warmth(MEAN_MEMORY);
        let kept = 1.0 - rate * self.schedule.weight_decay;
        let moments = self.mean.values_mut().iter_mut().zip(self.variance.values_mut());
        for ((weight, sum), (mean, variance)) in
            self.layers.values_mut().iter_mut().zip(total.values_mut()).zip(moments)
        {
            // The offset keeps the averages of unused inputs from decaying into slow subnormals.
            let slope = std::mem::take(sum) / batch_size as f32 + 1e-15;
            *mean = MEAN_MEMORY * *mean + (1.0 - MEAN_MEMORY) * slope;
            *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope;
            *weight = (*weight * kept - stride * *mean / (variance.sqrt() + 1e-8)).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
    }

    fn outputs<'a>(&'a self, examples: &'a [Example<G>]) -> impl Iterator<Item = (f32, &'a Example<G>)> {
        let mut state = Activations::default();
        examples.iter().map(move |example| (self.layers.forward(example, 0, &mut state), example))
    }

    /// The mean loss on the games that training never sees, if there are any.
    pub fn held_out_loss(&self) -> Option<f64> {
        let error = |(output, example)| f64::from(logistic(output) - self.schedule.target(example)).powi(2);
        let held_out = &self.data.held_out;
        (!held_out.is_empty()).then(|| self.outputs(held_out).map(error).sum::<f64>() / held_out.len() as f64)
    }

    pub fn network(&self) -> Network {
        let sample = &self.data.training[..self.data.training.len().min(100_000)];
        let results: Vec<_> =
            self.outputs(sample).map(|(output, example)| (output * G::SCALE as f32, example.sign)).collect();
        self.layers.quantised(G::SCALE, calibrate::odds(&results, G::SCALE as f32))
    }
}
