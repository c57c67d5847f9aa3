use std::ops::ControlFlow;

use super::data::labelling::blend;
use super::data::tape::{Label, Tape};
use super::data::{Dataset, Labelling};
use super::selfplay::file::{self, FileError, Reader, ScoredGame};
use super::selfplay::{OpeningBook, Output, SelfPlay};
use super::training::{Decay, Schedule, Training};
use super::{Learner, nnue};
use crate::games::chess::Chess;
use crate::games::draughts::Draughts;
use crate::games::othello::Othello;
use crate::model::patterns::Symmetry;
use crate::model::{Evaluator, Features, Game, Notation, Outcome, Random, Score, Tactics};
use crate::network::{Accumulators, BLOCK, Block, FromWeights, Kind, Network, Shape};

/// Files as release 0.1.0 wrote them. They are never regenerated.
const GAMES_VERSION_1: &[u8] = include_bytes!("../../tests/data/version-1.games");
const NETWORK_VERSION_1: &[u8] = include_bytes!("../../tests/data/version-1.net");

const STANDSTILL: Schedule =
    Schedule { epochs: 1, rate: 0.0, decay: Decay { to_zero: 0.0, to_start: 0.0 }, huber: None, seed: 1 };

fn try_read(bytes: &[u8]) -> Result<(Vec<ScoredGame>, usize), FileError> {
    let (mut reader, mut games) = (Reader::new(bytes, "othello"), Vec::new());
    while let Some(chunk) = reader.next_chunk()? {
        games.extend(file::games_in(&chunk).flatten());
    }
    Ok((games, reader.torn_bytes))
}

fn read(bytes: &[u8]) -> (Vec<ScoredGame>, usize) {
    try_read(bytes).unwrap()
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
fn a_version_2_network_opens_whole() {
    let bytes = include_bytes!("../../tests/data/version-2.net");
    let network = Network::from_bytes(bytes, Shape::of::<Draughts>()).unwrap();
    assert!(network.to_bytes() == bytes && network.wdl[0] != network.wdl[3]);
}

#[test]
fn a_chess_network_without_king_buckets_uses_its_inputs_in_each() {
    let shape = Shape::of::<Chess>();
    let rows = (0..=768).map(|row| Block([row; BLOCK])).collect();
    let blank = nnue::blank(&Learner::of::<Chess>());
    let plain = Network { shape: Shape { inputs: 768, king_buckets: 1, ..shape }, hidden: rows, ..blank };
    let loaded = Network::from_bytes(&plain.to_bytes(), shape).unwrap();
    let rows: Vec<_> = loaded.hidden.iter().map(|row| row.0[0]).collect();
    assert_eq!(rows, (0..4).flat_map(|_| 0..768).chain([768]).collect::<Vec<_>>());
    assert_eq!(loaded.output, plain.output);
}

#[test]
fn a_torn_file_keeps_its_whole_games_and_those_appended_later() {
    let (whole, _) = read(GAMES_VERSION_1);
    for length in 0..GAMES_VERSION_1.len() {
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
        blend(&mut chances, 1.0, look_ahead);
        chances
    };
    assert_eq!(blended(0.0), [0.5, 0.25, 0.75]);
    assert_eq!(blended(1.0), [0.65625, 0.1875, 0.875]);
}

#[test]
fn damage_anywhere_in_a_long_file_costs_one_game_at_most() {
    let mut random = Random::new(1);
    let long = [GAMES_VERSION_1, &GAMES_VERSION_1[28..].repeat(399)].concat();
    assert_eq!((read(&long).0.len(), read(&long).1), (1200, 0));
    for _ in 0..30 {
        let mut damaged = long.clone();
        damaged[28 + random.below(long.len() - 28)] ^= 1 << random.below(8);
        assert_eq!(read(&damaged).0.len(), 1199);
    }
    let mut newer = long.clone();
    newer.extend(b"SECATPLY\x02\0\0\0othello\0\0\0\0\0\0\0\0\0");
    assert!(matches!(try_read(&newer), Err(FileError::Version(2))));
    assert!(matches!(try_read(&long[28..]), Err(FileError::Foreign)));
}

const LABELLING: Labelling = Labelling { look_ahead: 8.0, result_weight: 0.0, max_lead: None, for_patterns: false };

fn play_draughts(path: &std::path::Path, games: u64, max_lead: Option<i32>) -> Output {
    let (weights, book) = (None, &OpeningBook::default());
    let selfplay = SelfPlay { weights, book, seed: 1, nodes: 1, max_lead, plies: None, hash: 1, threads: 2 };
    let mut output = Output::open::<Draughts>(path).unwrap();
    selfplay.run::<Draughts>(&mut output, games, &mut |_| ControlFlow::Continue(())).unwrap();
    output
}

fn draughts_data(path: &std::path::Path, labelling: Labelling, memory: usize) -> Dataset {
    let mut data = Dataset::new::<Draughts>(labelling, memory);
    data.add(path, u64::MAX).unwrap();
    data
}

#[test]
fn a_game_that_was_lost_from_the_file_does_not_make_another_repeat() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    play_draughts(&path, 20, None);
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[40] ^= 1;
    std::fs::write(&path, &bytes).unwrap();
    assert_eq!(play_draughts(&path, 5, None).games, 24);
    assert_eq!(draughts_data(&path, LABELLING, 1 << 20).census.duplicates, 0);
    std::fs::write(&path, bytes.repeat(2)).unwrap();
    assert_eq!(Output::open::<Draughts>(&path).unwrap().duplicates, 19);
    assert_eq!(draughts_data(&path, LABELLING, 1 << 20).census.duplicates, 19);
}

