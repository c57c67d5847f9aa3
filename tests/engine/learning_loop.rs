//! `secateur learn`.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::driver::{command, run, tool};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/");

/// A `learn` that runs until it is dropped, which kills it.
struct Running(Child);

impl Running {
    /// Returns once `is_reached` holds. The condition must stay true afterwards, so that polling cannot miss it.
    fn until(command: &mut Command, is_reached: impl Fn() -> bool) -> Self {
        let mut running = Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let deadline = Instant::now() + Duration::from_secs(600);
        while !is_reached() {
            assert!(running.0.try_wait().unwrap().is_none(), "learn has ended");
            assert!(Instant::now() < deadline, "learn makes no progress");
            std::thread::sleep(Duration::from_millis(10));
        }
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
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
    // This network knows next to nothing, so the first generation is short and wins by a wide margin.
    let weak = format!("{DATA}version-1.net");
    let open = || tool(&["learn", "--game", "othello", path, "--hours", "0", "--seed", "1", "--eval-file", &weak]);
    assert!(open().status.success());
    let copied = at("from another machine").display().to_string();
    let selfplay = ["selfplay", "--game", "othello", "--games", "1500", "--nodes", "1", "--seed", "9", "-o", &copied];
    assert!(tool(&selfplay).status.success());
    fs::write(at("torn.games"), "SECAT").unwrap();
    let mut learn = command(&["learn", "--game", "othello", path]);
    learn.args(["--nodes", "30", "--positions", "60000", "--threads", "2"]);
    // The first self-play file appears after the folder has been locked.
    let running = Running::until(&mut learn, || at("othello-1-1.games").exists());
    assert!(String::from_utf8(open().stderr).unwrap().contains("another secateur learn"));
    drop(running);
    assert!(best_loads(folder.path()));
    // The candidate appears just before its match.
    drop(Running::until(&mut learn, || at("generation-1.net").exists()));
    assert!(best_loads(folder.path()));
    drop(Running::until(&mut learn, || fs::read_to_string(at("log.tsv")).is_ok_and(|log| log.lines().count() > 1)));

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

    drop(Running::until(&mut command(&arguments("draughts")), || Path::new(&path).join("generation-1.net").exists()));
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

/// The first policy has no idea who is winning, and opens on the edge.
#[test]
fn go_learns_from_its_own_play_through_kills() {
    let folder = tempfile::tempdir().unwrap();
    let (path, at) = (folder.path().to_str().unwrap(), |name| folder.path().join(name));
    let weak = format!("{DATA}version-2.policy");
    let mut learn = command(&["learn", "--game", "go", path, "--seed", "1", "--eval-file", &weak]);
    learn.args(["--nodes", "8", "--positions", "15000", "--threads", "2"]);
    drop(Running::until(&mut learn, || at("go-1-1.games").metadata().is_ok_and(|file| file.len() > 20_000)));
    drop(Running::until(&mut learn, || at("generation-1.policy").exists()));
    drop(Running::until(&mut learn, || fs::read_to_string(at("log.tsv")).is_ok_and(|log| log.contains("true"))));

    let state: Value = serde_json::from_slice(&fs::read(at("state.json")).unwrap()).unwrap();
    let row = state["generations"].as_array().unwrap().iter().rfind(|row| row["accepted"] == true).unwrap();
    assert!(row["generation"].as_u64() <= Some(5) && row["positions"].as_u64() >= Some(15_000), "{row}");
    let candidate = folder.path().join(format!("generation-{}.policy", row["generation"]));
    assert!(fs::read(at("best.policy")).unwrap() == fs::read(&candidate).unwrap());

    fs::remove_file(at("best.policy")).unwrap();
    assert!(command(&["learn", "--game", "go", path, "--hours", "0"]).output().unwrap().status.success());
    assert!(fs::read(at("best.policy")).unwrap() == fs::read(candidate).unwrap());
}

#[test]
fn flags_that_do_not_suit_the_kind_of_network_are_refused_before_a_folder_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run").display().to_string();
    let network = format!("{DATA}version-1.net");
    for (game, flag, value, cause) in [
        ("go", "--neurons", "64", "cannot change a policy"),
        ("go", "--plies", "9", "only its end"),
        ("go", "--eval-file", &network, "not a Secateur policy"),
        ("go", "--records", "absent.sgf", "absent.sgf"),
        ("othello", "--records", "absent.ggf", "only from its own play"),
    ] {
        let output = tool(&["learn", "--game", game, &path, flag, value]);
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    assert!(!Path::new(&path).exists());
}
