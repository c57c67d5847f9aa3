//! Gomoku: its rules and threats over UCI, and the dialect of Gomocup.

use crate::driver::{Folder, run};

/// Black's `h8 i8 j8` and `k9 k10` meet on k8, and the other stones lie far apart.
const FOUR_THREE: &str = "h8 g8 i8 a1 j8 a15 k9 o1 k10 o15";

fn gomocup(script: &str) -> Vec<String> {
    let folder = Folder::new().with("script", script.replace('\n', "\r\n"));
    let output = folder.command("").stdin(std::fs::File::open(folder.path("script")).unwrap()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter(|line| !line.starts_with("MESSAGE")).map(Into::into).collect()
}

#[test]
fn a_forced_win_is_found_by_every_search_that_looks_for_one() {
    for (algorithm, limits) in [("auto", "depth 3"), ("auto", "mate 3"), ("auto", "solve"), ("pns", "mate 3")] {
        let options = format!("setoption name Game value gomoku\nsetoption name Algorithm value {algorithm}");
        let seen = run(&format!("{options}\nposition startpos moves {FOUR_THREE}\ngo {limits}"));
        assert_eq!(seen.last_info().score(), "mate 3", "{algorithm} {limits}");
        assert!(seen.after("bestmove")[0].starts_with("k8"));
    }
}

#[test]
fn a_hopeless_or_remote_move_is_searched_when_it_is_asked_for() {
    let score = |moves: &str, asked: &str| {
        let script = format!(
            "setoption name Game value gomoku\nposition startpos moves {moves}\ngo depth 5 searchmoves {asked}"
        );
        let seen = run(&script);
        assert!(seen.after("bestmove")[0].starts_with(['a', 'b']));
        seen.last_info().score()
    };
    assert_eq!(score("h8 o15 i8 o13 j8", "a1 b1"), "mate -2");
    assert!(score("h8", "a1 b1").starts_with("cp"));
}

#[test]
fn six_in_a_row_win_only_in_freestyle() {
    for (rules, result) in [("freestyle", "p1win"), ("standard", "none"), ("japanese", "p1win")] {
        let options = format!("setoption name Rules value {rules}\nsetoption name Game value gomoku");
        let seen = run(&format!("{options}\nposition fen xxx1xx1/7/7/o1o1o1o/7/o6 x moves d6\nquery result"));
        assert_eq!(seen.after("response"), [result]);
    }
    for (arguments, cause) in
        [("--game gomoku --rules japanese", "freestyle, standard"), ("--rules standard", "chess has no rules")]
    {
        let exit = Folder::new().run(&format!("play {arguments}"));
        assert!(exit.status == 2 && exit.errors.contains(cause), "{}", exit.errors);
    }
}

#[test]
fn tictactoe_and_cute_chess_get_gomokus_search_for_five_in_a_row() {
    let board = ["15"; 15].join("/");
    let search = |setup: &str, moves: &str| {
        let seen = run(&format!("{setup} moves {moves}\ngo nodes 5000"));
        (seen.last_info().score(), seen.after("bestmove")[0].replace("P@", ""))
    };
    let own = search("setoption name Game value gomoku\nposition startpos", "h8 h9 j10");
    assert_eq!(search(&format!("setoption name Game value tictactoe\nposition fen {board} x 5"), "h8 h9 j10"), own);
    assert_eq!(search("setoption name UCI_Variant value gomokufreestyle\nposition startpos", "P@h8 P@h9 P@j10"), own);
}

#[test]
fn a_manager_gets_one_answer_for_each_command_but_its_settings() {
    let script = "START 20\nINFO max_depth 3\nINFO folder C:\\x\nabout\nBOARD\n0,19,1\n9,0,2\n1,19,1\n9,2,2\n2,19,1\n9,4,2\n\
        3,19,1\n9,6,2\nDONE\nTURN 5,5\nTAKEBACK 4,19\nTURN 9,6\nTURN 20,0\nTURN 4\nTURN 9,8\nRESTART\nPLAY 1,2\nSWAP2BOARD\nSTART 21\nBEGIN";
    let answers = gomocup(script);
    let expected = [
        "OK",
        "name=\"Secateur\"",
        "4,19",
        "ERROR the game is over",
        "OK",
        "ERROR 9,6 is taken",
        "ERROR 20,0 is off the board",
        "ERROR expected X,Y",
        "4,19",
        "OK",
        "1,2",
        "UNKNOWN",
        "ERROR each side",
        "ERROR no game",
    ];
    assert_eq!(answers.len(), expected.len(), "{answers:?}");
    assert!(answers.iter().zip(expected).all(|(answer, start)| answer.starts_with(start)), "{answers:?}");
}

#[test]
fn the_managers_rule_decides_whether_an_overline_is_played_for() {
    let stones = "0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n0,4,2\n1,4,2\n2,4,2\n3,4,2\n6,2,2\n";
    let answer = |rule, stones: &str| {
        gomocup(&format!("RECTSTART 7,5\nINFO max_depth 2\nINFO rule {rule}\nBOARD\n{stones}DONE"))[1..].join(" ")
    };
    assert_eq!([answer(0, stones), answer(1, stones)], ["3,0", "4,4"]);
    assert!(answer(4, stones).starts_with("ERROR rule '4'"));
    assert!(gomocup("START 15\nINFO rule renju\nBEGIN")[1].starts_with("ERROR rule 'renju'"));
    assert_eq!(answer(0, "1,1,1\n1,1,2\nx\n9,9,1\n"), "ERROR 1,1 is taken");
}

#[test]
fn a_match_over_gomocup_is_played_to_its_end() {
    let (folder, engine) = (Folder::new(), "--engine protocol=gomocup");
    let exit = folder.run(&format!(
        "match --game gomoku --size 9 --rules standard --games 2 --depth 1 --concurrency 1 {engine} {engine} -o games"
    ));
    assert_eq!(exit.status, 0, "{}", exit.errors);
    let record = String::from_utf8(folder.read("games")).unwrap();
    assert!(record.matches(" moves ").count() == 2 && !record.contains("illegal"), "{record}");
    // The record keeps its rules, once, when it is read and written again.
    let reviewed = folder.run("analyse --game gomoku --depth 1 games");
    assert_eq!((reviewed.status, reviewed.output.matches(" ;rules standard\n").count()), (0, 2), "{}", reviewed.errors);
}

#[test]
fn a_line_keeps_its_own_rules_and_sgf_is_refused_whole() {
    let overline = "xxx1xx1/7/7/o1o1o1o/7/o6 x moves d6 b1";
    let folder = Folder::new()
        .with("games", format!("{overline} ;rules standard\n{overline}\n"))
        .with("sgf", "(;GM[4]\n;B[aa])");
    let rows = folder.run("solve --game gomoku --depth 1 --json games").rows();
    assert!(rows[0]["status"] != "bad" && rows[1]["status"] == "bad", "{rows:?}");
    let refusal = folder.run("analyse --game gomoku sgf");
    assert!(refusal.status != 0 && refusal.errors.contains("this is SGF"), "{refusal:?}");
}

#[test]
fn a_lost_game_is_still_defended() {
    let seen = run("setoption name Game value gomoku\nposition startpos moves h8 a15 i8 c15 j8 e15 k8\ngo depth 6");
    assert!(["g8", "l8"].contains(&seen.best_moves()[0]), "{seen:?}");
}

#[test]
fn a_game_may_be_its_moves_alone() {
    let games = "startpos moves h8 i9 j10\nh8 i9 j10\nH8I9J10\n1. h8, i9 2.j10 ; Rules Standard\n";
    let folder = Folder::new().with("games", games).with("psq", "Piskvorky 15x15, 11:11, 0\n8,8,0\n");
    let rows = folder.run("solve --game gomoku --depth 1 --json games").rows();
    assert!(rows[..4].iter().all(|row| row["fen"].is_string() && row["fen"] == rows[0]["fen"]), "{rows:?}");
    let errors =
        Folder::new().with("in", "1. h8 i9 1-0\n2. j10\nh8 j1O").run("solve --game gomoku --depth 1 in").errors;
    assert!(errors.lines().count() == 2 && errors.contains("on one line") && errors.contains("found 'O'"), "{errors}");
    assert!(folder.run("solve --game gomoku --depth 1 psq").errors.contains("Piskvork"));
    let engines = "--engine name=a depth=1 --engine name=b depth=1";
    let exit = folder.run(&format!("match --game gomoku --games 2 --openings games {engines}"));
    assert!(exit.errors.contains("games:4: the opening's own rules are ignored"), "{exit:?}");
}

#[test]
fn a_review_names_the_players_of_a_list_of_moves() {
    let folder = Folder::new().with("game", "startpos moves h8 i9\n# Ann - Bob: *\n");
    let exit = folder.run("analyse --game gomoku --depth 1 game");
    assert!(exit.errors.contains("Black, Ann: ") && exit.output.matches("Ann - Bob").count() == 1, "{exit:?}");
}