#[test]
fn lopsided_openings_are_not_played_or_not_learned_from() {
    let folder = tempfile::tempdir().unwrap();
    let lopsided = [None, Some(40)].map(|max_lead| {
        let path = folder.path().join(format!("{max_lead:?}"));
        play_draughts(&path, 30, max_lead);
        draughts_data(&path, Labelling { max_lead: Some(40), ..LABELLING }, 1 << 20).census.lopsided
    });
    assert!(lopsided[0] > 5 && lopsided[1] == 0, "{lopsided:?}");
}

#[test]
fn a_short_game_ends_in_its_last_score_and_gives_the_odds_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let (weights, book) = (None, &OpeningBook::default());
    let selfplay = SelfPlay { weights, book, seed: 1, nodes: 1, max_lead: None, plies: Some(5), hash: 1, threads: 1 };
    selfplay.run::<Chess>(&mut Output::open::<Chess>(&path).unwrap(), 200, &mut |_| ControlFlow::Continue(())).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let (short, finished): (Vec<_>, Vec<_>) = file::games_in::<file::ScoredGame>(&bytes)
        .flatten()
        .partition(|game| matches!(game.outcome, Outcome::Margin(_)));
    assert!((2..20).contains(&finished.len()) && finished.iter().any(|game| game.moves.len() > 20));
    assert!(short.iter().all(|game| game.moves.len() <= 5));
    for game in short.iter().filter(|game| game.moves.len() == 5) {
        let for_white = if game.opening.len() % 2 == 0 { game.moves[4].1 } else { -game.moves[4].1 };
        assert_eq!(game.outcome, Outcome::Margin(for_white.0));
    }
    let labelled = LABELLING.label::<Chess>(&bytes);
    let without_result = labelled.training.runs().chain(labelled.held_out.runs()).filter(|run| !run.has_result());
    assert!((short.len() / 2..2 * short.len()).contains(&without_result.count()));
    assert!(labelled.training.runs().any(|run| run.has_result()));
}

