//! Every tool agrees on who has won, and on what a score means.

use serde_json::Value;

use crate::driver::{Folder, run};
use crate::gtp::answers;

/// Black leads by 2.5 once White's stone at a9 is off the board, and trails while it stays.
const DEAD_STONE: &str = "(;GM[1]SZ[9]RU[Chinese]KM[6.5];B[ee];W[fe];B[ed];W[fd];B[ef];W[ff];B[ec];W[fc];B[eg];W[fg]\
    ;B[eb];W[fb];B[eh];W[fh];B[ea];W[fa];B[ei];W[fi];B[cc];W[hc];B[cg];W[hg];B[be];W[he];B[ce];W[aa];B[bb];W[hb];B[bh];W[];B[])";
/// Black has nine points more, but White's compensation for five stones turns that into W+2.5.
const CHINESE_HANDICAP: &str = "(;GM[1]SZ[9]HA[5]KM[6.5]RU[Chinese]AB[cc][cg][bb][bh][ce];W[fa];B[ea];W[fb];B[eb];W[fc];B[ec]\
    ;W[fd];B[ed];W[fe];B[ee];W[ff];B[ef];W[fg];B[eg];W[fh];B[eh];W[fi];B[ei];W[];B[])";
/// W+1.5 by territory. Black would win by area.
const JAPANESE_HANDICAP: &str = "(;GM[1]SZ[9]RU[Japanese]KM[0.5]HA[4]AB[bb][bh][cd][be];W[fa];B[ea];W[fb];B[eb];W[fc];B[ec]\
    ;W[fd];B[ed];W[fe];B[ee];W[ff];B[ef];W[fg];B[df];W[eg];B[dg];W[eh];B[dh];W[ei];B[di];W[hb];B[cb];W[hd];B[bf];W[hf];B[dd]\
    ;W[gh];B[ch];W[];B[])";

fn review(flags: &str, game: &str) -> Vec<Value> {
    Folder::new().with("game", game).run(&format!("analyse game --json --hash 4 {flags}")).rows()
}

#[test]
fn gtp_a_review_and_solve_name_the_same_winner_of_a_game_of_go() {
    for (game, result) in [(DEAD_STONE, "B+2.5"), (CHINESE_HANDICAP, "W+2.5"), (JAPANESE_HANDICAP, "W+1.5")] {
        let (folder, black_wins) = (Folder::new().with("game", game), result.starts_with('B'));
        let load = format!("loadsgf {}", folder.path("game").display());
        assert_eq!(answers(&format!("{load}\nfinal_score")), [format!("= {result}")]);

        let rows = review("--game go --nodes 10", game);
        let [.., last_stone, white, black] = &rows[..] else { panic!("{rows:?}") };
        let is_ahead = |row: &Value| row["mate"].as_i64().or(row["cp"].as_i64()).unwrap() > 0;
        assert_eq!([last_stone, white, black].map(is_ahead), [black_wins, !black_wins, black_wins], "{rows:?}");
        assert!(white["mark"].is_null() && black["mark"].is_null(), "{rows:?}");

        let solved = folder.run("solve --game go --nodes 1 --json game").rows();
        assert_eq!(solved[0]["proven"], if black_wins { "loss" } else { "win" }, "{result}");
    }
}

#[test]
fn the_loser_is_not_told_that_a_pass_wins_while_its_dead_stones_stand() {
    let folder = Folder::new().with("game", DEAD_STONE.replace(";W[];B[]", ";W[hh];B[]"));
    let row = folder.run("solve --game go --nodes 200 --json game").rows().remove(0);
    assert!(row["bestmove"] != "pass" && row["lines"][0]["cp"].as_i64() < Some(0), "{row}");
}

#[test]
fn play_counts_by_the_rules_that_it_was_given_and_records_them() {
    // Each side has two points of territory, and Black five more stones.
    let folder = Folder::new().with("typed", "pass\n");
    for (rules, result) in
        [("chinese", "RU[Chinese]"), ("japanese", "RU[Japanese]")].into_iter().zip(["B+4.5", "W+0.5"])
    {
        let fen = "1xxx1/xxxxx/xxxxx/ooooo/1o1oo x 0.5";
        let mut play =
            folder.command(&format!("play --game go --nodes 9 --fen '{fen}' --option Rules={} -o -", rules.0));
        let output = play.stdin(std::fs::File::open(folder.path("typed")).unwrap()).output().unwrap();
        let record = String::from_utf8(output.stdout).unwrap();
        assert!(record.contains(rules.1) && record.contains(&format!("RE[{result}]")), "{record}");
    }
}

#[test]
fn any_komi_that_is_saved_comes_back() {
    let folder = Folder::new();
    let file = folder.path("game").display().to_string();
    for komi in ["6.25", "3.75", "-2.75", "0.3", "375"] {
        let seen = answers(&format!("komi {komi}\nprintsgf {file}\nkomi 0\nloadsgf {file}\nprintsgf"));
        assert!(seen[0].contains(&format!("KM[{komi}]")), "{seen:?}");
    }
}

