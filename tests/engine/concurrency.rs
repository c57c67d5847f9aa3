//! The order of replies, and what `stop`, `ponderhit`, `quit` and the end of input do to searches.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::driver::{Engine, command, run};

/// Searches that would not end by themselves for a very long time.
const ENDLESS: [&str; 8] = [
    "go",
    "go infinite",
    "go ponder wtime 1000 btime 1000",
    "go depth 200",
    "go solve",
    "go mate 60",
    "go movetime 99999999999999999999",
    "setoption name Threads value 8\ngo nodes 9999999999999",
];

#[test]
fn stop_ends_a_search_whether_it_comes_with_the_go_or_later() {
    for go in ENDLESS {
        let mut engine = Engine::start(&[]);
        engine.send(&format!("{go}\nstop"));
        engine.expect("bestmove");
        assert!(!engine.seen.last_info().words("pv").is_empty());
        engine.send(go);
        engine.expect("info depth");
        engine.send("isready");
        engine.expect("readyok");
        engine.send("stop");
        assert_eq!(engine.finish().best_moves().len(), 2, "{go}");
    }
}

#[test]
fn stop_ends_every_earlier_search_and_no_later_one() {
    let mut engine = Engine::start(&[]);
    engine.send(
        "go infinite\ngo depth 200\ngo perft 20\ngo solve\nstop\nstop\nposition startpos moves e2e4\ngo infinite",
    );
    (0..3).for_each(|_| drop(engine.expect("bestmove")));
    engine.expect_no("bestmove");
    let transcript = engine.finish();
    assert_eq!(transcript.best_moves().len(), 4);
    assert!(transcript.best_moves()[3].contains(['7', '8']) && transcript.after("Nodes searched").is_empty());
}

#[test]
fn an_answer_is_held_back_until_stop_or_ponderhit() {
    for (go, release) in [
        ("go infinite", "stop"),
        ("go infinite depth 1", "stop"),
        ("go movetime 1 ponder", "ponderhit"),
        ("go ponder nodes 1", "ponderhit"),
    ] {
        for (fen, best) in
            [("6k1/5ppp/8/8/8/8/8/R3K3 w", "bestmove a1a8"), ("R5k1/5ppp/8/8/8/8/8/4K3 b", "bestmove (none)")]
        {
            let mut engine = Engine::start(&[]);
            engine.send(&format!("position fen {fen}\n{go}"));
            engine.expect_no("bestmove");
            engine.send(release);
            assert_eq!(engine.expect("bestmove"), best);
        }
    }
}

#[test]
fn ponderhit_reaches_a_search_that_is_still_queued() {
    let mut engine = Engine::start(&[]);
    engine.send("go infinite\nstop\ngo ponder wtime 100 btime 100\nponderhit");
    engine.expect("bestmove");
    assert!(engine.expect("bestmove").contains(['1', '2']));
}

#[test]
fn other_commands_wait_their_turn() {
    let transcript = run("go depth 9\nsetoption name Game value nim\nquery fen\ngo depth 3\ngo infinite\nquery moves");
    let order: Vec<_> = transcript.0.iter().filter(|line| !line.starts_with("info")).map(|line| &line[..8]).collect();
    assert_eq!(order, ["bestmove", "response", "bestmove", "bestmove", "response"]);
    assert_eq!(transcript.after("response"), ["21 x", "1 2 3"]);
    assert!(!transcript.after("info depth 9 ").is_empty());
}

#[test]
fn quit_pays_what_is_owed_and_reads_no_further() {
    let mut engine = Engine::start(&[]);
    engine.send("go depth 200\ngo infinite\nquery p1turn\nquit\ngo depth 1");
    let transcript = engine.exit();
    assert_eq!((transcript.best_moves().len(), transcript.after("response")), (2, vec!["true"]));
}

#[test]
fn any_clock_gets_a_move() {
    let clocks = [
        "wtime 0 btime 0",
        "wtime -5 winc -5",
        "btime 50",
        "wtime 1 btime -9000",
        "wtime 60 winc 999999999",
        "wtime 50 movestogo 0",
        "p1time 50 movestogo 1",
        "movetime 0",
        "nodes 0",
        "depth 0",
    ];
    let transcript = run(&clocks.map(|clock| format!("go {clock}\n")).concat());
    assert_eq!(transcript.best_moves().iter().filter(|mv| mv.len() == 4).count(), clocks.len());
    assert!(transcript.errors().is_empty());
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    let mut child = command(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"setoption name Threads value 2\ngo infinite\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_debug_log_holds_every_line_and_stays_off_stdout() {
    let mut child = command(&[])
        .env("RUST_LOG", "debug")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"isready\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.stdout == b"readyok\n" && log.contains("< isready") && log.contains("> readyok"));
}