#[test]
fn streaming_gives_every_run_once_and_resumes_from_any_batch() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    play_draughts(&path, 100, None);
    std::fs::write(&path, std::fs::read(&path).unwrap().repeat(6)).unwrap();
    let [resident, streamed] = [1 << 30, 400_000].map(|memory| draughts_data(&path, LABELLING, memory));
    let epoch = |data: &Dataset, seed| {
        let (mut random, mut all) = (Random::new(seed), Vec::new());
        let windows = data.deal(&mut random);
        for window in &windows {
            data.shuffled(window, &mut random, |runs| all.extend(runs.iter().map(|run| run.0.to_vec()))).unwrap();
        }
        (windows.len(), all)
    };
    let [(one, mut whole), (several, mut parts)] = [epoch(&resident, 1), epoch(&streamed, 1)];
    assert!(one == 1 && several > 1 && parts != epoch(&streamed, 2).1);
    whole.sort();
    parts.sort();
    assert!(whole == parts);

    let schedule =
        Schedule { epochs: 2, rate: 0.004, decay: Decay { to_zero: 0.2, to_start: 0.0 }, huber: None, seed: 1 };
    let trainer = || Learner::of::<Draughts>().trainer(schedule, None, None, Kind::Nnue).unwrap();
    let fresh = || Training::new(trainer(), &streamed, schedule);
    let finish = |mut training: Training, checkpoints: &mut Vec<Vec<u8>>| {
        let mut keep = |training: &mut Training| {
            checkpoints.extend(training.checkpoint());
            ControlFlow::Continue(())
        };
        training.run(&mut keep, &|_, _, _| ()).unwrap().unwrap()
    };
    let mut checkpoints = Vec::new();
    let network = finish(fresh(), &mut checkpoints);
    assert!(checkpoints.len() > 2 * several);
    for checkpoint in checkpoints {
        let mut training = fresh();
        training.restore(&checkpoint).unwrap();
        assert!(finish(training, &mut Vec::new()) == network);
    }

    std::fs::write(&path, vec![0; 1 << 20]).unwrap();
    let error = fresh().run(&mut |_| ControlFlow::Continue(()), &|_, _, _| ()).unwrap_err();
    assert!(error.to_string().contains("changed"));
}

#[test]
fn the_pattern_networks_trainer_scores_as_the_search_does_in_every_rotation() {
    let (learner, mut random) = (Learner::of::<Othello>(), Random::new(1));
    let trainer = learner.trainer(STANDSTILL, (learner.embedded)().as_ref(), None, Kind::PatternNetwork).unwrap();
    let mut evaluator = <Othello as Tactics>::Evaluator::create(None);
    for _ in 0..20 {
        let mut position = Othello::start(0);
        while let Some(mv) = random.pick(&position.moves()) {
            let (mut tape, mut sides) = (Tape::default(), (Othello::PATTERNS.unwrap().pieces)(&position));
            for turn in [Symmetry::rotation(1); 4] {
                sides = sides.map(|set| (0..64).map(|square| (set >> square & 1) << turn.of_square(square)).sum());
                tape.add_alone(Label::new(&position, 0.5, 0.5, None), sides);
            }
            let score = evaluator.evaluate(&position).0 as f32;
            for (_, output) in trainer.outputs(&tape.runs().collect::<Vec<_>>()) {
                assert!((output * Othello::SCALE as f32 - score).abs() < 1.5, "{output} for {score} in {position:?}");
            }
            position.play(mv);
        }
    }
}

#[test]
fn the_pattern_networks_trainer_scores_draughts_as_the_search_does() {
    let (learner, mut random) = (Learner::of::<Draughts>(), Random::new(1));
    let trainer = learner.trainer(STANDSTILL, (learner.embedded)().as_ref(), None, Kind::PatternNetwork).unwrap();
    let mut evaluator = <Draughts as Tactics>::Evaluator::create(None);
    for _ in 0..20 {
        let mut position = Draughts::start(0);
        while let Some(mv) = random.pick(&position.moves()).filter(|_| !position.is_drawn()) {
            let mut tape = Tape::default();
            tape.add_alone(Label::new(&position, 0.5, 0.5, None), (Draughts::PATTERNS.unwrap().pieces)(&position));
            let (_, output) = trainer.outputs(&tape.runs().collect::<Vec<_>>())[0];
            let score = evaluator.evaluate(&position).0 as f32;
            assert!((output * Draughts::SCALE as f32 - score).abs() < 1.5, "{output} for {score} in {position:?}");
            position.play(mv);
        }
    }
}
