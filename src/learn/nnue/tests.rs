use super::*;
use crate::games::chess::Chess;
use crate::games::draughts::Draughts;
use crate::games::othello::Othello;
use crate::learn::data::tape::{Recorder, Tape};
use crate::learn::data::{Dataset, Labelling};
use crate::learn::training::{Decay, Training};
use crate::model::{Evaluator, Features, Game, Notation, Player};
use crate::network::{Accumulators, Shape};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/");
const WDL_MODEL: WdlModel = WdlModel { even: 1.0, spread: 1.0 };
const DECAY: Decay = Decay { to_zero: 0.2, to_start: 0.0 };

/// A random game's positions, two in three of which are on the tape.
fn random_game<G: Features + Notation>(plies: usize, random: &mut Random) -> (Vec<G>, Tape) {
    let (mut position, mut positions, mut tape) = (G::start(0), Vec::new(), Tape::default());
    let mut recorder = Recorder::new(&mut tape);
    for _ in 0..plies {
        let Some(mv) = random.pick(&position.moves()) else { break };
        if random.below(3) > 0 {
            recorder.add(&position, Label::new(&position, 0.9, 1.0, Some(1)));
            positions.push(position.clone());
        }
        recorder.play(&mut position, mv);
    }
    (positions, tape)
}

fn outputs(layers: &Layers, tape: &Tape) -> Vec<f32> {
    let mut backprop = Backprop::new(layers);
    let of_run = |run| {
        backprop.load(&[run], || 0);
        backprop.forward(layers, |input, _| input.into());
        backprop.outputs.clone()
    };
    tape.runs().flat_map(of_run).collect()
}

fn check_against_finite_differences(huber: f32) {
    const STEP: f32 = 0.01;
    let mut random = Random::new(1);
    let (_, tape) = random_game::<Chess>(40, &mut random);
    let mut layers = Layers::random(Shape::of::<Chess>(), 2, &mut random);
    let (mut gradient, mut backprop) = (layers.zeroed_like(), Backprop::new(&layers));
    let loss = |&output: &f32| {
        // The rounding in `maths::logistic` would swamp such small differences, so the exact function is used.
        let error = (1.0 / (1.0 + (-output).exp()) - 0.9).abs();
        if error <= huber { error * error } else { huber * (2.0 * error - huber) }
    };
    backprop.load(&tape.runs().collect::<Vec<_>>(), || 0);
    assert!(tape.runs().len() > 1);
    backprop.backward(&layers, |input, _| input.into(), huber, &mut gradient);
    let (mut nonzero, gradient) = (0, must_cast_slice_mut::<_, f32>(&mut gradient.rows));
    for (index, &analytic) in gradient.iter().enumerate().filter(|(index, _)| index % 61 == 0 || index % 256 == 7) {
        let weight = layers.rows[index / BLOCK].0[index % BLOCK];
        let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
            layers.rows[index / BLOCK].0[index % BLOCK] = weight + step;
            backprop.forward(&layers, |input, _| input.into());
            backprop.outputs.iter().map(loss).sum::<f32>()
        });
        let numeric = (above - below) / (2.0 * STEP);
        assert!((analytic - numeric).abs() <= 0.02 * analytic.abs() + 5e-4, "weight {index}: {analytic} and {numeric}");
        nonzero += usize::from(analytic.abs() > 5e-3);
    }
    assert!(nonzero > 100, "{nonzero}");
}

#[test]
fn the_gradient_matches_finite_differences() {
    // The errors are near 0.4, so one loss is squared and the other straight.
    check_against_finite_differences(1.0);
    check_against_finite_differences(0.3);
}

fn check_against_inference<G: Features + Notation>() {
    let mut random = Random::new(2);
    let network = Layers::random(Shape::of::<G>(), 3, &mut random).quantised(G::SCALE, vec![WDL_MODEL; G::BUCKETS]);
    let layers = Layers::from(&network);
    assert_eq!(layers.quantised(G::SCALE, vec![WDL_MODEL; G::BUCKETS]), network);
    let mut evaluator = Accumulators::<G>::new(network.into());
    for _ in 0..5 {
        let (positions, tape) = random_game::<G>(200, &mut random);
        let outputs = outputs(&layers, &tape);
        assert_eq!(outputs.len(), positions.len());
        assert_eq!(outputs, self::outputs(&layers.widened(4, &mut random), &tape));
        for (position, output) in positions.iter().zip(outputs) {
            evaluator.reset();
            assert!((evaluator.evaluate(position).0 as f32 - output * G::SCALE as f32).abs() < 1.5);
        }
    }
}

#[test]
fn runs_give_the_scores_of_integer_inference_and_widening_keeps_them() {
    check_against_inference::<Chess>();
    check_against_inference::<Othello>();
    check_against_inference::<Draughts>();
}

