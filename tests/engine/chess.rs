//! What chess clients rely on: the info stream, mates, draws and castling.

use crate::driver::{Engine, Info, Transcript, run, tool};

fn search(position: &str, limits: &str) -> Transcript {
    run(&format!("position {position}\ngo {limits}"))
}

#[test]
fn mates_come_with_their_whole_line() {
    for (fen, limits, score, plies) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "depth 6", "mate 1", 1),
        ("7k/8/6K1/8/8/8/8/R7 b", "depth 6", "mate -1", 2),
        ("7k/8/5K2/8/8/8/8/R7 w", "mate 2", "mate 2", 3),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", "mate 2", "mate 2", 3),
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w", "depth 14", "mate 3", 5),
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w", "solve", "mate 3", 5),
    ] {
        let transcript = search(&format!("fen {fen}"), limits);
        let line = transcript.last_info().words("pv");
        assert_eq!((transcript.last_info().score(), line.len()), (score.into(), plies), "{fen}");
        assert_eq!(
            search(&format!("fen {fen} moves {}", line.join(" ")), "depth 1").0,
            ["info depth 0 score mate 0", "bestmove (none)"]
        );
    }
}

#[test]
fn a_search_for_a_mate_that_is_not_there_ends() {
    assert!(search("startpos", "mate 2").last_info().score().starts_with("cp"));
}

#[test]
fn the_mate_solver_agrees_with_a_full_search_on_any_number_of_threads() {
    // Kings in the open have mates of several lengths, for both sides to move, and the clock cuts some of them off.
    for board in ["7k/8/8/5K2/8/8/8/R7", "6k1/8/8/4K3/8/8/8/3Q4", "8/7k/8/8/8/8/1R6/R3K3", "k7/8/2K5/8/8/8/8/2BB4"] {
        for (mover, clock) in [("w", 0), ("b", 0), ("w", 95), ("b", 95)] {
            let mate = |options: &str| {
                let script = format!("{options}\nposition fen {board} {mover} - - {clock} 80\ngo mate 4");
                let transcript = run(&script);
                let score =
                    transcript.0.iter().rfind(|line| line.contains("multipv 1 ")).map(|line| Info(line).score());
                score.filter(|score| {
                    score.strip_prefix("mate ").is_some_and(|moves| moves.parse::<i32>().unwrap().abs() <= 4)
                })
            };
            let expected = mate("setoption name MultiPV value 2");
            assert_eq!(mate(""), expected, "{board} {mover} {clock}");
            assert_eq!(mate("setoption name Threads value 3"), expected, "{board} {mover} {clock}");
        }
    }
}

#[test]
fn a_long_mate_is_proven_with_a_legal_line() {
    // Edward Lasker against George Thomas, London 1912.
    let fen = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 7 11";
    let transcript = search(&format!("fen {fen}"), "mate 7 nodes 300000");
    let line = transcript.last_info().words("pv");
    assert_eq!((transcript.last_info().score(), line[0], line.len()), ("mate 7".into(), "h5h7", 13));
    assert_eq!(search(&format!("fen {fen} moves {}", line.join(" ")), "depth 1").best_moves(), ["(none)"]);
}

#[test]
fn a_line_ends_where_the_game_is_drawn() {
    for (position, line) in [
        ("fen 7k/8/8/8/8/8/Q7/KR6 w moves a2a3 h8g7 a3a2 g7h8 a2a3 h8g7 a3a2", "g7h8"),
        ("fen 7k/6Q1/8/8/8/8/8/K7 b", "h8g7"),
        ("fen 7k/8/6K1/8/8/8/8/R7 b - - 99 80", "h8g8"),
    ] {
        let transcript = search(position, "depth 8");
        assert_eq!((transcript.last_info().score(), transcript.last_info().words("pv")), ("cp 0".into(), vec![line]));
    }
}

#[test]
fn a_claimable_draw_is_reported_but_play_goes_on() {
    let repeated = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(5000));
    for position in [&repeated, "fen 4k3/8/8/8/8/8/8/R3K3 w - - 99999999 1", "fen 4k3/8/8/8/8/8/8/4KB2 w moves e1e2"] {
        let transcript = run(&format!("position {position}\nquery result\nquery gameover\ngo depth 5"));
        assert_eq!((transcript.after("response"), transcript.best_moves()[0].len()), (vec!["draw", "true"], 4));
    }
    assert_eq!(search("fen 7k/5Q2/8/8/8/8/8/K7 b", "depth 3").0, ["info depth 0 score cp 0", "bestmove (none)"]);
}

#[test]
fn crowded_boards_are_searched_and_stopped_like_any_other() {
    for fen in [
        "QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w",
        "qqqqkqqq/qqqqqqqq/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQKQQQ w",
        "1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w",
    ] {
        let transcript = run(&format!("position fen {fen}\ngo nodes 1\ngo movetime 30\ngo infinite\nstop"));
        assert!(
            transcript.errors().is_empty() && transcript.best_moves().iter().all(|mv| mv.len() == 4),
            "{transcript:?}"
        );
    }
}

