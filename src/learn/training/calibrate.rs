//! Comparing a model's scores with the results of the games: the held-out loss, and the fit of the WDL model.

use crate::learn::data::tape::Label;
use crate::model::WdlModel;
use crate::model::maths::logistic;

/// A bucket with fewer positions than this takes the WDL model of all the buckets together.
const FEWEST_POSITIONS: usize = 2000;

/// Returns the mean squared error against the targets, and against the results alone. The second can be compared
/// between trainings with different targets.
pub fn losses(outputs: &[(Label, f32)]) -> Option<[f64; 2]> {
    let mean = |truth: fn(Label) -> f32| {
        let errors = outputs.iter().map(|&(label, output)| f64::from(logistic(output) - truth(label)).powi(2));
        errors.sum::<f64>() / outputs.len() as f64
    };
    (!outputs.is_empty()).then(|| [mean(Label::target), mean(Label::result)])
}

/// Finds the WDL model under which the results are most likely. `scale` is the score that stands for log-odds of 1.
pub fn fit_wdl(outputs: &[(Label, f32)], scale: i32) -> WdlModel {
    let unit = scale as f32;
    let result = |(label, output): &(Label, f32)| Some((output * unit, label.sign()?));
    let results: Vec<_> = outputs.iter().filter_map(result).collect();
    let log_loss = |wdl: WdlModel| -> f64 {
        let of_one = |&(score, sign): &(f32, i8)| {
            let (win, loss) = (wdl.win_chance(score), wdl.win_chance(-score));
            -f64::from([loss, 1.0 - win - loss, win][(sign + 1) as usize].max(1e-6).ln())
        };
        results.iter().map(of_one).sum()
    };
    // The loss is a smooth function of two parameters, so a compass search finds its minimum.
    let mut best = WdlModel { even: unit / 2.0, spread: unit };
    let mut least = log_loss(best);
    let mut step = unit / 4.0;
    while step > unit / 200.0 {
        let neighbours = [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)]
            .map(|(even, spread)| WdlModel { even: best.even + even, spread: best.spread + spread });
        let is_sane =
            |wdl: &WdlModel| (0.0..=16.0 * unit).contains(&wdl.even) && (1.0..=16.0 * unit).contains(&wdl.spread);
        let mut tried = neighbours.into_iter().filter(is_sane).map(|wdl| (wdl, log_loss(wdl)));
        match tried.find(|&(_, found)| found < least) {
            Some(better) => (best, least) = better,
            None => step /= 2.0,
        }
    }
    best
}

pub fn wdl_by_bucket(outputs: &[(Label, f32)], scale: i32, buckets: usize) -> Vec<WdlModel> {
    let overall = fit_wdl(outputs, scale);
    let of_bucket = |bucket| {
        let own: Vec<_> = outputs.iter().copied().filter(|(label, _)| usize::from(label.bucket) == bucket).collect();
        if own.len() < FEWEST_POSITIONS { overall } else { fit_wdl(&own, scale) }
    };
    (0..buckets).map(of_bucket).collect()
}
