//! Under a memory cap, whatever passes a stated limit is refused, and the engine carries on.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use crate::driver::Transcript;

const CAP_MEBIBYTES: usize = 400;

/// Sends each piece of `input` so many times. Returns the exit status, stdout and stderr.
fn capped(arguments: &[&str], input: &[(&str, usize)]) -> (Option<i32>, Transcript, String) {
    let script = format!("ulimit -v {} && exec \"$0\" \"$@\"", CAP_MEBIBYTES << 10);
    let mut child = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_secateur")])
        .args(arguments)
        // Each further arena reserves 64 MiB of addresses, which this kind of cap counts.
        .env("MALLOC_ARENA_MAX", "1")
        .env_remove("RUST_LOG")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut pieces = input.iter().flat_map(|&(piece, times)| std::iter::repeat_n(piece, times));
    let output = thread::scope(|scope| {
        scope.spawn(move || pieces.try_for_each(|piece| stdin.write_all(piece.as_bytes())));
        child.wait_with_output().unwrap()
    });
    let lines = String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect();
    (output.status.code(), Transcript(lines), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_command_beyond_a_limit_is_refused() {
    let mebibyte = "x".repeat(1 << 20);
    for (game, start, piece, times, cause) in [
        ("chess", "position fen ", mebibyte.as_str(), CAP_MEBIBYTES, "1 MiB"),
        ("tree", "position fen ", "[", 100_000, "200 deep"),
        ("go", "position fen 4000000000", "/4000000000", 1000, "limit of 19"),
        ("tictactoe", "position fen 15", "/15", 100_000, "limit of 15"),
        ("lightup", "position fen 100000x100000:", "z", 100_000, "1 to 1000"),
        ("chess", "setoption name Hash value 1024", "", 0, "cannot provide 1024 MiB"),
        ("chess", "setoption name Hash value 1048576", "", 0, "cannot provide 1048576 MiB"),
        ("chess", "setoption name Threads value 1024", "", 0, "Threads cannot be '1024'"),
        ("chess", "setoption name Threads value 1025", "", 0, "1 to 1024"),
        ("chess", "setoption name EvalFile value /dev/zero", "", 0, "not a Secateur network"),
        ("chess", "setoption name WordList value /dev/zero", "", 0, "not a plain file"),
    ] {
        let input = [(start, 1), (piece, times), ("\nposition startpos\ngo depth 1\n", 1)];
        let (status, seen, _) = capped(&["--game", game], &input);
        assert!(matches!(seen.errors()[..], [error] if error.contains(cause)), "{start}: {seen:?}");
        assert!(status == Some(0) && matches!(seen.best_moves()[..], [best] if best != "(none)"), "{start}");
    }
}

#[test]
fn an_endless_file_is_refused() {
    let lines = "startpos\n".repeat(100_000);
    for (arguments, cause) in
        [(["solve", "/dev/zero"], "not a text file"), (["genfens 1 seed 1 book /dev/zero", "quit"], "not a text file")]
    {
        let (status, _, errors) = capped(&arguments, &[(&lines, usize::MAX)]);
        assert!(status == Some(2) && errors.contains(cause), "{arguments:?}: {errors}");
    }
}

#[test]
fn a_file_larger_than_memory_is_read() {
    let game = format!("{}1. e4 *\n", format!("%{}\n", "x".repeat(1022)).repeat(1024));
    let (status, rows, errors) = capped(&["solve", "-", "--nodes", "1"], &[("1. d4 *\n", 1), (&game, CAP_MEBIBYTES)]);
    assert!(status == Some(0) && rows.after("total 401:").len() == 1, "{errors}");
}

#[test]
fn a_ragged_maze_is_not_padded_to_a_huge_one() {
    let input = [("S", 1), (" ", 100_000), ("G\n", 1), ("#\n", 100_000)];
    let (status, _, errors) = capped(&["solve", "--game", "maze", "-"], &input);
    assert!(status == Some(1) && errors.contains("line 2: expected a row of 100002 cells, found 1"), "{errors}");
}
