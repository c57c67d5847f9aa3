//! `secateur match` with more than two engines, and `--resume`.

use std::fs;

use serde_json::{Value, json};

use crate::driver::{Exit, Folder};

const THREE: &str =
    "match --hash 1 --timeout 600 --engine name=a nodes=20 --engine name=b nodes=40 --engine name=c nodes=200";

fn totals(exit: &Exit) -> Value {
    assert_eq!(exit.status, 0, "{exit:?}");
    exit.rows().pop().unwrap()
}

/// The rows of the games that a run played, in the order of their numbers.
fn games(exit: &Exit) -> Vec<Value> {
    let mut games: Vec<_> = exit.rows().into_iter().filter(|row| row.get("game").is_some()).collect();
    games.sort_by_key(|row| row["game"].as_u64());
    games
}

#[test]
fn a_round_robin_rates_its_engines_by_the_games_that_it_reports() {
    let exit = Folder::new().run(&format!("{THREE} --game connect4 --games 6 --json"));
    let (games, totals) = (games(&exit), totals(&exit));
    assert_eq!((games.len(), &totals["games"], &totals["faults"]), (18, &json!(18), &json!(0)));
    let ratings = totals["ratings"].as_array().unwrap();
    let elos: Vec<_> = ratings.iter().map(|rating| rating["elo"].as_f64().unwrap()).collect();
    assert!(elos.is_sorted_by(|one, other| one + 0.01 >= *other) && elos.iter().sum::<f64>().abs() < 0.01, "{elos:?}");
    for rating in ratings {
        let points = |game: &Value| {
            let side = game["players"].as_array().unwrap().iter().position(|name| *name == rating["name"])?;
            Some(game["result"].as_str().unwrap().split('-').nth(side).unwrap().parse().unwrap_or(0.5))
        };
        let points: Vec<f64> = games.iter().filter_map(points).collect();
        assert_eq!((&rating["games"], rating["points"].as_f64()), (&json!(12), Some(points.iter().sum())));
    }
}

#[test]
fn the_tables_show_each_engine_and_each_pairing() {
    // The first player wins with any search, so every pair ends level.
    let flags = "match --game nim --fen 3 --depth 3 --games 2 --engine --engine name=日本 --engine";
    let round_robin = Folder::new().run(flags).output;
    assert!(round_robin.starts_with("Round robin of 3 engines: 6 games\n\nRank  Engine      Elo"), "{round_robin}");
    assert_eq!(round_robin.matches("      4     2.0  50.0 %\n").count(), 3, "{round_robin}");
    assert!(
        round_robin.ends_with("   2  日本        1.0/2      -  1.0/2\n   3  secateur-3  1.0/2  1.0/2      -\n"),
        "{round_robin}"
    );
    let gauntlet = Folder::new().run(&format!("{flags} --gauntlet")).output;
    assert!(
        gauntlet.starts_with("Gauntlet of 3 engines: 4 games") && gauntlet.ends_with("secateur-3  1.0/2\n"),
        "{gauntlet}"
    );
}

#[test]
fn a_file_that_is_cut_anywhere_resumes_to_the_games_of_an_unbroken_run() {
    for game in ["chess", "draughts", "othello", "go --size 3 --handicap 2", "connect4"] {
        let (folder, flags) =
            (Folder::new(), format!("{THREE} --game {game} --games 2 --json --concurrency 1 -o games"));
        let whole = folder.run(&flags);
        let text = String::from_utf8(folder.read("games")).unwrap();
        for cut in [0, text.len() * 3 / 4, text.len() - 4] {
            fs::write(folder.path("games"), &text[..cut]).unwrap();
            let resumed = folder.run(&format!("{flags} --resume"));
            assert_eq!(totals(&resumed), totals(&whole), "{game}, cut at {cut}");
            assert!(games(&whole).ends_with(&games(&resumed)), "{game}, cut at {cut}");
            // The file must now be whole for any reader, with no remains of the game that was cut.
            let again = folder.run(&format!("{flags} --resume"));
            assert_eq!((games(&again).len(), totals(&again)), (0, totals(&whole)), "{game}, cut at {cut}");
            if game != "connect4" {
                assert_eq!(again.errors.lines().next(), Some("resuming after 6 games"), "{game}, cut at {cut}");
            }
        }
    }
}

