//! Records as people and servers really write them are read, and a review gives back every word.

use serde_json::Value;

use crate::driver::Folder;

fn solve(game: &str, contents: impl AsRef<[u8]>) -> Vec<Value> {
    Folder::new().with("input", contents).run(&format!("solve --game {game} --nodes 1 --hash 1 --json input")).rows()
}

fn review(game: &str, contents: impl AsRef<[u8]>) -> String {
    let exit = Folder::new().with("input", contents).run(&format!("analyse --game {game} --nodes 2 --hash 1 input"));
    assert_eq!(exit.status, 0, "{exit:?}");
    exit.output
}

/// Each untidy record must lead to the same positions as its tidy twin.
#[track_caller]
fn assert_same(game: &str, pairs: &[(&str, &str)]) {
    let fens = |text: &str| Vec::from_iter(solve(game, text).iter().map(|row| row["fen"].as_str().map(String::from)));
    for (untidy, tidy) in pairs {
        assert!(fens(tidy).iter().all(Option::is_some), "{tidy}");
        assert_eq!(fens(untidy), fens(tidy), "{untidy}");
        assert_eq!(fens(&review(game, untidy)), fens(tidy), "{untidy}");
    }
}

#[test]
fn untidy_pgn_is_read() {
    let opening = "1. Nf3 d5 2. g3 Nf6 3. Bg2 e6 4. c3 Be7";
    assert_same(
        "chess",
        &[
            ("1. d4 Nf6 2. d5 c5 3. dxc6ep Nxc6 *", "1. d4 Nf6 2. d5 c5 3. dxc6 Nxc6"),
            ("1. c4 e5 2. Nc3 1/2-0\n\n1. e4 0-½", "1. c4 e5 2. Nc3 *\n1. e4 *"),
            ("1. ♘f3 ♞c6 2. ♙e4", "1. Nf3 Nc6 2. e4"),
            ("[SetUp \"1\"]\n[FEN \"\"]\n1. e4", "1. e4"),
            ("1. e4 {best is 1. d4 :-{ } e5", "1. e4 e5"),
            (&format!("[Result \"0-0\"]\n{opening} 0-0\n[Result \"0-0\"]\n0-0"), &format!("{opening} *\n[A \"\"] *")),
            (&format!("{opening} 0-0"), opening),
            ("[Result \"0-0\"]\n1. e4 e5 0-0\n\nRound 2\n\n[A \"\"] 1. d4 *", "1. e4 e5 *\n1. d4 *"),
            (&format!("[Result \"0-0\"]\n{opening} 5. 0-0 0-0 0-0"), &format!("{opening} 5. O-O O-O")),
            (&format!("{opening} 5. 0-0 0-0"), &format!("{opening} 5. O-O O-O")),
        ],
    );
}

#[test]
fn pdn_may_set_up_a_position_in_its_moves_and_leave_the_turn_open() {
    assert_same(
        "draughts",
        &[
            ("1. 31-26 17-21 /FEN \"B:W26,40:B1,2\"/ {a slip} 2... 1-6 *", "B:W26,40:B1,2 moves 1-6"),
            ("1. 31-26 /FEN \"W::\"/ 2. 32-28 *", "B:W26,28,33-50:B1-20"),
            ("[FEN \"?:W40:B1\"] 1... 1-6 *", "W:W40:B6"),
            ("[FEN \"?:W40:B1\"] 1. 40-34 *", "B:W34:B1"),
        ],
    );
    assert!(solve("draughts", "[FEN \"?:W40:B1\"] *")[0]["notes"][0].as_str().unwrap().contains("White is assumed"));
}

#[test]
fn the_records_of_go_servers_are_read() {
    let gib = "\\HS\r\n\\[GAMEBLACKNAME=ann (3K)\\]\r\n\\[GAMEINFOMAIN=GRLT:1,ZIPSU:25,GONGJE:5\\]\r\n\\HE\r\n\\GS\r\n\
               INI 0 1 3 &4\r\nSTO 0 2 2 15 15\r\nSKI 0 3\r\nSTO 0 4 2 2 5\r\n\\GE\r\n";
    assert_same(
        "go",
        &[
            ("(\r\nTE[Cup]\r\nSZ[9]\r\nKM[6.5]\r\n;B[ee];W[cc])", "(;SZ[9]KM[6.5];B[ee];W[cc])"),
            ("(TE[Cup]SZ[9]KO[7.5];B[ee])", "(;SZ[9]KM[7.5];B[ee])"),
            ("(;SZ[9]KO[黒6目半];B[ee])", "(;SZ[9]KM[6.5];B[ee])"),
            (
                "(;SZ[9]KM[3.75])(;SZ[9]KM[6.25])(;SZ[9]AP[foxwq]KM[375])",
                "9/9/9/9/9/9/9/9/9\n9/9/9/9/9/9/9/9/9 x 6.25\nstartpos",
            ),
            (gib, "(;KM[0.5]AB[dd][dp][pd];W[pp];B[];W[cf])"),
        ],
    );
    assert!(review("go", gib).contains("PB[ann (3K)]RE[W+2.5]"));
}

#[test]
fn othello_is_read_from_sgf_and_written_back_as_it_was_spelled() {
    let [squares, letters] = ["(;GM[2]SZ[8]AB[e4][d5]AW[d4][e5];B[f5];W[d6])", "(;FF[4]GM[2];B[fe];W[df])"];
    assert_same("othello", &[(squares, "f5d6"), (letters, "f5d6")]);
    assert!(review("othello", squares).contains(";W[d6]") && review("othello", letters).contains(";W[df]"));
}

