//! A match's totals, and what they say: Elo, its error, and the sequential test.
//!
//! The two games of an opening are not independent, so the unit is the pair, and its five possible
//! scores make a pentanomial distribution.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::notation::quote;

/// A pair of games scores one of these fractions of its two points.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// 95 % of a normal distribution lies within this many standard deviations of its mean.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// A clean sweep counts as this score, about 1200 Elo, because its true Elo would be infinite.
const BEST_SCORE: f64 = 0.999;
/// This much probability lies beyond each end of a 95 % interval.
const TAIL: f64 = 0.025;

/// The first engine's results. `learn` stores them under these field names, and resumes a match from them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// These count the pairs that scored 0, ½, 1, 1½ and 2 points.
    pub pentanomial: [u64; 5],
    /// So many pairs repeated an earlier one move for move. They are no new evidence.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub repeats: u64,
    /// The first engine's faults come first.
    pub faults: [u64; 2],
    /// No game has been finished with this opening, or with a later one.
    pub next_opening: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Totals {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn pairs(&self) -> u64 {
        self.pentanomial.iter().sum()
    }

    /// Returns the sample size for the error bar and the sequential test.
    fn distinct_pairs(&self) -> f64 {
        self.pairs().saturating_sub(self.repeats) as f64
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// Returns the fraction of the points won, counting games whose pair is unfinished too.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }

    /// Averages a function of the pair's score over all pairs.
    fn mean(&self, of: impl Fn(f64) -> f64) -> Option<f64> {
        let sum: f64 = self.pentanomial.iter().zip(PAIR_SCORES).map(|(&count, score)| count as f64 * of(score)).sum();
        (self.pairs() > 0).then(|| sum / self.pairs() as f64)
    }

    /// The mean number of times that each distinct pair has been played.
    pub(super) fn repetition(&self) -> f64 {
        (self.pairs() as f64 / self.distinct_pairs().max(1.0)).max(1.0)
    }

    /// The distinct pairs, and the games whose pair is unfinished.
    pub(super) fn independent_results(&self) -> f64 {
        self.distinct_pairs() + self.games().saturating_sub(2 * self.pairs()) as f64
    }

    /// Estimates the variance of the first engine's points in the independent results, if it is `expected` to win this
    /// share of them.
    pub(super) fn variance(&self, expected: f64) -> f64 {
        let of_pair = self.mean(|score| (2.0 * (score - expected)).powi(2)).unwrap_or(0.0);
        let unpaired = self.independent_results() - self.distinct_pairs();
        of_pair * self.distinct_pairs() + unpaired * expected * (1.0 - expected)
    }

    /// Returns the logistic Elo difference, once a pair has been finished.
    pub fn elo(&self) -> Option<f64> {
        let score = self.mean(|score| score)?;
        Some(elo_of(if score > 0.0 && score < 1.0 { score } else { score.clamp(1.0 - BEST_SCORE, BEST_SCORE) }))
    }

    /// Returns half the width of the 95 % interval, once that width is finite.
    pub fn elo_error(&self) -> Option<f64> {
        let mean = self.mean(|score| score)?;
        let by_variance = Z_95 * (self.mean(|score| (score - mean).powi(2))? / self.distinct_pairs()).sqrt();
        // Pairs that all ended alike have no variance, yet a result this rare could have been missed.
        let unseen_share = 1.0 - TAIL.powf(1.0 / self.distinct_pairs());
        let margin = by_variance.max(unseen_share / 2.0);
        Some((elo_of(mean + margin) - elo_of(mean - margin)) / 2.0).filter(|error| error.is_finite())
    }
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    H0,
    H1,
}

/// The generalised sequential probability ratio test between two logistic Elo differences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 although H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 although H1 holds.
    pub beta: f64,
}

impl Sprt {
    const LARGEST_ELO: f64 = 2000.0;

    /// A test that errs one time in twenty each way.
    pub const fn between(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, alpha: 0.05, beta: 0.05 }
    }

    /// Returns Wald's bounds on the log-likelihood ratio, the lower one first.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// Returns the log-likelihood ratio of H1 to H0.
    pub fn llr(&self, totals: &Totals) -> f64 {
        if totals.pairs() == 0 {
            return 0.0;
        }
        let weight = totals.distinct_pairs() / totals.pairs() as f64;
        // A score that has not been seen yet must stay possible.
        let counts = totals.pentanomial.map(|count| (weight * count as f64).max(0.001));
        log_likelihood(counts, score_of(self.elo1)) - log_likelihood(counts, score_of(self.elo0))
    }

    pub fn verdict(&self, totals: &Totals) -> Option<Verdict> {
        let (llr, [lower, upper]) = (self.llr(totals), self.bounds());
        (llr <= lower).then_some(Verdict::H0).or((llr >= upper).then_some(Verdict::H1))
    }
}

/// The log-likelihood of `counts` under the likeliest distribution with this `mean`, up to a constant.
///
/// That distribution divides each observed share by 1 + λ(score − mean), where the Lagrange
/// multiplier λ is the root of a falling function, and so can be found by bisection.
fn log_likelihood(counts: [f64; 5], mean: f64) -> f64 {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        counts.iter().zip(PAIR_SCORES).map(|(count, score)| count * term(score - mean)).sum()
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if sum(&|gap| gap / (1.0 + middle * gap)) > 0.0 { low = middle } else { high = middle }
    }
    -sum(&|gap| ((low + high) / 2.0 * gap).ln_1p())
}

