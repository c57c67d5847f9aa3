//! The gradients against finite differences, and the fitting of patterns.

use super::backprop::{Reversible, Worker};
use super::episode::{Episode, Example};
use super::games::Games;
use super::initialisation::deepened;
use super::losses::{Losses, OWNER_WEIGHT, REPLY_WEIGHT, SCORE_WEIGHT, Targets, VALUE_WEIGHT};
use super::optimiser::orthogonalised;
use super::playout_patterns;
use super::searched_game::{SearchedGame, SearchedMove};
use crate::games::go::Go;
use crate::learn::learning_loop::policy::read_games;
use crate::learn::selfplay::file::Body;
use crate::model::{Game, Move, Notation, Planar, Planes, Random, Style};
use crate::network::planar::heads::{MOVE, OWNER};
use crate::network::planar::tensor::Tensor;
use crate::network::planar::tests::{plainly, random_planes, random_weights, relative_error};
use crate::network::planar::vector::{Floats, WIDEST_BITS};
use crate::network::planar::{PolicyShape, PolicyWeights, Prediction};
use crate::records::suite::Case;

/// A fifth of the probability is left to the moves that are not listed.
fn targets() -> Targets {
    let (moves, owners) = (vec![(7, 0.4), (25, 0.3), (0, 0.1)], (0..25).map(|cell| (cell as f32).sin()).collect());
    Targets { moves, reply: Some(20), owners, score: 4.0, win_rates: vec![(1.5, 0.9), (4.0, 0.3)] }
}

fn total_loss(outputs: &[Floats]) -> f32 {
    let Losses { moves, replies, owners, values, scores, .. } =
        Losses::of(&targets(), &Prediction::of(outputs), outputs, &mut outputs.to_vec());
    let weights = [1.0, REPLY_WEIGHT, OWNER_WEIGHT, VALUE_WEIGHT / 25.0, SCORE_WEIGHT / 25.0];
    [moves, replies, owners, values, scores].iter().zip(weights).map(|(&loss, weight)| loss as f32 * weight).sum()
}

#[test]
fn every_outputs_gradient_matches_finite_differences() {
    let random = &mut Random::new(3);
    let outputs: Vec<_> = (0..25).map(|_| Floats(std::array::from_fn(|_| 2.0 * random.fraction() - 1.0))).collect();
    let mut gradients = outputs.clone();
    Losses::of(&targets(), &Prediction::of(&outputs), &outputs, &mut gradients);
    for (cell, lane) in (0..25).flat_map(|cell| (0..16).map(move |lane| (cell, lane))) {
        let moved = |step: f32| {
            let mut outputs = outputs.clone();
            outputs[cell].0[lane] += step;
            total_loss(&outputs)
        };
        let (measured, gradient) = ((moved(0.1) - moved(-0.1)) / 0.2, gradients[cell].0[lane]);
        assert!((measured - gradient).abs() < 5e-4, "{cell}, {lane}: {measured} for {gradient}");
    }
}

#[test]
fn a_move_that_was_not_searched_teaches_the_outcome_and_no_move() {
    let random = &mut Random::new(4);
    let outputs: Vec<_> = (0..25).map(|_| Floats(std::array::from_fn(|_| random.fraction()))).collect();
    let (targets, mut gradients) = (Targets { moves: Vec::new(), ..targets() }, outputs.clone());
    Losses::of(&targets, &Prediction::of(&outputs), &outputs, &mut gradients);
    let size = |lane: usize| gradients.iter().map(|gradient| gradient.0[lane].abs()).sum::<f32>();
    assert!(size(MOVE) < 1e-5 && size(OWNER) > 0.1);
}

#[test]
fn every_layers_gradient_matches_finite_differences() {
    let (random, shape) = (&mut Random::new(1), PolicyShape { planes: 3, channels: 16, blocks: 2 });
    let (weights, planes) = (random_weights(shape, random), random_planes(5, 3, random));
    for bits in [512, 256, 0] {
        WIDEST_BITS.set(bits);
        let mut worker = Worker::new(shape);
        worker.learn(&Reversible::new(&weights), &planes, &mut |_| targets());
        // The derivative along the gradient is its norm. Three stretches keep each kind of pooling apart.
        for (index, (role, tensor)) in worker.gradients.tensors().enumerate() {
            let size = tensor.values().len().div_ceil(3);
            for (start, stretch) in (0..).step_by(size).zip(tensor.values().chunks(size)) {
                let length = stretch.iter().map(|gradient| gradient * gradient).sum::<f32>().sqrt();
                let moved = |step: f32| {
                    let mut moved: PolicyWeights = weights.clone();
                    let values = &mut moved.tensors_mut().nth(index).unwrap().1.values_mut()[start..];
                    values.iter_mut().zip(stretch).for_each(|(weight, gradient)| *weight += step * gradient / length);
                    total_loss(&plainly(&moved, &planes))
                };
                let measured = (moved(0.02) - moved(-0.02)) / 0.04;
                assert!(
                    (measured - length).abs() < 0.002 + 0.15 * length,
                    "{role:?} {index} at {start}: {measured} for {length}"
                );
            }
        }
    }
}

