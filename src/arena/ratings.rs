//! Elo ratings for a whole tournament, by maximum likelihood, and their errors.
//!
//! The model is Bradley and Terry's: an engine's expected score is the logistic function of its lead in strength, and
//! a draw is half a win. The errors come from the sandwich estimator, with a pair of games as the unit, so they allow
//! for draws and for openings that favour one colour.

use super::stats::{Totals, Z_95};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// This pull towards zero keeps the equations solvable while some engines have not met, even through others.
const RIDGE: f64 = 1e-7;
/// Newton's method can overshoot far from the answer, so no step changes a strength by more than this.
const LONGEST_STEP: f64 = 1.0;
/// Pairs that all ended alike have no variance, yet other results could have been missed. Each engine's variance is
/// therefore at least that of so many decisive games.
const UNSEEN_GAMES: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct Rating {
    pub games: u64,
    pub points: f64,
    /// The engines that have played have a mean of 0, and the others have no rating.
    pub elo: Option<f64>,
    /// Half the width of the 95 % interval, if the results bound the rating on both sides.
    pub error: Option<f64>,
}

type Matrix = Vec<Vec<f64>>;

/// The games of one pairing, from the point of view of its first engine.
struct Pairing<'a> {
    engines: [usize; 2],
    totals: &'a Totals,
    /// So many imaginary draws are added to the games.
    prior: f64,
}

impl Pairing<'_> {
    fn expected(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + (strengths[self.engines[1]] - strengths[self.engines[0]]).exp())
    }

    fn games(&self) -> f64 {
        self.totals.games() as f64 + self.prior
    }
}

/// Rates `count` engines by the totals of their pairings.
pub fn ratings<'a>(count: usize, results: impl Iterator<Item = ([usize; 2], &'a Totals)>) -> Vec<Rating> {
    let played = results.filter(|(_, totals)| totals.games() > 0);
    let mut pairings: Vec<_> = played.map(|(engines, totals)| Pairing { engines, totals, prior: 0.0 }).collect();
    let (mut ratings, mut opponents) = (vec![Rating::default(); count], vec![0.0_f64; count]);
    for Pairing { engines, totals, .. } in &pairings {
        for (&engine, points) in engines.iter().zip([totals.points(), totals.games() as f64 - totals.points()]) {
            ratings[engine].games += totals.games();
            ratings[engine].points += points;
            opponents[engine] += 1.0;
        }
    }
    let fewest_opponents = |pairing: &Pairing| opponents[pairing.engines[0]].min(opponents[pairing.engines[1]]);

    // An engine that has lost every game would be infinitely weak, so it shares one draw among its opponents.
    let groups = groups(count, &pairings);
    for pairing in pairings.iter_mut().filter(|pairing| groups[pairing.engines[0]] != groups[pairing.engines[1]]) {
        pairing.prior = pairing.totals.repetition() / fewest_opponents(pairing);
    }
    let (strengths, covariance) = fit(count, &pairings);

    // Fitting the ratings has made the results look closer to them than they are to the true ones.
    let rated = opponents.iter().filter(|&&count| count > 0.0).count() as f64;
    let units: f64 = pairings.iter().map(|pairing| pairing.totals.independent_results()).sum();
    let correction = units / (units - rated + 1.0).max(1.0);
    let mut variances = vec![0.0; count];
    for pairing @ Pairing { engines: [one, other], totals, .. } in &pairings {
        let expected = pairing.expected(&strengths);
        let unseen = (UNSEEN_GAMES / fewest_opponents(pairing)).min(pairing.games() / totals.repetition());
        let of_independent = (correction * totals.variance(expected)).max(unseen * expected * (1.0 - expected));
        // A pair that is played k times counts k times in the points, and so k² times in their variance.
        let of_points = of_independent * totals.repetition().powi(2);
        for (variance, row) in variances.iter_mut().zip(&covariance) {
            *variance += of_points * (row[*one] - row[*other]).powi(2);
        }
    }
    let size = |group: usize| groups.iter().filter(|&&other| other == group).count();
    let largest = groups.iter().copied().max_by_key(|&group| size(group)).filter(|&group| size(group) > 1);
    for (engine, rating) in ratings.iter_mut().enumerate().filter(|(_, rating)| rating.games > 0) {
        rating.elo = Some(ELO_PER_LOGIT * strengths[engine]);
        rating.error = (largest == Some(groups[engine])).then(|| Z_95 * ELO_PER_LOGIT * variances[engine].sqrt());
    }
    ratings
}

