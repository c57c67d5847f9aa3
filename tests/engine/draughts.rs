//! Draughts over UCI.

use crate::driver::{Engine, Folder, Transcript, run};

fn draughts(script: &str) -> Transcript {
    run(&format!("setoption name Game value draughts\n{script}"))
}

#[test]
fn perft_gives_the_published_counts() {
    for (fen, depth, count) in [
        ("W:W31-50:B1-20", 7, "1049442"),
        ("B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46", 6, "629010"),
        ("W:B12,13,14,16,18,19,21,23,24,26:W25,27,28,30,32,33,34,35,37,38", 11, "377436"),
        ("W:W6,7,8,9,10:B41,42,43,44,45", 6, "936311"),
    ] {
        assert_eq!(draughts(&format!("position fen {fen}\ngo perft {depth}")).after("Nodes searched:"), [count]);
    }
}

#[test]
fn a_capture_may_end_where_it_began_and_counts_once() {
    let seen = draughts("position fen W:WK2:B7,8,17,18\nquery moves");
    assert_eq!(seen.after("response"), ["2x2x7x8x17x18"]);
}

#[test]
fn every_spelling_of_a_position_gives_the_same_one() {
    for fen in [
        "B:W31-33,K5:BK46-47,1",
        "B:B1,K46,K47:WK5,33,32,31.",
        "\"b:wk5,31-33:b01,k46-47\"",
        "B: W K5, 31 - 33 : B 1, K46, K47",
        "B:WK5,31,32,33:B1,K46,K47:H0:F12",
        "BbeeeWeeeeeeeeeeeeeeeeeeeeeeeeewwweeeeeeeeeeeeBBeee",
    ] {
        let seen = draughts(&format!("position fen {fen}\nquery fen"));
        assert_eq!(seen.0, ["response B:WK5,31,32,33:B1,K46,K47"], "{fen}");
    }
}

#[test]
fn every_spelling_of_a_capture_gives_the_same_one() {
    for word in ["37x19x23x32", "37x19x32x23", "37x19", "37X19", "37-19", "37x28x19"] {
        let seen = draughts(&format!("position fen W:W37:B1,23,32 moves {word}\nquery fen"));
        assert_eq!(seen.0, ["response B:W19:B1"], "{word}");
    }
}

#[test]
fn a_refused_position_names_its_fault_and_leaves_none() {
    for (text, cause) in [
        ("X:W31:B1", "'X'"),
        ("W:W31", "Black's list"),
        ("W:W31:W32", "'W32'"),
        ("W:W51:B1", "'51'"),
        ("W:W0:B1", "'0'"),
        ("W:W40-31:B1", "'40-31'"),
        ("W:W99999999999:B1", "'99999999999'"),
        ("W:W31:B31", "square 31 is given twice"),
        ("W:W3:B20", "uncrowned man on square 3"),
        ("W:W30-50:B1", "White has 21 pieces"),
        ("Wbbb", "'Wbbb'"),
        ("W:W31-50:B1-20 moves 32x28", "illegal move '32x28'"),
        ("W:W31-50:B1-20 moves 32-28 19-23 31-27", "illegal move '31-27' (you must capture)"),
        ("W:W37:B1,23,32 moves 37x28", "illegal move '37x28' (you must capture, and take 2 pieces, as in 37x19)"),
        ("W:W37:B1,23,32 moves 37x19x23", "illegal move '37x19x23'"),
        ("W:WK46:B8,11,12,41 moves 46x16", "ambiguous"),
        ("W:WK2,K5,K15,K46-49:B8,9,18,19,22,24,27,30,31,40-44", "captures to choose from"),
        ("B:WK2,K5,K15,K46-49:B8,9,18,19,22,24,27,30,31,39-43 moves 39-44", "captures to choose from"),
    ] {
        let seen = draughts(&format!("position fen {text}\ngo depth 1"));
        assert!(seen.errors().first().is_some_and(|error| error.contains(cause)), "{text}: {seen:?}");
        assert_eq!(seen.best_moves(), ["(none)"]);
    }
}

