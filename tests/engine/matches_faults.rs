//! `secateur match` against small engines that misbehave, and when it is itself signalled.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Output, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::driver::{TIMEOUT, command};
use crate::matches::{arguments, rows, stderr};

/// An engine for Nim that counts its starts, and answers `go` by running its argument.
const UCI: &str = r#"
echo >> starts
while read -r word rest; do
  case $word in
    uci) echo uciok ;;
    isready) echo readyok ;;
    go) eval "$1" ;;
    quit) exit ;;
  esac
done
"#;

/// An engine for Go that always passes. Its arguments are its commands, its dead stones, and a move to clean up with.
const GTP: &str = r#"
while read -r word rest; do
  echo "$word $rest" >> sent
  case $word in
    list_commands) text=$1 ;;
    genmove) text=pass ;;
    final_status_list) text=$2 ;;
    kgs-genmove_cleanup) text=${3:-pass}; set -- "$1" "$2" ;;
    *) text= ;;
  esac
  printf '= %s\n\n' "$text"
done
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("uci.sh"), UCI).unwrap();
        fs::write(folder.path().join("gtp.sh"), GTP).unwrap();
        Self(folder)
    }

    fn command(&self, flags: &str, whole: &[&str]) -> Command {
        let mut command = command(&arguments(flags, whole));
        // Only an engine with a timeout of its own may hang, however slow the machine is.
        command.args(["--timeout", "600", "--concurrency", "1", "-o", "games"]);
        command.current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// Sets up a match of Nim between our engine and one that runs `on_go` when it is asked to move.
    fn against(&self, on_go: &str, flags: &str) -> Command {
        let flags = format!("--game nim --depth 1 --fen 9 --engine name=good --engine name=bad {flags}");
        let (shared, own) = flags.split_at(flags.find(" --games").unwrap());
        let mut command = self.command(shared, &[&format!("cmd=sh uci.sh '{on_go}'")]);
        command.args(own.split_whitespace());
        command
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_loses_each_game(on_go: &str, limits: &str, kind: &str) -> Folder {
    let folder = Folder::new();
    let output = folder.against(on_go, &format!("{limits} --games 2")).output().unwrap();
    let (games, totals) = rows(&output);
    assert!(games.iter().all(|game| game["fault"] == json!({"engine": "bad", "kind": kind})), "{games:?}");
    assert_eq!((output.status.code(), &totals["wins"], &totals["faults"]), (Some(0), &json!(2), &json!(2)));
    for text in [stderr(&output), folder.read("games")] {
        assert_eq!(text.matches(&format!("bad forfeits, {kind}")).count(), 2, "{text}");
    }
    assert_eq!(folder.read("starts").lines().count(), 2);
    folder
}

#[test]
fn a_crash_loses() {
    for on_go in ["exit 3", "sleep 600 & kill -9 $$", "exec >&-"] {
        assert_loses_each_game(on_go, "", "crash");
    }
}

#[test]
fn a_hang_loses_under_any_limit() {
    assert_loses_each_game(":", "nodes=5 timeout=0.2", "hang");
    assert_loses_each_game("sleep 600", "tc=600 timeout=0.2", "hang");
}

#[test]
fn output_does_not_put_off_a_hang() {
    // A slow machine may reach the deadline before the engine has written anything, so it gets a longer one.
    let has_written = |timeout: &str| {
        let on_go = "while :; do echo info depth 1; echo >> written; sleep 0.02; done";
        let folder = assert_loses_each_game(on_go, &format!("timeout={timeout}"), "hang");
        fs::read(folder.0.path().join("written")).is_ok_and(|lines| lines.len() >= 4)
    };
    assert!(["0.2", "2", "20"].into_iter().any(has_written));
}

#[test]
fn a_flood_loses() {
    assert_loses_each_game("yes info string $(printf %0999d 0)", "", "flood");
    assert_loses_each_game("cat /dev/zero", "", "flood");
}

#[test]
fn an_illegal_move_loses() {
    assert_loses_each_game("echo bestmove 4", "", "illegal move");
    assert_loses_each_game("echo bestmove", "", "illegal move");
}

#[test]
fn running_out_of_time_loses_on_time() {
    assert_loses_each_game("sleep 600", "tc=0.01", "loss on time");
}

#[test]
fn a_flag_fall_is_a_draw_if_the_opponent_cannot_mate() {
    for (pieces, result) in
        [("4k3/8/8/8/4P3/4K2R w", "1/2-1/2"), ("4k3/8/8/8/4P3/4K2R b", "1-0"), ("4kn2/8/8/8/4P3/4K3 w", "0-1")]
    {
        let (fen, silent) = (format!("8/8/{pieces}"), "cmd=sh uci.sh :");
        let folder = Folder::new();
        let output = folder
            .command("--games 1 --tc 0.01 --fen", &[&fen, "--engine", silent, "--engine", silent])
            .output()
            .unwrap();
        assert_eq!(rows(&output).0[0]["result"], result, "{fen}");
    }
}

#[test]
fn a_bound_is_not_recorded_as_the_score() {
    let folder = Folder::new();
    let engine =
        "cmd=sh uci.sh 'echo info depth 5 score cp 30; echo info depth 6 score mate 9 lowerbound; echo bestmove a1a8'";
    let words = ["6k1/5ppp/8/8/8/8/8/R3K3 w", "--engine", engine, "--engine"];
    assert!(folder.command("--games 1 --tc 600 --fen", &words).output().unwrap().status.success());
    assert!(folder.read("games").contains("Ra8# {+0.30/5 "), "{}", folder.read("games"));
}

#[test]
fn a_gtp_engine_is_told_the_rules_and_never_a_time_of_zero() {
    for (option, rules) in [("", "chinese"), ("--option Rules=japanese", "japanese")] {
        let (folder, engine) = (Folder::new(), "cmd=sh gtp.sh 'kgs-rules time_left'");
        let flags = format!("--game go --games 1 --tc 0.9 {option} --engine protocol=gtp");
        folder.command(&flags, &[engine, "--engine", "protocol=gtp", engine]).output().unwrap();
        let sent = folder.read("sent");
        assert!(
            sent.contains(&format!("kgs-rules {rules}\n")) && sent.contains(" 1 0\n") && !sent.contains(" 0 0\n"),
            "{sent}"
        );
    }
}

#[test]
fn a_gtp_engine_is_told_the_moves_to_go_and_the_handicap() {
    let told = "time_settings time_left set_free_handicap";
    for (commands, rules, expected, header) in [
        (told, "chinese", "komi 0.5\ntime_settings 0 600 20\nset_free_handicap c3 g7\n", "KM[0.5]RU[Chinese]HA[2]"),
        ("genmove", "chinese", "komi 2.5\nplay black c3\nplay black g7\n", "KM[0.5]RU[Chinese]HA[2]"),
        ("genmove", "japanese", "komi 0.5\nplay black c3\nplay black g7\n", "KM[0.5]RU[Japanese]HA[2]"),
    ] {
        let (folder, engine) = (Folder::new(), format!("cmd=sh gtp.sh '{commands}'"));
        let flags = format!("--game go --games 1 --tc 20/10:00 --handicap 2 --rules {rules} --engine protocol=gtp");
        folder.command(&flags, &[&engine, "--engine", "protocol=gtp", &engine]).output().unwrap();
        let (sent, record) = (folder.read("sent"), folder.read("games"));
        assert!(sent.contains(expected) && sent.contains("time_left white 600 20\n") == (commands == told), "{sent}");
        // Black has the whole board, which is 81 points by area and 79 by territory.
        assert!(record.contains(header) && record.contains("RE[B+78.5]"), "{record}");
    }
}

#[test]
fn only_the_engines_that_are_playing_are_running() {
    let folder = Folder::new();
    let engine = "cmd=sh -c 'touch alive.$$; sh uci.sh \"ls | grep -c alive >> counts; echo bestmove 1\"; rm alive.$$'";
    let engines = ["--engine", engine].repeat(5);
    let (games, _) = rows(&folder.command("--game nim --fen 2 --depth 1 --games 2", &engines).output().unwrap());
    assert_eq!((games.len(), folder.read("counts").lines().max()), (20, Some("2")));
}

#[test]
fn an_engine_that_reads_nothing_cannot_block_the_referee() {
    // The position alone is more than a pipe holds.
    let folder = Folder::new();
    let leaves = format!("[{}]", ["-9999"; 200].join(","));
    fs::write(folder.0.path().join("book"), format!("[{}] x", vec![leaves; 200].join(","))).unwrap();
    let deaf = "cmd=sh -c 'echo uciok; echo readyok; sleep 600'";
    let flags = "--game tree --openings book --depth 1 --games 1 --engine timeout=0.2";
    let (games, _) = rows(&folder.command(flags, &[deaf, "--engine"]).output().unwrap());
    assert_eq!(games[0]["fault"]["kind"], "hang");
}

#[test]
fn an_engine_that_ends_at_once_cannot_start() {
    let output = Folder::new().command("--engine --engine name=brief cmd=false", &[]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("engine brief: cannot start 'false' as a uci engine: it ended with"));
}

/// Signals a match whose engine is stuck in its second game. It returns only when the engine and its
/// child have gone, since until then they hold a FIFO open.
fn signal_during_second_game(folder: &Folder, signal: &str) -> Output {
    let fifo = folder.0.path().join("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let on_go = "if [ -s games ]; then exec 3>fifo; sleep 3600 & echo >&3; wait; else echo bestmove 1; fi";
    let mut contest = folder.against(on_go, "timeout=3600 --games 9");
    let contest = contest.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (sender, events) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut held = BufReader::new(File::open(fifo).unwrap());
        sender.send(held.read_line(&mut String::new()).is_ok())?;
        sender.send(held.read_to_end(&mut Vec::new()).is_ok())
    });
    assert_eq!(events.recv_timeout(TIMEOUT), Ok(true), "the second game never begins");
    assert!(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", contest.id())]).status().unwrap().success());
    assert_eq!(events.recv_timeout(TIMEOUT), Ok(true), "an engine outlives the match");
    contest.wait_with_output().unwrap()
}

#[test]
fn a_signal_keeps_the_finished_games_and_leaves_no_process() {
    for signal in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        let output = signal_during_second_game(&folder, signal);
        assert_eq!(folder.read("games").matches(" moves ").count(), 1);
        if signal != "KILL" {
            let (_, totals) = rows(&output);
            assert_eq!((output.status.code(), &totals["games"], &totals["faults"]), (Some(0), &json!(1), &json!(0)));
        }
    }
}

#[test]
fn dead_stones_are_agreed_on_played_out_or_judged() {
    // Black has two eyes, and White a stone in one of them. Left on the board, it would cost Black three points.
    let fen = "o1xx1/xxxxx/xxxxx/ooooo/1o1o1 x 4.5";
    let (lists, cleans) = ("final_status_list", "'final_status_list kgs-genmove_cleanup'");
    for (black, white, expected) in [
        (format!("{lists} A5"), format!("{lists} a5"), "RE[B+0.5]"),
        (lists.into(), lists.into(), "RE[W+2.5]"),
        (
            format!("{cleans} A5 B5"),
            cleans.into(),
            "RE[B+0.5]GC[sh-1 wins by 0.5, with every stone counted as alive after a dispute]",
        ),
        (lists.into(), format!("{lists} C3"), "RE[B+0.5]GC[sh-1 wins by 0.5, with dead stones at a5]"),
        ("genmove".into(), "genmove".into(), "RE[B+0.5]"),
    ] {
        let (folder, [black, white]) = (Folder::new(), [black, white].map(|rest| format!("cmd=sh gtp.sh {rest}")));
        let engines = [fen, "--engine", "protocol=gtp", &black, "--engine", "protocol=gtp", &white];
        let output = folder.command("--game go --games 1 --tc 600 --fen", &engines).output().unwrap();
        assert!(folder.read("games").contains(expected), "{black}: {}{}", folder.read("games"), stderr(&output));
    }
}
