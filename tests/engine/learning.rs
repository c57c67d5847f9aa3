//! From self-play to a network in use.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::driver::{command, run, tool};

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
    // Two networks may well agree on a level position.
    let lopsided = "position fen rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let script = files.map(|file| format!("setoption name EvalFile value {file}\n{lopsided}\neval\n"));
    let transcript = run(&script.concat());
    let scores = transcript.after("info string eval");
    assert!(scores[0] != scores[1] && scores[1..5] == [scores[1]; 4] && scores[5] == scores[0], "{scores:?}");
    let causes = ["truncated", "not a Secateur network", "'othello', not for chess"];
    assert!(
        transcript.errors().len() == 3
            && transcript.errors().iter().zip(causes).all(|(error, cause)| error.contains(cause))
    );
}

#[test]
fn games_branch_off_from_records_and_an_unusable_record_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [records, games] = ["a.pgn", "a.games"].map(|name| folder.path().join(name).display().to_string());
    let arguments = ["selfplay", "--games", "12", "--nodes", "20", "--openings", &records, "-o", &games];
    let set_up = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. e4 *\n\n";
    fs::write(&records, set_up).unwrap();
    let refusal = tool(&arguments);
    assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("no game to start from"));
    assert!(!Path::new(&games).exists());

    fs::write(&records, format!("{set_up}[Event \"?\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n")).unwrap();
    let (report, remarks) = succeed(&arguments);
    assert!(remarks.contains("line 1: it is not a game from the start position"), "{remarks}");
    assert!(remarks.contains("from 1 recorded") && report.starts_with("12 games"), "{report}");
}

#[test]
fn short_games_can_be_learned_from_and_are_refused_where_the_end_gives_a_margin() {
    let folder = tempfile::tempdir().unwrap();
    let [games, network] = ["a.games", "a.net"].map(|name| folder.path().join(name).display().to_string());
    let arguments = |game| ["selfplay", "--game", game, "--games", "10", "--nodes", "1", "--plies", "4", "-o", &games];
    let refusal = tool(&arguments("othello"));
    assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("only its end tells"));
    assert!(!Path::new(&games).exists());

    succeed(&arguments("chess"));
    let (report, _) = succeed(&["train", &games, "--epochs", "1", "-o", &network]);
    assert!(report.starts_with("10 games") && !report.contains("NaN"), "{report}");
}

#[test]
fn no_tool_overwrites_a_file_that_is_not_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes").display().to_string();
    fs::write(&notes, "precious").unwrap();
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.games");
    assert!(!tool(&["selfplay", "--games", "1", "-o", &notes]).status.success());
    assert!(!tool(&["train", "--game", "othello", games, "-o", &notes]).status.success());
    assert_eq!(fs::read_to_string(&notes).unwrap(), "precious");
    fs::copy(games, &notes).unwrap();
    assert!(
        !tool(&["match", "--engine", "name=a", "--engine", "name=b", "--depth", "1", "-o", &notes]).status.success()
    );
    assert!(fs::read(&notes).unwrap() == fs::read(games).unwrap());
}

const OTHELLO_GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.games");

fn train_othello(folder: &Path, arguments: &[&str]) -> Command {
    let mut command =
        command(&[&["train", "--game", "othello", "--epochs", "2", "--threads", "2"], arguments].concat());
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// The network that the three stored games give.
fn usual_network(folder: &Path) -> Vec<u8> {
    assert!(train_othello(folder, &[OTHELLO_GAMES, "-o", "usual"]).output().unwrap().status.success());
    fs::read(folder.join("usual")).unwrap()
}

#[test]
fn a_file_is_written_though_nobody_reads_the_messages() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("empty"), "").unwrap();
    let selfplay = command(&["selfplay", "--games", "2", "--nodes", "1", "-o", "games"]);
    for mut command in [train_othello(folder.path(), &["empty", OTHELLO_GAMES, "-o", "net"]), selfplay] {
        let (_, closed) = std::io::pipe().unwrap();
        command.current_dir(&folder).stdout(closed.try_clone().unwrap()).stderr(closed);
        assert!(command.status().unwrap().success());
    }
    assert!(fs::read(folder.path().join("net")).unwrap() == usual_network(folder.path()));
    assert!(fs::metadata(folder.path().join("games")).unwrap().len() > 100);
}