#[test]
fn an_image_has_the_inputs_of_the_game_played_in_that_image() {
    let inputs = |moves: &str, image| {
        let play = |position: Othello, word| position.after(position.parse_move(word, Default::default()).unwrap());
        let mut inputs = Vec::new();
        let position = moves.split(' ').fold(Othello::start(0), play);
        position.each_input(Player::First, |input| inputs.push(Othello::image(input, image)));
        inputs.sort_unstable();
        inputs
    };
    let images: Vec<_> = (0..Othello::SYMMETRIES).map(|image| inputs("f5 d6 c3", image)).collect();
    for moves in ["f5 d6 c3", "e6 f4 c3", "c4 e3 f6", "d3 c5 f6"] {
        assert_eq!(images.iter().filter(|&image| *image == inputs(moves, 0)).count(), 1);
    }
}

#[test]
fn calibration_recovers_the_odds_that_made_each_buckets_results() {
    let truths = [WdlModel { even: 300.0, spread: 60.0 }, WdlModel { even: 150.0, spread: 90.0 }];
    let mut random = Random::new(3);
    let mut draw = |bucket: usize| {
        let (truth, score, luck) = (truths[bucket], 1200.0 * random.fraction() - 600.0, random.fraction());
        let sign = i32::from(luck < truth.win_chance(score)) - i32::from(1.0 - luck < truth.win_chance(-score));
        let mut label = Label::new(&Chess::start(0), 0.5, 0.5, Some(sign));
        label.bucket = bucket as u8;
        (label, score / 200.0)
    };
    let outputs: Vec<_> = (0..30_000).map(|number| draw(number % 2)).collect();
    let found = calibrate::wdl_by_bucket(&outputs, 200, 3);
    for (found, truth) in found.iter().zip(truths) {
        assert!((found.even - truth.even).abs() < 8.0 && (found.spread - truth.spread).abs() < 8.0, "{found:?}");
    }
    assert!((170.0..280.0).contains(&found[2].even), "an empty bucket takes the model of all: {found:?}");
}

#[test]
fn a_gradient_for_one_input_reaches_only_its_copies_in_the_other_king_buckets() {
    let mut layers = Layers::zeroed(Shape::of::<Chess>(), 2);
    let (slab, outputs) = (layers::slab_rows(layers.shape), layers::output_row(layers.shape, 3, 1));
    let (mut optimiser, mut gradient) = (Optimiser::new(&layers, DECAY), layers.zeroed_like());
    let knight_on_c3 = |bucket: usize| slab + bucket * 768 + 64 + 18;
    for row in [knight_on_c3(2), outputs] {
        gradient.rows[row].0[0] = -1.0;
    }
    optimiser.step(&mut layers, &[gradient], 1, 0.1);
    // Adam's first step is as long as its rate.
    let in_steps = |row: &Floats| (row.0[0] / 0.1).round() as i32;
    let moved: Vec<_> = layers.rows.iter().map(in_steps).enumerate().filter(|&(_, steps)| steps != 0).collect();
    let copies = [0, 1, 2, 3].map(|bucket| (knight_on_c3(bucket), if bucket == 2 { 2 } else { 1 }));
    assert_eq!(moved, [&[(outputs, 4)], &copies[..]].concat());
}

#[test]
fn with_nothing_to_learn_the_weights_settle_between_zero_and_the_start() {
    let mut layers = Layers::random(Shape::of::<Draughts>(), 1, &mut Random::new(4));
    let (start, nothing) = (layers.rows[5].0[5], layers.zeroed_like());
    let mut optimiser = Optimiser::new(&layers, Decay { to_zero: 1.0, to_start: 3.0 });
    (0..40).for_each(|_| optimiser.step(&mut layers, std::slice::from_ref(&nothing), 1, 0.1));
    assert!((layers.rows[5].0[5] - 0.75 * start).abs() < 1e-5 && start.abs() > 1e-3);
}

fn othello_training(data: &Dataset, epochs: u16) -> Training<'_> {
    let schedule = Schedule { epochs, rate: 0.004, decay: DECAY, huber: None, seed: 1 };
    Training::new(Box::new(NnueTrainer::new(&Learner::of::<Othello>(), schedule, None, None)), data, schedule)
}

#[test]
fn a_version_1_checkpoint_opens_whole_and_only_for_its_own_run() {
    let bytes = std::fs::read(format!("{DATA}version-1.checkpoint")).unwrap();
    let labelling = Labelling { look_ahead: 8.0, result_weight: 0.0, max_lead: None, for_patterns: false };
    let mut data = Dataset::new::<Othello>(labelling, 1 << 20);
    data.add(format!("{DATA}version-1.games").as_ref(), u64::MAX).unwrap();
    let mut training = othello_training(&data, 2);
    assert!(othello_training(&data, 3).restore(&bytes).unwrap_err().to_string().contains("other flags"));
    for at in (0..50).chain((50..bytes.len()).step_by(9973)) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        assert!(training.restore(&flipped).is_err() && training.restore(&bytes[..at]).is_err());
    }
    let untrained = training.weights().unwrap();
    training.restore(&bytes).unwrap();
    assert_eq!(training.fraction_done(), 1.0);
    assert!(training.checkpoint() == Some(bytes) && training.weights().unwrap() != untrained);
}
