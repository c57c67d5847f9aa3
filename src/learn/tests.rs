use super::calibrate;
use super::dataset::{self, Example};
use super::families::Families;
use super::layers::{Activations, Layers};
use super::records::{self, Record};
use crate::games::chess::Chess;
use crate::games::othello::Othello;
use crate::model::{Evaluator, Features, Game, Notation, Outcome, Random, Score};
use crate::network::{Accumulators, Network, Odds, Shape};

/// Files as release 0.1.0 wrote them. They are never regenerated.
const GAMES_VERSION_1: &[u8] = include_bytes!("../../tests/data/version-1.games");
const NETWORK_VERSION_1: &[u8] = include_bytes!("../../tests/data/version-1.net");

fn example<G: Features>(position: &G) -> Example<G> {
    let (sample, mover, bucket) = (position.sample(), position.mover(), position.bucket() as u8);
    Example { sample, score: 0.0, result: 0.0, mover, bucket, sign: 0 }
}

fn after_random_moves<G: Notation>(plies: usize, random: &mut Random) -> G {
    (0..plies).fold(G::start(0), |position, _| position.after(random.pick(&position.moves()).unwrap()))
}

#[test]
fn the_gradient_matches_finite_differences() {
    const STEP: f32 = 0.01;
    let mut random = Random::new(1);
    let example = example(&after_random_moves::<Chess>(15, &mut random));
    let mut layers = Layers::random(Shape::of::<Chess>(), 2, &mut random);
    let (mut gradient, mut scratch, mut state) = (layers.zeroed_like(), layers.zeroed_like(), Activations::default());
    layers.backward(&example, 0, 0.9, &mut state, &mut gradient);
    let mut nonzero = 0;
    for index in (0..layers.values_mut().len()).rev().filter(|index| index % 7 == 0 || index % 64 == 7) {
        let weight = layers.values_mut()[index];
        let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
            layers.values_mut()[index] = weight + step;
            layers.backward(&example, 0, 0.9, &mut state, &mut scratch)
        });
        let (analytic, numeric) = (gradient.values_mut()[index], (above - below) / (2.0 * STEP));
        assert!((analytic - numeric).abs() <= 0.02 * analytic.abs() + 8e-5, "weight {index}: {analytic} and {numeric}");
        nonzero += usize::from(analytic.abs() > 1e-3);
    }
    assert!(nonzero > 300);
}

#[test]
fn integer_inference_matches_the_trainers() {
    let mut random = Random::new(2);
    let odds = Odds { even: 1.0, spread: 1.0 };
    let network = Layers::random(Shape::of::<Othello>(), 3, &mut random).quantised(Othello::SCALE, odds);
    let layers = Layers::from(&network);
    assert_eq!(layers.quantised(Othello::SCALE, odds), network);
    let mut evaluator = Accumulators::new(network.into());
    for plies in 0..40 {
        let position = after_random_moves::<Othello>(plies, &mut random);
        evaluator.reset();
        let expected = layers.forward(&example(&position), 0, &mut Activations::default()) * Othello::SCALE as f32;
        assert!((evaluator.evaluate(&position).0 as f32 - expected).abs() < 1.5);
    }
}

#[test]
fn calibration_recovers_the_odds_that_made_the_results() {
    let (truth, mut random) = (Odds { even: 150.0, spread: 90.0 }, Random::new(3));
    let mut draw = || {
        let (score, luck) = (1200.0 * random.fraction() - 600.0, random.fraction());
        (score, i8::from(luck < truth.of_winning(score)) - i8::from(1.0 - luck < truth.of_winning(-score)))
    };
    let found = calibrate::odds(&(0..20_000).map(|_| draw()).collect::<Vec<_>>(), 200.0);
    assert!((found.even - truth.even).abs() < 8.0 && (found.spread - truth.spread).abs() < 8.0, "{found:?}");
}

fn read(bytes: &[u8]) -> (Vec<Record>, usize) {
    let mut games = Vec::new();
    let skipped = records::read(bytes, "othello", |game| games.push(game)).unwrap();
    (games, skipped)
}

#[test]
fn version_1_files_open_whole() {
    let (games, skipped) = read(GAMES_VERSION_1);
    assert_eq!((games.len(), skipped), (3, 0));
    for game in games {
        let codes = game.opening.iter().chain(game.moves.iter().map(|(code, _)| code));
        let end = codes.fold(Othello::start(0), |position, &code| position.after(position.decode(code).unwrap()));
        let for_black = if end.mover() == Othello::start(0).mover() { game.outcome } else { -game.outcome };
        assert!(matches!(game.outcome, Outcome::Margin(_)) && end.outcome() == Some(for_black));
    }
    let network = Network::from_bytes(NETWORK_VERSION_1, Shape::of::<Othello>()).unwrap();
    assert_eq!(Accumulators::new(network.into()).evaluate(&Othello::start(0)), Score(56));
}

#[test]
fn a_torn_file_keeps_its_whole_games_and_those_appended_later() {
    let (whole, _) = read(GAMES_VERSION_1);
    for length in 28..GAMES_VERSION_1.len() {
        let (kept, _) = read(&GAMES_VERSION_1[..length]);
        assert!(kept.len() < whole.len() && whole.starts_with(&kept));
        assert_eq!(read(&[&GAMES_VERSION_1[..length], GAMES_VERSION_1].concat()).0, [kept, whole.clone()].concat());
    }
}

#[test]
fn no_cut_or_flipped_network_is_accepted() {
    for at in (0..60).chain((60..NETWORK_VERSION_1.len()).step_by(97)) {
        let mut flipped = NETWORK_VERSION_1.to_vec();
        flipped[at] ^= 0x10;
        assert!(Network::from_bytes(&flipped, Shape::of::<Othello>()).is_err());
        assert!(Network::from_bytes(&NETWORK_VERSION_1[..at], Shape::of::<Othello>()).is_err());
    }
}

#[test]
fn later_scores_are_blended_in_from_each_movers_side() {
    let blended = |look_ahead| {
        let mut chances = [0.5, 0.25, 0.75];
        dataset::blend(&mut chances, 1.0, look_ahead);
        chances
    };
    assert_eq!(blended(0.0), [0.5, 0.25, 0.75]);
    assert_eq!(blended(1.0), [0.65625, 0.1875, 0.875]);
}

#[test]
fn a_lesson_about_one_input_reaches_its_kin_alone() {
    let [knight_on_c3, on_c4, on_h8, bishop_on_c3] = [64 + 18, 64 + 26, 64 + 63, 128 + 18];
    let (mut families, mut gradient, mut weights) = (Families::new::<Chess>(1, 0.0), [0.0; 768], [0.0; 768]);
    gradient[knight_on_c3] = -1.0;
    families.step(&gradient, 1, 0.1);
    families.add_to(&mut weights, 1.0);
    assert!(weights[knight_on_c3] > weights[on_c4] && weights[on_c4] > weights[on_h8] && weights[on_h8] > 0.05);
    assert!(weights[bishop_on_c3].abs() < 1e-4);
}
