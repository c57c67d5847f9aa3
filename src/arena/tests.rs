//! The arena as the rest of the crate uses it, and the records that it writes.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::runner::GameRunner;
use super::*;
use crate::built_in;
use crate::engine::{GameId, Limits, Position};
use crate::model::Outcome;
use crate::records::{GameRecord, GameResult, RecordedMove, Termination};

fn engine(nodes: u64) -> EngineSpec {
    let limits = MoveLimits { fixed: Limits { nodes: Some(nodes), ..Limits::default() }, ..MoveLimits::default() };
    let options = vec![("Hash".into(), "1".into())];
    EngineSpec { name: format!("n{nodes}"), launch: Launch::InProcess, options, limits, ponders: false }
}

fn setup(games: u64, concurrency: usize) -> Tournament {
    let (engines, openings) = (vec![engine(400), engine(100)], Openings::random(3));
    let (game, games, schedule) = (built_in::game("connect4"), Some(games), Schedule::round_robin(2));
    Tournament { game, engines, schedule, openings, games, sprt: None, concurrency, adjudicates: true }
}

fn play(setup: &Tournament, earlier: Totals) -> Totals {
    let mut standings = Standings::of_match(earlier);
    setup.play(&mut standings, &AtomicBool::new(false), |_, _| ()).unwrap();
    standings.totals.remove(0)
}

#[test]
fn a_resumed_match_ends_as_an_unbroken_one_on_any_number_of_runners() {
    let whole = play(&setup(12, 1), Totals::default());
    assert_eq!((whole.games(), whole.pairs(), whole.next_opening), (12, 6, 6));
    assert_eq!(play(&setup(12, 3), play(&setup(4, 2), Totals::default())), whole);
    assert_eq!(play(&setup(12, 2), whole.clone()), whole);
}

#[test]
fn a_stopped_match_keeps_the_games_that_it_reported() {
    let (stop, mut reported, mut standings) = (AtomicBool::new(false), 0, Standings::of_match(Totals::default()));
    let played = setup(u64::MAX, 2).play(&mut standings, &stop, |_, _| {
        reported += 1;
        stop.store(reported >= 3, Relaxed);
    });
    assert!(played.is_ok() && reported >= 3 && standings.totals[0].games() == reported);
}

#[test]
fn options_change_between_pairs() {
    let (stop, game) = (AtomicBool::new(false), built_in::game("connect4"));
    let mut runner = GameRunner::new(game, [&engine(300); 2], false, &stop);
    let opening = Openings::random(1).get(game, 0).unwrap();
    let moves = |game: FinishedGame| game.record.moves.into_iter().map(|mv| mv.text).collect::<Vec<_>>();
    let [one, other] = runner.play_pair(&opening, 0).unwrap().map(moves);
    assert_eq!(one, other);
    runner.set_option(1, "Algorithm", "mcts").unwrap();
    assert_ne!(runner.play_pair(&opening, 1).unwrap().map(moves), [one, other]);
    assert!(runner.set_option(0, "Hash", "none").unwrap_err().to_string().starts_with("engine n300: Hash"));
}

#[test]
fn random_openings_repeat_by_seed_and_index_and_otherwise_differ() {
    let get = |(seed, index)| Openings::random(seed).get(built_in::game("othello"), index).unwrap().moves;
    let keys = [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (1, 1)];
    assert_eq!(HashSet::from(keys.map(get)).len(), keys.len() - 1);
}

/// A game lost on time by a second player with an awkward name. Its second move has a variation.
fn written(game: GameId, start: Option<&str>, [first, second, instead, third]: [&str; 4]) -> String {
    let (comment, variations) = (Some("a}\n]b".into()), vec![vec![RecordedMove::new(instead)]]);
    let second = RecordedMove { comment, variations, ..RecordedMove::new(second) };
    let record = GameRecord {
        players: ["A".into(), "\"B\\];)\n".into()],
        start: start.map(Into::into),
        moves: vec![RecordedMove::new(first), second, RecordedMove::new(third)],
        result: Some(GameResult {
            outcome: Outcome::Win,
            lead: None,
            termination: Termination::Time,
            reason: "late".into(),
        }),
        ..GameRecord::default()
    };
    Position::usual(game).unwrap().write(&record).unwrap()
}

#[test]
fn pgn_and_pdn_number_their_moves_and_keep_outside_text_as_text() {
    let fen = "r3k3/8/8/8/8/8/8/4K2R b Kq - 0 7";
    let pgn = written(built_in::game("chess"), Some(fen), ["e8c8", "e1g1", "h1h8", "d8f8"]);
    let tags = format!("[Black \"\\\"B\\\\];) \"]\n[Result \"1-0\"]\n[SetUp \"1\"]\n[FEN \"{fen}\"]\n");
    let moves = "\n\n7... O-O-O 8. O-O {a)\n]b} ( 8. Rh8 ) 8... Rf8 {late} 1-0\n\n";
    assert!(pgn.contains(&tags) && pgn.ends_with(moves), "{pgn}");

    let pdn = written(built_in::game("draughts"), None, ["32-28", "19-23", "18-23", "28x19x23"]);
    let moves = "\n\n1. 32-28 19-23 {a)\n]b} ( 1... 18-23 ) 2. 28x19 {late} *\n\n";
    assert!(pdn.contains("[Result \"2-0\"]\n[GameType \"20\"]\n[Term") && pdn.ends_with(moves), "{pdn}");
}

#[test]
fn sgf_ggf_and_plain_lines_keep_outside_text_as_text() {
    assert_eq!(
        written(built_in::game("go"), Some("x4/5/5/5/4x o 0.5"), ["b1", "c3", "d3", "pass"]),
        "(;FF[4]CA[UTF-8]AP[Secateur:0.1.0]GM[1]SZ[5]KM[0.5]RU[Chinese]AB[ee][aa]PL[W]PB[A]PW[\"B\\\\\\];) ]RE[B+T]GC[late]\n\
         ;W[be](\n;B[cc]C[a}\n\\]b]\n;W[])(\n;B[dc]))\n"
    );
    assert_eq!(
        written(built_in::game("othello"), None, ["f5", "d6", "f6", "c3"]),
        "(;GM[Othello]PB[A]PW[\"B/),) ]RE[+64.000:t]TY[8]\
         BO[8 ---------------------------O*------*O--------------------------- *]B[F5]W[D6]CO[a} )b]B[C3];)\n"
    );
    assert_eq!(
        written(built_in::game("nim"), Some("9 x"), ["1", "2", "3", "1"]),
        "9 x moves 1 2 1\n# A - \"B\\];) : 1-0, late\n# ply 2, 2: a} ]b\n# ply 2, instead of 2: 3\n"
    );
}
