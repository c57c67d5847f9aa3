//! `secateur solve`, on files written here.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::driver::{Engine, command};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@T.\nG@..\n";
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

struct Run {
    status: i32,
    output: String,
    errors: String,
}

impl Run {
    /// One field of each JSON row, without the total.
    fn column(&self, pointer: &str) -> Vec<String> {
        let rows = self.output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        rows.filter(|row| row.get("line").is_some()).map(|row| row.pointer(pointer).map_or("-".into(), text)).collect()
    }
}

/// Runs on a file `input`, beside which lie the maze `input.map` and the list `words`.
fn solve(flags: &str, contents: impl AsRef<[u8]>) -> Run {
    let folder = TempDir::new().unwrap();
    let words = "cat\nact\ncow\ntie\nwee\n";
    for (name, bytes) in [("input", contents.as_ref()), ("input.map", MAP.as_bytes()), ("words", words.as_bytes())] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let arguments: Vec<_> = ["solve"].into_iter().chain(flags.split(' ')).collect();
    let input = fs::File::open(folder.path().join("input")).unwrap();
    let output = command(&arguments).current_dir(&folder).stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), output: text(output.stdout), errors: text(output.stderr) }
}

#[test]
fn epd_answers_are_marked_and_a_bad_line_does_not_stop_the_rest() {
    let operations =
        ["bm Ra8#; id \"a; b\";", "bm Ra2 Ra3;", "am Ra8;", "bm Qh5;", "0 1 bm #1;", "dm 1; am Kd1", "0 1"];
    let run = solve("input --json --depth 3", operations.map(|text| format!("{MATE_IN_ONE} {text}\n")).concat());
    assert_eq!(run.column("/status"), ["ok", "wrong", "wrong", "bad", "ok", "ok", "unchecked"]);
    assert_eq!((run.column("/id")[0].as_str(), run.column("/bestmove")[6].as_str()), ("a; b", "a1a8"));
    assert_eq!((run.status, run.errors.as_str()), (1, "error: input, line 4: bm: illegal move 'Qh5'\n"));
}

#[test]
fn perft_suites_are_counted_as_deep_as_the_limit() {
    let text = "startpos ;D1 20 ;D2 400 ;D3 1\n4k3/8/8/8/8/8/8/4K3 w - - 0 1 ;D1 5 ;D2 25\n";
    let (capped, whole) = (solve("input --json --depth 2", text), solve("input --json", text));
    assert_eq!((capped.status, capped.column("/nodes")), (0, vec!["400".into(), "25".into()]));
    assert_eq!((whole.status, whole.column("/nodes")[0].as_str()), (1, "8902"));
}

#[test]
fn a_shuffled_back_rank_keeps_its_castling_rights() {
    // 16 pawn moves, 4 knight moves, and castling at once.
    let run = solve("input --json", "rnbqnkrb/pppppppp/8/8/8/8/PPPPPPPP/RNBQNKRB w KQkq - 0 1 ;D1 21");
    assert_eq!(run.column("/status"), ["ok"]);
}

#[test]
fn a_pgn_game_stands_for_its_last_position() {
    let text = "[Event \"?\"]\n\n1. f3 {weak;\n[sic]} e5 (1... d5 2. e3) 2.g4 $4 *\n\n[Event \"?\"]\n1. e5 *\n";
    let run = solve("input --json --depth 2", text);
    assert_eq!(
        (run.column("/bestmove"), run.column("/line")),
        (vec!["d8h4".into(), "-".into()], vec!["1".into(), "7".into()])
    );
}

