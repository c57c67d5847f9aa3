//! Connect Four on a clock: its book, and the solver beside it.

use crate::driver::{Transcript, run, tool};

fn search(options: &str, moves: &str, limits: &str) -> Transcript {
    run(&format!("setoption name Game value connect4\n{options}\nposition startpos moves {moves}\ngo {limits}"))
}

#[test]
fn only_plain_timed_play_uses_the_book() {
    let is_from_book = |options: &str, limits| {
        let transcript = search(options, "4444", limits);
        transcript.last_info().number("nodes") == 0 && transcript.last_info().score() == "cp 20000"
    };
    assert!(is_from_book("", "movetime 30") && is_from_book("", "wtime 500 btime 500"));
    for option in ["OwnBook value false", "MultiPV value 2", "UCI_LimitStrength value true", "Algorithm value pvs"] {
        assert!(!is_from_book(&format!("setoption name {option}"), "movetime 30"), "{option}");
    }
    for limits in ["depth 4", "nodes 999", "movetime 30 depth 4", "movetime 30 solve", "movetime 30 searchmoves 4"] {
        assert!(!is_from_book("", limits), "{limits}");
    }
}

#[test]
fn precompute_overwrites_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes").display().to_string();
    std::fs::write(&notes, "precious").unwrap();
    for (game, cause) in [("connect4", "not a Secateur book"), ("draughts", "endgame tables"), ("nim", "no built-in")] {
        let refusal = tool(&["precompute", "--game", game, "-o", &notes]);
        assert!(
            refusal.status.code() == Some(2) && String::from_utf8_lossy(&refusal.stderr).contains(cause),
            "{refusal:?}"
        );
    }
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "precious");
}

#[test]
fn with_time_enough_a_move_is_as_good_as_the_best_and_a_defence_as_long() {
    let game = "44444326555522331";
    let mut kinds = Vec::new();
    for moves in (13..game.len()).flat_map(|plies| ["1", "6", "7"].map(|last| format!("{}{last}", &game[..plies]))) {
        let (played, truth) = (search("", &moves, "movetime 100000"), search("", &moves, "solve").last_info().score());
        let only = format!("solve searchmoves {}", played.best_moves()[0]);
        assert_eq!(
            [played.last_info().score(), search("", &moves, &only).last_info().score()],
            [&*truth; 2],
            "{moves}"
        );
        kinds.push(truth.starts_with("mate -"));
    }
    assert!(kinds.contains(&true) && kinds.contains(&false));
}