#[test]
fn a_drawn_game_is_reported_and_may_go_on() {
    for (fen, moves, last) in [
        ("W:WK1,K2:BK49,K50", "1-7 50-44 7-1 44-50 1-7 50-44 7-1", "44-50"),
        ("W:WK1,K2:BK49,K50:H48", "1-7", "50-44"),
        ("W:WK4,36:BK50", "36-31 50-45 31-26 45-50 26-21 50-45 21-16 45-50 4-10", "50-45"),
    ] {
        let position = format!("position fen {fen} moves {moves}");
        let seen = draughts(&format!("{position}\nquery result\n{position} {last}\nquery result\ngo depth 3"));
        assert_eq!(seen.after("response"), ["none", "draw"], "{fen}");
        assert!(seen.best_moves()[0].contains(['-', 'x']));
    }
}

#[test]
fn a_side_without_a_move_has_lost() {
    for fen in ["B:WK50:B45", "B:W31:B"] {
        let seen = draughts(&format!("position fen {fen}\nquery result\ngo depth 3"));
        assert_eq!((seen.after("response"), seen.best_moves()), (vec!["p1win"], vec!["(none)"]));
    }
}

#[test]
fn the_search_gives_two_men_to_take_four() {
    // The Haarlem shot.
    let seen = draughts("position startpos moves 32-28 18-23 37-32\ngo depth 10");
    assert_eq!(seen.best_moves(), ["23-29"]);
    assert!(seen.last_info().number("cp") > 100);
}

#[test]
fn the_network_values_a_man_and_sees_both_sides_alike() {
    let score = |fen: &str| -> i32 {
        draughts(&format!("position fen {fen}\neval")).after("info string eval cp")[0].parse().unwrap()
    };
    assert!(score("W:W31-50:B1-20").abs() < 30);
    assert!((50..200).contains(&score("W:W31-50:B1-17,19,20")));
    assert_eq!(score("W:W31-50:B1-17,19,20"), score("B:W31,32,34-50:B1-20"));
}

#[test]
fn the_endgame_tables_call_a_draw_a_draw_and_convert_a_win() {
    let mut engine = Engine::start(&["--game", "draughts"]);
    let mut score = |position: &str| {
        engine.send(&format!("position fen {position}\ngo nodes 20000"));
        let best = engine.expect("bestmove").split(' ').nth(1).unwrap().to_owned();
        (engine.seen.last_info().score(), best)
    };
    assert_eq!(score("W:WK1,K2,K3:BK50").0, "cp 0");
    let mut game = String::from("W:WK46,K47,50:B1 moves");
    let has_won = (0..60).any(|ply| {
        let (score, best) = score(&game);
        game = format!("{game} {best}");
        ply % 2 == 1 && score == "mate 0"
    });
    assert!(has_won, "{game}");
}

#[test]
fn a_count_that_meets_too_many_captures_fails_instead_of_being_wrong() {
    let seen = draughts("position fen B:WK2,K5,K15,K46-49:B8,9,18,19,22,24,27,30,31,39-43\ngo perft 2\ngo depth 3");
    assert!(seen.errors()[0].contains("captures to choose from"), "{seen:?}");
    assert!(!format!("{seen:?}").contains("Nodes searched") && seen.best_moves().len() == 1, "{seen:?}");
}

#[test]
fn the_small_games_write_pdn_as_their_players_do_and_name_each_other() {
    let cases = [
        ("checkers", "21", "1. 11-15 22-18 2. 15x22"),
        ("russian", "25", "1. c3-d4 f6-e5 2. d4:f6"),
        ("brazilian", "26", "1. c3-d4 f6-e5 2. d4xf6"),
    ];
    for (game, number, moves) in cases {
        let folder = Folder::new().with("in", format!("[GameType \"{number}\"]\r\n{moves} *\r\n"));
        let reviewed = folder.run(&format!("analyse --game {game} --depth 2 in"));
        assert!(
            reviewed.status == 0 && reviewed.output.contains(moves.rsplit(' ').next().unwrap()),
            "{}",
            reviewed.errors
        );
        assert!(folder.run("analyse --game draughts --depth 1 in").errors.contains(&format!("use --game {game}")));

        let engines = "--engine name=deep protocol=hub depth=8 --engine name=shallow depth=1";
        assert_eq!(folder.run(&format!("match --game {game} --games 2 --concurrency 1 {engines} -o out")).status, 0);
        let record = String::from_utf8(folder.read("out")).unwrap();
        let (first, side) =
            (record.split("[Event").nth(1).unwrap(), if game == "checkers" { "Black" } else { "White" });
        let tags = [format!("[{side} \"deep\"]"), format!("[GameType \"{number}\"]"), "[Result \"1-0\"]".into()];
        assert!(tags.iter().all(|tag| first.contains(tag)), "{record}");
        assert_eq!(folder.run(&format!("solve --game {game} --depth 1 out")).status, 0);
    }
}