#[test]
fn a_resumed_tournament_may_be_longer_and_fills_the_gaps_in_its_file() {
    let (folder, flags) = (Folder::new(), format!("{THREE} --game othello --json"));
    let whole = folder.run(&format!("{flags} --games 4"));
    folder.run(&format!("{flags} --games 3 -o games --resume"));
    let text = String::from_utf8(folder.read("games")).unwrap();
    fs::write(folder.path("games"), text.lines().skip(2).collect::<Vec<_>>().join("\r\n")).unwrap();
    let resumed = folder.run(&format!("{flags} --games 4 -o games --resume --concurrency 3"));
    assert_eq!((games(&resumed).len(), totals(&resumed)), (5, totals(&whole)));
}

#[test]
fn a_different_tournament_is_refused_with_the_difference() {
    let flags = "match --game nim --games 2 -o games --engine name=a depth=1 option.Hash=2 --engine name=b depth=2";
    let folder = Folder::new();
    folder.run(flags);
    let before = folder.read("games");
    for (old, new, difference) in [
        ("depth=1", "depth=3", "engine 'a', the file has depth=1, and this command has depth=3"),
        ("Hash=2", "Hash=4", "the file has option.hash=2, and this command has option.hash=4"),
        ("name=b", "name=b ponder=true", "the file has no ponder"),
        ("name=b", "name=b cmd=other", "this command has its own cmd"),
        ("name=b", "name=c", "the file has an engine 'b'"),
        ("nim", "nim --seed 2", "the file has seed=1, and this command has seed=2"),
        ("nim", "nim --fen 9", "the file has openings=random"),
        ("nim", "nim --no-adjudication", "the file has adjudication=true, and this command has adjudication=false"),
        ("nim", "tictactoe", "game=nim"),
        ("depth=2", "depth=2 --engine", "the file has engines=2, and this command has engines=3"),
        (
            "name=a depth=1 option.Hash=2 --engine name=b depth=2",
            "name=b depth=2 --engine name=a depth=1 option.Hash=2",
            "another order",
        ),
    ] {
        let exit = folder.run(&format!("{} --resume", flags.replace(old, new)));
        assert!(exit.status == 2 && exit.errors.contains(difference), "{new}: {exit:?}");
        assert_eq!(folder.read("games"), before);
    }
    let exit = Folder::new().with("games", "startpos moves 1\n").run(&format!("{flags} --resume"));
    assert!(exit.status == 2 && exit.errors.contains("none of its games says"), "{exit:?}");
}

#[test]
fn a_run_that_would_repeat_the_file_says_so_and_each_game_counts_once() {
    let (folder, flags) = (Folder::new(), "match --game nim --games 2 --depth 1 --json -o games --engine --engine");
    let warns = |more: &str| folder.run(&format!("{flags} {more}")).errors.contains("Add --resume");
    assert_eq!(["", "--seed 2", ""].map(warns), [false, false, true]);
    let exit = folder.run(&format!("{flags} --resume"));
    assert_eq!((games(&exit).len(), &totals(&exit)["games"]), (0, &json!(2)));
    assert!(exit.errors.contains("not marked as this") && exit.errors.contains("a second time"), "{exit:?}");
}

#[test]
fn a_record_holds_no_command_and_no_path() {
    let folder = Folder::new();
    fs::create_dir(folder.path("private")).unwrap();
    let engine =
        format!("'cmd={}' dir=private option.Algorithm=alphabeta", env!("CARGO_BIN_EXE_secateur").replace('\\', "/"));
    assert_eq!(
        folder.run(&format!("match --games 1 --depth 1 -o games --engine name=a {engine} --engine name=b")).status,
        0
    );
    let record = String::from_utf8(folder.read("games")).unwrap();
    assert!(
        record.contains("cmd=#") && !["private", "secateur", "alphabeta"].iter().any(|word| record.contains(word)),
        "{record}"
    );
}

#[test]
fn a_stored_tournament_resumes_with_the_results_that_its_tags_give() {
    let engines = "--engine name=a --engine name=b --engine name=c --depth 1 --games 2 --json -o games --resume";
    let flags = format!("match --fen '6k1/5ppp/8/8/8/8/8/R3K3 w' {engines}");
    let stored = include_str!("../data/version-1.match.pgn");
    for (text, best) in [(stored.to_owned(), 2.0), (stored.replacen("\"1-0\"", "\"0-1\"", 1), 3.0)] {
        let exit = Folder::new().with("games", text).run(&flags);
        assert_eq!((games(&exit).len(), &totals(&exit)["ratings"][0]["points"]), (0, &json!(best)));
    }
    let exit = Folder::new().with("games", stored.replace("match-format=1", "match-format=2")).run(&flags);
    assert!(exit.status == 2 && exit.errors.contains("later version"), "{exit:?}");
}
