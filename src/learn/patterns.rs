//! Fitting pattern tables, by plain stochastic gradient descent.
//!
//! Every weight takes steps of one size. So a pattern that is seldom seen stays near where it
//! began, which is all the regularisation that the tables need.

use std::io;
use std::ops::ControlFlow;

use super::data::Dataset;
use super::data::labelling::logistic;
use super::data::tape::{Label, Run};
use super::trainer::{Schedule, calibrate};
use crate::model::patterns::{LOOKUPS, Patterns};
use crate::model::{Features, Notation, Random};
use crate::network::Shape;
use crate::network::patterns::{KNOTS, PatternTables, shares};
use crate::runtime::cpu;

/// Positions between two changes of the rate, and two chances to break off.
const STRETCH: usize = 1 << 16;
/// Positions whose weights are sent for together, before any is learned from.
const BATCH: usize = 16;
/// How much of a step goes to the stages before and after, which see too few games of their own.
const SPILL: f32 = 0.8;
/// Per knot: what is left of that.
const SPILL_DECAY: f32 = 0.8;
const CALIBRATION_POSITIONS: usize = 100_000;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Knots([f32; KNOTS]);

pub struct Fitter<G> {
    patterns: Patterns<G>,
    schedule: Schedule,
    /// In log-odds.
    weights: Vec<Knots>,
    /// For each stage: the knots' shares in its score, and in its steps.
    stages: Vec<[[f32; KNOTS]; 2]>,
    epochs_done: u16,
}

impl<G: Features + Notation> Fitter<G> {
    /// None if the game has no patterns.
    pub fn new(schedule: Schedule, start: Option<&PatternTables>) -> Option<Self> {
        let patterns = G::PATTERNS?;
        let unscaled = |knots: &[i16; KNOTS]| Knots(knots.map(|score| f32::from(score) / G::SCALE as f32));
        let weights = start.map_or_else(
            || vec![Knots([0.0; KNOTS]); patterns.weights],
            |start| start.knots.iter().map(unscaled).collect(),
        );
        let stage = |stage| {
            let own = shares(stage, G::BUCKETS);
            let spilt = |knot: usize| -> f32 {
                own.iter().zip(0..).map(|(share, from)| share * SPILL_DECAY.powi(knot.abs_diff(from) as i32)).sum()
            };
            [own, std::array::from_fn(|knot| (1.0 - SPILL) * own[knot] + SPILL * spilt(knot))]
        };
        Some(Self { patterns, schedule, weights, stages: (0..G::BUCKETS).map(stage).collect(), epochs_done: 0 })
    }

    /// The epoch to do next, counted from 1, unless all are done.
    pub fn next_epoch(&self) -> Option<u16> {
        (self.epochs_done < self.schedule.epochs).then(|| self.epochs_done + 1)
    }

    /// One pass over the data, and its mean loss. `pause` is told the share of the run that is done.
    pub fn epoch<B>(
        &mut self,
        data: &Dataset,
        mut pause: impl FnMut(f64) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B, f64>> {
        let mut random = Random::stream(self.schedule.seed, self.epochs_done.into());
        let (positions, mut done, mut loss) = (data.census.positions as f64, 0, 0.0);
        for window in data.deal(&mut random) {
            let learn = |stretch: &[Run]| {
                let fraction =
                    (f64::from(self.epochs_done) + done as f64 / positions) / f64::from(self.schedule.epochs);
                pause(fraction)?;
                let rate = self.schedule.rate * (1.0 - fraction as f32).powi(2);
                loss += f64::from(cpu::dispatch(
                    #[inline(always)]
                    || self.learn(stretch, rate),
                ));
                done += stretch.len();
                ControlFlow::Continue(())
            };
            let flow = data.shuffled(&window, &mut random, |runs| runs.chunks(STRETCH).try_for_each(learn))?;
            if let ControlFlow::Break(reason) = flow {
                return Ok(ControlFlow::Break(reason));
            }
        }
        self.epochs_done += 1;
        Ok(ControlFlow::Continue(loss / positions))
    }

    #[inline(always)]
    fn output(&self, label: Label, lookups: &[u32; LOOKUPS]) -> f32 {
        let mut sums = [0.0; KNOTS];
        for &weight in lookups {
            sums.iter_mut().zip(&self.weights[weight as usize].0).for_each(|(sum, knot)| *sum += knot);
        }
        sums.iter().zip(self.stages[usize::from(label.bucket)][0]).map(|(sum, share)| sum * share).sum()
    }

    /// Gives the summed loss.
    #[inline(always)]
    fn learn(&mut self, runs: &[Run], rate: f32) -> f32 {
        let (mut loss, mut batch) = (0.0, Vec::with_capacity(BATCH));
        for (number, some) in runs.chunks(BATCH).enumerate() {
            runs.iter().skip((number + 1) * BATCH).take(BATCH).for_each(|run| cpu::prefetch(&run.0[0]));
            batch.clear();
            batch.extend(
                some.iter().map(|run| run.alone()).map(|(label, sides)| (label, (self.patterns.lookups)(sides))),
            );
            batch
                .iter()
                .flat_map(|(_, lookups)| lookups)
                .for_each(|&weight| cpu::prefetch(&self.weights[weight as usize]));
            for (label, lookups) in &batch {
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

    fn outputs(&self, runs: &[Run], most: usize) -> Vec<(Label, f32)> {
        let some = runs.iter().step_by(runs.len().div_ceil(most).max(1)).map(|run| run.alone());
        some.map(|(label, sides)| (label, self.output(label, &(self.patterns.lookups)(sides)))).collect()
    }

    pub fn held_out_losses(&self, data: &Dataset) -> Option<[f64; 2]> {
        calibrate::losses(&self.outputs(&data.held_out(), usize::MAX))
    }

    pub fn tables(&self, data: &Dataset) -> io::Result<PatternTables> {
        let (held_out, mut random) = (data.held_out(), Random::new(self.schedule.seed));
        let sample = |runs: &[Run]| self.outputs(runs, CALIBRATION_POSITIONS);
        let outputs = match data.deal(&mut random).first() {
            Some(window) if held_out.len() < CALIBRATION_POSITIONS => data.shuffled(window, &mut random, sample)?,
            _ => sample(&held_out),
        };
        let knots =
            self.weights.iter().map(|knots| knots.0.map(|knot| (knot * G::SCALE as f32).round() as i16)).collect();
        Ok(PatternTables { shape: Shape::of::<G>(), odds: calibrate::odds_of(&outputs, G::SCALE), knots })
    }
}
