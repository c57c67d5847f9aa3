//! `secateur play`, through pipes and through a pseudo-terminal.

use std::io::Write;
use std::process::Stdio;

use crate::driver::{Folder, command, run, tool};

/// What is shown when `typed` is piped in. The engine searches one ply.
fn piped(arguments: &[&str], typed: impl AsRef<[u8]>) -> String {
    let mut command = command(&[&["play", "--depth", "1", "--hash", "1"], arguments].concat());
    let mut child = command.env_remove("CLICOLOR_FORCE").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

#[test]
fn a_wrong_move_is_told_why_and_changes_nothing() {
    let middle = "r3k3/1P6/8/b7/8/N3N2b/3R3P/R3K2R w K - 0 1";
    let chess = [
        ("e4e5", "no piece on e4"),
        ("a5b4", "the bishop on a5 is not yours"),
        ("Rd5", "king would be in check"),
        ("a1b2", "the rook on a1 cannot reach b2"),
        ("Qd1", "no such queen"),
        ("h3", "no such pawn"),
        ("Kd2", "your own stands on d2"),
        ("Nc4", "write Nac4 or Nec4"),
        ("b7b8", "b8=Q+"),
        ("O-O", "attacked square"),
        ("e1 g1", "attacked square"),
        ("0-0-0", "no right to castle"),
        ("é4", "neither a legal move nor a command"),
    ];
    let draughts = [("32-27", "must capture, and take 2"), ("1-7", "no piece on 1"), ("32-51", "from 1 to 50")];
    let othello = "---------------------------OX------XO--------------------------- X";
    for (game, fen, wrong) in [
        ("chess", middle, &chess[..]),
        ("chess", "4r1k1/8/8/8/8/8/P7/4K2R w K - 0 1", &[("a4", "still be in check"), ("O-O", "out of check")]),
        ("draughts", "W:W32:B18,28", &draughts),
        ("othello", othello, &[("a1", "flip no disc"), ("d4", "taken"), ("pass", "no move"), ("i9", "a1 to h8")]),
        ("connect4", "x3/o3/x3/o3 x", &[("1", "full"), ("5", "1 to 4"), ("23", "1 to 4")]),
        ("go", "3/o2/1o1 x 0.5", &[("a1", "suicide"), ("b1", "taken"), ("d1", "a1 to c3")]),
        ("tictactoe", "3/1x1/3 o 3", &[("b2", "taken"), ("a4", "a1 to c3"), ("a0", "neither")]),
        ("nim", "2 x", &[("3", "not that many"), ("4", "1, 2 or 3")]),
        ("cresus", "5,.,*/1,.,9/2,7,4 x 0 0", &[("c2", "marker's row"), ("b3", "no pile")]),
        ("tree", "[1,2] x", &[("3", "1 to 2")]),
    ] {
        let shown =
            piped(&["--game", game, "--fen", fen], wrong.iter().map(|(mv, _)| format!("{mv}\n")).collect::<String>());
        let answers: Vec<_> = shown.split("Your move: ").skip(1).collect();
        assert_eq!(answers.len(), wrong.len() + 1, "{shown}");
        wrong.iter().zip(answers).for_each(|((_, why), answer)| assert!(answer.contains(why), "{answer}"));
        assert!(last_line(&shown).contains(fen), "{shown}");
    }
    assert!(piped(&[], b"\xff\x1b[2J\n").contains("neither a legal move"));
}

#[test]
fn a_pipe_gets_plain_text_with_the_last_move_in_brackets() {
    let shown = piped(&["--fen", "7k/8/5K2/8/8/8/8/6R1 w"], "Kf7\n");
    assert!(shown.is_ascii() && !shown.contains('\x1b'));
    assert!(shown.contains("Secateur plays Kh7\n"), "{shown}");
    assert!(shown.contains("  8  .  .  .  .  .  .  . [.]\n  7  .  .  .  .  .  K  . [k]\n"), "{shown}");
    assert!(piped(&["--second"], "").contains("h  g  f  e  d  c  b  a"));
}

#[test]
fn hint_undo_and_resign_leave_the_right_record() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let arguments = ["--fen", "7k/8/5K2/8/8/8/8/6R1 w", "-o", file.path().to_str().unwrap()];
    let shown = piped(&arguments, "undo\nRa1\nundo\nf6f7\nhint\nhelp\nRh1\n");
    assert!(shown.contains("no move to take back") && shown.contains("Hint: Rh1#\n"), "{shown}");
    assert_eq!(last_line(&shown), "White (you) wins by checkmate.");
    assert_eq!(last_line(&piped(&arguments, "Kf7\nRESIGN\n")), "Black (Secateur) wins by resignation.");
    piped(&arguments, "Kf7");
    let text = std::fs::read_to_string(&file).unwrap();
    let games: Vec<_> = text.lines().filter(|line| line.starts_with("1. ")).collect();
    let won = "1. Kf7 Kh7 2. Rh1# {White (you) wins by checkmate} 1-0";
    assert_eq!(games, [won, "1. Kf7 Kh7 {Black (Secateur) wins by resignation} 0-1", "1. Kf7 Kh7 *"]);
}