#[test]
fn each_game_of_sgf_has_its_own_encoding() {
    let games: [&[u8]; 4] = [
        b"(;SZ[5]CA[ISO-8859-1]PB[M\xfcller];B[cc])",
        "(;SZ[5]CA[UTF-8]PB[柯洁];B[cc])".as_bytes(),
        // In Shift JIS the second byte of this letter is a backslash.
        b"(;SZ[5]PB[\x90\x5c]\nCA[Shift_JIS];B[cc])",
        b"(;SZ[5]CA[EUC-KR]PB[\xc0\xcc];B[cc])",
    ];
    for gap in [&b"\n"[..], b""] {
        let text = review("go", games.join(gap));
        assert!(["Müller", "柯洁", "申", "이"].iter().all(|name| text.contains(&format!("PB[{name}]"))), "{text}");
    }
    let row = solve("go", b"(;SZ[5]PB[\xb0\xa1\xb3\xaa]CA[UTF-8];B[cc])").remove(0);
    assert!(row["fen"] == "5/5/2x2/5/5 o 0" && row["notes"][0].as_str().unwrap().contains("damaged"), "{row}");
}

#[test]
fn a_comment_full_of_brackets_takes_no_longer_than_any_other() {
    // A quadratic reader would need many minutes.
    for piece in ["] x", "[a] ,"] {
        let rows = solve("go", format!("(;SZ[5]C[[{}];B[cc])", piece.repeat(1_000_000)));
        assert_eq!(rows[0]["fen"], "5/5/2x2/5/5 o 0");
    }
}

#[test]
fn a_review_keeps_every_word() {
    let pgn = "keep-0\n[White \"A\"]\n\n% keep-1\n1. e4 e5 {keep-2\nkeep-3} 2. Nf3 {[%eval 0.17,40]} 1-0 (2. Bc4 {keep-4} Nf6)\n\n\
               so keep-5\n# keep-6\n[White \"B\"]\n1. d4 *\nand keep-7\n% keep-8";
    for (game, text, kept) in [
        (
            "chess",
            pgn,
            &[
                "keep-0",
                "% keep-1\n",
                "keep-2\nkeep-3",
                "0.17,40",
                "Bc4",
                "keep-4",
                "keep-5",
                "keep-6",
                "keep-7",
                "% keep-8\n",
            ][..],
        ),
        ("chess", "7k/8/5K2/8/8/8/8/R7 w - - bm Kg6; c0 \"keep-1\"; id \"keep-2\";", &["Kg6;", "keep-1", "keep-2"]),
        (
            "go",
            "keep-0\n(;SZ[5]AP[a\\:b:1]LB[aa:c\\:d];B[cc]SBKV[12.3])\nkeep-1",
            &["keep-0", "AP[a\\:b:1]", "LB[aa:c\\:d]", "12.3", "keep-1"],
        ),
        ("othello", "keep-0\n(;GM[Othello]B[f5/7.25];)", &["keep-0", "7.25"]),
    ] {
        let once = review(game, text);
        assert!(kept.iter().all(|words| once.contains(words)), "{once}");
        assert_eq!(review(game, &once), once);
    }
}

#[test]
fn a_review_is_written_in_pgn_s_export_format() {
    let long = "% of [a] long comment ".repeat(30);
    let text = review("chess", format!("[Mine \"x\"][black \"Ben\"][Result \"0-1/2\"]\n1. e4 {{{long}}} e5 0-1/2"));
    let tags: Vec<_> = text.lines().take_while(|line| !line.is_empty()).collect();
    let roster = [
        "Event \"?\"",
        "Site \"?\"",
        "Date \"????.??.??\"",
        "Round \"?\"",
        "White \"?\"",
        "Black \"Ben\"",
        "Result \"0-1/2\"",
    ];
    assert_eq!(tags, Vec::from_iter(roster.iter().chain(&["Mine \"x\""]).map(|tag| format!("[{tag}]"))));
    assert!(text.lines().skip(tags.len()).all(|line| line.len() < 80 && !line.starts_with(['%', '['])), "{text}");
    assert!(text.ends_with("*\n\n"), "{text}");
}

#[test]
fn no_control_character_of_a_file_reaches_the_terminal() {
    for (game, text) in [
        ("chess", "[White \"A\"][Variant \"chess\"][FEN \"4k3/8/8/8/8/8/4P3/4K3 w\"] 1. e4 *"),
        ("chess", "7k/8/5K2/8/8/8/8/R7 w - - bm Kg6; id \"a\";"),
        ("draughts", "a b\tW:W31:B1\t2"),
        ("go", "(;SZ[5]PB[a]KO[1]RU[x];B[cc])"),
        ("othello", "(;GM[Othello]PB[a]TY[8]B[f5];)"),
    ] {
        let spoiled: String =
            (0..text.len()).map(|at| format!("{}\x1b[2J\u{9b}{}\n\n", &text[..at], &text[at..])).collect();
        let folder = Folder::new().with("input", format!("{text}\n\n{spoiled}"));
        let [solved, reviewed] =
            ["solve", "analyse"].map(|tool| folder.run(&format!("{tool} --game {game} --nodes 1 --hash 1 input")));
        for shown in [solved.output, solved.errors, reviewed.errors] {
            assert!(!shown.contains(['\x1b', '\u{9b}']), "{shown}");
        }
    }
}