#[test]
fn a_deepened_network_predicts_much_the_same_and_needs_each_of_its_blocks() {
    let (random, shape) = (&mut Random::new(5), PolicyShape { planes: 3, channels: 16, blocks: 3 });
    let (start, planes) = (random_weights(shape, random), random_planes(5, 3, random));
    assert_eq!(deepened(&start, 3), start);
    let error = |weights: &PolicyWeights| relative_error(&plainly(weights, &planes), &plainly(&start, &planes));
    for blocks in [4, 6, 7] {
        let deeper = deepened(&start, blocks);
        assert!(deeper.blocks.len() == blocks && error(&deeper) < 0.1, "{blocks}: {}", error(&deeper));
        for index in 0..blocks {
            let mut without = deeper.clone();
            without.blocks.remove(index);
            assert!(error(&without) > error(&deeper), "{index} of {blocks}");
        }
    }
}

#[test]
fn a_step_is_about_as_long_in_every_direction() {
    let (mut random, mut matrix) = (Random::new(2), Tensor::zeros(96, 48));
    matrix
        .values_mut()
        .iter_mut()
        .enumerate()
        .for_each(|(at, value)| *value = (random.fraction() - 0.5) * (1 + at % 8) as f32);
    let matrix = orthogonalised(&matrix);
    for (one, other) in (0..48).flat_map(|one| (0..48).map(move |other| (one, other))) {
        let product: f32 = matrix.values().chunks(48).map(|row| row[one] * row[other]).sum();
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

/// The targets are checked against the stones in the planes, so a wrong sign or a wrong rotation would show.
#[test]
fn an_earlier_position_learns_what_a_later_one_predicts_in_any_symmetries() {
    let earlier = Go::parse("3/x2/1o1 x", Style::PLAIN).unwrap();
    let mv = earlier.parse_move("c3", Style::PLAIN).unwrap();
    let stones = |planes: &Planes| {
        let mut owners = vec![0.0; 9];
        let marks = planes.marks.iter().filter(|&&(_, plane)| plane < 10);
        marks.for_each(|&(cell, plane)| owners[usize::from(cell)] = if plane < 5 { 1.0 } else { -1.0 });
        owners
    };
    let predict = |planes: &Planes| {
        let owners = stones(planes);
        Prediction { logits: Vec::new(), score: owners.iter().sum(), median: owners.iter().sum(), spread: 1.0, owners }
    };
    for (one, other) in (0..8).flat_map(|one| (0..8).map(move |other| (one, other))) {
        let example = |position: &Go, symmetry| Example::new(position, &[(mv, 1.0)], None, symmetry);
        // The game's end says nothing, so the later prediction is all that there is.
        let mut episode = Episode::new(vec![example(&earlier, one), example(&earlier.after(mv), other)], vec![0.0; 9]);
        let later = episode.next_example().unwrap();
        episode.targets(&later, &predict(&later.planes));
        let first = episode.next_example().unwrap();
        let Targets { moves, owners, score, win_rates, .. } = episode.targets(&first, &predict(&first.planes));
        let mut expected = stones(&first.planes);
        expected[moves[0].0] += 1.0;
        assert_eq!((owners, score), (expected, 1.0));
        assert!(win_rates.iter().all(|&(komi, rate)| (rate - 1.0 / (1.0 + (komi - 1.0).exp())).abs() < 1e-3));
    }
}

#[test]
fn a_searched_game_reads_back_and_an_impossible_one_is_known() {
    let code = |word| Go::parse("2/2", Style::PLAIN).unwrap().parse_move(word, Style::PLAIN).unwrap().code();
    let searched = |word| SearchedMove::new(code(word), &[(code(word), 0.75), (code("pass"), 0.25)]);
    let game = SearchedGame {
        start: "2/2 x 0".into(),
        owners: vec![127, -127, 0, 5],
        moves: vec![searched("a1"), SearchedMove::new(code("b2"), &[])],
    };
    assert!(SearchedGame::from_body(&game.to_body()).as_ref() == Some(&game) && game.is_possible::<Go>());
    assert!(!SearchedGame { moves: vec![searched("a1"); 2], ..game.clone() }.is_possible::<Go>());
    assert!(!SearchedGame { owners: vec![0; 9], ..game }.is_possible::<Go>());
}

#[test]
fn a_stored_self_play_game_opens_whole() {
    let (path, mut games) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.go.games"), Vec::new());
    assert!(!read_games::<Go>(path.as_ref(), u64::MAX, &mut games).unwrap());
    let [SearchedGame { start, owners, moves }] = &games[..] else { panic!("{} games", games.len()) };
    assert_eq!(
        (&start[..], owners.iter().copied().map(i32::from).sum(), moves.len()),
        ("7/7/7/7/7/7/7 x 0", -1397, 56)
    );
}