#[test]
fn untidy_chess_files_give_the_position_that_they_mean() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
    for (text, status, fen) in [
        (format!("{MATE_IN_ONE} bm Ra8 + id \"2 moves; dm 9\" dm 1\0\0"), "ok", MATE_IN_ONE),
        (format!("{MATE_IN_ONE} c0 I am lost; hmvc 12; fmvn 80;"), "unchecked", " 12 80"),
        ("k7/2P5/1K6/8/8/8/8/8 w - - bm c8 = Q c8 (R) #;".into(), "ok", "k7/2P5"),
        ("1. e4 -- 2. d4 Z0 *".into(), "unchecked", "/3PP3/8/PPP2PPP/RNBQKBNR w"),
        (format!("[Variant \"Fischer Random\"] [FEN \"{start} w KQkq - 0 1\"]"), "unchecked", start),
        ("a1,6k1/1p3ppp/8/8/8/8/8/2RR2K1 b - - 0 30,b7b6 d1d8".into(), "ok", "/1p6/"),
        ("a1,6k1/1p3ppp/8/8/8/8/8/2RR2K1 b - - 0 30,b7b6 c1c8".into(), "ok", "/1p6/"),
        ("[Variant \"Atomic 960\"]\n1. e4 *".into(), "bad", "-"),
        ("Mine\nMoves;PuzzleId;FEN\na7a6 b1b8;ab1;6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 30".into(), "ok", "/p7/"),
    ] {
        let run = solve("input --json --depth 3", text.replace('\n', "\r\n"));
        assert!(run.column("/status") == [status] && run.column("/fen")[0].contains(fen), "{text}: {}", run.output);
    }
    let chances = solve("input --json --depth 3 --option UCI_ShowWDL=true", MATE_IN_ONE).column("/wdl");
    assert_eq!(chances, ["[1000,0,0]"]);
}

#[test]
fn an_othello_game_is_the_same_as_moves_as_a_transcript_and_as_pgn() {
    let fen = |text| solve("--game othello input --json --depth 1", text).column("/fen");
    let expected = fen("startpos moves f5 d6 c3");
    assert!(expected[0].ends_with(" O"));
    assert_eq!([fen("F5d6C3"), fen("f5, d6, c3"), fen("[Black \"A\"]\n1. F5 D6\n2. C3\n33-31")], [&expected[..]; 3]);
}

#[test]
fn columns_from_zero_spoil_the_whole_table() {
    let run = solve("--game connect4 input --json", "3344 18\n010101 18\n");
    assert!(run.column("/status") == ["bad"; 2] && run.errors.contains("from 0"));
}

#[test]
fn a_line_of_spaces_is_a_row_within_a_maze_and_a_gap_between_two() {
    let run = solve("--game maze input --json", "#S###\n     \n###G#\n     \n#S#G#\n#   #\n");
    assert_eq!(run.column("/lines/0/mate"), ["4", "4"]);
    for (text, steps) in [("S#G\n # \n   \n", "6"), ("   \nS# \n #G\n", "5")] {
        assert_eq!(solve("--game maze input --json", text).column("/lines/0/mate"), [steps]);
    }
}

#[test]
fn any_game_is_read_from_stdin_in_its_own_notation() {
    let run = solve(
        "--game tictactoe --json --depth 3 -",
        "xx1/oo1/3 x\nposition startpos moves a1 b1 a2 b2\nstartpos ;D2 72\n",
    );
    assert_eq!(run.column("/bestmove"), ["c3", "a3", "null"]);
    assert_eq!(run.column("/status"), ["unchecked", "unchecked", "ok"]);
}

#[test]
fn a_solved_maze_is_drawn() {
    let run = solve("--game maze input", "# two mazes\n#####\n#S  #\n### #\n#G\n#####\n\nS#G\n...\n");
    assert!(run.output.contains("#####\n#Soo#\n###o#\n#Goo.\n#####\n") && run.output.contains("S#G\nooo\n"));
    assert!(run.output.lines().last().unwrap().starts_with("total 2: 2 unchecked"));
    assert_eq!(solve("--game maze input --json --from 0,2 --to 2,2", MAP).column("/lines/0/mate"), ["8"]);
}

#[test]
fn each_route_of_a_table_is_judged() {
    let run = solve(
        "--game maze input --json",
        "Routes\nsx,sy,gx,gy,length\n0,2,2,2,8\n0,0,3,0,4\n1,1,0,0,2\n3,0,3,0,0\n9,0,0,0,9\n",
    );
    assert_eq!(run.column("/status"), ["ok", "wrong", "bad", "ok", "bad"]);
    assert!(run.errors.contains("line 5: the start 1,1 is in a wall") && run.errors.contains("outside the 4x3 maze"));
    let scenario = solve("--game maze input --json", "version 1\n0\tmaps/input.map\t4\t3\t0\t2\t2\t2\t7.41\n");
    assert_eq!([scenario.column("/status"), scenario.column("/lines/0/mate")], [["unchecked"], ["8"]]);
}

