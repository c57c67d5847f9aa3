//! Pondering in `secateur match`, and the clocks that engines are told.

use std::time::{Duration, Instant};

use crate::driver::Folder;

/// An engine for Nim that always takes one stick, and logs what it is told. Its arguments are its log, the move that it
/// expects, and the seconds that it needs after `go`, `ponderhit` and `stop`.
const ENGINE: &str = r#"
while read -r line; do
  echo "$line" >> "$1"
  case $line in
    uci) echo option name Ponder type check default false; echo uciok ;;
    isready) echo readyok ;;
    "go ponder"*) ;;
    go*) sleep "$3"; echo bestmove 1 ponder "$2" ;;
    ponderhit) sleep "$4"; echo bestmove 1 ponder "$2" ;;
    stop) sleep "$5"; echo bestmove 3 ;;
    quit) exit ;;
  esac
done
"#;

/// Plays one game, and returns what the first engine was told from its first search on, and how long the match took.
fn log_of(first: &str, second: &str, flags: &str) -> (Vec<String>, Duration) {
    let (folder, began) = (Folder::new().with("engine.sh", ENGINE), Instant::now());
    let engines =
        format!("--engine ponder=true 'cmd=sh engine.sh one {first}' --engine 'cmd=sh engine.sh two {second}'");
    let exit = folder.run(&format!("match --game nim --games 1 --json {engines} {flags}"));
    assert!(exit.status == 0 && exit.output.contains("\"faults\":0"), "{exit:?}");
    let [one, two] = ["one", "two"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    assert!(one.contains("setoption name Ponder value true") && !two.to_lowercase().contains("ponder"));
    (one.lines().skip_while(|line| !line.starts_with("position")).map(Into::into).collect(), began.elapsed())
}

/// The seconds that the first player had used, by each `go` in the log.
fn used(log: &[String]) -> Vec<f64> {
    let clock = |line: &String| line.split_once("wtime ")?.1.split(' ').next()?.parse::<f64>().ok();
    log.iter().filter_map(clock).map(|millis| 600.0 - millis / 1000.0).collect()
}

fn commands(log: &[String]) -> Vec<&str> {
    log.iter().map(|line| line.split(" wtime").next().unwrap().trim_start_matches("position fen ")).collect()
}

#[test]
fn a_hit_is_charged_from_the_opponents_move() {
    let (log, whole) = log_of("1 0 0.3 0", "1 0.5 0 0", "--fen 5 --tc 600");
    let expected =
        ["5 x", "go", "5 x moves 1 1", "go ponder", "ponderhit", "5 x moves 1 1 1 1", "go ponder", "ponderhit", "quit"];
    assert_eq!(commands(&log), expected);
    // However slow the machine, the opponent's two moves and our last one are no part of it.
    assert!((0.3..whole.as_secs_f64() - 1.3).contains(&used(&log)[2]), "{log:?}");
}

#[test]
fn a_miss_is_stopped_on_the_engines_own_clock_and_its_answer_is_discarded() {
    let (log, whole) = log_of("2 0 0 0.3", "1 0.5 0 0", "--fen 4 --tc 600");
    assert_eq!(commands(&log), ["4 x", "go", "4 x moves 1 2", "go ponder", "stop", "4 x moves 1 1", "go", "quit"]);
    assert!((0.3..whole.as_secs_f64() - 1.0).contains(&used(&log)[2]), "{log:?}");
}

#[test]
fn pondering_ends_with_the_game() {
    let (log, _) = log_of("1 0 0 0", "1 0 0 0", "--fen 3 --tc 600");
    assert_eq!(commands(&log).last_chunk(), Some(&["ponderhit", "quit"]));
    let folder = Folder::new().with("engine.sh", ENGINE);
    let engines = "--engine ponder=true 'cmd=sh engine.sh one 1 0 0 0' --engine";
    // The opponent takes the last three sticks while the first engine expects it to take one.
    let greedy = "'cmd=sh -c \"while read -r line; do echo uciok; echo readyok; echo bestmove 3; done\"'";
    folder.run(&format!("match --game nim --games 1 --fen 4 --tc 600 {engines} {greedy}"));
    assert!(String::from_utf8(folder.read("one")).unwrap().ends_with("stop\nquit\n"));
}

#[test]
fn the_moves_to_go_count_down_and_a_new_period_adds_time() {
    let (log, _) = log_of("none 0 0 0", "none 0 0 0", "--fen 9 --tc 2/10:00");
    let to_go: Vec<_> = log.iter().filter_map(|line| Some(line.split_once("movestogo ")?.1)).collect();
    assert_eq!(to_go, ["2", "1", "2", "1", "2"]);
    assert!((-600.0..0.0).contains(&used(&log)[2]), "{log:?}");
}

#[test]
fn each_dialect_ponders_or_says_that_it_cannot() {
    for (game, protocol, warns) in
        [("chess", "uci", false), ("nim", "ugi", true), ("draughts", "hub", false), ("othello", "uci", false)]
    {
        let engine = format!("--engine protocol={protocol} ponder=true");
        let flags = "--games 2 --hash 1 --nodes 300 --tc 40/600 --json";
        let mut command = Folder::new().command(&format!("match --game {game} {engine} {engine} {flags}"));
        let output = command.current_dir(".").env("RUST_LOG", "debug").output().unwrap();
        let [totals, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(totals.contains("\"faults\":0") && totals.contains("\"games\":2"), "{game}: {totals}");
        let has_hit = log.contains(": ponderhit") || log.contains(": ponder-hit");
        assert_eq!((log.contains("cannot be told to ponder"), has_hit), (warns, !warns), "{game}");
    }
}