impl FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<f64>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
        let expected = |what| Err(format!("expected {what}, found {}", quote(text)));
        let sprt = match numbers.as_deref() {
            Some(&[elo0, elo1]) => Self::between(elo0, elo1),
            Some(&[elo0, elo1, alpha, beta]) => Self { elo0, elo1, alpha, beta },
            _ => return expected("ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,10"),
        };
        if !(-Self::LARGEST_ELO <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= Self::LARGEST_ELO) {
            return expected("two rising Elo differences within ±2000, such as 0,10");
        }
        let is_error_rate = |rate: f64| rate > 0.0 && rate < 0.5;
        if is_error_rate(sprt.alpha) && is_error_rate(sprt.beta) {
            Ok(sprt)
        } else {
            expected("ALPHA and BETA between 0 and 0.5, such as 0.05")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Random;

    #[test]
    fn the_figures_are_those_that_fastchess_printed() {
        for (pentanomial, sprt, printed) in [
            ([0, 4, 14, 11, 11], "0,10", "131.94 61.27 1.13 None"),
            ([12, 7, 3, 0, 1], "-20,30", "-257.84 128.07 -2.98 Some(H0)"),
            ([3, 15, 24, 7, 5], "0,50", "-12.87 46.55 -2.99 Some(H0)"),
        ] {
            let (totals, sprt) = (Totals { pentanomial, ..Totals::default() }, sprt.parse::<Sprt>().unwrap());
            let (elo, error) = (totals.elo().unwrap(), totals.elo_error().unwrap());
            assert_eq!(format!("{elo:.2} {error:.2} {:.2} {:?}", sprt.llr(&totals), sprt.verdict(&totals)), printed);
        }
    }

    #[test]
    fn the_bounds_follow_the_error_rates() {
        let bounds = |text: &str| text.parse::<Sprt>().map(|sprt| format!("{:.2?}", sprt.bounds()));
        assert_eq!([bounds("0,5"), bounds("0,5,0.05,0.1")].map(Result::unwrap), ["[-2.94, 2.94]", "[-2.25, 2.89]"]);
        assert!(["0,5,0.05", "0,5,0,0.1", "0,5,0.05,5", "0,nan"].into_iter().all(|text| bounds(text).is_err()));
    }

    #[test]
    fn few_or_repeated_pairs_prove_little() {
        let totals = |pentanomial, repeats| Totals { pentanomial, repeats, ..Totals::default() };
        for pentanomial in [[0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 3, 0, 0], [0, 2, 0, 0, 0]] {
            assert!(totals(pentanomial, 0).elo_error().is_none_or(|error| error > 200.0), "{pentanomial:?}");
        }
        let (once, tenfold) = (totals([1, 4, 14, 11, 10], 0), totals([10, 40, 140, 110, 100], 360));
        let sprt = Sprt::between(0.0, 10.0);
        assert!((once.elo_error().unwrap() - tenfold.elo_error().unwrap()).abs() < 1e-6);
        assert!((sprt.llr(&once) - sprt.llr(&tenfold)).abs() < 1e-6);
    }

    #[test]
    fn no_result_gives_a_figure_that_is_not_a_number() {
        let sprt = Sprt::between(-Sprt::LARGEST_ELO, Sprt::LARGEST_ELO);
        for pentanomial in [[0; 5], [9, 0, 0, 0, 0], [0, 0, 9, 0, 0], [0, 0, 0, 0, 1 << 30], [1, 0, 0, 0, 1]] {
            let totals = Totals { pentanomial, ..Totals::default() };
            assert!(
                [totals.elo(), totals.elo_error(), Some(sprt.llr(&totals))].into_iter().flatten().all(f64::is_finite)
            );
        }
    }

    /// Two fifths of the games are drawn, and each opening favours one colour.
    fn simulate(sprt: Sprt, elo: f64, random: &mut Random) -> Verdict {
        let mut totals = Totals::default();
        loop {
            let mut half_points = |edge: f64| {
                let luck = f64::from(random.fraction()) + score_of(elo) + edge;
                usize::from(luck > 0.8) + usize::from(luck > 1.2)
            };
            totals.pentanomial[half_points(0.15) + half_points(-0.15)] += 1;
            if let Some(verdict) = sprt.verdict(&totals) {
                return verdict;
            }
        }
    }

    #[test]
    fn the_test_errs_about_one_time_in_twenty_each_way() {
        const TRIALS: usize = 2000;
        let (sprt, mut random) = (Sprt::between(0.0, 20.0), Random::new(1));
        for (elo, wrong) in [(sprt.elo0, Verdict::H1), (sprt.elo1, Verdict::H0)] {
            let errors = (0..TRIALS).filter(|_| simulate(sprt, elo, &mut random) == wrong).count();
            println!("{wrong:?} accepted wrongly in {errors} of {TRIALS} matches");
            assert!((TRIALS * 3 / 100..=TRIALS * 6 / 100).contains(&errors), "{errors}");
        }
    }
}