#[test]
fn anagram_grids_are_read_with_or_without_headings() {
    let text = "...\n.#.\n...\nAcross: tca\n eew\nDown: owc, eit\n\n# spaced\n. . .\n. # .\n. . .\ntca eew\n? ?\n\n... tca -\n";
    let run = solve("--game anagram input --json --word-list words --multipv 2", text);
    assert_eq!(run.column("/drawing")[..2], ["c a t\no # i\nw e e"; 2]);
    assert_eq!(run.column("/notes/0"), ["the solution is unique", "the solution is unique", "-"]);
}

#[test]
fn files_give_the_same_results_however_they_were_saved() {
    let files = [
        ("--game lightup input", "3x3:d4d\tforced\t.*.*4*.*.\n4x1:b0B\tforced\t*.0B\n", "ok"),
        ("--game maze input", "sx\tsy\tgx\tgy\tlength\n0\t2\t2\t2\t8\n", "ok"),
        ("--game maze input --from 0,2 --to 2,2", MAP, "unchecked"),
        ("--game maze input", "#S.#\n##.#\n#G.#\n", "unchecked"),
        ("--game anagram input --word-list words", "...\n.#.\n...\ntca,eew\nowc,eit\n", "unchecked"),
    ];
    for (flags, text, status) in files {
        let results = |bytes: &[u8]| {
            let run = solve(&format!("{flags} --json"), bytes);
            assert!(run.status == 0 && run.column("/status").iter().all(|found| found == status), "{}", run.errors);
            run.column("/lines/0/pv")
        };
        let clean = results(text.as_bytes());
        assert!(!clean.contains(&"-".into()));
        let wide: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(results(&wide), clean);
        for variant in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            format!("\n{}", text.replace('\n', "  \n\n")),
            format!("# my file\n{}", text.replace('\n', "\n# see above\n")),
            text.to_uppercase(),
            text.to_lowercase(),
        ] {
            assert_eq!(results(variant.as_bytes()), clean, "{variant}");
        }
    }
}

#[test]
fn a_puzzle_that_outgrows_hash_fails_the_run() {
    let run = solve("--game lightup input --hash 1 --json", format!("260x260:{}\n3x3:d4d\n", "z".repeat(2600)));
    assert_eq!((run.status, run.column("/status")), (1, vec!["failed".into(), "unchecked".into()]));
}

#[test]
fn what_prevents_the_whole_run_exits_with_2() {
    for (flags, text, cause) in [
        ("absent", "", "absent: "),
        ("input", "# nothing\n", "holds no position"),
        ("input", "\0\0\0", "not a text file"),
        ("input --hash 0", MATE_IN_ONE, "Hash takes a whole number"),
        ("input --from 1,1", MATE_IN_ONE, "need --game maze"),
        ("input --game maze", MAP, "give --from X,Y and --to X,Y"),
        ("- --game maze", "0 0 1 0\n", "give --map FILE"),
        ("input --game anagram --word-list absent", "startpos", "WordList cannot be 'absent'"),
    ] {
        let run = solve(flags, text);
        assert!(run.status == 2 && run.output.is_empty() && run.errors.contains(cause), "{flags}: {}", run.errors);
    }
}