#[test]
fn in_connect_four_exactly_the_moves_that_change_the_result_are_blunders() {
    // The values are BitBully's. Only the middle column wins, the ones beside it draw, and the rest lose.
    for (moves, marked) in [("4525532", &[][..]), ("4444435", &[7]), ("3", &[1]), ("1", &[1]), ("4141", &[])] {
        let rows = review("--game connect4", &format!("startpos moves {moves}"));
        let found: Vec<_> =
            rows.iter().filter(|row| !row["mark"].is_null()).map(|row| row["ply"].as_u64().unwrap()).collect();
        assert_eq!(found, marked, "{moves}: {rows:?}");
        assert!(rows.iter().all(|row| [0.0, 0.5, 1.0].contains(&row["loss"].as_f64().unwrap())));
    }
}

#[test]
fn a_missed_mate_is_marked_however_won_the_game_stays() {
    let mark = |fen: &str, mv: &str| review("--nodes 20000", &format!("[FEN \"{fen}\"] {mv} *"))[0]["mark"].clone();
    let back_rank = "6k1/5ppp/8/8/8/2Q5/5PPP/R3R1K1 w - - 0 1";
    assert_eq!([mark(back_rank, "h3"), mark(back_rank, "Ra8#")], ["inaccuracy".into(), Value::Null]);
    // Black mates in two by Qg1+ and Nf2, and is well ahead without that.
    let smothered = "r5k1/pp3ppp/8/2q5/8/7n/PP4PP/4R2K b - - 0 1";
    assert_eq!([mark(smothered, "Qg1+"), mark(smothered, "h6")].map(|mark| mark.is_null()), [true, false]);
}

#[test]
fn the_best_defence_of_a_lost_game_is_no_mistake() {
    let opera = "[FEN \"rn2kb1r/p3qppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/R3K2R b KQkq - 0 11\"] 11... Nbd7 *";
    let row = review("--nodes 300000", opera).remove(0);
    assert!(row["loss"].as_f64() < Some(0.10), "{row}");
}

#[test]
fn the_odds_depend_on_the_material_and_a_bare_king_never_wins() {
    let odds = |fen: &str| -> Vec<u32> {
        let seen = run(&format!("setoption name UCI_ShowWDL value true\nposition {fen}\ngo nodes 100000"));
        seen.last_info().words("wdl")[..3].iter().map(|share| share.parse().unwrap()).collect()
    };
    for fen in ["fen 8/8/8/4k3/8/8/4P3/4K3 w", "fen 8/8/8/4k3/8/8/8/1N2K1N1 w"] {
        assert!(matches!(odds(fen)[..], [_, 900..=1000, 0]), "{fen}");
    }
    assert!(matches!(odds("startpos")[..], [100..500, 0..750, 50..500]));
}

#[test]
fn repeated_games_do_not_narrow_the_error() {
    let play = |games: u32| {
        let flags = "--game nim --fen 9 --engine depth=1 --engine depth=9 --hash 1 --json";
        let exit = Folder::new().run(&format!("match {flags} --games {games}"));
        (exit.rows().pop().unwrap()["elo_error"].as_f64(), exit.errors)
    };
    let ((once, _), (often, warning)) = (play(2), play(40));
    assert!(once == often && once.is_none_or(|error| error > 100.0), "{once:?} {often:?}");
    assert!(warning.contains("19 of 20 pairs repeated"), "{warning}");
}

#[test]
fn an_open_board_is_never_counted() {
    let rows = review("--game go --nodes 20", "(;GM[1]SZ[9]KM[7.5];B[ee];W[];B[cc];W[gg])");
    assert!(rows.iter().all(|row| row["best"] != "pass" && row["mate"].is_null()), "{rows:?}");
    let lone_stone = review("--game go --nodes 20", "(;GM[1]SZ[9]KM[40];B[ee])");
    assert!(lone_stone[0]["cp"].as_i64() < Some(0), "{lone_stone:?}");
}

#[test]
fn a_professional_game_that_names_no_rules_is_counted_as_its_komi_suggests() {
    // Black has one prisoner, which counts only by territory.
    let komi = |header: &str| {
        let folder = Folder::new().with("game", format!("(;{header};B[ba];W[aa];B[ab])"));
        let fen = folder.run("solve --game go --nodes 1 --hash 1 --json game").rows().remove(0)["fen"].clone();
        fen.as_str().unwrap().rsplit(' ').next().unwrap().to_owned()
    };
    let headers = ["KM[6.5]RE[W+0.5]", "KM[6.5]RE[W+0.5]RU[Chinese]", "KM[7.5]RE[W+0.5]", "KM[6.5]"];
    assert_eq!(headers.map(komi), ["5.5", "6.5", "7.5", "6.5"]);
}
