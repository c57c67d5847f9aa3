//! What Go's servers and GUIs send beyond plain GTP: other rules, records and analyses.

use std::fs;

use crate::gtp::{SETTLED, answers, replies, set_up};

/// Black's three stones and White's seven share their last liberties.
const SEKI: [&str; 7] = ["o.o.ooo", "ooooooo", "xxxxxxx", "x.x.xxx", "xxxxxxx", "ooooooo", "o.xxx.o"];

#[test]
fn play_takes_what_some_rules_allow_and_undo_takes_it_back() {
    let suicide = ["...", "oo.", "x.o"];
    let seen = answers(&format!("{}showboard\nplay b b1\nshowboard\nundo\nshowboard", set_up(&suicide)));
    assert!(seen.len() == 3 && !seen[1].contains('x') && seen[0] == seen[2], "{seen:?}");
    assert_eq!(answers(&format!("{}play w b1\nplay b a1", set_up(&["...", "o..", "..."]))), ["? illegal move"]);
    let cycle = "boardsize 5\nplay w e4\nplay w d4\nplay b d5\nplay b c4\nplay b b5\nshowboard\n\
                 play b e5\nplay w c5\nplay b d5\nshowboard";
    let seen = answers(cycle);
    assert!(seen.len() == 2 && seen[0] == seen[1], "{seen:?}");
}

#[test]
fn japanese_rules_count_prisoners_and_territory() {
    // Black has 12 points and the dead stone; White has 12.
    let script = |rules| format!("kgs-rules {rules}\n{}final_score", set_up(&SETTLED));
    assert_eq!(answers(&script("japanese")), ["= B+0.5"]);
    assert_eq!(answers(&script("chinese")), ["= B+6.5"]);
    let taken = format!("{}\nplay b a4\nplay b a6\nplay b b5\nfinal_score", script("Japanese"));
    assert_eq!(answers(&taken), ["= B+0.5", "= W+2.5"]);
    assert!(answers("kgs-rules none")[0].contains("chinese, japanese"));
}

#[test]
fn under_japanese_rules_it_passes_and_leaves_the_dead_where_they_lie() {
    assert_eq!(answers(&format!("kgs-rules japanese\n{}genmove b", set_up(&SETTLED))), ["= pass"]);
}

#[test]
fn a_game_that_stops_early_is_counted_after_the_connection_that_it_still_needs() {
    // Black has 14 points. White has 16, of which e5 must be filled to save d5.
    let rows = ["..x.o..", "..xxo..", "..xo.o.", "..xxo..", "..xoo..", "..xo...", "..xo..."];
    assert_eq!(answers(&format!("kgs-rules japanese\n{}play b d7\nfinal_score", set_up(&rows))), ["= W+1.5"]);
}

#[test]
fn a_gap_in_a_wall_does_not_cost_a_whole_territory() {
    // Black closes the gap at f5, and then has 54 points to White's 27.
    let mut rows = ["....xxoo."; 9];
    rows[4] = ".......o.";
    let seen = answers(&format!("{}komi 0.5\nplay w g5\nfinal_score", set_up(&rows)));
    assert_eq!(seen, ["= B+26.5"]);
}

#[test]
fn it_fills_no_territory_although_it_has_not_been_told_the_rules() {
    // Each side has 14 points, and the middle column has three neutral ones.
    let rows = ["..x.o..", "..xxo..", "..xoo..", "..x.o..", "..xxo..", "..xoo..", "..x.o.."];
    let play = "genmove b\ngenmove w\n".repeat(3);
    let seen = answers(&format!("{}secateur-nodes 150\n{play}kgs-rules japanese\nfinal_score", set_up(&rows)));
    assert_eq!(seen[3..], ["= pass", "= pass", "= pass", "= W+0.5"], "{seen:?}");
}

#[test]
fn it_does_not_pass_into_a_lost_count_while_a_capture_wins() {
    // Black has passed with two stones in atari. As the board stands, Black owns the point that takes them.
    let rows = [
        ".....x.xx",
        "...xx.xoo",
        "..xooxxo.",
        "..xooooo.",
        "...xxo..o",
        "..xxo..o.",
        "..xoooo.o",
        "...xo..o.",
        "..xxo....",
    ];
    let script = format!("kgs-rules japanese\n{}komi 10.5\nsecateur-nodes 200\nplay b pass\n", set_up(&rows));
    assert_eq!(answers(&format!("{script}final_score\ngenmove w")), ["= B+0.5", "= G9"]);
}

#[test]
fn it_does_not_spoil_a_won_count_by_a_defence_after_the_opponent_has_passed() {
    // White could still live in Black's wide corner.
    let mut rows = ["......xo."; 9];
    rows[..3].copy_from_slice(&[".xxx.oxo.", "ooooooxo.", "xxxxxxxo."]);
    let script = format!("kgs-rules japanese\n{}komi 26.5\nsecateur-nodes 200\nplay w pass\n", set_up(&rows));
    assert_eq!(answers(&format!("{script}genmove b\nfinal_score")), ["= pass", "= B+0.5"]);
}

