//! No command loses what a file already holds, or what it adds to the file.

use std::fs::File;

use crate::driver::Folder;
use crate::gtp::answers;

const PAIR: &str = "--engine name=José --engine name=b --nodes 5 --hash 1 --games 1";
const COLLECTION: &str = "(;GM[1]SZ[9]PB[Ann]C[notes];B[ee](;W[cc])(;W[gc]))\n(;GM[1]SZ[9];B[dd])\n";

#[test]
fn games_are_not_added_to_a_file_of_another_kind() {
    for (game, contents) in [
        ("chess", COLLECTION),
        ("chess", "[Event \"a\"]\n1. 32-28 19-23 *\n"),
        ("chess", "7k/8/5K2/8/8/8/8/R7 w - - bm Kg6;\n"),
        ("chess", "Buy milk.\n"),
        ("draughts", "[Event \"a\"]\n1. e4 e5 1-0\n"),
        ("othello", "[Event \"a\"]\n1. f5 d6 *\n"),
        ("othello", "(;GM[2];B[f5])"),
        ("go", "(;GM[Othello]B[f5];)\n"),
        ("go", "\\HS\n\\HE\n\\GS\nSTO 0 2 1 3 3\n\\GE\n"),
        ("connect4", "21 x moves 1\n"),
    ] {
        let folder = Folder::new().with("games", contents);
        for tool in [format!("match {PAIR}"), "play".into()] {
            let exit = folder.run(&format!("{tool} --game {game} -o games"));
            assert!(exit.status == 2 && exit.errors.contains("holds something other than"), "{contents}: {exit:?}");
            assert_eq!(folder.read("games"), contents.as_bytes());
        }
    }
}

#[test]
fn a_file_in_latin_1_takes_only_games_that_it_can_spell() {
    let before = b"[Event \"x\"]\n[White \"M\xfcller\"]\n\n1. e4 *\n";
    let folder = Folder::new().with("games", before);
    let refused = folder.run(&format!("match {PAIR} -o games"));
    assert!(refused.status == 2 && refused.errors.contains("'José'") && folder.read("games") == before, "{refused:?}");
    assert_eq!(folder.run(&format!("match {} -o games", PAIR.replace('é', "e"))).status, 0);
    let review = folder.run("analyse --nodes 1 --hash 1 games").output;
    assert!(review.contains("Müller") && review.contains("Jose"));
}

#[test]
fn a_game_that_follows_a_torn_one_can_be_read() {
    for game in ["chess", "draughts", "go --size 3", "othello"] {
        let record = Folder::new().run(&format!("match --game {game} {PAIR} -o -")).output;
        let game = game.split(' ').next().unwrap();
        let read = |text: &[u8]| {
            Folder::new().with("games", text).run(&format!("solve --game {game} --nodes 1 --hash 1 --json games"))
        };
        let end = read(record.as_bytes()).rows().remove(0)["fen"].clone();
        // Every way to tear the start of a record, each followed by a whole one.
        let cuts: Vec<_> = (1..record.len().min(420) - 4).filter(|&cut| record.is_char_boundary(cut)).collect();
        let torn = |cut: usize| format!("{}\n{record}", &record[..cut]);
        let rows = read(format!("{record}{}", cuts.iter().copied().map(torn).collect::<String>()).as_bytes()).rows();
        assert!(rows.iter().filter(|row| row["fen"] == end).count() > cuts.len(), "{game}");

        let folder = Folder::new().with("games", &record[..cuts[50]]);
        assert_eq!(folder.run(&format!("play --game {game} -o games")).status, 0);
        assert_eq!(read(&folder.read("games")).rows().pop().unwrap()["status"], "unchecked", "{game}");
    }
}

#[test]
fn records_on_stdout_are_alone_there() {
    let exit = Folder::new().run(&format!("match {PAIR} -o -"));
    assert!(exit.errors.contains("1 games") && !exit.output.contains("against"), "{exit:?}");
}

#[test]
fn a_tool_refuses_to_write_into_its_own_input() {
    let folder = Folder::new().with("games", "1. e4 *\n");
    for arguments in ["analyse games", "solve games", "analyse -"] {
        let [input, output] =
            [false, true].map(|appends| File::options().read(true).append(appends).open(folder.path("games")).unwrap());
        let exit = folder.command(arguments).stdin(input).stdout(output).output().unwrap();
        assert!(String::from_utf8_lossy(&exit.stderr).contains("the input is also the output"), "{exit:?}");
        assert_eq!(folder.read("games"), b"1. e4 *\n");
    }
}

#[test]
fn printsgf_replaces_nothing_that_it_would_not_write_back() {
    for (contents, loss) in [
        (COLLECTION, "other games"),
        ("(;SZ[9];B[ee](;W[cc])(;W[gc]))", "variations"),
        ("(;SZ[9];B[ee]C[good])", "comments"),
        ("(;SZ[9]PB[Ann];B[ee])", "names"),
    ] {
        let folder = Folder::new().with("game", contents);
        let seen = answers(&format!("loadsgf {0}\nprintsgf {0}", folder.path("game").display()));
        assert!(seen[0].starts_with(&format!("? cannot save file: it holds {loss}")), "{seen:?}");
        assert_eq!(folder.read("game"), contents.as_bytes());
    }
}

#[test]
fn learning_replaces_only_a_file_that_is_named() {
    let folder = Folder::new().with("a.sgf", "(;SZ[5];B[ca];W[cc])");
    assert_eq!(folder.run("selfplay --games 3 --nodes 10 -o a.games").status, 0);
    for (command, name) in
        [("train a.games --epochs 1", "chess.net"), ("imitate a.sgf --blocks 1 --positions 1", "go.policy")]
    {
        assert_eq!(folder.run(command).status, 0);
        let (before, refused) = (folder.read(name), folder.run(&format!("{command} --seed 2")));
        assert!(
            refused.status == 2 && refused.output.is_empty() && refused.errors.contains("already exists"),
            "{refused:?}"
        );
        assert_eq!(folder.read(name), before);
        assert_eq!(folder.run(&format!("{command} --seed 2 -o {name}")).status, 0);
        assert_ne!(folder.read(name), before);
    }
}

#[test]
fn an_interrupted_imitation_leaves_the_earlier_policy() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new().with("a.sgf", "(;SZ[5];B[ca];W[cc])");
    assert_eq!(folder.run("imitate a.sgf --blocks 1 --positions 1").status, 0);
    let before = folder.read("go.policy");
    let mut command =
        folder.command("imitate a.sgf --blocks 1 --channels 16 --positions 400000 --threads 1 -o go.policy");
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("; held out:")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.read("go.policy") == before && folder.read("go.policy.unfinished-1") != before);
}