#[test]
fn the_ending_is_named() {
    // Black has one move at every turn.
    let shuffle = "k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w";
    let no_reply = format!("XO{}XO------ X", "-".repeat(54));
    for (game, fen, typed, ending) in [
        ("chess", "7k/5K2/8/8/8/8/8/6Q1 w", "Qg6", "The game is drawn by stalemate."),
        ("chess", "7k/8/8/8/8/8/q7/K7 w", "Kxa2", "The game is drawn by insufficient material."),
        ("chess", "7k/8/8/8/8/8/R7/K7 w - - 99 80", "Rb2", "The game is drawn by the fifty-move rule."),
        ("chess", shuffle, "Kb1\nKa1\nKb1\nKa1", "The game is drawn by repetition."),
        ("othello", &no_reply, "c1\nc8", "Black (you) wins by 64."),
        ("tree", "[[4,-7],[-9]] x", "1", "o (Secateur) wins by 7."),
        ("go", "1xxo1/xxxoo/2xo1/2xoo/o1xo1 x 0.5", "pass", "Black (you) wins by 4.5, with dead stones at a1."),
    ] {
        assert_eq!(last_line(&piped(&["--game", game, "--fen", fen], typed)), ending);
    }
}

#[test]
fn a_seed_repeats_a_game_and_none_deals_another() {
    let deal = |seed: &[&str]| piped(&[&["--game", "cresus"], seed].concat(), "");
    assert_ne!(deal(&[]), deal(&[]));
    let dealt = run("setoption name Game value cresus\nquery fen");
    assert!(deal(&["--seed", "1"]).contains(dealt.after("response")[0]));
    let game = || piped(&["--elo", "800", "--movetime", "60000", "--seed", "1"], "a3\nh3\nRa2\nRh2\n");
    assert_eq!(game(), game());
}