#[test]
fn white_is_paid_for_handicap_stones_as_each_rule_set_says() {
    let moves = "b c4,b c5,b b2,b a2,b b4,w d1,w d2,w d3,w d4,w d5,w e2,w e4".replace(',', "\nplay ");
    let game = format!("boardsize 5\nkomi 0.5\nset_free_handicap c1 c2 c3\nplay {moves}\n");
    let scores = ["chinese", "aga", "new_zealand", "japanese"].map(|rules| format!("kgs-rules {rules}\nfinal_score\n"));
    assert_eq!(
        answers(&format!("{game}final_score\n{}", scores.concat())),
        ["= B+4.5", "= B+1.5", "= B+2.5", "= B+4.5", "= B+3.5"]
    );
}

#[test]
fn a_seki_is_neither_dead_nor_a_reason_to_resign_and_a_cleanup_never_resigns() {
    let script = format!("{}komi 7.5\nfinal_status_list dead\nfinal_score\nreg_genmove w\ngenmove w", set_up(&SEKI));
    assert_eq!(answers(&script), ["= W+6.5", "= pass", "= pass"]);
    let lost = format!("{}komi 40\nkgs-genmove_cleanup b", set_up(&SETTLED));
    assert_ne!(answers(&lost), ["= resign"]);
}

#[test]
fn reg_genmove_leaves_the_board_and_the_turn() {
    let seen = answers("secateur-nodes 50\nplay b e5\nprintsgf\nreg_genmove b\nprintsgf");
    assert!(seen[1].len() == 4 && seen[0] == seen[2], "{seen:?}");
}

#[test]
fn a_game_is_saved_and_loaded_with_its_rules_and_every_move() {
    let folder = tempfile::tempdir().unwrap();
    let [file, notes] = ["my game.sgf", "notes"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&notes, "precious").unwrap();
    let game = "kgs-rules japanese\nboardsize 7\nkomi 0.5\nfixed_handicap 2\nplay w d4\nplay w pass\nplay b a7";
    let saved = answers(&format!("{game}\nprintsgf\nshowboard\nprintsgf {file}\nprintsgf {file}\nprintsgf {notes}"));
    let rest = "GM[1]SZ[7]KM[0.5]AB[ce][ec]PL[W]RU[Japanese]HA[2]\n;W[dd];W[];B[aa])";
    assert_eq!(saved[1], format!("= (;FF[4]AP[Secateur:{}]{rest}", env!("CARGO_PKG_VERSION")));
    assert_eq!(
        saved[3..],
        ["? cannot save file: it holds something other than SGF, which would be lost; choose another name"]
    );
    assert_eq!(fs::read_to_string(&notes).unwrap(), "precious");

    assert_eq!(answers(&format!("loadsgf {file}\nprintsgf\nshowboard")), saved[1..3]);
    let seen = answers(&format!("loadsgf {file} 2\nprintsgf\nloadsgf \"{file}\"\nundo\nundo\nprintsgf"));
    assert!(seen[0].ends_with("\n;W[dd])") && seen[0] == seen[1], "{seen:?}");
}

#[test]
fn a_record_that_cannot_be_loaded_names_its_fault_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game");
    for (text, cause) in [("(;SZ[5]\n;B[aa];W[aa])", "line 2: illegal move"), ("(;GM[2])", "GM"), ("", "no game")] {
        fs::write(&file, text).unwrap();
        let seen = answers(&format!("play b e5\nshowboard\nloadsgf {}\nshowboard", file.display()));
        assert!(seen[1].starts_with("? cannot load file") && seen[1].contains(cause) && seen[0] == seen[2], "{seen:?}");
    }
    assert!(answers(&format!("name\nloadsgf {}", folder.path().display()))[1].starts_with("? cannot load file"));
}

/// The candidates of the last report, each without its `info move`.
fn candidates(reply: &str) -> Vec<&str> {
    reply.lines().rfind(|line| line.starts_with("info")).unwrap().split("info move ").skip(1).collect()
}

#[test]
fn an_analysed_move_ends_in_play_and_is_played() {
    let seen = answers("secateur-nodes 200\n7 lz-genmove_analyze b 1\nprintsgf");
    let best = candidates(&seen[0])[0].split(' ').next().unwrap();
    assert!(seen[0].starts_with("=7\ninfo move") && seen[0].ends_with(&format!("\nplay {best}")), "{seen:?}");
    assert!(seen[1].contains(";B["));
    assert_eq!(
        replies(&format!("{}play w pass\nlz-genmove_analyze b", set_up(&SETTLED))).last().unwrap(),
        "=\nplay pass"
    );
}

