//! `secateur learn`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::driver::{command, run, tool};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/");

/// Starts from a network that knows next to nothing, so that a generation is short and is accepted.
fn learn(folder: &Path) -> Child {
    let flags = ["--nodes", "30", "--positions", "60000", "--seed", "1", "--threads", "2", "--json"];
    let mut command = command(&["learn", "--game", "othello", "--eval-file", &format!("{DATA}version-1.net")]);
    command.args(flags).arg(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn best_loads(folder: &Path) -> bool {
    let path = folder.join("best.net");
    let script = format!("setoption name Game value othello\nsetoption name EvalFile value {}", path.display());
    run(&script).errors().is_empty()
}

#[test]
fn killed_again_and_again_it_still_improves_and_uses_other_machines_games() {
    let folder = tempfile::tempdir().unwrap();
    let (path, at) = (folder.path().to_str().unwrap(), |name| folder.path().join(name));
    let weak = format!("{DATA}version-1.net");
    assert!(tool(&["learn", "--game", "othello", path, "--hours", "0", "--eval-file", &weak]).status.success());
    let copied = at("from another machine").display().to_string();
    let selfplay = ["selfplay", "--game", "othello", "--games", "1500", "--nodes", "1", "--seed", "9", "-o", &copied];
    assert!(tool(&selfplay).status.success());
    fs::write(at("torn.games"), "SECAT").unwrap();
    for millis in [20, 150, 70, 300, 110] {
        let mut child = learn(folder.path());
        std::thread::sleep(Duration::from_millis(millis));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(best_loads(folder.path()));
    }
    let mut child = learn(folder.path());
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let second = tool(&["learn", "--game", "othello", path]);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("another secateur learn"));

    let state: Value = serde_json::from_slice(&fs::read(at("state.json")).unwrap()).unwrap();
    let row = &state["generations"][0];
    assert!(row["accepted"] == true && row["positions"].as_u64() > Some(60_000), "{row}");
    assert!(row["core_hours"].as_f64() > Some(0.0) && row["elo"].as_f64() > Some(0.0), "{row}");
    assert!(best_loads(folder.path()) && fs::read(at("best.net")).unwrap() != fs::read(weak).unwrap());
    assert!(fs::read_to_string(at("log.tsv")).unwrap().lines().nth(1).unwrap().ends_with("true"));
}

#[test]
fn it_cuts_games_short_unless_only_the_end_tells_the_margin() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run").display().to_string();
    let arguments = |game| ["learn", "--game", game, &path, "--plies", "2", "--positions", "2000", "--seed", "1"];
    let refusal = tool(&arguments("othello"));
    assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("only its end tells"));
    assert!(!Path::new(&path).exists());

    let mut child = command(&arguments("draughts")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !Path::new(&path).join("generation-1.net").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let (games, network) = (format!("{path}/draughts-1-1.games"), format!("{path}/check.net"));
    let report = tool(&["train", "--game", "draughts", &games, "--epochs", "1", "-o", &network]).stdout;
    let report = String::from_utf8(report).unwrap();
    // Whole games would give that many positions in a few dozen.
    assert!(report.split(' ').next().unwrap().parse::<u32>().unwrap() > 100, "{report}");
}

#[test]
fn a_new_folder_has_the_embedded_network_and_keeps_to_its_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder").display().to_string();
    assert!(tool(&["learn", "--game", "draughts", &path, "--hours", "0"]).status.success());
    assert!(fs::read(format!("{path}/best.net")).unwrap() == include_bytes!("../../src/games/draughts/draughts.net"));
    for (game, cause) in [("chess", "learns draughts, not chess"), ("nim", "no learned evaluation")] {
        let output = tool(&["learn", "--game", game, &path, "--hours", "0"]);
        assert!(output.status.code() == Some(2) && String::from_utf8(output.stderr).unwrap().contains(cause));
    }
}

#[test]
fn a_version_1_folder_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (stored, state) = (fs::read(format!("{DATA}version-1.state.json")).unwrap(), folder.path().join("state.json"));
    fs::write(&state, &stored).unwrap();
    let open = || tool(&["learn", "--game", "othello", folder.path().to_str().unwrap(), "--hours", "0"]);
    assert!(String::from_utf8(open().stdout).unwrap().contains("is generation 1"));
    let read = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    assert_eq!(read(&fs::read(&state).unwrap()), read(&stored));
    // Its gate has no candidate, and there is no game to train one on.
    let resumed = tool(&["learn", "--game", "othello", folder.path().to_str().unwrap(), "--hours", "0.0001"]);
    assert!(resumed.status.success(), "{resumed:?}");
    let log = fs::read(folder.path().join("log.tsv")).unwrap();
    fs::remove_file(&state).unwrap();
    assert!(open().status.success() && fs::read(folder.path().join("log-1.tsv")).unwrap() == log);
    fs::write(&state, r#"{"version": 2}"#).unwrap();
    assert!(String::from_utf8(open().stderr).unwrap().contains("format version 2"));
}