#[test]
fn a_row_is_printed_as_soon_as_its_input_has_arrived() {
    for (game, text) in [
        ("chess", MATE_IN_ONE),
        ("chess", "[Event \"?\"]\n1. e4 *"),
        ("chess", "PuzzleId,FEN,Moves\nab1,6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 30,a7a6 b1b8"),
        ("draughts", "W:W31:B1"),
        ("draughts", "1. 32-28 *"),
        ("othello", "f5d6"),
        ("othello", "(;GM[Othello]B[f5];)"),
        ("go", "(;SZ[5];B[cc])"),
        ("go", "3/3/3 x"),
        ("connect4", "4455"),
        ("nim", "5 x"),
        ("maze", "S.G/..."),
        ("lightup", "3x3:d4d"),
        ("lightup", "...\n.4.\n...\n"),
    ] {
        let mut run = Engine::start(&["solve", "--game", game, "--nodes", "50", "--hash", "1", "--json", "-"]);
        for _ in 0..2 {
            run.send(text);
            assert!(run.expect("{").contains("\"fen\""), "{text}");
        }
    }
}

#[test]
fn sgf_games_end_where_their_own_referee_let_them() {
    for (text, fen) in [
        ("(;SZ[3]KM[6,5];B[aa];W[cb])", "x2/2o/3 x 6.5"),
        ("(;FF[4];SZ[3]KM[1];B[aa])", "x2/3/3 o 1"),
        ("Title\n(;SiZe[3]AB[aa:ba]AW[cc]PL[W])", "xx1/3/2o o 0"),
        ("(;SZ[3];B[aa];B[bb];W[tt];B[];W[CC];AE[aa]C[off])", "3/1x1/2o x 0"),
        ("(;SZ[7]HA[2]AP[foxwq]KM[375];W[aa])", "o6/7/4x2/7/2x4/7/7 x 7.5"),
        ("(;SZ[3]AB[aa]AW[ab][bb][ca];B[ba])", "2o/oo1/3 o 0"),
    ] {
        assert_eq!(solve("--game go input --json --nodes 5", text).column("/fen"), [fen], "{text}");
    }
    for (text, cause) in [
        ("(;SZ[4]AB[ba][ab][bc]AW[ca][db][cc][bb]\n;B[cb]\n;W[bb])", "line 3: illegal move 'bb' (b3): it retakes a ko"),
        ("(;SZ[3];B[aa];W[aa])", "a stone is there"),
        ("(;SZ[3];B[dd])", "found 'dd'"),
        ("(;SZ[21])", "'21' points a side"),
        ("(;GM[2];B[aa])", "GM '2'"),
    ] {
        let run = solve("--game go input --nodes 5", text);
        assert!(run.status == 1 && run.errors.contains(cause), "{}", run.errors);
    }
}

#[test]
fn an_othello_game_is_the_same_in_ggf_and_wthor() {
    let run = |bytes: &[u8]| solve("--game othello input --json --depth 1", bytes);
    let expected = run(b"f5d6c3").column("/fen");
    assert_eq!(run(b"1 (;GM[Othello]TY[8]\nB[F5/1.0/2]W[d6]B[c3];)").column("/fen"), expected);
    let header = [20, 25, 1, 1, 2, 0, 0, 0, 0, 0, 0xe9, 7, 8, 0, 22, 0];
    let wthor = run(&[&header[..], &[0, 0, 0, 0, 0, 0, 32, 32, 56, 64, 33], &[0; 57 + 9]].concat());
    assert_eq!(wthor.column("/fen"), [&expected[0], "-"]);
    assert!(wthor.errors.contains("line 2: the file is cut short"));
    for (text, cause) in
        [("TY[8a]", "anti-Othello"), ("TY[s10r20]", "'10'"), ("W[f5]", "out of turn"), ("B[f5", "never closed")]
    {
        assert!(run(format!("(;GM[Othello]{text};)").as_bytes()).errors.contains(cause), "{text}");
    }
}

#[test]
fn an_empty_cell_keeps_its_column() {
    let run = solve("--game maze input --json", "name;sx;sy;gx;gy;length\n;0;2;2;2;8\na;0;0;3;0;\nb;0;;3;0;3\n");
    assert_eq!(run.column("/status"), ["ok", "unchecked", "bad"]);
    let run = solve(
        "input --json --depth 3",
        "Rating\tPuzzleId\tFEN\tMoves\n\t\t6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 30\ta7a6 b1b8",
    );
    assert_eq!(run.column("/status"), ["ok"]);
}

