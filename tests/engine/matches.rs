//! `secateur match` between well-behaved engines.

use std::fs;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::driver::{command, tool};

/// `flags` are split at spaces, and `whole` ones are not.
pub fn arguments<'a>(flags: &'a str, whole: &[&'a str]) -> Vec<&'a str> {
    ["match", "--json"].into_iter().chain(flags.split_whitespace()).chain(whole.iter().copied()).collect()
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// Returns the games in the order of their numbers, and the totals.
#[track_caller]
pub fn rows(output: &Output) -> (Vec<Value>, Value) {
    let text = String::from_utf8_lossy(&output.stdout);
    let mut rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let totals = rows.pop().unwrap_or_else(|| panic!("no totals: {}", stderr(output)));
    rows.sort_by_key(|row| row["game"].as_u64());
    (rows, totals)
}

/// Plays a match that must have no faults, and returns its totals and its records.
#[track_caller]
fn play(flags: &str, whole: &[&str]) -> (Value, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let shared = vec!["--hash", "1", "--timeout", "600", "-o", file.path().to_str().unwrap()];
    let output = tool(&[arguments(flags, whole), shared].concat());
    let (games, totals) = rows(&output);
    assert!(output.status.success() && totals["faults"] == 0, "{flags}: {}", stderr(&output));
    assert_eq!(totals["games"], games.len());
    (totals, fs::read_to_string(file.path()).unwrap())
}

#[test]
fn plain_records_read_back_as_finished_games() {
    for game in ["connect4", "tictactoe", "nim", "cresus", "tree"] {
        let (_, records) = play(&format!("--game {game} --engine --engine protocol=ugi --depth 2 --games 2"), &[]);
        let lines: Vec<_> = records.lines().collect();
        assert_eq!(lines.iter().filter(|line| !line.starts_with('#')).count(), 2);
        for pair in lines.windows(2).filter(|pair| !pair[0].starts_with('#')) {
            let position = if pair[0].starts_with("startpos") { pair[0].into() } else { format!("fen {}", pair[0]) };
            let seen =
                crate::driver::run(&format!("setoption name Game value {game}\nposition {position}\nquery result"));
            let results = [("p1win", ": 1-0"), ("p2win", ": 0-1"), ("draw", ": 1/2-1/2")];
            let (_, written) = results.iter().find(|(name, _)| seen.after("response") == [*name]).unwrap();
            assert!(pair[1].contains(written), "{records}");
        }
    }
}

#[test]
fn each_dialect_plays_its_game() {
    for (game, engine, mark) in [
        ("chess", "protocol=ugi", "[White "),
        ("go --size 5", "protocol=gtp", "SZ[5]"),
        ("othello", "protocol=gtp", "GM[Othello]"),
        ("draughts", "protocol=hub", "[GameType \"20\"]"),
    ] {
        let (_, records) = play(&format!("--game {game} --engine --engine {engine} --nodes 50 --games 2"), &[]);
        assert_eq!(records.matches(mark).count(), 2, "{records}");
    }
    // NBoard has no option for `Hash`.
    let output =
        tool(&arguments("--game othello --engine protocol=nboard tc=600 depth=1 --engine depth=1 --games 2", &[]));
    assert_eq!((&rows(&output).1["games"], stderr(&output)), (&json!(2), String::new()));
}

#[test]
fn an_opening_is_played_with_both_colours() {
    let flags = "--engine name=a --engine name=b --depth 2 --games 2 --concurrency 1 --fen";
    let (totals, records) = play(flags, &["6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 30"]);
    assert_eq!((&totals["pentanomial"], &totals["elo"]), (&json!([0, 0, 1, 0, 0]), &json!(0.0)));
    assert_eq!(records.matches("30. Ra8# ").count(), 2);
    assert!(records.contains("[White \"a\"]") && records.contains("[White \"b\"]"));
}

#[test]
fn a_shuffled_start_is_played_as_chess960() {
    for rights in ["KQkq", "HFhf"] {
        let fen = format!("bqnbnrkr/pppppppp/8/8/8/8/PPPPPPPP/BQNBNRKR w {rights} - 0 1");
        let (_, records) = play("--engine --engine --depth 1 --games 1 --fen", &[&fen]);
        assert!(records.contains("[Variant \"Chess960\"]"), "{records}");
    }
}

#[test]
fn the_test_stops_at_its_verdict_with_whole_pairs() {
    for (engines, verdict) in [("depth=5 --engine depth=1", "H1"), ("depth=1 --engine depth=5", "H0")] {
        let (totals, _) = play(&format!("--game connect4 --algorithm alphabeta --sprt -80,80 --engine {engines}"), &[]);
        let pairs: u64 = totals["pentanomial"].as_array().unwrap().iter().filter_map(Value::as_u64).sum();
        assert_eq!((&totals["verdict"], &totals["games"]), (&json!(verdict), &json!(2 * pairs)));
        assert!(totals["llr"].as_f64().unwrap().abs() > 2.94);
    }
}

#[test]
fn a_bad_opening_is_named_and_the_others_are_played() {
    let book = tempfile::NamedTempFile::new().unwrap();
    fs::write(&book, "5 x\nmany x\n1 x moves 1\n").unwrap();
    let output = tool(&arguments(
        "--game nim --engine --engine --depth 9 --games 2 --openings",
        &[book.path().to_str().unwrap()],
    ));
    assert_eq!((output.status.code(), &rows(&output).1["games"]), (Some(1), &json!(2)));
    assert!(stderr(&output).contains(":2: ") && stderr(&output).contains(":3: the game is already over"));
}

#[test]
fn games_are_added_to_the_file_though_nobody_reads_the_output() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "# mine").unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut contest = command(&arguments("--game nim --engine --engine --depth 1 --games 6 --fen 9 -o", &[]));
    contest.arg(file.path()).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
    assert!(contest.status().unwrap().success());
    let records = fs::read_to_string(&file).unwrap();
    assert!(records.starts_with("# mine\n") && records.matches(" moves ").count() == 6, "{records}");
}