/// Finds the strongly connected components of the graph "has scored against", each named by its first engine. The
/// likelihood has a maximum only within one component.
fn groups(count: usize, pairings: &[Pairing]) -> Vec<usize> {
    let mut reaches = vec![vec![false; count]; count];
    for &Pairing { engines: [one, other], totals, .. } in pairings {
        reaches[one][other] = totals.wins + totals.draws > 0;
        reaches[other][one] = totals.losses + totals.draws > 0;
    }
    for middle in 0..count {
        let onward = reaches[middle].clone();
        for row in reaches.iter_mut().filter(|row| row[middle]) {
            row.iter_mut().zip(&onward).for_each(|(cell, onward)| *cell |= onward);
        }
    }
    (0..count).map(|one| (0..one).find(|&other| reaches[one][other] && reaches[other][one]).unwrap_or(one)).collect()
}

/// Returns the strengths in logits, and the inverse of the Fisher information there.
fn fit(count: usize, pairings: &[Pairing]) -> (Vec<f64>, Matrix) {
    let (mut strengths, mut inverse) = (vec![0.0; count], Matrix::new());
    for _ in 0..100 {
        let mut gradient: Vec<_> = strengths.iter().map(|strength| -RIDGE * strength).collect();
        let mut information = vec![vec![0.0; count]; count];
        (0..count).for_each(|engine| information[engine][engine] = RIDGE);
        for pairing @ &Pairing { engines: [one, other], totals, prior } in pairings {
            let expected = pairing.expected(&strengths);
            let surplus = totals.points() + prior / 2.0 - pairing.games() * expected;
            let weight = pairing.games() * expected * (1.0 - expected);
            for (engine, opponent, surplus) in [(one, other, surplus), (other, one, -surplus)] {
                gradient[engine] += surplus;
                information[engine][engine] += weight;
                information[engine][opponent] -= weight;
            }
        }
        inverse = invert(information);
        let step = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(cell, slope)| cell * slope).sum::<f64>();
        let steps: Vec<_> = inverse.iter().map(step).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        let scale = (LONGEST_STEP / longest).min(1.0);
        strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += scale * step);
        if longest < 1e-5 {
            break;
        }
    }
    (strengths, inverse)
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no choice of pivots.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut scaled = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut scaled[pivot], 1.0);
        scaled.iter_mut().for_each(|cell| *cell /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&scaled).for_each(|(cell, scaled)| *cell -= factor * scaled);
        }
        matrix[pivot] = scaled;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Random;

    fn totals(pentanomial: [u64; 5]) -> Totals {
        let [lost, half, level, most, won] = pentanomial;
        let (wins, draws, losses) = (2 * won + most, half + 2 * level + most, 2 * lost + half);
        Totals { wins, draws, losses, pentanomial, ..Totals::default() }
    }

    fn rate(count: usize, results: &[([usize; 2], Totals)]) -> Vec<Rating> {
        ratings(count, results.iter().map(|(engines, totals)| (*engines, totals)))
    }

    #[test]
    fn two_engines_share_the_difference_and_the_error_of_their_match() {
        for repeats in [0, 200] {
            let totals = Totals { repeats, ..totals([30, 150, 240, 70, 50]) };
            let Rating { elo, error, .. } = rate(2, &[([0, 1], totals.clone())])[0];
            assert!((2.0 * elo.unwrap() - totals.elo().unwrap()).abs() < 0.01);
            assert!((2.0 * error.unwrap() / totals.elo_error().unwrap() - 1.0).abs() < 0.01);
        }
    }

    #[test]
    fn a_rating_that_the_results_do_not_bound_has_no_error() {
        let (close, sweep) = (totals([1, 2, 4, 2, 1]), totals([0, 0, 0, 0, 10]));
        let ratings = rate(4, &[([0, 1], close), ([0, 2], sweep.clone()), ([1, 2], sweep)]);
        assert_eq!(Vec::from_iter(ratings.iter().map(|rating| rating.error.is_some())), [true, true, false, false]);
        let elos: Vec<_> = ratings.iter().flat_map(|rating| rating.elo).collect();
        assert!(elos.len() == 3 && elos.iter().sum::<f64>().abs() < 0.01 && (-600.0..-400.0).contains(&elos[2]));
    }

    #[test]
    fn pairs_that_all_end_level_still_leave_an_error() {
        let results = [[0, 1], [0, 2], [1, 2]].map(|engines| (engines, totals([0, 0, 2, 0, 0])));
        assert!(rate(3, &results).iter().all(|rating| rating.error > Some(40.0)));
    }

    #[test]
    fn repeated_pairs_change_no_rating_and_no_error() {
        let figures = |times: u64| {
            let repeated = |pairs: [u64; 5]| Totals { repeats: times - 1, ..totals(pairs.map(|count| times * count)) };
            let (level, ahead, sweep) = ([0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]);
            let results = [([0, 1], level), ([1, 2], ahead), ([2, 0], level), ([0, 3], sweep)];
            format!(
                "{:.1?}",
                Vec::from_iter(
                    rate(4, &results.map(|(engines, pairs)| (engines, repeated(pairs))))
                        .iter()
                        .map(|rating| (rating.elo, rating.error))
                )
            )
        };
        assert_eq!(figures(1), figures(50));
    }

    /// Many games are drawn, and each opening favours one colour.
    fn simulate(lead: f64, pairs: usize, random: &mut Random) -> Totals {
        let (expected, mut pentanomial) = (1.0 / (1.0 + (-lead / ELO_PER_LOGIT).exp()), [0; 5]);
        let room = expected.min(1.0 - expected);
        let mut half_points = |edge: f64| {
            let luck = f64::from(random.fraction()) + expected + edge * room;
            usize::from(luck > 1.0 - 0.5 * room) + usize::from(luck > 1.0 + 0.5 * room)
        };
        (0..pairs).for_each(|_| pentanomial[half_points(0.4) + half_points(-0.4)] += 1);
        totals(pentanomial)
    }

    #[test]
    fn known_strengths_lie_within_the_errors_nineteen_times_in_twenty() {
        const TRIALS: usize = 400;
        let (truth, mut random) = ([250.0, 60.0, 40.0, -50.0, -300.0], Random::new(1));
        for (first_engines, pairs) in [(4, 8), (4, 100), (1, 100)] {
            let (mut misses, mut bias) = (0, [0.0; 5]);
            for _ in 0..TRIALS {
                let pairings = (0..first_engines).flat_map(|one| (one + 1..5).map(move |other| [one, other]));
                let play =
                    |[one, other]: [usize; 2]| ([one, other], simulate(truth[one] - truth[other], pairs, &mut random));
                for (engine, rating) in rate(5, &pairings.map(play).collect::<Vec<_>>()).iter().enumerate() {
                    let deviation = rating.elo.unwrap() - truth[engine];
                    misses += usize::from(rating.error.is_some_and(|error| deviation.abs() > error));
                    bias[engine] += deviation / TRIALS as f64;
                }
            }
            let share = misses as f64 / (5 * TRIALS) as f64;
            println!("{first_engines} first engines and {pairs} pairs: {share} missed, with a bias of {bias:.1?}");
            assert!((0.03..0.075).contains(&share) && (pairs < 100 || bias.iter().all(|bias| bias.abs() < 6.0)));
        }
    }
}