#[test]
fn a_light_up_puzzle_may_be_drawn() {
    let fens = |text| solve("--game lightup input --json", text).column("/fen");
    for text in [
        "#..\n.2.\n...",
        "# mine\n# . .\n\n. 2 .\n\n. . .\n",
        "B,_,_\r\n_,2,_\r\n,,\r\n_,_,_",
        "#####\n\nx..\n.2.\n...",
    ] {
        assert_eq!(fens(text), ["3x3:Bc2d"], "{text}");
    }
    assert_eq!(fens("*..\n...\n\n1..\n...\n3x3:d4d\n..\n.7\n\n...\n.."), ["3x2:f 0,0", "3x2:1e", "3x3:d4d", "-", "-"]);
}

#[test]
fn a_line_in_another_encoding_spoils_its_own_game_only() {
    let game = |name: &[u8]| [b"[White \"", name, b"\"]\n1. e4 *\n"].concat();
    let run =
        solve("input --json --depth 1", [b"\xef\xbb\xbf".into(), game(b"R\xe9ti"), game("Réti".as_bytes())].concat());
    assert!(run.column("/status") == ["bad", "unchecked"] && run.errors.contains("line 1: the line cannot be decoded"));
}

/// White has a straight three in the top left corner, whose middle point is b19.
const STRAIGHT_THREE: &str = "GM[1]SZ[19]AB[ac][bc][cc][dc][ec][eb][ea]AW[ab][bb][cb][db][da]";

#[test]
fn a_go_problem_is_answered_in_its_corner_and_checked_against_its_marked_lines() {
    let problems = [
        format!("(;{STRAIGHT_THREE}(;B[aa];W[ba]C[Not correct.])(;B[ba];W[aa](;B[ca])(;B[pd]C[RIGHT])))"),
        format!("(;{STRAIGHT_THREE};W[ba]C[Correct!])"),
        format!("(;GM[1];{}PL[W])", &STRAIGHT_THREE["GM[1]SZ[19]".len()..]),
        format!("(;{STRAIGHT_THREE}(;B[ca]TE[1])(;B[ba]))"),
    ];
    let run = solve("--game go --json --nodes 400 input", problems.join("\n"));
    assert_eq!(run.column("/bestmove"), ["b19"; 4]);
    assert_eq!(run.column("/status"), ["ok", "ok", "unchecked", "wrong"]);
    assert_eq!(run.column("/expected"), ["b19", "b19", "null", "c19"]);
    assert!(run.column("/fen")[0].starts_with("3ox14/oooox14/xxxxx14/19/"));
}

#[test]
fn a_go_problem_s_marks_and_mover_are_read_as_people_write_them() {
    let problems = [
        format!("(;{STRAIGHT_THREE}(;B[aa]C[NOT RIGHT])(;B[ca]C[COPYRIGHT 2020])(;B[ba]C[Right!]))"),
        format!("(;{STRAIGHT_THREE}(;B[aa]C[Right side first])(;B[ba]N[正解])(;B[ca]C[Well doneRIGHT]))"),
        format!("(;{STRAIGHT_THREE}C[White to live])"),
        "(;SZ[5]AB[ac][bc][cc][dc][ec][eb]AW[ab][bb][cb][db][da];B[ba]C[Correct])".into(),
    ];
    let run = solve("--game go --json --nodes 1 input", problems.join("\n"));
    assert_eq!(run.column("/expected"), ["b19", "b19 or c19", "null", "b5"]);
    let movers: Vec<_> = run.column("/fen").iter().map(|fen| fen.split(' ').nth(1).unwrap().to_owned()).collect();
    assert_eq!(movers, ["x", "x", "o", "x"]);
}

#[test]
fn a_go_position_is_a_problem_only_if_it_was_set_up() {
    let board = "9/9/9/9/9/9/4xxxxx/4xoooo/4xo3";
    let run = solve("--game go --json --nodes 400 input", format!("{board} x\n{board} o moves pass\n"));
    assert_eq!(run.column("/bestmove")[0], "h1");
    assert_eq!(run.column("/notes/0"), ["searched as a local problem", "-"]);
}