#[test]
fn a_win_that_the_count_would_undo_is_a_draw_and_one_in_time_is_kept() {
    let score = |spent: u32| {
        let seen =
            run(&format!("setoption name Game value checkers\nposition fen B:WK1:BK29,K32:H{spent}\ngo depth 2"));
        seen.last_info().score()
    };
    assert!(score(40).starts_with("cp 19"), "{}", score(40));
    assert_eq!(score(70), "cp 0");
}

#[test]
fn the_tables_steer_round_a_third_repetition() {
    for (game, history, spoiler) in [
        ("draughts", "W:WK43,K45,K50:BK1 moves 50-44 1-6 44-50 6-1 50-44 1-6", "44-50"),
        ("checkers", "W:WK1,K9:BK22 moves 1-5 22-17 5-1 17-22 1-5 22-17", "5-1"),
    ] {
        let search = |go: &str| run(&format!("setoption name Game value {game}\nposition fen {history}\ngo {go}"));
        for limit in ["depth 1", "nodes 1", "depth 8"] {
            let seen = search(limit);
            let is_won = ["cp 19", "mate 3"].iter().any(|score| seen.last_info().score().starts_with(score));
            assert!(seen.best_moves() != [spoiler] && is_won, "{seen:?}");
        }
        assert_eq!(search(&format!("depth 4 searchmoves {spoiler}")).last_info().score(), "cp 0");
    }
}

#[test]
fn a_match_starts_with_the_count_that_its_position_gives() {
    let folder = Folder::new();
    let engines = "--engine name=a depth=2 --engine name=b depth=2";
    let exit = folder.run(&format!("match --game checkers --games 2 --fen B:WK1:BK29,K32:H76 {engines} -o out"));
    let record = String::from_utf8(folder.read("out")).unwrap().replace('\n', " ");
    assert!(record.contains(":H76\"]") && record.contains("drawn by the limit on moves"), "{record} {exit:?}");
}

#[test]
fn a_russian_game_reads_the_same_however_it_is_typed() {
    let read = |game: &str, text: &str| {
        Folder::new().with("in", text).run(&format!("solve --game {game} --depth 1 --json in"))
    };
    let clean = read("russian", "1. c3-d4 f6-e5 2. d4:f6 g7:e5 2-0").rows();
    for text in [
        "1. с3-d4 f6-е5 2. d4хf6 g7:е5 2-0",
        "1. c3 - d4 f6 - e5 2. d4 : f6 g7 x e5 2:0",
        "1. с3 – d4 f6 - е5 2. d × f6 g7:e5x. 2 : 0",
        "[GameType \"Russian\"]\n1. c3-d4 f6-e5 2. d4:f6 g7:e5 X",
    ] {
        let rows = read("russian", text).rows();
        assert!(rows.len() == clean.len() && rows[0]["fen"] == clean[0]["fen"] && rows[0]["fen"].is_string(), "{text}");
    }
    assert_eq!(read("checkers", "1. 11-15 22 – 18 2. 15 x 22 25x18 x 1-0").status, 0);
    assert_eq!(read("checkers", "[Variant \"American checkers\"]\n1. 11-15 *").status, 0);
    assert!(read("draughts", "[FEN \"W:Wc3:Bf6\"]\n*").errors.contains("--game russian"));
    assert!(read("chess", "[GameType \"25\"]\n1. e3-f4 *").errors.contains("draughts"));
}

#[test]
fn a_win_that_repetition_has_closed_off_far_ahead_is_a_draw() {
    let moves =
        "5-1 7-10 1-5 10-7 5-1 7-10 1-5 10-14 5-1 6-10 1-5 10-6 5-1 6-2 1-5 2-7 5-1 7-2 1-5 2-7 5-1 7-10 1-5 10-15 5-1";
    let seen = run(&format!("setoption name Game value checkers\nposition fen B:WK6,K7:BK5 moves {moves}\ngo depth 2"));
    assert_eq!(seen.last_info().score(), "cp 0");
}
