//! Relating a network's scores to the results that followed them.

use crate::learn::data::labelling::logistic;
use crate::learn::data::tape::Label;
use crate::model::WdlModel;

/// A bucket with fewer positions than this takes the odds of all the buckets together.
const FEWEST_POSITIONS: usize = 2000;

/// The mean loss of some log-odds, if there are any: against the target, and against the result
/// alone, which can be compared between runs with different targets.
pub fn losses(outputs: &[(Label, f32)]) -> Option<[f64; 2]> {
    let mean = |truth: fn(Label) -> f32| {
        let errors = outputs.iter().map(|&(label, output)| f64::from(logistic(output) - truth(label)).powi(2));
        errors.sum::<f64>() / outputs.len() as f64
    };
    (!outputs.is_empty()).then(|| [mean(Label::target), mean(Label::result)])
}

/// `scale` is the score of log-odds of 1.
pub fn odds_of(outputs: &[(Label, f32)], scale: i32) -> WdlModel {
    let result = |(label, output): &(Label, f32)| Some((output * scale as f32, label.sign()?));
    let results: Vec<_> = outputs.iter().filter_map(result).collect();
    wdl_model(&results, scale as f32)
}

pub fn odds_by_bucket(outputs: &[(Label, f32)], scale: i32, buckets: usize) -> Vec<WdlModel> {
    let overall = odds_of(outputs, scale);
    let of_bucket = |bucket| {
        let own: Vec<_> = outputs.iter().copied().filter(|(label, _)| usize::from(label.bucket) == bucket).collect();
        if own.len() < FEWEST_POSITIONS { overall } else { odds_of(&own, scale) }
    };
    (0..buckets).map(of_bucket).collect()
}

/// The odds that make the `results` (a score, and the sign of how the game ended) most likely.
/// `unit` is a typical score.
pub fn wdl_model(results: &[(f32, i8)], unit: f32) -> WdlModel {
    let surprise = |odds: WdlModel| -> f64 {
        let of_one = |&(score, sign): &(f32, i8)| {
            let (win, loss) = (odds.of_winning(score), odds.of_winning(-score));
            -f64::from([loss, 1.0 - win - loss, win][(sign + 1) as usize].max(1e-6).ln())
        };
        results.iter().map(of_one).sum()
    };
    // Two parameters on a smooth surface: stepping to the best neighbour finds the floor.
    let mut best = WdlModel { even: unit / 2.0, spread: unit };
    let mut least = surprise(best);
    let mut step = unit / 4.0;
    while step > unit / 200.0 {
        let neighbours = [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)]
            .map(|(even, spread)| WdlModel { even: best.even + even, spread: best.spread + spread });
        let is_sane =
            |odds: &WdlModel| (0.0..=16.0 * unit).contains(&odds.even) && (1.0..=16.0 * unit).contains(&odds.spread);
        match neighbours
            .into_iter()
            .filter(is_sane)
            .map(|odds| (odds, surprise(odds)))
            .find(|&(_, found)| found < least)
        {
            Some(better) => (best, least) = better,
            None => step /= 2.0,
        }
    }
    best
}
