//! The gradients against finite differences, and the fitting of patterns.

use super::backprop::{Losses, OWNER_WEIGHT, REPLY_WEIGHT, Reversed, Worker};
use super::examples::Example;
use super::games::Games;
use super::optimiser::{initial, orthogonalise};
use super::playout_patterns;
use crate::games::go::Go;
use crate::model::{Planar, Planes, Random};
use crate::network::planar::{CHANNELS, Floats, Pass, PolicyWeights, WIDTH};
use crate::records::suite::Case;

#[test]
fn every_layers_gradient_matches_finite_differences() {
    let mut random = Random::new(1);
    let mut weights = initial(None, 3, 2, &mut random);
    weights.values_mut().for_each(|weight| *weight += 0.1 * (random.fraction() - 0.5));
    let marks = (0..40).map(|_| (random.below(25) as u16, random.below(3) as u8)).collect();
    let planes = Planes { side: 5, marks, chains: vec![vec![0, 1, 6], vec![12], vec![23, 24]] };
    let example = Example { planes, played: 7, reply: Some(20), owners: (0..25).map(|_| random.fraction()).collect() };
    let mut worker = Worker::new(&weights);
    worker.learn(&weights, &Reversed::of(&weights), &example);
    let loss = |weights: &PolicyWeights| {
        let outputs = Pass::default().run(weights, &example.planes, false).to_vec();
        let Losses { moves, replies, owners, .. } = Losses::of(&example, &outputs, &mut outputs.clone());
        moves + f64::from(REPLY_WEIGHT) * replies + f64::from(OWNER_WEIGHT) * owners
    };
    // No layer has fewer than `CHANNELS` weights, so every layer is tested. The derivative along the gradient is its
    // norm.
    let gradients: Vec<f32> = worker.gradients.values().copied().collect();
    for (start, stretch) in (0..).step_by(CHANNELS).zip(gradients.chunks(CHANNELS)) {
        let length = stretch.iter().map(|gradient| gradient * gradient).sum::<f32>().sqrt();
        let moved = |step: f32| {
            let mut moved = weights.clone();
            let values = moved.values_mut().skip(start);
            values
                .zip(stretch)
                .for_each(|(weight, gradient)| *weight += step * if length > 0.0 { gradient / length } else { 0.1 });
            loss(&moved)
        };
        let measured = (moved(0.004) - moved(-0.004)) as f32 / 0.008;
        assert!((measured - length).abs() < 0.01 + 0.1 * length, "at {start}: {measured} for {length}");
    }
}

#[test]
fn a_step_is_about_as_long_in_every_direction() {
    let (mut random, mut matrix) = (Random::new(2), [Floats([0.0; _]); 2 * CHANNELS * WIDTH]);
    let values: &mut [f32] = bytemuck::cast_slice_mut(&mut matrix);
    values.iter_mut().enumerate().for_each(|(at, value)| *value = (random.fraction() - 0.5) * (1 + at % 8) as f32);
    orthogonalise(&mut matrix, WIDTH);
    let rows = bytemuck::cast_slice::<_, f32>(&matrix).chunks(CHANNELS);
    for (one, other) in (0..CHANNELS).flat_map(|one| (0..CHANNELS).map(move |other| (one, other))) {
        let product: f32 = rows.clone().map(|row| row[one] * row[other]).sum();
        assert!((product - f32::from(one == other)).abs() < 0.55, "{one}, {other}: {product}");
    }
}

#[test]
fn one_more_game_hardly_changes_the_patterns_of_an_earlier_policy() {
    let mut games = Games::<Go>::new();
    games.add(Case { moves: "e5 e4 d4 f5 f4 e3".into(), ..Case::default() }, |_, _| true).unwrap();
    let start: Vec<u8> = (0..Go::PATTERNS).map(|pattern| (pattern % 100) as u8).collect();
    let fitted = playout_patterns::fit(&games, Some(&start));
    assert!(fitted != start && fitted.iter().zip(&start).all(|(new, &old)| new.abs_diff(old) <= 3));
}
