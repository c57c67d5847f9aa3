//! Fitting pattern tables, by plain stochastic gradient descent.
//!
//! Every weight takes steps of one size. So a pattern that is seldom seen stays near where it
//! began, which is all the regularisation that the tables need.

use std::ops::Range;

use super::Learner;
use super::data::tape::{Label, Run};
use super::training::{Schedule, Trainer, calibrate};
use crate::model::maths::logistic;
use crate::model::patterns::{LOOKUPS, TableLayout};
use crate::network::patterns::{KNOTS, PatternTables, shares};
use crate::network::{Shape, Weights};
use crate::runtime::cpu;

/// The weights of this many positions are prefetched together.
const GROUP: usize = 16;
/// This fraction of each step is spread over the neighbouring stages, which have too few positions of their own.
const SMOOTHING: f32 = 0.8;
/// The spread step shrinks by this factor with each knot of distance.
const SMOOTHING_DECAY: f32 = 0.8;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Knots([f32; KNOTS]);

pub struct PatternTrainer {
    shape: Shape,
    scale: i32,
    layout: TableLayout,
    /// The weights are in log-odds.
    weights: Vec<Knots>,
    /// For each stage, each knot's share of the score, and its share of a gradient step.
    stages: Vec<[[f32; KNOTS]; 2]>,
}

impl PatternTrainer {
    pub fn new(&Learner { shape, scale, .. }: &Learner, layout: TableLayout, start: Option<&PatternTables>) -> Self {
        let unscaled = |knots: &[i16; KNOTS]| Knots(knots.map(|score| f32::from(score) / scale as f32));
        let zeros = || vec![Knots([0.0; KNOTS]); layout.weights];
        let weights = start.map_or_else(zeros, |start| start.knots.iter().map(unscaled).collect());
        let stage = |stage| {
            let own = shares(stage, shape.buckets);
            let spread = |knot: usize| -> f32 {
                own.iter().zip(0..).map(|(share, from)| share * SMOOTHING_DECAY.powi(knot.abs_diff(from) as i32)).sum()
            };
            [own, std::array::from_fn(|knot| (1.0 - SMOOTHING) * own[knot] + SMOOTHING * spread(knot))]
        };
        Self { shape, scale, layout, weights, stages: (0..shape.buckets).map(stage).collect() }
    }

    #[inline(always)]
    fn output(&self, label: Label, lookups: &[u32; LOOKUPS]) -> f32 {
        let mut sums = [0.0; KNOTS];
        for &weight in lookups {
            sums.iter_mut().zip(&self.weights[weight as usize].0).for_each(|(sum, knot)| *sum += knot);
        }
        sums.iter().zip(self.stages[usize::from(label.bucket)][0]).map(|(sum, share)| sum * share).sum()
    }

    /// Takes one gradient step for each position, and returns the summed loss.
    #[inline(always)]
    fn descend(&mut self, runs: &[Run], rate: f32) -> f32 {
        let (mut loss, mut group) = (0.0, Vec::with_capacity(GROUP));
        for (number, some) in runs.chunks(GROUP).enumerate() {
            runs.iter().skip((number + 1) * GROUP).take(GROUP).for_each(|run| cpu::prefetch(&run.0[0]));
            group.clear();
            group.extend(
                some.iter().map(|run| run.alone()).map(|(label, pieces)| (label, (self.layout.lookups)(pieces))),
            );
            for &weight in group.iter().flat_map(|(_, lookups)| lookups) {
                cpu::prefetch(&self.weights[weight as usize]);
            }
            for (label, lookups) in &group {
                let chance = logistic(self.output(*label, lookups));
                let error = label.target() - chance;
                loss += error * error;
                // In a level position, a rate of 1 would move each weight by the whole error.
                let step = 16.0 * rate * error * chance * (1.0 - chance);
                let steps = self.stages[usize::from(label.bucket)][1].map(|share| share * step);
                for &weight in lookups {
                    let knots = &mut self.weights[weight as usize].0;
                    *knots = std::array::from_fn(|knot| knots[knot] + steps[knot]);
                }
            }
        }
        loss
    }
}

impl Trainer for PatternTrainer {
    /// Every position takes a step of its own, so a batch is only the interval at which the learning rate changes.
    fn batch_size(&self) -> usize {
        1 << 16
    }

    fn calibration_runs(&self) -> usize {
        100_000
    }

    fn learn(&mut self, batch: &[Run], schedule: &Schedule, done: Range<f64>) -> f64 {
        f64::from(cpu::dispatch(
            #[inline(always)]
            || self.descend(batch, schedule.rate * (1.0 - done.start as f32).powi(2)),
        ))
    }

    fn outputs(&self, runs: &[Run]) -> Vec<(Label, f32)> {
        let positions = runs.iter().map(|run| run.alone());
        positions.map(|(label, pieces)| (label, self.output(label, &(self.layout.lookups)(pieces)))).collect()
    }

    fn quantised(&self, outputs: &[(Label, f32)]) -> Weights {
        let round = |knots: &Knots| knots.0.map(|knot| (knot * self.scale as f32).round() as i16);
        let (wdl, knots) = (calibrate::fit_wdl(outputs, self.scale), self.weights.iter().map(round).collect());
        Weights::Patterns(PatternTables { shape: self.shape, wdl, knots }.into())
    }
}
