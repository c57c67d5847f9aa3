//! The Cargo feature `tune`.

use std::fs;

use crate::driver::{run, tool};

fn lines(arguments: &[&str]) -> Vec<String> {
    let output = tool(&[&["tune", "--hash", "1"], arguments].concat());
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(Into::into).collect()
}

#[test]
fn every_parameter_is_an_option_that_survives_both_ends_of_its_range() {
    ["chess", "othello"].into_iter().for_each(check_ranges);
}

fn check_ranges(game: &str) {
    let (listed, declared) =
        (lines(&["--list", "--game", game]), run(&format!("setoption name Game value {game}\nuci")));
    let mut ends = [String::new(), String::new()];
    for line in &listed {
        let [name, "int", value, min, max, _, _] = line.split(", ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let expected = format!("default {value} min {min} max {max}");
        assert_eq!(declared.after(&format!("option name {name} type spin")), [expected]);
        ends[0] += &format!("setoption name {name} value {min}\n");
        ends[1] += &format!("setoption name {name} value {max}\n");
    }
    let nodes = |settings: &str| {
        let seen = run(&format!("setoption name Game value {game}\n{settings}go depth 7 wtime 9000000"));
        assert!(seen.errors().is_empty(), "{seen:?}");
        seen.last_info().number("nodes")
    };
    assert!(ends.iter().all(|end| nodes(end) != nodes("")));
}

#[test]
fn a_run_moves_the_parameters_that_the_game_uses_and_goes_on_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tuned").display().to_string();
    let quick = ["--game", "connect4", "--nodes", "100", "--games", "20"];
    let tuned = lines(&[&quick[..], &["-o", &file]].concat());
    let has = |name| tuned.iter().any(|line| line.starts_with(name));
    assert!(has("lmr_base") && !has("null_move") && !has("time_") && !has("mcts_"), "{tuned:?}");
    let defaults = lines(&["--list", "--game", "connect4"]);
    // The steps of a parameter with the smallest perturbation are lost in the rounding.
    assert!(tuned.iter().all(|line| !defaults.contains(line) || line.ends_with(", 0.5, 0.01")), "{tuned:?}");
    fs::write(&file, format!("\u{feff}\r\n{}\r\n", fs::read_to_string(&file).unwrap().replace('\n', "\r\n"))).unwrap();
    assert_eq!(lines(&["--from", &file, "--list", "--game", "connect4"]), tuned);
    fs::write(&file, "lmr_base, int, 1, 0, 9999, 1, 1").unwrap();
    let refusal = String::from_utf8(tool(&["tune", "--from", &file]).stderr).unwrap();
    assert!(refusal.contains(":1: lmr_base must stay within"), "{refusal}");
}