#[test]
fn allow_and_avoid_hold_for_their_player_and_so_many_moves() {
    let analyse = |words: &str| answers(&format!("secateur-nodes 300\nlz-genmove_analyze b 100 {words}")).remove(0);
    let reply = analyse("allow b a1:b2,pass 1 avoid b PASS 1 allow w j9,j8 2");
    for candidate in candidates(&reply) {
        let line: Vec<_> = candidate.split_once(" pv ").unwrap().1.split_whitespace().collect();
        assert!(["A1", "A2", "B1", "B2"].contains(&line[0]), "{reply}");
        assert!(line.get(1).is_none_or(|answer| ["J9", "J8"].contains(answer)), "{reply}");
    }
    assert_eq!(candidates(&analyse("minmoves 60")).len(), 60);
    assert_eq!(candidates(&analyse("maxmoves 2")).len(), 2);
    assert!(analyse("avoid b e5").starts_with("? syntax error: expected a number of moves"));
}

#[test]
fn ownership_and_the_lead_are_the_mover_s_from_the_top_left() {
    let open = set_up(&["..x.o..", "..xxo..", "o.xxo..", "..xxooo", "xxxxo..", "..xxo..", "..xxo.."]);
    let seen = answers(&format!("{open}kata-genmove_analyze w ownership true"));
    let owners = seen[0].lines().rfind(|line| line.starts_with("info")).unwrap().split_once(" ownership ").unwrap().1;
    let owners: Vec<f32> = owners.split(' ').map(|owner| owner.parse().unwrap()).collect();
    assert!(owners.len() == 49 && owners[14] < -0.5 && owners[0] < -0.5 && owners[48] > 0.5, "{owners:?}");
    let lead: f32 =
        candidates(&seen[0])[0].split(' ').skip_while(|&word| word != "scoreLead").nth(1).unwrap().parse().unwrap();
    assert!((-8.0..-2.0).contains(&lead), "{lead}");
}

#[test]
fn kata_set_rules_takes_a_name_or_json_and_refuses_what_it_cannot_count() {
    let score =
        |rules: &str| replies(&format!("kata-set-rules {rules}\nkomi 0.5\nfixed_handicap 2\nprintsgf")).join(" ");
    assert!(score("Korean").contains("RU[Japanese]") && score("tromp-taylor").contains("RU[NZ]"));
    assert!(score(r#"{"ko": "SIMPLE", "scoring": "TERRITORY", "tax": "SEKI"}"#).contains("RU[Japanese]"));
    assert_eq!(score(r#"{"scoring":"AREA","whiteHandicapBonus":"N-1"}"#), score("aga"));
    assert_ne!(score("aga"), score("chinese-ogs"));
    for (rules, cause) in
        [("renju", "unknown rules"), ("aga-button", "button"), (r#"{"tax":"ALL"}"#, "tax"), ("{\"ko\"", "column")]
    {
        assert!(score(rules).starts_with('?') && score(rules).contains(cause), "{}", score(rules));
    }
}

#[test]
fn root_info_sums_up_the_moves_and_comes_before_the_ownership() {
    let script =
        "secateur-nodes 60\nkata-genmove_analyze b pvVisits true ownership true rootInfo true movesOwnership false";
    let reply = replies(script).pop().unwrap();
    let report = reply.lines().rfind(|line| line.starts_with("info")).unwrap();
    let (moves, root) = report.split_once(" rootInfo ").unwrap();
    let figures = |text: &str, name: &str| -> Vec<f32> {
        text.split(name).skip(1).map(|rest| rest.split_whitespace().next().unwrap().parse().unwrap()).collect()
    };
    assert_eq!((figures(moves, "visits").iter().sum::<f32>(), figures(root, "visits")), (60.0, vec![60.0]));
    for name in ["winrate", "scoreLead"] {
        let total: f32 =
            figures(moves, name).iter().zip(figures(moves, "visits")).map(|(figure, visits)| figure * visits).sum();
        assert!((figures(root, name)[0] - total / 60.0).abs() < 0.02, "{report}");
    }
    assert_eq!(root.split_once(" ownership ").unwrap().1.split(' ').count(), 81);
}

#[test]
fn root_info_does_not_depend_on_how_many_moves_are_listed() {
    let last_report = |most| {
        let reply = replies(&format!("secateur-nodes 60\nkata-genmove_analyze b rootInfo true maxmoves {most}"));
        let report = reply.last().unwrap().lines().rfind(|line| line.starts_with("info")).unwrap();
        (report.matches("info move").count(), report.split_once(" rootInfo ").unwrap().1.to_owned())
    };
    assert_eq!(last_report(1), (1, last_report(50).1));
    assert_eq!(replies("lz-analyze b rootInfo true"), ["? syntax error: 'rootInfo' is no argument of this command"]);
}
