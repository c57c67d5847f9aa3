//! The Go Text Protocol.

use crate::driver::{Engine, run};

/// A 7×7 game with nothing left to play for: Black has 28 points, and White's stone at a5 is dead.
pub const SETTLED: [&str; 7] = ["..xxo..", "..xxo..", "o.xxo..", "..xxooo", "xxxxo..", "..xxo..", "..xxo.."];

/// The replies to a script, each without its closing empty line.
pub fn replies(script: &str) -> Vec<String> {
    let seen = run(script);
    assert_eq!(seen.0.last().map(String::as_str), Some(""));
    seen.0[..seen.0.len() - 1].split(String::is_empty).map(|lines| lines.join("\n")).collect()
}

/// The replies that say anything.
pub fn answers(script: &str) -> Vec<String> {
    replies(script).into_iter().filter(|reply| reply != "=").collect()
}

pub fn set_up(rows: &[&str]) -> String {
    let mut script = format!("boardsize {}\nkomi 0.5\nsecateur-nodes 1500\n", rows.len());
    for (row, cells) in rows.iter().rev().enumerate() {
        for (column, cell) in "abcdefghj".chars().zip(cells.chars()).filter(|&(_, cell)| cell != '.') {
            script += &format!("play {} {column}{}\n", if cell == 'x' { "b" } else { "w" }, row + 1);
        }
    }
    script
}

#[test]
fn every_command_gets_one_reply_with_its_id_and_comments_get_none() {
    let script = "# a script\r\n1 protocol_version # why\r\n\t2\tNAME\nknown_command undo\nknown_command go\n5 dance\n6 quit\nname";
    assert_eq!(replies(script), ["=1 2", "=2 Secateur", "= true", "= false", "?5 unknown command", "=6"]);
}

#[test]
fn a_fault_names_its_cause_and_changes_nothing() {
    for (command, reply) in [
        ("play w e5", "? illegal move"),
        ("play w k5", "? illegal move"),
        ("play red a1", "? syntax error: expected black or white, found 'red'"),
        ("play w", "? syntax error: expected a vertex or pass"),
        ("play w a1 a2", "? syntax error: 'a2' is one word too many"),
        ("boardsize 20", "? unacceptable size"),
        ("komi much", "? syntax error: expected a komi from -1000 to 1000, found 'much'"),
        ("fixed_handicap 2", "? board not empty"),
        ("time_settings 60 nan 1", "? syntax error: expected a time in seconds, found 'nan'"),
        ("secateur-setoption name Hash value \"0\"", "? Hash takes a whole number from 1 to 1048576, not '0'"),
        ("secateur-setoption name Threads value 0", "? Threads takes a whole number from 1 to 1024, not '0'"),
    ] {
        let seen = answers(&format!("play b e5\nshowboard\n{command}\nshowboard"));
        assert_eq!((seen[1].as_str(), &seen[2]), (reply, &seen[0]));
    }
}

#[test]
fn either_colour_moves_and_play_resumes_after_two_passes() {
    let script = "boardsize 2\nplay b a1\nplay b a2\nplay w pass\nplay b pass\nplay w b1\nshowboard";
    assert_eq!(answers(script), ["= \n 2  x .\n 1  x o\n    a b"]);
}

#[test]
fn undo_restores_captures_and_a_new_komi_keeps_the_ko() {
    let ko = set_up(&[".....", ".xo..", "xo.o.", ".xo..", "....."]);
    let seen = answers(&format!("{ko}showboard\nplay b c3\nkomi 3\nplay w b3\nundo\nshowboard\nclear_board\nundo"));
    assert_eq!(seen[1..], ["? illegal move", &seen[0], "? cannot undo"]);
}

#[test]
fn handicap_stones_go_where_the_specification_says() {
    let seen = answers(
        "boardsize 19\nfixed_handicap 7\nundo\nboardsize 9\nfixed_handicap 2\nboardsize 8\nfixed_handicap 5\n\
         set_free_handicap a1 A1\nset_free_handicap a1 h8\nplay w h8\nboardsize 5\nplace_free_handicap 6",
    );
    let invalid = ["? invalid number of stones", "? bad vertex list: expected an empty point, found 'A1'"];
    assert_eq!(
        seen[..6],
        ["= D4 Q16 D16 Q4 D10 Q10 K10", "? cannot undo", "= C3 G7", invalid[0], invalid[1], "? illegal move"]
    );
    assert_eq!(seen[6].split(' ').skip(1).collect::<std::collections::BTreeSet<_>>().len(), 6);
}

#[test]
fn a_settled_game_is_passed_and_counted_without_its_dead_stones() {
    let script = format!("{}play w pass\ngenmove b\nfinal_status_list dead\nfinal_score", set_up(&SETTLED));
    assert_eq!(answers(&script), ["= pass", "= A5", "= B+6.5"]);
}