#[test]
fn what_cannot_be_played_is_refused_before_the_game() {
    for (arguments, cause) in [
        (["--game", "maze"], "puzzle"),
        (["--fen", "8/8"], "8/8"),
        (["--elo", "100"], "400"),
        (["-o", "no/such/folder.pgn"], "no/such/folder.pgn"),
    ] {
        let output = tool(&[&["play"], &arguments[..]].concat());
        assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

/// Plays in a folder that has the file `games`, and returns what is shown and what that file then holds.
fn sitting(folder: &Folder, arguments: &str, typed: &str) -> (String, String) {
    let path = folder.path("games").display().to_string();
    let words = shell_words::split(arguments).unwrap();
    let arguments: Vec<_> = words.iter().map(|word| if word == "games" { &path } else { word }.as_str()).collect();
    (piped(&arguments, typed), String::from_utf8(folder.read("games")).unwrap())
}

#[test]
fn eval_and_flip_show_and_change_nothing() {
    let shown = piped(&["--fen", "7k/8/5K2/8/8/8/8/6R1 w"], "flip\nflip\nKf7\neval\n");
    let labels: Vec<_> =
        shown.lines().map(str::trim).filter(|line| line.contains("d  e") || line.contains("e  d")).collect();
    assert_eq!(labels.iter().map(|line| &line[..1]).collect::<String>(), "ahaa");
    assert!(shown.contains("Evaluation: White (you) can win in 1 move.\n"), "{shown}");
    for (game, fen, words) in [
        ("chess", "q3k3/8/8/8/8/8/8/4K3 w", "Evaluation: -"),
        ("chess", "q3k3/8/8/8/8/8/8/4K3 b", "Evaluation: +"),
        ("tree", "[4,-7] x", "x (you) wins by 4 with best play"),
        ("go", "5/5/5/5/5", "% for Black (you)"),
        ("connect4", "7/7/7/7/7/7", "the same way round"),
    ] {
        let shown = piped(&["--game", game, "--fen", fen], "eval\nflip\n");
        assert!(shown.contains(words) && last_line(&shown).contains(fen), "{shown}");
    }
}

#[test]
fn a_draw_is_accepted_unless_the_engine_is_better_or_the_game_has_just_begun() {
    assert!(piped(&[], "draw\n").contains("declines the draw: it is too early"));
    assert!(piped(&["--fen", "q3k3/8/8/8/8/8/8/4K3 w"], "draw\n").contains("declines the draw: it likes"));
    let folder = Folder::new().with("games", "");
    let (shown, record) = sitting(&folder, "--fen '4k3/p7/8/8/8/8/8/1Q2K3 w' -o games", "draw\n");
    assert_eq!(last_line(&shown), "The game is drawn by agreement.");
    assert!(record.contains("[Result \"1/2-1/2\"]") && record.ends_with("1/2-1/2\n\n"), "{record}");
}

/// No move takes less than the nanosecond that is on these clocks.
#[test]
fn a_fallen_flag_loses_unless_the_opponent_cannot_win() {
    for (fen, side, ending, result) in [
        ("4k3/p7/8/8/8/8/8/1Q2K3", "", "Black (Secateur) wins on time.", "0-1"),
        ("4k3/p7/8/8/8/8/8/1Q2K3", " --second", "Black (you) wins on time.", "0-1"),
        ("4k3/8/8/8/8/8/8/1Q2K3", "", "as White (you) is out of time and Black (Secateur) cannot win.", "1/2-1/2"),
    ] {
        let arguments = format!("--fen '{fen} w' --tc 0.000000001 -o games{side}");
        let (shown, record) = sitting(&Folder::new().with("games", ""), &arguments, "");
        assert!(last_line(&shown).ends_with(ending), "{shown}");
        assert!(record.contains(&format!("[Result \"{result}\"]")) && record.contains("time forfeit"), "{record}");
    }
}

/// The hours on the clocks each time that they are shown. No test takes the half hour that would change them.
fn hours(shown: &str) -> Vec<String> {
    let of_line = |line: &str| line.split(") ").skip(1).map(|time| &time[..1]).collect();
    shown.lines().filter(|line| line.starts_with("Clocks: ")).map(of_line).collect()
}

#[test]
fn every_syntax_keeps_the_sides_the_level_and_the_clocks() {
    for (game, first, second) in
        [("chess", "a3", "h3"), ("draughts", "31-26", "35-30"), ("go", "a1", "j9"), ("connect4", "1", "7")]
    {
        for (control, after_one, after_two) in [("1:30:00+1:00:00", "22", "33"), ("2/1:45:00", "11", "33")] {
            let folder = Folder::new().with("games", "");
            let arguments = format!("--game {game} --elo 900 --seed 3 --tc {control} -o games");
            let (shown, before) = sitting(&folder, &arguments, &format!("{second}\nundo\n{first}\n"));
            assert_eq!(hours(&shown), ["11", after_one, "11", after_one], "{shown}");
            let resume = format!("--game {game} --seed 3 --from games -o games");
            assert_eq!(sitting(&folder, &resume, "").1.trim_end(), before.trim_end());
            let (again, after) = sitting(&folder, &resume, &format!("{second}\nresign\n"));
            assert_eq!(again.lines().next(), shown.lines().next());
            assert_eq!(hours(&again), [after_one, after_two], "{again}");
            assert!(after.starts_with(&before) && after.matches("Secateur 900").count() == 2, "{after}");
            let review = folder.run(&format!("analyse --game {game} --json --nodes 1 --hash 1 games"));
            assert_eq!((review.status, review.rows().len()), (0, 6), "{after}");
            let (last, _) = sitting(&folder, &resume, "");
            assert!(last.starts_with("The saved game has a result") && hours(&last).is_empty(), "{last}");
        }
    }
}

#[test]
fn othello_goes_on_from_any_of_its_formats() {
    let folder = Folder::new().with("games", "");
    let (shown, _) = sitting(&folder, "--game othello --second --elo 900 --tc 1:30:00+1:00:00 -o games", "");
    for flags in ["", " --second"] {
        let (again, _) = sitting(&folder, &format!("--game othello --from games{flags}"), "");
        assert_eq!((again.lines().next(), hours(&again)), (shown.lines().next(), vec!["21".into()]));
    }
    for text in ["[Black \"Ann\"]\n[White \"Bo\"]\n1. f5 {hm} d6 *", "(;GM[2]PB[Ann]PW[Bo];B[fe]C[hm];C[x];W[df])"] {
        let folder = Folder::new().with("games", "").with("old", text);
        let arguments = "play --game othello --depth 1 --from old -o games";
        assert_eq!(folder.run(arguments).status, 0);
        let (_, record) = sitting(&folder, "--game othello --from games -o games", "c3\nresign\n");
        let parts = ["PB[Ann]PW[Bo]RE[-64.000:r]TY[8]BO[8 ", "B[F5]CO[hm]W[D6]B[C3]W["];
        assert!(parts.iter().all(|part| last_line(&record).contains(part)), "{record}");
    }
}

#[test]
fn somebody_elses_game_keeps_its_names_tags_and_notes() {
    let old = "[Event \"Club\"]\n[White \"Ann\"]\n[Black \"Bo\"]\n[Result \"0-1\"]\n[ECO \"A00\"]\n[PlyCount \"3\"]\n\n\
        {A first comment that is long enough to bring the next sentence near the edge} 1. f3 $2 {weak} (1. e4) e5 2. g4 0-1\n";
    let folder = Folder::new().with("games", format!("1. d4 *\n\n{old}"));
    let (shown, _) = sitting(&folder, "--from games -o games --elo 1000", "");
    assert!(shown.contains("Black: you. White: Secateur, at level 1000"), "{shown}");
    let (shown, text) = sitting(&folder, "--from games -o games", "Qh4\n");
    assert!(shown.contains("at level 1000") && last_line(&shown) == "Black (you) wins by checkmate.", "{shown}");
    let last = text.rsplit("[Event ").next().unwrap().replace('\n', " ");
    let kept =
        ["\"Club\"]", "[White \"Ann\"] [Black \"Bo\"] [Result \"0-1\"] [ECO \"A00\"]", "$2 {weak} ( 1. e4 )", "Qh4#"];
    assert!(text.contains(old) && kept.iter().all(|part| last.contains(part)) && !last.contains("PlyCount"), "{text}");

    let folder = folder.with("torn", "1. e4 *\n\n1. d4 d4").with("go", "(;GM[1]RU[Japanese]SZ[5];B[cc])");
    for (arguments, cause) in [
        ("--from games -o games", "is over"),
        ("--from torn -o games", "torn, line 3"),
        ("--from gone -o games", "gone"),
        ("--from go", "--game"),
        ("--from go --game go --rules chinese", "other rules"),
        ("--from go --game go --komi 3", "--komi"),
        ("--from -", "stdin"),
    ] {
        let refusal = folder.run(&format!("play {arguments}"));
        assert!(refusal.status == 2 && refusal.errors.contains(cause), "{refusal:?}");
    }
    assert_eq!(folder.read("games"), text.as_bytes());
}

#[test]
fn go_keeps_its_handicap_komi_and_rules() {
    for (flags, caption, tags) in [
        ("--handicap 3", "Chinese rules. Komi is 3.5.", "KM[0.5]RU[Chinese]HA[3]AB["),
        ("--handicap 2 --rules japanese --komi -4", "Japanese rules. Komi is -4.", "KM[-4]RU[Japanese]HA[2]AB["),
    ] {
        let folder = Folder::new().with("games", "");
        let (shown, _) = sitting(&folder, &format!("--game go --size 7 {flags} -o games"), "");
        let (again, text) = sitting(&folder, "--game go --from games -o games", "a1\nresign\n");
        for shown in [&shown, &again] {
            assert!(shown.contains("Black: you.") && shown.contains(caption), "{shown}");
        }
        assert!(text.matches(tags).count() == 2 && text.matches("RE[W+R]").count() == 1, "{text}");
        assert!(piped(&["--game", "go", "--second", "--handicap", "2"], "").contains("White: you."));
    }
    // Black has 15 points of area and 9 of territory, and White has 10 and 5.
    for (rules, fen, ending) in [
        ("chinese", "1xxo1/2xo1/2xo1/2xo1/2xo1 x 0.5", "Black (you) wins by 4.5."),
        ("japanese", "1xxo1/2xo1/2xo1/2xo1/2xo1 x 0.5", "Black (you) wins by 3.5."),
    ] {
        assert_eq!(last_line(&piped(&["--game", "go", "--rules", rules, "--fen", fen], "pass")), ending);
    }
}

#[cfg(unix)]
mod on_a_terminal {
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use rexpect::process::{Signal, WaitStatus};
    use rexpect::session::{PtySession, spawn_command};

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(120);
    const PROMPT: &str = "Your move: ";

    fn sit_down(arguments: &[&str], no_colour: &str) -> PtySession {
        let mut command = command(&[&["play", "--hash", "1", "--seed", "1"], arguments].concat());
        command.env("TERM", "xterm").env("NO_COLOR", no_colour).env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap()
    }

    fn enter(session: &mut PtySession, keys: &str) {
        session.send(keys).and_then(|_| session.flush()).unwrap();
    }

    /// What is shown, up to the first of `ends`. The crate's own waiting takes a tenth of a second a time.
    fn until(session: &mut PtySession, ends: &[&str]) -> String {
        let (mut shown, deadline) = (String::new(), Instant::now() + PATIENCE);
        while !ends.iter().any(|end| shown.ends_with(end)) {
            assert!(Instant::now() < deadline, "none of {ends:?} in {shown}");
            session.try_read().map_or_else(|| sleep(Duration::from_millis(1)), |letter| shown.push(letter));
        }
        shown
    }

    /// The person plays the first of the listed moves each time, which loses every game.
    #[test]
    fn every_game_is_played_to_its_end() {
        for (game, start, winner, result) in [
            ("chess", &[][..], "Black", "[Result \"0-1\"]"),
            ("othello", &[], "White", "RE[-"),
            ("draughts", &[], "Black", "[Result \"0-2\"]"),
            ("connect4", &[], "Yellow", ": 0-1"),
            ("go", &["--size", "5"], "White", "RE[W+"),
            ("tictactoe", &[], "o", ": 0-1"),
            ("nim", &[], "o", ": 0-1"),
            ("cresus", &[], "o", ": 0-1"),
            ("tree", &[], "o", ": 0-1"),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            let arguments = ["--game", game, "--nodes", "2000", "-o", file.path().to_str().unwrap()];
            let mut session = sit_down(&[&arguments, start].concat(), "");
            while until(&mut session, &[PROMPT, "is saved"]).ends_with(PROMPT) {
                enter(&mut session, "moves\r");
                until(&mut session, &["\n"]);
                let moves = until(&mut session, &[PROMPT]);
                enter(&mut session, &format!("{}\r", moves.split_whitespace().next().unwrap()));
                until(&mut session, &["\n"]);
            }
            let (last_words, record) = (session.exp_eof().unwrap(), std::fs::read_to_string(&file).unwrap());
            assert!(last_line(&last_words).starts_with(&format!("{winner} (Secateur) wins")), "{game}: {last_words}");
            assert!(record.contains(result), "{record}");
            assert!(matches!(session.process().wait().unwrap(), WaitStatus::Exited(_, 0)));
        }
    }

    #[test]
    fn the_board_has_colour_and_figures_unless_that_is_turned_off() {
        // The terminal's bytes arrive as a character each.
        let knight: String = "♞".bytes().map(char::from).collect();
        let [coloured, plain] = ["", "1"].map(|no_colour| sit_down(&[], no_colour).exp_string(" h\r\n").unwrap());
        assert!(coloured.contains("\x1b[48;5;") && coloured.matches(&knight).count() == 4, "{coloured}");
        assert!(plain.is_ascii() && !plain.contains('\x1b') && plain.contains("R  N  B  Q  K"), "{plain}");
    }

    #[test]
    fn lines_can_be_edited_recalled_and_typed_ahead() {
        let mut session = sit_down(&["--game", "nim", "--fen", "13", "--solve"], "1");
        session.exp_string(PROMPT).unwrap();
        // Left and delete make 3 of 13, and up brings that back.
        enter(&mut session, "13\x1b[D\x7f\r\x1b[A\r2\r");
        for left in ["9 left", "5 left", "1 left"] {
            let shown = session.exp_string(left).unwrap();
            assert!(shown.contains(if left == "1 left" { "plays 2" } else { "plays 1" }), "{shown}");
        }
    }

    #[test]
    fn the_record_outlives_every_way_of_leaving() {
        let (thinking, waiting) = (["--movetime", "600000"], ["--depth", "1"]);
        for (limit, awaited, leaving) in [
            (waiting, PROMPT, Ok("\x03")),
            (waiting, PROMPT, Ok("\x04")),
            (waiting, PROMPT, Ok("quit\r")),
            (waiting, PROMPT, Err(Signal::SIGHUP)),
            (waiting, PROMPT, Err(Signal::SIGTERM)),
            (thinking, "thinking", Ok("\x03")),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            let mut session = sit_down(&[&["-o", file.path().to_str().unwrap()], &limit[..]].concat(), "");
            session.exp_string(PROMPT).unwrap();
            enter(&mut session, "e4\r");
            session.exp_string("\n").and_then(|_| session.exp_string(awaited)).unwrap();
            match leaving {
                Ok(keys) => enter(&mut session, keys),
                Err(signal) => session.process_mut().signal(signal).unwrap(),
            }
            session.exp_eof().unwrap();
            let record = std::fs::read_to_string(&file).unwrap();
            assert!(record.matches("1. e4 ").count() == 1 && record.ends_with("*\n\n"), "{leaving:?}: {record}");
        }
    }
}

#[test]
fn taking_back_moves_of_the_earlier_players_moves_the_takeover_back() {
    let folder = Folder::new().with("games", "[White \"Ann\"]\n[Black \"Bo\"]\n\n1. e4 e5 2. Nf3 Nc6 *\n");
    let (_, record) = sitting(&folder, "--from games -o games", "undo\nd4\n");
    assert!(record.contains("Secateur as Black at ply 3."), "{record}");
}

#[test]
fn a_clock_that_looks_like_minutes_and_a_book_that_goes_unused_are_pointed_out() {
    let folder = Folder::new().with("book.pgn", "1. e4 *");
    let shown = piped(&["--tc", "5+3", "--option", &format!("BookFile={}", folder.path("book.pgn").display())], "");
    assert!(shown.contains("Each side has 5 seconds") && shown.contains("The book is not used"), "{shown}");
    assert!(!piped(&["--tc", "5:00+3"], "").contains("seconds"));
}

#[test]
fn a_decided_game_goes_on_without_its_clocks_and_its_reason_for_good() {
    for (game, first, second) in [("chess", "e4", "a3"), ("go", "e5", "a1"), ("connect4", "4", "1")] {
        let folder = Folder::new().with("games", "");
        sitting(&folder, &format!("--game {game} --tc 5:00 -o games"), &format!("{first}\nresign\n"));
        let (_, text) = sitting(&folder, &format!("--game {game} --from games -o games"), &format!("{second}\n"));
        let (shown, _) = sitting(&folder, &format!("--game {game} --from games"), "");
        assert!(!shown.contains("Clocks") && text.matches("resignation").count() == 1, "{shown}{text}");
    }
}

#[test]
fn undo_goes_back_to_the_clocks_that_a_saved_game_recorded() {
    let game = "[TimeControl \"300\"]\n1. e4 {[%clk 0:04:50]} e5 {[%clk 0:04:55]} 2. d4 {[%clk 0:00:30]} d5 {[%clk 0:03:00]} *";
    let (shown, _) = sitting(&Folder::new().with("games", game), "--from games", "undo\nundo\n");
    let clocks: Vec<_> = shown.lines().filter_map(|line| line.strip_prefix("Clocks: ")).collect();
    let expected = [("0:30", "3:00"), ("4:50", "4:55"), ("5:00", "5:00")];
    assert_eq!(clocks, expected.map(|(white, black)| format!("White (you) {white}, Black (Secateur) {black}")));
}
