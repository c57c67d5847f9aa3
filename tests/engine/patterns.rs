//! Pattern tables and the pattern network: from self-play to a file in use.

use std::fs;

use crate::driver::{run, tool};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/");

fn score_with(file: &str) -> Result<String, String> {
    let position = "position startpos moves f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7c8";
    let seen =
        run(&format!("setoption name Game value othello\nsetoption name EvalFile value {file}\n{position}\neval"));
    seen.errors().first().map_or_else(|| Ok(seen.after("info string eval").concat()), |&error| Err(error.into()))
}

#[test]
fn version_1_opens_whole_and_no_damaged_file_does() {
    for (kind, score) in [("patterns", "cp -113"), ("pattern-network", "cp -48")] {
        let (path, folder) = (format!("{DATA}version-1.{kind}"), tempfile::tempdir().unwrap());
        assert_eq!(score_with(&path).unwrap(), score);
        let (mut bytes, damaged) = (fs::read(&path).unwrap(), folder.path().join("damaged").display().to_string());
        fs::write(&damaged, &bytes[..bytes.len() - 20]).unwrap();
        assert!(score_with(&damaged).unwrap_err().contains("truncated"));
        *bytes.iter_mut().nth_back(100).unwrap() ^= 1;
        fs::write(&damaged, bytes).unwrap();
        assert!(score_with(&damaged).unwrap_err().contains("damaged: the checksum"));
        assert!(run(&format!("setoption name EvalFile value {path}")).errors()[0].contains("'othello', not for chess"));
    }
}

#[test]
fn games_teach_tables_and_a_network_that_beat_untaught_tables() {
    let folder = tempfile::tempdir().unwrap();
    let (untaught, path) = (format!("{DATA}version-1.patterns"), folder.path().to_str().unwrap());
    let othello = |arguments: &[&str]| tool(&[&["--game", "othello"], arguments].concat());
    let games = format!("{path}/a.games");
    assert!(othello(&["selfplay", "--games", "600", "--nodes", "1", "-o", &games]).status.success());
    for (kind, flags) in [("tables", ["--from", &untaught]), ("network", ["--pattern-network", "--epochs=3"])] {
        let files = ["taught", "again"].map(|name| format!("{path}/{kind}-{name}"));
        for file in &files {
            assert!(othello(&[&["train", &games, "-o", file], &flags[..]].concat()).status.success());
        }
        assert!(fs::read(&files[0]).unwrap() == fs::read(&files[1]).unwrap());
        let [new, old] = [&files[0], &untaught].map(|file| format!("option.EvalFile={file}"));
        let played = othello(&["match", "--engine", &new, "--engine", &old, "--depth", "2", "--games", "40", "--json"]);
        let totals: serde_json::Value =
            serde_json::from_str(String::from_utf8_lossy(&played.stdout).lines().last().unwrap()).unwrap();
        assert!(totals["wins"].as_u64().unwrap() > 30, "{kind}: {totals}");
    }
}

#[test]
fn draughts_still_plays_with_a_stored_nnue() {
    let score = |option: &str| {
        let seen = run(&format!("setoption name Game value draughts\n{option}\nposition fen W:W31-50:B1-18\neval"));
        assert!(seen.errors().is_empty());
        seen.after("info string eval").concat()
    };
    assert_eq!(score(&format!("setoption name EvalFile value {DATA}version-2.net")), "cp 91");
    assert_ne!(score(""), "cp 91");
}

#[test]
fn flags_that_do_not_fit_the_kind_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [games, network, tables] = ["games", "net", "patterns"].map(|kind| format!("{DATA}version-1.{kind}"));
    let output = folder.path().join("output").display().to_string();
    for (flags, cause) in [
        (&["--game", "othello", "--patterns", "--from", &network][..], "cannot start from a network"),
        (&["--game", "othello", "--from", &tables, "--neurons", "64"], "are for an NNUE"),
        (&["--game", "othello", "--pattern-network", "--from", &tables], "cannot start from pattern tables"),
        (&["--game", "othello", "--pattern-network", "--huber", "0.1"], "not for a pattern network"),
        (&["--game", "draughts", "--patterns"], "draughts has no pattern tables"),
        (&["--game", "chess", "--pattern-network"], "chess has no pattern network"),
    ] {
        let refusal = tool(&[&["train", &games, "-o", &output], flags].concat());
        assert!(
            refusal.status.code() == Some(2) && String::from_utf8_lossy(&refusal.stderr).contains(cause),
            "{refusal:?}"
        );
    }
}