#[test]
fn spoiled_files_are_named_and_the_rest_are_learned_from() {
    let (folder, games) = (tempfile::tempdir().unwrap(), fs::read(OTHELLO_GAMES).unwrap());
    let half = [&games[..8], &[0; 99]].concat();
    let spoiled =
        [("empty", &[][..]), ("stub", &games[..5]), ("header", &games[..20]), ("zeros", &[0; 999]), ("half", &half)];
    spoiled.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let arguments = ["empty", "stub", OTHELLO_GAMES, "header", "zeros", "half", "-o", "net"];
    let output = train_othello(folder.path(), &arguments).output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"3 games"), "{output:?}");
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(spoiled.iter().all(|(name, _)| warnings.contains(&format!("warning: {name}: skipped"))), "{warnings}");
    for useless in ["empty", "missing"] {
        assert_eq!(train_othello(folder.path(), &[useless]).output().unwrap().status.code(), Some(2));
    }
}

#[test]
fn a_pipe_is_read_as_its_file_is() {
    let folder = tempfile::tempdir().unwrap();
    // More than fits the memory, so that each epoch must read it again.
    let games = fs::read(OTHELLO_GAMES).unwrap().repeat(150);
    fs::write(folder.path().join("games"), &games).unwrap();
    let networks = ["games", "-"].map(|input| {
        let mut command = train_othello(folder.path(), &[input, "--memory", "1", "-o", "net"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(if input == "-" { &games } else { &[] }).unwrap();
        let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(report.starts_with("450 games") && report.contains("duplicates: 447 of 450"), "{report}");
        fs::read(folder.path().join("net")).unwrap()
    });
    assert!(networks[0] == networks[1]);
}

#[test]
fn a_network_is_widened_but_never_narrowed() {
    let folder = tempfile::tempdir().unwrap();
    let narrow = usual_network(folder.path()).len();
    let train = |from, neurons, to| {
        train_othello(folder.path(), &[OTHELLO_GAMES, "--from", from, "--neurons", neurons, "-o", to]).output().unwrap()
    };
    assert!(train("usual", "192", "wide").status.success());
    assert!(fs::read(folder.path().join("wide")).unwrap().len() > 2 * narrow);
    assert!(String::from_utf8(train("wide", "128", "less").stderr).unwrap().contains("cannot be narrowed"));
}

#[cfg(unix)]
#[test]
fn links_and_fifos_are_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let (at, usual) = (|name: &str| folder.path().join(name), usual_network(folder.path()));
    fs::create_dir(at("sub")).unwrap();
    std::os::unix::fs::symlink("../target", at("sub/link")).unwrap();
    for _ in ["to nothing", "to a network"] {
        assert!(train_othello(folder.path(), &[OTHELLO_GAMES, "-o", "sub/link"]).output().unwrap().status.success());
        assert!(at("sub/link").is_symlink() && fs::read(at("target")).unwrap() == usual);
    }
    assert!(train_othello(folder.path(), &[OTHELLO_GAMES, "-o", "/dev/stdout"]).output().unwrap().stdout == usual);
    assert!(Command::new("mkfifo").arg(at("fifo")).status().unwrap().success());
    let through_fifo = |mut command: Command| {
        let mut child = command.args(["-o", "fifo"]).current_dir(&folder).stdout(Stdio::null()).spawn().unwrap();
        let bytes = fs::read(at("fifo")).unwrap();
        assert!(child.wait().unwrap().success() && !at("fifo").is_file());
        bytes
    };
    assert!(through_fifo(train_othello(folder.path(), &[OTHELLO_GAMES])) == usual);
    assert!(through_fifo(command(&["selfplay", "--games", "1", "--nodes", "1"])).starts_with(b"SECATPLY"));
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_network_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let usual = usual_network(folder.path());
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" train --game othello \"$1\" --seed 2 -o usual";
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_secateur"), OTHELLO_GAMES];
    let output = Command::new("sh").args(arguments).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(fs::read_dir(&folder).unwrap().count() == 1 && fs::read(folder.path().join("usual")).unwrap() == usual);
}

#[cfg(target_os = "linux")]
#[test]
fn a_checkpoint_saves_a_run_whose_network_could_not_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let train = |more: &[&str]| {
        train_othello(folder.path(), &[&[OTHELLO_GAMES, "--checkpoint", "state"], more].concat()).output().unwrap()
    };
    assert!(String::from_utf8(train(&["-o", "./state"]).stderr).unwrap().contains("file of its own"));
    assert!(!train(&["-o", "/dev/full"]).status.success());
    assert!(String::from_utf8(train(&["--seed", "2"]).stderr).unwrap().contains("other flags"));
    assert!(String::from_utf8(train(&["-o", "net"]).stdout).unwrap().contains("resumed from state at 100 %"));
    assert!(!folder.path().join("state").exists());
    assert!(fs::read(folder.path().join("net")).unwrap() == usual_network(folder.path()));
}