#[test]
fn castling_is_written_as_the_client_expects() {
    let castling = |is_960: bool, fen: &str, mv: &str| {
        run(&format!("setoption name UCI_Chess960 value {is_960}\nposition fen {fen}\ngo depth 2 searchmoves {mv}"))
            .best_moves()
            .concat()
    };
    assert_eq!(castling(false, "4k3/8/8/8/8/8/8/4K2R w K", "e1h1"), "e1g1");
    assert_eq!(castling(true, "4k3/8/8/8/8/8/8/4K2R w K", "e1g1"), "e1h1");
    assert_eq!(castling(true, "4k3/8/8/8/8/8/8/5KR1 w G", "f1g1"), "f1g1");
    assert_eq!(castling(true, "4k3/8/8/8/8/8/8/RK6 w Q", "b1a1"), "b1a1");
}

#[test]
fn several_lines_come_in_order_at_one_depth() {
    let transcript = run("setoption name MultiPV value 500\nsetoption name Threads value 2\ngo nodes 60000");
    let infos: Vec<_> = transcript.0.iter().filter(|line| line.contains(" pv ")).map(|line| Info(line)).collect();
    for lines in infos.chunks(20) {
        assert!(lines.iter().map(|line| line.number("multipv")).eq(1..=20));
        assert!(lines.iter().all(|line| line.number("depth") == lines[0].number("depth")));
        assert!(lines.is_sorted_by_key(|line| -line.number("cp")));
    }
    assert_eq!(transcript.best_moves()[0], infos[infos.len() - 20].words("pv")[0]);
}

#[test]
fn chances_sum_to_a_thousand_and_follow_the_score() {
    let transcript = run(
        "setoption name UCI_ShowWDL value true\nposition fen rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w\ngo depth 4",
    );
    let chances: Vec<u32> = transcript.last_info().words("wdl")[..3].iter().map(|word| word.parse().unwrap()).collect();
    assert!(chances.iter().sum::<u32>() == 1000 && chances[0] > 800, "{chances:?}");
}

#[test]
fn ugi_answers_in_two_words() {
    let transcript =
        run("ugi\nuginewgame\ngo depth 4\nposition startpos moves f2f3 e7e5 g2g4 d8h4\nquery result\nquery moves");
    assert_eq!((transcript.after("ugiok").len(), transcript.after("bestmove")[0].len()), (1, 4));
    assert_eq!(transcript.after("response"), ["p2win", ""]);
}

#[test]
fn bench_ends_with_the_sum_of_its_nodes() {
    let output = String::from_utf8(tool(&["bench"]).stdout).unwrap();
    let (searches, summary) = output.trim_end().rsplit_once('\n').unwrap();
    let nodes: u64 = searches.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    assert!(nodes > 0 && summary.starts_with(&format!("{nodes} nodes ")) && summary.ends_with(" nps"), "{output}");
}

#[test]
fn a_fixed_depth_search_is_the_same_in_every_process() {
    let signature = || {
        let transcript = search("startpos moves e2e4 c7c5", "depth 10");
        let info = transcript.last_info();
        (info.number("nodes"), info.score(), info.words("pv").join(" "))
    };
    assert_eq!(signature(), signature());
}

#[test]
fn textbook_draws_score_near_zero_and_their_won_neighbours_do_not() {
    let draws = [
        "7k/8/8/7P/7P/3B4/8/6K1 w",
        "6k1/8/4b3/p7/8/8/1K6/8 b",
        "8/8/4k3/8/8/2NN4/4K3/8 w",
        "8/8/3kn3/8/8/8/1R2K3/8 w",
        "8/3k4/r7/8/8/4B3/4K3/8 b",
        "8/8/4k3/8/8/2B1B3/4K3/8 w",
    ];
    let wins =
        ["7k/8/8/7P/7P/4B3/8/6K1 w", "8/8/4k3/8/8/2BB4/4K3/8 w", "8/8/4k3/8/8/8/1R2K3/8 w", "8/8/3kn3/8/8/8/1Q2K3/8 w"];
    let mut engine = Engine::start(&[]);
    let mut lead = |fen: &str| {
        engine.send(&format!("position fen {fen}\ngo depth 8"));
        let info = engine.expect("info depth 8 ");
        engine.expect("bestmove");
        info.split_once(" cp ").map_or(i32::MAX, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
    };
    for fen in draws {
        assert!(lead(fen).abs() <= 60, "{fen}");
    }
    for fen in wins {
        assert!(lead(fen) > 200, "{fen}");
    }
}

#[test]
fn bishop_and_knight_mate_within_fifty_moves() {
    for fen in ["8/8/3N3B/K7/8/8/6k1/8 w", "8/8/8/1kn5/8/1b6/8/7K b"] {
        let (mut engine, mut moves) = (Engine::start(&[]), String::new());
        let result = loop {
            engine.send(&format!("position fen {fen} moves {moves}\nquery result"));
            match engine.expect("response") {
                result if result != "response none" => break result,
                _ => engine.send("go nodes 60000"),
            }
            moves += &engine.expect("bestmove")[8..13];
        };
        assert!(result.ends_with("win"), "{fen} {moves}");
    }
}
