//! The specialised solvers of Othello and Connect Four, against the plain algorithms.

use crate::driver::{Engine, Info, run};

/// Plays seeded random moves that do not end the game, and returns them.
fn wander(engine: &mut Engine, start: &str, plies: usize, mut seed: u64) -> String {
    let mut moves = String::new();
    for _ in 0..plies {
        engine.send(&format!("position {start} moves {moves}\nquery moves"));
        let response = engine.expect("response");
        let mut legal: Vec<_> = response.split(' ').skip(1).collect();
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let first = (seed >> 33) as usize % legal.len();
        legal.rotate_left(first);
        let goes_on = |mv: &&str| {
            engine.send(&format!("position {start} moves {moves} {mv}\nquery gameover"));
            engine.expect("response") == "response false"
        };
        let Some(mv) = legal.into_iter().find(goes_on) else { break };
        moves = format!("{moves} {mv}");
    }
    format!("position {start} moves {moves}")
}

/// The exact score of every move.
fn scores(engine: &mut Engine, position: &str, algorithm: &str, threads: u64) -> Vec<(String, String)> {
    engine.send(&format!(
        "setoption name Algorithm value {algorithm}\nsetoption name Threads value {threads}\n{position}\ngo solve"
    ));
    engine.expect("info string proven");
    let count = engine.seen.last_info().number("multipv") as usize;
    let lines = engine.seen.0.iter().rev().filter(|line| line.contains(" pv ")).take(count);
    let mut scores: Vec<_> = lines.map(|line| (Info(line).words("pv")[0].into(), Info(line).score())).collect();
    scores.sort();
    scores
}

#[test]
fn the_solvers_agree_with_alpha_beta_on_every_move() {
    for (game, start, plies, rounds) in [
        ("othello", "startpos", 47, 8),
        ("connect4", "startpos", 24, 60),
        ("connect4", "fen 5/5/5/5", 3, 10),
        ("connect4", "fen 6/6/6/6/6", 12, 40),
        ("connect4", "fen 9/9/9/9", 19, 20),
    ] {
        let mut engine = Engine::start(&["--game", game]);
        engine
            .send("setoption name MultiPV value 99\nsetoption name Aids value hash,sort\nsetoption name Hash value 8");
        for seed in 0..rounds {
            let position = wander(&mut engine, start, plies, seed);
            assert_eq!(
                scores(&mut engine, &position, "auto", 1 + seed % 2),
                scores(&mut engine, &position, "alphabeta", 1),
                "{position}"
            );
        }
    }
}

#[test]
fn the_selective_ladder_leaves_nothing_false_for_the_exact_search() {
    let mut engine = Engine::start(&["--game", "othello"]);
    for seed in 0..4 {
        let position = wander(&mut engine, "startpos", 42, seed);
        // With several lines there is no ladder.
        let [laddered, plain] = [(1, 1 + seed % 2), (2, 1)].map(|(lines, threads)| {
            engine.send(&format!("ucinewgame\nsetoption name MultiPV value {lines}"));
            let scores = scores(&mut engine, &position, "auto", threads);
            scores.iter().map(|(_, score)| score[3..].parse::<i32>().unwrap()).max()
        });
        assert_eq!(laddered, plain, "{position}");
    }
}

#[test]
fn ffo_1_is_solved_on_request_and_under_a_clock() {
    let position = "position fen --XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";
    for limits in ["solve", "wtime 6000000 btime 6000000"] {
        let transcript = run(&format!("setoption name Game value othello\n{position}\ngo {limits}"));
        assert_eq!((transcript.best_moves(), transcript.last_info().score()), (vec!["g8"], "cp 1800".into()));
    }
}

#[test]
fn small_connect_four_boards_have_their_known_results() {
    for (board, result) in
        [("4/4/4/4", "draw"), ("6/6/6/6", "loss"), ("5/5/5/5/5", "draw"), ("3/3", "draw"), ("1", "draw")]
    {
        let transcript = run(&format!("setoption name Game value connect4\nposition fen {board}\ngo solve"));
        assert_eq!(transcript.after("info string proven"), [result], "{board}");
    }
}

#[test]
fn a_forced_pass_may_be_played_or_left_out() {
    let ask = |moves: &str, question: &str| {
        run(&format!("setoption name Game value othello\nposition startpos moves {moves}\n{question}"))
    };
    assert_eq!(ask("f5f6d3g5h5h4g7h6", "go depth 4").best_moves(), ["pass"]);
    assert_eq!(ask("f5f6d3g5h5h4g7h6c5", "query fen"), ask("F5 F6 D3 G5 H5 H4 G7 H6 PASS C5", "query fen"));
    let blocked = run(&format!("setoption name Game value othello\nposition fen XX{}O O\ngo depth 3", "-".repeat(61)));
    assert_eq!(blocked.0, ["info depth 0 score cp -6200", "bestmove (none)"]);
}
