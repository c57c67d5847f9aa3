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
    let output = tool(&["imitate", &games, "--blocks", "1", "--positions", "16000", "--threads", "2", "-o", &policy]);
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
    assert_eq!(tool(&["imitate", &games, "-o", &games]).status.code(), Some(2));
    assert!(fs::read_to_string(&games).unwrap().starts_with(ODD_GAME));
}

#[test]
fn a_stored_policy_still_loads_and_a_damaged_one_is_refused() {
    let (choice, errors) = first_choice(STORED);
    assert!(is_mid_edge(&choice) && errors.is_empty(), "{choice} {errors:?}");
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
