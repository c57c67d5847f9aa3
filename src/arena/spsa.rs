//! Tuning by simultaneous perturbation (SPSA; Spall, 1992).
//!
//! Each pair of games sets every parameter a little high for one engine and a little low for the
//! other, and then moves them all towards the winner. The gains follow OpenBench's conventions, so
//! one list of parameters serves both.

use std::fmt;
use std::str::FromStr;

use crate::model::Random;
use crate::model::notation::quote;

/// These are Spall's exponents for the decay of the step size and of the perturbation.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// This fraction of the run's length is added to the iteration count, so that the first steps do not dwarf the rest.
const STABILITY: f64 = 0.1;

/// An integer option of the engine. Its value is a real number while it is tuned.
#[derive(Clone, Debug, PartialEq)]
pub struct SpsaParameter {
    pub name: String,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// The perturbation shrinks to this by the end of the run.
    pub c_end: f64,
    /// At the end of the run, one won game moves the value by this fraction of the perturbation.
    pub r_end: f64,
}

/// Writes OpenBench's line: `name, int, value, min, max, c_end, r_end`.
impl fmt::Display for SpsaParameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, value, min, max, c_end, r_end } = self;
        write!(formatter, "{name}, int, {}, {min}, {max}, {c_end}, {r_end}", (value * 100.0).round() / 100.0)
    }
}

impl FromStr for SpsaParameter {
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
        let parameter = Self { name: name.into(), value: value?, min: min?, max: max?, c_end: c_end?, r_end: r_end? };
        let is_sane = (parameter.min..=parameter.max).contains(&parameter.value)
            && parameter.c_end > 0.0
            && parameter.r_end > 0.0;
        if is_sane {
            Ok(parameter)
        } else {
            Err("the value must be within its range, and c_end and r_end above 0".into())
        }
    }
}

pub struct Spsa {
    pub parameters: Vec<SpsaParameter>,
    /// The run lasts this many pairs of games.
    pub pairs: u64,
    pub seed: u64,
}

/// The perturbed values that one pair of games is played with.
pub(super) struct Trial {
    /// Each parameter has a value for the first engine, and one for the second.
    pub values: Vec<[i64; 2]>,
    /// A game won by the first engine moves each parameter this far.
    steps: Vec<f64>,
}

impl Spsa {
    pub(super) fn trial(&self, index: u64) -> Trial {
        let mut random = Random::stream(!self.seed, index);
        let (count, all) = (index as f64 + 1.0, self.pairs as f64);
        let c_scale = (all / count).powf(GAMMA);
        let step_scale = ((STABILITY * all + all) / (STABILITY * all + count)).powf(ALPHA);
        let perturb = |parameter: &SpsaParameter| {
            let sign = if random.below(2) == 0 { 1.0 } else { -1.0 };
            // Stochastic rounding lets the fractional part of a value have an effect.
            let dither = f64::from(random.fraction());
            let value = |side: f64| {
                let perturbed = parameter.value + side * sign * parameter.c_end * c_scale;
                (perturbed + dither).clamp(parameter.min, parameter.max).floor() as i64
            };
            ([value(1.0), value(-1.0)], sign * parameter.r_end * parameter.c_end * step_scale / c_scale)
        };
        let (values, steps) = self.parameters.iter().map(perturb).unzip();
        Trial { values, steps }
    }

    /// `lead` is the first engine's wins less its losses.
    pub(super) fn learn(&mut self, trial: &Trial, lead: i32) {
        for (parameter, step) in self.parameters.iter_mut().zip(&trial.steps) {
            parameter.value = (parameter.value + step * f64::from(lead)).clamp(parameter.min, parameter.max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_each_parameter_to_its_best_value() {
        let parameters =
            ["a, int, 20, 0, 100, 8, 0.004", "b; int; 9; 1; 10; 1; 0.004"].map(|line| line.parse().unwrap());
        let (mut spsa, mut random) = (Spsa { parameters: parameters.into(), pairs: 40_000, seed: 1 }, Random::new(2));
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
            (spsa.parameters[0].value - 60.0).abs() < 8.0 && (spsa.parameters[1].value - 4.0).abs() < 1.0,
            "{:?}",
            spsa.parameters
        );
    }

    #[test]
    fn a_parameter_reads_back_and_a_bad_one_is_refused() {
        let line = "lmr_base, int, 812.25, 0, 1600, 80, 0.002";
        assert_eq!(line.parse::<SpsaParameter>().unwrap().to_string(), line);
        for bad in ["a, int, 5, 0, 4, 1, 1", "a, int, 1, 0, 4, 0, 1", "a, int, NaN, 0, 4, 1, 1", "a, 1, 0, 4, 1, 1"] {
            assert!(bad.parse::<SpsaParameter>().is_err());
        }
    }
}
