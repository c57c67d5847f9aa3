//! From self-play to a network in use.

use std::fs;

use crate::driver::{run, tool};

fn succeed(arguments: &[&str]) -> (String, String) {
    let output = tool(arguments);
    assert!(output.status.success(), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn games_train_a_network_that_the_engine_loads() {
    let folder = tempfile::tempdir().unwrap();
    let [games, network, again] =
        ["a.games", "my net", "again"].map(|name| folder.path().join(name).display().to_string());
    let play = || succeed(&["selfplay", "--games", "10", "--nodes", "100", "--threads", "2", "-o", &games]);
    play();
    let torn = fs::read(&games).unwrap();
    fs::write(&games, &torn[..torn.len() - 9]).unwrap();
    assert!(play().1.contains("torn"));

    let train =
        |output: &str| succeed(&["train", &games, "--neurons", "64", "--epochs", "30", "--threads", "2", "-o", output]);
    let (report, warning) = train(&network);
    assert!(report.starts_with("19 games") && warning.contains("torn"));
    let losses: Vec<f64> = report.lines().filter_map(|line| line.split_once(": loss ")?.1[..8].parse().ok()).collect();
    assert!(losses[29] < losses[0] / 2.0, "{losses:?}");
    train(&again);
    assert_eq!(fs::read(&network).unwrap(), fs::read(&again).unwrap());
    succeed(&["train", &games, "--from", &network, "--epochs", "1", "-o", &again]);

    fs::write(&again, &fs::read(&network).unwrap()[..5000]).unwrap();
    let other_game = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.net");
    let files = ["<empty>", &network, &again, &games, other_game, ""];
    let transcript = run(&files.map(|file| format!("setoption name EvalFile value {file}\neval\n")).concat());
    let scores = transcript.after("info string eval");
    assert!(scores[0] != scores[1] && scores[1..5] == [scores[1]; 4] && scores[5] == scores[0], "{scores:?}");
    let causes = ["truncated", "not a Secateur network", "'othello', not for chess"];
    assert!(
        transcript.errors().len() == 3
            && transcript.errors().iter().zip(causes).all(|(error, cause)| error.contains(cause))
    );
}

#[test]
fn neither_tool_overwrites_a_file_that_is_not_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes").display().to_string();
    fs::write(&notes, "precious").unwrap();
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.games");
    assert!(!tool(&["selfplay", "--games", "1", "-o", &notes]).status.success());
    assert!(!tool(&["train", "--game", "othello", games, "-o", &notes]).status.success());
    assert_eq!(fs::read_to_string(&notes).unwrap(), "precious");
}
