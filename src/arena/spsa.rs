//! Tuning by simultaneous perturbation (SPSA; Spall, 1992).
//!
//! Each pair of games sets every parameter a little high for one engine and a little low for the
//! other, and then moves them all towards the winner. The gains follow OpenBench's conventions, so
//! one list of parameters serves both.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

use super::{ArenaError, EngineSpec, Finished, Openings, Table};
use crate::engine::GameId;
use crate::model::Random;
use crate::model::notation::quote;

/// Spall's exponents for the fall of the step, and of the perturbation.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// A share of the run that is added to the count, so that the first steps are not the largest by far.
const STABILITY: f64 = 0.1;

/// A whole-number option, whose value has a fraction while it is tuned.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    pub name: String,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// The perturbation at the end of the run.
    pub c_end: f64,
    /// At the end of the run: the share of the perturbation that one won game moves the value by.
    pub r_end: f64,
}

/// OpenBench's line: `name, int, value, min, max, c_end, r_end`.
impl fmt::Display for Knob {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, value, min, max, c_end, r_end } = self;
        write!(formatter, "{name}, int, {}, {min}, {max}, {c_end}, {r_end}", (value * 100.0).round() / 100.0)
    }
}

impl FromStr for Knob {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let fields: Vec<_> = line.split([',', ';', '\t']).map(str::trim).collect();
        let [name, _, value, min, max, c_end, r_end] = fields[..] else {
            return Err(format!("expected name, int, value, min, max, c_end, r_end, found {}", quote(line)));
        };
        let number = |word: &str| {
            word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or(format!("{} is no number", quote(word)))
        };
        let [value, min, max, c_end, r_end] = [value, min, max, c_end, r_end].map(number);
        let knob = Self { name: name.into(), value: value?, min: min?, max: max?, c_end: c_end?, r_end: r_end? };
        let is_sane = (knob.min..=knob.max).contains(&knob.value) && knob.c_end > 0.0 && knob.r_end > 0.0;
        if is_sane { Ok(knob) } else { Err("the value must be within its range, and c_end and r_end above 0".into()) }
    }
}

pub struct Spsa {
    pub knobs: Vec<Knob>,
    /// The length of the run.
    pub pairs: u64,
    pub seed: u64,
}

/// What one pair of games tries.
struct Trial {
    /// For each knob, the first engine's value and the second's.
    values: Vec<[i64; 2]>,
    /// For each knob, how far a game won by the first engine moves it.
    steps: Vec<f64>,
}

impl Spsa {
    fn trial(&self, index: u64) -> Trial {
        let mut random = Random::stream(!self.seed, index);
        let (count, all) = (index as f64 + 1.0, self.pairs as f64);
        let widening = (all / count).powf(GAMMA);
        let haste = ((STABILITY * all + all) / (STABILITY * all + count)).powf(ALPHA);
        let of_knob = |knob: &Knob| {
            let sign = if random.below(2) == 0 { 1.0 } else { -1.0 };
            // Rounding at random lets a fraction count.
            let dither = f64::from(random.fraction());
            let value = |side: f64| {
                (knob.value + side * sign * knob.c_end * widening + dither).clamp(knob.min, knob.max).floor() as i64
            };
            ([value(1.0), value(-1.0)], sign * knob.r_end * knob.c_end * haste / widening)
        };
        let (values, steps) = self.knobs.iter().map(of_knob).unzip();
        Trial { values, steps }
    }

    /// `lead` is the first engine's wins less its losses.
    fn learn(&mut self, trial: &Trial, lead: i32) {
        for (knob, step) in self.knobs.iter_mut().zip(&trial.steps) {
            knob.value = (knob.value + step * f64::from(lead)).clamp(knob.min, knob.max);
        }
    }
}

/// Where and how the games are played.
pub struct Venue<'a> {
    pub game: GameId,
    pub engines: [EngineSpec; 2],
    pub openings: Openings,
    pub concurrency: usize,
    pub stop: &'a AtomicBool,
}

impl Venue<'_> {
    /// Tunes until the run's end or a stop. `on_pair` sees the values after each pair of games.
    pub fn tune(&self, spsa: &mut Spsa, on_pair: impl FnMut(&Spsa, &[Finished; 2]) + Send) -> Result<(), ArenaError> {
        let (pairs, next, shared) = (spsa.pairs, AtomicU64::new(0), Mutex::new((spsa, on_pair)));
        let play = || {
            let mut table = Table::new(self.game, &self.engines, true, self.stop)?;
            for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < pairs) {
                let (trial, knobs) = {
                    let (spsa, _) = &*shared.lock();
                    (spsa.trial(index), spsa.knobs.clone())
                };
                for (knob, values) in knobs.iter().zip(&trial.values) {
                    (0..2).try_for_each(|engine| table.set_option(engine, &knob.name, &values[engine].to_string()))?;
                }
                let games = table.play_pair(&self.openings.get(self.game, index)?, index)?;
                let (spsa, on_pair) = &mut *shared.lock();
                // A forfeit says nothing about the values.
                if games.iter().all(|game| game.fault.is_none()) {
                    spsa.learn(&trial, games.iter().map(|game| game.outcome.sign()).sum());
                }
                on_pair(spsa, &games);
            }
            Ok(())
        };
        let play_or_halt = || match play() {
            Err(_) if self.stop.swap(true, Relaxed) => Ok(()),
            outcome => outcome,
        };
        thread::scope(|scope| {
            let spawn = |_| crate::runtime::search_thread().spawn_scoped(scope, play_or_halt);
            let tables = (0..self.concurrency).map(spawn).collect::<Result<Vec<_>, _>>()?;
            tables
                .into_iter()
                .try_for_each(|table| table.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_each_knob_to_its_best_value() {
        let knobs = ["a, int, 20, 0, 100, 8, 0.004", "b; int; 9; 1; 10; 1; 0.004"].map(|line| line.parse().unwrap());
        let (mut spsa, mut random) = (Spsa { knobs: knobs.into(), pairs: 40_000, seed: 1 }, Random::new(2));
        for index in 0..spsa.pairs {
            let trial = spsa.trial(index);
            assert!(trial.values[1].iter().all(|value| (1..=10).contains(value)));
            let elo = |side: usize| {
                -(trial.values[0][side] - 60).pow(2) as f32 / 20.0 - 4.0 * (trial.values[1][side] - 4).pow(2) as f32
            };
            let chance = 1.0 / (1.0 + 10f32.powf((elo(1) - elo(0)) / 400.0));
            spsa.learn(&trial, (0..2).map(|_| if random.fraction() < chance { 1 } else { -1 }).sum());
        }
        assert!(
            (spsa.knobs[0].value - 60.0).abs() < 8.0 && (spsa.knobs[1].value - 4.0).abs() < 1.0,
            "{:?}",
            spsa.knobs
        );
    }

    #[test]
    fn a_knob_reads_back_and_a_bad_one_is_refused() {
        let line = "lmr_base, int, 812.25, 0, 1600, 80, 0.002";
        assert_eq!(line.parse::<Knob>().unwrap().to_string(), line);
        for bad in ["a, int, 5, 0, 4, 1, 1", "a, int, 1, 0, 4, 0, 1", "a, int, NaN, 0, 4, 1, 1", "a, 1, 0, 4, 1, 1"] {
            assert!(bad.parse::<Knob>().is_err());
        }
    }
}
