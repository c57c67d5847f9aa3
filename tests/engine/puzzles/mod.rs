//! One-player search, against brute force and through the protocol.

mod anagram;
mod lightup;
mod maze;

use std::collections::BTreeSet;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

use crate::driver::{Engine, Info, Transcript, run, tool};

const MOST_LINES: usize = 500;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn play(game: &str, script: &str) -> Transcript {
    run(&format!("setoption name Game value {game}\n{script}"))
}

/// The lines of the last report, each of which must count its own moves.
#[track_caller]
fn solutions(output: &Transcript) -> Vec<Vec<&str>> {
    let mut lines = Vec::new();
    for info in
        output.0.iter().filter(|line| line.contains(" score mate ") && line.contains(" pv ")).map(|line| Info(line))
    {
        lines.truncate(info.number("multipv") as usize - 1);
        assert_eq!(info.score(), format!("mate {}", info.words("pv").len()));
        lines.push(info.words("pv"));
    }
    lines
}

/// Checks that both algorithms list the `expected` solutions, as `normal` writes them, and no others.
#[track_caller]
fn finds_exactly(game: &str, script: &str, expected: &BTreeSet<String>, normal: fn(Vec<&str>) -> String) {
    for algorithm in ["dfs", "bfs"] {
        let options = format!("setoption name MultiPV value {MOST_LINES}\nsetoption name Algorithm value {algorithm}");
        let output = play(game, &format!("{options}\n{script}"));
        let found: Vec<_> = solutions(&output).into_iter().map(normal).collect();
        let distinct: BTreeSet<_> = found.iter().cloned().collect();
        assert_eq!(output.errors(), [""; 0], "{script}");
        assert_eq!([found.len(), distinct.len()], [expected.len().min(MOST_LINES); 2], "{algorithm}: {script}");
        assert!(distinct.is_subset(expected), "{algorithm}: {script}");
        assert_eq!(output.after("info string proven"), [if expected.is_empty() { "loss" } else { "win" }]);
        assert_eq!(output.best_moves() == ["(none)"], expected.is_empty());
    }
}

fn open_maze(side: usize) -> String {
    let rows = vec![".".repeat(side); side].join("/");
    format!("S{}G", &rows[1..rows.len() - 1])
}

#[test]
fn queries_follow_a_puzzle_to_its_end() {
    let queries = "query p1turn\nquery moves\nquery result\nquery fen";
    let output = play(
        "maze",
        &format!("position fen s./.g moves E\n{queries}\nposition fen S./.G moves e s\n{queries}\ngo solve"),
    );
    assert_eq!(output.after("response"), ["true", "s w", "none", ".S/.G", "true", "", "p1win", "../.*"]);
    assert_eq!((output.last_info().0, output.best_moves()), ("info depth 0 score mate 0", vec!["(none)"]));
    assert_eq!(play("maze", "position fen S#G\nquery result").after("response"), ["p2win"]);
}

#[test]
fn a_bad_position_names_its_fault() {
    for (game, text, cause) in [
        ("maze", "S../.G", "row 2 has 2 cells"),
        ("maze", "S.x.G", "'x'"),
        ("maze", "S.S.G", "2 starts"),
        ("maze", "S..", "a goal"),
        ("maze", "S#G moves e", "illegal move 'e'"),
        ("maze", "SG. moves e e", "after the end"),
        ("lightup", "3x3:d4e", "9 cells, but 10"),
        ("lightup", "3x3:d5d", "'5'"),
        ("lightup", "0x3:", "'0'"),
        ("lightup", "3x3:i moves 0,0 2,0", "illegal move '2,0'"),
        ("lightup", "https://puzz.link/p?nurikabe/3/3/o", "akari"),
        ("anagram", "... tac", "the down clues"),
        ("anagram", "... tacs -", "3 cells, but its clue is 'tacs'"),
        ("anagram", "../.. ab ab,ab", "2 across slots, but 1"),
        ("anagram", "..#. ab -", "3,0 is in no slot"),
    ] {
        let output = play(game, &format!("position fen {text}\ngo solve"));
        assert!(output.errors()[0].contains(cause), "{text}: {output:?}");
        assert_eq!(output.best_moves(), ["(none)"]);
    }
}

#[test]
fn a_search_cut_short_proves_nothing_but_still_moves() {
    for limit in ["nodes 50", "depth 5", "mate 5"] {
        let output = play("maze", &format!("position fen {}\ngo {limit}", open_maze(30)));
        assert_eq!((output.after("info string proven"), output.best_moves()), (vec![], vec!["e"]), "{limit}");
        assert!(output.last_info().number("nodes") <= 50);
    }
    assert_eq!(play("maze", "position fen S....G\ngo depth 5").last_info().score(), "mate 5");
}

#[test]
fn an_infinite_search_shows_its_solution_and_waits_for_stop() {
    let mut engine = Engine::start(&["--game", "lightup"]);
    engine.send("go infinite");
    assert!(engine.expect("info depth").contains("score mate"));
    engine.expect_no("bestmove");
    engine.send("stop");
    engine.expect("info string proven win");
}

#[test]
fn a_search_that_outgrows_hash_says_so() {
    for (game, text) in [("maze", open_maze(400)), ("lightup", format!("260x260:{}", "z".repeat(2600)))] {
        let go = |hash| play(game, &format!("setoption name Hash value {hash}\nposition fen {text}\ngo solve"));
        let cramped = go(1);
        assert!(cramped.errors()[0].contains("1 MiB of Hash"));
        assert!(cramped.after("info string proven").is_empty() && cramped.best_moves() != ["(none)"]);
        assert_eq!(go(16).after("info string proven"), ["win"]);
    }
}

#[test]
fn bench_counts_the_same_nodes_every_time() {
    for game in ["maze", "lightup"] {
        let nodes = || {
            let output = String::from_utf8(tool(&["bench", "--game", game]).stdout).unwrap();
            output.lines().last().unwrap().split(' ').next().unwrap().parse::<u64>().unwrap()
        };
        assert!(nodes() > 0 && nodes() == nodes());
    }
}
