//! `SyzygyPath`, on made-up tables. `tests/peers/endgames.py` tries the real ones.

use std::fs;
use std::path::Path;

use crate::driver::{Folder, Transcript, run};

/// Each is a mark, flags, the pieces, and parts with a single value: a queen always wins.
const RESULTS: &[u8] = b"\x71\xe8\x23\x5d\x31\x00\x66\x55\xee\x00\x80\x04\x80\x00";
const DISTANCES: &[u8] = b"\xd7\x66\x0c\xa5\x30\x00\x06\x05\x0e\x00\x80\x05";

fn padded(head: &[u8]) -> Vec<u8> {
    [head, &vec![0; 80 - head.len()]].concat()
}

fn search(folder: &Path, fen: &str) -> Transcript {
    run(&format!("setoption name SyzygyPath value {}\nposition fen {fen}\ngo depth 3", folder.display()))
}

#[test]
fn tables_are_used_at_the_root_and_in_the_search() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), padded(RESULTS)).unwrap();
    fs::write(folder.path().join("KQvK.rtbz"), padded(DISTANCES)).unwrap();
    for fen in ["8/8/8/4k3/8/8/8/KQ6 w", "8/8/8/1r2k3/8/8/8/KQ6 w"] {
        let transcript = search(folder.path(), fen);
        assert!(transcript.last_info().number("cp") > 19_000 && transcript.last_info().number("tbhits") > 0);
    }
    assert_eq!(search(folder.path(), "7k/8/6K1/8/8/8/8/1Q6 w").last_info().score(), "mate 1");
}

#[test]
fn a_missing_folder_or_a_damaged_table_is_only_a_message() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = |path: &Path| {
        let transcript = search(path, "8/8/8/4k3/8/8/8/KQ6 w");
        assert_eq!(transcript.best_moves().len(), 1);
        transcript.errors().concat()
    };
    assert!(complaint(&folder.path().join("elsewhere")).contains("'elsewhere': "));
    assert!(complaint(folder.path()).contains("no .rtbw file"));
    let flipped = |at: usize| padded(&[&RESULTS[..at], &[RESULTS[at] ^ 0x81], &RESULTS[at + 1..]].concat());
    let cut = [0, 4, 16, 79].map(|length| padded(RESULTS)[..length].to_vec());
    for bytes in [0, 4, 5, 6, 10, 11].map(flipped).into_iter().chain(cut).chain([padded(DISTANCES), vec![0; 80]]) {
        fs::write(folder.path().join("KQvK.rtbw"), &bytes).unwrap();
        assert!(complaint(folder.path()).contains("'KQvK.rtbw': the table is damaged"), "{bytes:?}");
    }
}

#[test]
fn results_alone_keep_the_root_to_the_moves_that_hold() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), padded(RESULTS)).unwrap();
    let options =
        format!("setoption name SyzygyPath value {}\nsetoption name UCI_ShowWDL value true", folder.path().display());
    let answer = |fen: &str, limits: &str| run(&format!("{options}\nposition fen {fen}\ngo depth 3 {limits}"));
    let won = answer("8/8/8/4k3/8/8/8/KQ6 w - - 7 9", "");
    assert!(won.last_info().number("cp") > 19_000 && won.last_info().number("wdl") == 1000, "{won:?}");
    assert!(answer("8/8/8/4k3/8/8/8/KQ6 b", "").last_info().number("cp") < -19_000);
    // Beside the king the queen is taken.
    assert_eq!(answer("8/8/8/4k3/8/8/8/KQ6 w", "searchmoves b1e4").last_info().words("wdl")[..3], ["0", "1000", "0"]);
    assert_eq!(answer("8/8/8/4k3/8/8/8/KQ6 w", "searchmoves b1e4 b1h1").best_moves(), ["b1h1"]);
    assert_eq!(answer("8/8/8/4k3/8/8/8/KQ6 w - - 98 90", "").last_info().score(), "cp 0");
    assert_eq!(answer("7k/8/6K1/8/8/8/8/1Q6 w", "").last_info().score(), "mate 1");
}

#[test]
fn the_searches_of_a_review_share_the_tables() {
    let game = "[FEN \"8/8/8/4k3/8/8/8/KQ6 w\"] 1. Qb4 Kd5 2. Kb2 Ke5 3. Kc3 Kd5 *";
    let folder =
        Folder::new().with("KQvK.rtbw", padded(RESULTS)).with("KQvK.rtbz", padded(DISTANCES)).with("game", game);
    let exit = folder.run("analyse --concurrency 3 --depth 3 --json --option SyzygyPath=. game");
    assert!(
        exit.status == 0 && exit.rows().iter().all(|row| row["cp"].as_i64().is_none_or(|cp| cp.abs() > 19_000)),
        "{exit:?}"
    );
}

#[test]
fn each_folder_must_add_a_table_that_can_be_used() {
    let folder = Folder::new();
    let larger = padded(b"\x71\xe8\x23\x5d\x41\x00\x66\x55\xee\xaa\x80\x04\x80\x00");
    for (name, file, bytes) in [
        ("r\u{e9}sultats 3", "KQVK.RTBW", padded(RESULTS)),
        ("distances", "kqvk.rtbz", padded(DISTANCES)),
        ("larger", "KQvKN.rtbw", larger),
        ("other", "KQvK.txt", Vec::new()),
    ] {
        fs::create_dir(folder.path(name)).unwrap();
        fs::write(folder.path(name).join(file), bytes).unwrap();
    }
    let with = |names: &[&str]| {
        let list = std::env::join_paths(names.iter().map(|name| folder.path(name))).unwrap();
        search(Path::new(&list), "8/8/8/n3k3/8/8/8/KQ6 w")
    };
    let all = with(&["larger", "distances", "r\u{e9}sultats 3"]);
    assert!(all.errors().is_empty() && all.last_info().number("cp") > 19_000, "{all:?}");
    for names in [["larger"], ["distances"]] {
        let cause = format!("'{}': its tables cannot be used without others, such as KQvK.rtbw", names[0]);
        assert!(with(&names).errors().concat().contains(&cause), "{:?}", with(&names));
    }
    assert!(with(&["r\u{e9}sultats 3", "other"]).errors().concat().contains("'other': it holds no .rtbw file"));
}
