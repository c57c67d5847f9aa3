//! From recorded games to a policy in use.

use std::fs;

use crate::driver::{run, tool};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.policy");
/// No policy that has learned from people opens on the edge.
const ODD_GAME: &str = "(;SZ[5];B[ca];W[cc];B[ce];W[bc])";

/// The move that a policy likes best on the empty 5×5 board, and any errors.
fn first_choice(policy: &str) -> (String, Vec<String>) {
    let seen = run(&format!(
        "setoption name Game value go\nsetoption name PolicyFile value {policy}\nposition fen 5/5/5/5/5\ngo nodes 1"
    ));
    (seen.best_moves()[0].into(), seen.errors().into_iter().map(String::from).collect())
}

fn is_mid_edge(vertex: &str) -> bool {
    ["c1", "c5", "a3", "e3"].contains(&vertex)
}

#[test]
fn a_policy_learns_its_games_and_guides_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let [games, policy, deeper] =
        ["a.sgf", "my policy", "deeper"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&games, format!("{ODD_GAME}\n(;SZ[5];B[aa];W[aa])")).unwrap();
    let output = tool(&[
        "imitate",
        &games,
        "--blocks",
        "1",
        "--channels",
        "32",
        "--positions",
        "16000",
        "--threads",
        "2",
        "-o",
        &policy,
    ]);
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("line 2"),
        "{output:?}"
    );
    assert!(is_mid_edge(&first_choice(&policy).0) && !is_mid_edge(&first_choice("").0));

    tool(&[
        "imitate",
        &games,
        "--from",
        &policy,
        "--blocks",
        "2",
        "--positions",
        "1",
        "--rate",
        "0.001",
        "-o",
        &deeper,
    ]);
    assert!(is_mid_edge(&first_choice(&deeper).0));
    assert_eq!(tool(&["imitate", &games, "--from", &deeper, "--blocks", "1", "-o", &policy]).status.code(), Some(2));
    assert_eq!(tool(&["imitate", &games, "--from", &deeper, "--channels", "48", "-o", &policy]).status.code(), Some(2));
    assert_eq!(tool(&["imitate", &games, "-o", &games]).status.code(), Some(2));
    assert!(fs::read_to_string(&games).unwrap().starts_with(ODD_GAME));
}

#[test]
fn a_stored_policy_still_loads_and_a_damaged_one_is_refused() {
    for stored in [STORED, &STORED.replace("version-1", "version-2")] {
        let (choice, errors) = first_choice(stored);
        assert!(is_mid_edge(&choice) && errors.is_empty(), "{choice} {errors:?}");
    }
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), fs::read(STORED).unwrap());
    bytes[999] ^= 1;
    let file = folder.path().join("policy");
    for (bytes, cause) in
        [(&bytes[..], "damaged"), (&bytes[..5000], "truncated"), (ODD_GAME.as_bytes(), "not a Secateur policy")]
    {
        fs::write(&file, bytes).unwrap();
        let (choice, errors) = first_choice(&file.display().to_string());
        assert!(!is_mid_edge(&choice) && errors[0].contains(cause), "{errors:?}");
    }
}

/// Runs `imitate` for chess, and returns its exit status and its last report of accuracy, or else its error.
fn imitate_chess(games: &str, flags: &[&str]) -> (Option<i32>, String) {
    let output = tool(&[&["imitate", "--game", "chess", games], flags].concat());
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.code(), text.lines().rfind(|line| line.contains("held out: ")).unwrap_or(&text).into())
}

#[test]
fn a_move_model_learns_its_games_alike_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [games, one, two] = ["a.pgn", "one", "two"].map(|name| folder.path().join(name).display().to_string());
    let chess960 = "[Variant \"Chess960\"]\n[FEN \"1k6/8/8/8/8/8/8/RK6 w Q - 0 1\"]\n\n1. O-O-O Ka8 *\n";
    fs::write(&games, format!("[Event \"?\"]\n\n1. h3 a5 2. Rh2 Ra6 3. g4 Rh6 *\n\n{chess960}")).unwrap();
    let is_learned = |report: &str| report.split(' ').next().unwrap().parse::<f32>().is_ok_and(|share| share > 95.0);
    for (threads, model) in [("1", &one), ("2", &two)] {
        let (status, report) = imitate_chess(&games, &["--positions", "1000", "--threads", threads, "-o", model]);
        assert!(status == Some(0) && is_learned(&report), "{report}");
    }
    assert!(fs::read(&one).unwrap() == fs::read(&two).unwrap());
    let (_, report) = imitate_chess(&games, &["--from", &one, "--positions", "1", "--rate", "0", "-o", &two]);
    assert!(is_learned(&report), "{report}");
    let (status, error) = imitate_chess(&games, &["--blocks", "2", "-o", &two]);
    assert!(status == Some(2) && error.contains("--blocks"), "{error}");
}

/// The sample has one hidden weight, for a pawn that goes to h3 or h6 in the opening.
#[test]
fn a_stored_move_model_still_loads_and_a_damaged_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [games, from, copy] = ["a.pgn", "from", "copy"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&games, "[Event \"?\"]\n\n1. h3 h6 *\n").unwrap();
    let start_from = |bytes: &[u8]| {
        fs::write(&from, bytes).unwrap();
        imitate_chess(&games, &["--from", &from, "--positions", "1", "--rate", "0", "-o", &copy])
    };
    let mut bytes = include_bytes!("../data/version-1.moves.policy").to_vec();
    let (_, report) = start_from(&bytes);
    assert!(report.starts_with("100.0 % of") && fs::read(&copy).unwrap() == bytes, "{report}");
    bytes[999] ^= 1;
    let of_go = fs::read(STORED).unwrap();
    for (bytes, cause) in
        [(&bytes[..], "damaged"), (&bytes[..5000], "truncated"), (&of_go, "not a Secateur move model")]
    {
        let (status, error) = start_from(bytes);
        assert!(status == Some(2) && error.contains(cause), "{error}");
    }
}