#[test]
fn what_cannot_run_is_refused_with_its_cause() {
    for (flags, cause) in [
        ("--engine", "--engine twice"),
        ("--engine --engine colour=red", "second --engine: unknown key 'colour'"),
        ("--engine nodes=few --engine", "'few'"),
        ("--engine protocol=xboard --engine", "unknown protocol 'xboard'"),
        ("--engine cmd=' --engine", "quote"),
        ("--engine --engine --tc 0/60", "[MOVES/]TIME[+INCREMENT]"),
        ("--engine --engine --tc 1e300", "[MOVES/]TIME[+INCREMENT]"),
        ("--engine --engine --engine --sprt 0,5", "--sprt compares two engines"),
        ("--engine --engine --sprt 0,5,5,5", "ALPHA and BETA"),
        ("--engine --engine ponder=maybe", "'maybe'"),
        ("--engine --engine --resume", "--output"),
        ("--engine --engine --resume -o -", "read again"),
        ("--engine --engine --komi 6.5", "chess has no komi"),
        ("--engine --engine --game go --komi nan", "a komi from"),
        ("--engine --engine --game go --handicap 81", "a handicap that fits"),
        ("--engine protocol=gtp --engine protocol=gtp --game go --rules korean", "chinese, japanese"),
        ("--engine --engine --engine --engine --engine name=last cmd=no-such-engine", "engine last: cannot start"),
        ("--engine --engine --sprt 5,0", "rising"),
        ("--engine --engine --size 9", "chess has no board size"),
        ("--engine --engine --game go --size 20", "2 to 19"),
        ("--engine --engine --game maze", "puzzle"),
        ("--engine --engine --fen 8/8", "--fen: "),
        ("--engine --engine -o no/such/folder/games.pgn", "games.pgn"),
        ("--engine name=x cmd=no-such-engine --engine", "engine x: cannot start 'no-such-engine'"),
        ("--engine dir=no-such-folder --engine", "no-such-folder is not a folder"),
        ("--engine option.Colour=red --engine", "no option 'Colour'"),
        ("--engine option.Hash=0 --engine", "from 1 to"),
        ("--engine option.EvalFile=no-such.net --engine", "no-such.net"),
        ("--engine protocol=hub option.EvalFile=no-such.net --engine --game draughts", "no-such.net"),
        ("--engine protocol=gtp option.Colour=red --engine --game go", "'Colour'"),
        ("--engine protocol=gtp --engine", "GTP does not host chess"),
        ("--engine protocol=nboard --engine", "NBoard does not host chess"),
        ("--engine protocol=hub --engine", "Hub does not host chess"),
    ] {
        let output = tool(&arguments(flags, &[]));
        assert!(stderr(&output).contains(cause), "{flags}: {}", stderr(&output));
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &[][..]), "{flags}");
    }
}