#[test]
fn a_cleanup_captures_the_dead_before_it_passes() {
    let script = format!("{}{}final_status_list dead", set_up(&SETTLED), "kgs-genmove_cleanup b\n".repeat(8));
    let seen = replies(&script);
    assert_ne!(seen[seen.len() - 9], "= pass");
    assert_eq!(seen[seen.len() - 2..], ["= pass", "="]);
}

#[test]
fn an_early_pass_is_not_answered_with_one() {
    let seen = answers("secateur-nodes 500\nplay b e5\nplay w pass\ngenmove b");
    assert!(seen[0].len() == 4 && seen[0] != "= E5", "{seen:?}");
}

#[test]
fn a_hopeless_game_is_resigned() {
    let open = set_up(&["..xx.o.", "..xx.o.", "..xx.o.", "..xx.oo", "xxxx.o.", "..xx.o.", "..xx.o."]);
    assert_eq!(answers(&format!("{open}komi -10.5\ngenmove w")), ["= resign"]);
}

#[test]
fn quit_waits_for_searches_that_are_as_strong_as_ever() {
    let script = "secateur-nodes 1000\ngenmove b\ngenmove w\ngenmove b\n";
    assert_eq!(answers(&format!("{script}quit")), answers(script));
}

#[test]
fn every_time_system_gives_a_move_even_with_no_time_left() {
    for clock in
        ["time_settings 1 0 0", "time_settings 0 1 20", "kgs-time_settings byoyomi 0 0.1 3", "time_left b -1 0"]
    {
        let seen = answers(&format!("{clock}\ngenmove b"));
        assert!(seen.len() == 1 && seen[0].len() == 4, "{clock}: {seen:?}");
    }
}

#[test]
fn an_analysis_streams_until_the_next_command() {
    let mut engine = Engine::start(&["--protocol", "gtp"]);
    engine.send("4 lz-analyze w interval 1");
    assert_eq!(engine.expect("="), "=4");
    let (first, second) = (engine.expect("info move"), engine.expect("info move"));
    assert!(first != second && second.contains(" visits ") && second.contains(" order 1 pv "), "{second}");
    engine.send("5 name");
    let seen = engine.finish().0;
    assert_eq!(seen[seen.len() - 3..], ["", "=5 Secateur", ""]);
}

#[test]
fn an_empty_line_ends_an_analysis_and_gets_no_reply() {
    let mut engine = Engine::start(&[]);
    engine.send("\n4 kata-analyze 1");
    engine.expect("info move");
    engine.send(" \r");
    // Every line starts with the empty prefix, and only the end of the analysis is empty.
    while !engine.expect("").is_empty() {}
    engine.send("\n5 name");
    assert_eq!(engine.expect(""), "=5 Secateur");
}

#[test]
fn othello_is_hosted_as_quarry_speaks_it() {
    // Black has no move after h6, and Quarry leaves the pass out.
    let moves = "f5 f6 d3 g5 h5 h4 g7 h6".split(' ').zip(["black", "white"].into_iter().cycle());
    let plays: String = moves.map(|(vertex, colour)| format!("play {colour} {vertex}\n")).collect();
    let seen = answers(&format!(
        "set_game Othello\nboardsize 9\nboardsize 8\nsecateur-nodes 500\n{plays}play black c5\ngenmove black\nundo\n\
         play white c5\nfinal_score\nfixed_handicap 2"
    ));
    assert_eq!(
        seen,
        ["? unacceptable size", "? illegal move", "= pass", "? cannot score", "? this command is only for Go"]
    );
}

#[test]
fn undo_retraces_a_game_longer_than_the_engine_remembers() {
    let passes = "play b pass\nplay w pass\n".repeat(1100);
    let seen = answers(&format!(
        "boardsize 5\nshowboard\nplay b c3\nshowboard\nplay b d3\n{passes}play w c3\n{}showboard\nundo\nshowboard\nundo",
        "undo\n".repeat(2201)
    ));
    assert_eq!(seen[2..], ["? illegal move", &seen[1], &seen[0], "? cannot undo"]);
}

#[test]
fn undo_and_a_refused_move_leave_the_turn_and_the_ko_as_they_were() {
    let ko = set_up(&[".....", ".xo..", "xo.o.", ".xo..", "....."]);
    let seen = answers(&format!("{ko}play b c3\nplay b c3\nplay b e5\nundo\nplay w b3\nlz-analyze 100\nname"));
    assert_eq!(seen[..2], ["? illegal move"; 2]);
    assert!(seen[2].contains("info move") && !seen[2].contains("info move B3"), "{seen:?}");
}

#[test]
fn undo_counts_the_passes_after_the_end_of_othello() {
    let moves = "e6 f4 e3 f6 g5 d6 e7 f5 c5".split(' ').zip(["b", "w"].into_iter().cycle());
    let plays: String = moves.map(|(vertex, colour)| format!("play {colour} {vertex}\n")).collect();
    let script = "play w pass\nplay b pass\nundo\nundo\nfinal_score\nundo\nfinal_score\nplay b c5\nfinal_score";
    assert_eq!(answers(&format!("set_game Othello\n{plays}{script}")), ["= B+64", "? cannot score", "= B+64"]);
}
