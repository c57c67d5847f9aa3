//! `UCI_LimitStrength` and `UCI_Elo`.

use std::collections::HashSet;

use crate::driver::{Engine, run};

const LIMITED: &str = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value";

/// Plays a game between two levels, the first of which moves first, and returns the result.
fn play(game: &str, levels: [u32; 2], seed: u32) -> String {
    let mut engine = Engine::start(&["--game", game]);
    engine.send(&format!("setoption name Seed value {seed}\nsetoption name Hash value 1"));
    let mut moves = Vec::new();
    loop {
        engine.send(&format!("position startpos moves {}\nquery result", moves.join(" ")));
        let result = engine.expect("response");
        if result != "response none" {
            return result;
        }
        engine.send(&format!("{LIMITED} {}\nsetoption name Clear Hash\ngo depth 99", levels[moves.len() % 2]));
        moves.push(engine.expect("bestmove").split(' ').nth(1).unwrap().to_owned());
    }
}

#[test]
fn a_higher_level_beats_the_lowest() {
    for game in ["chess", "othello", "draughts", "connect4", "go", "cresus"] {
        // Go's simulations are slow.
        let higher = if game == "go" { 1300 } else { 1600 };
        let sides = [([higher, 400], "response p1win"), ([400, higher], "response p2win")];
        let games = [1, 2].into_iter().flat_map(|seed| sides.map(|side| (seed, side)));
        let wins = games.filter(|&(seed, (levels, win))| play(game, levels, seed) == win);
        assert_eq!(wins.take(3).count(), 3, "{game}");
    }
}

#[test]
fn the_lowest_level_still_mates_and_leaves_solving_alone() {
    let transcript = run(&format!("{LIMITED} 400\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w\ngo movetime 60000"));
    assert_eq!(transcript.best_moves(), ["a1a8"]);
    let transcript = run(&format!("{LIMITED} 400\nsetoption name Game value nim\ngo solve"));
    assert_eq!(transcript.after("info string proven"), ["loss"]);
}

/// The moves of a chess level in one position, under many seeds.
fn choices(elo: u32, position: &str) -> Vec<String> {
    let searches: String = (2..102).map(|seed| format!("setoption name Seed value {seed}\ngo depth 99\n")).collect();
    let setup = "setoption name Hash value 1\nsetoption name OwnBook value false";
    let transcript = run(&format!("{setup}\n{LIMITED} {elo}\nposition {position}\n{searches}"));
    transcript.best_moves().into_iter().map(String::from).collect()
}

#[test]
fn a_weak_level_plays_natural_moves_and_only_a_beginner_leaves_the_queen_hanging() {
    let natural = ["e2e4", "d2d4", "c2c4", "g1f3"];
    assert!(choices(1200, "startpos").iter().filter(|mv| natural.contains(&mv.as_str())).count() >= 90);
    // The knight attacks the queen.
    let position = "startpos moves e2e4 e7e5 d1f3 b8c6 b1c3 c6d4";
    let oversights = |elo| choices(elo, position).iter().filter(|mv| !mv.starts_with("f3")).count();
    let counts = [400, 1500].map(oversights);
    assert!((5..50).contains(&counts[0]) && counts[1] == 0, "{counts:?}");
}

#[test]
fn a_level_gives_every_line_that_is_asked_for_and_obeys_searchmoves() {
    let transcript = run(&format!("{LIMITED} 400\nsetoption name MultiPV value 8\ngo depth 9"));
    assert!(transcript.0.iter().any(|line| line.contains(" multipv 8 ")), "{transcript:?}");
    assert_eq!(run(&format!("{LIMITED} 400\ngo depth 9 searchmoves g1h3")).best_moves(), ["g1h3"]);
}

/// Plays the first eight plies of a game at level 1200, in a new process.
fn opening(game: &str, setting: &str, limits: &str) -> String {
    let (mut engine, mut moves) = (Engine::start(&["--game", game]), String::new());
    engine.send(&format!("setoption name Hash value 1\n{LIMITED} 1200\n{setting}"));
    for _ in 0..8 {
        engine.send(&format!("position startpos moves {moves}\ngo {limits}"));
        moves = format!("{moves} {}", engine.expect("bestmove").split(' ').nth(1).unwrap());
    }
    moves
}

#[test]
fn games_against_the_clock_vary_unless_a_seed_is_set() {
    for (game, limits) in
        [("chess", "movetime 60000"), ("chess", "wtime 600000 btime 600000"), ("go", "movetime 60000")]
    {
        // The engine seeds itself here. Nearly every game is new, so chance cannot hold 50 games to seven openings.
        let mut seen = HashSet::new();
        let new_openings = (0..50).filter(|_| seen.insert(opening(game, "", limits)));
        assert_eq!(new_openings.take(8).count(), 8, "{game}, {limits}");
    }
    for (setting, limits) in [("setoption name Seed value 2", "movetime 600000"), ("", "depth 9")] {
        let openings: HashSet<_> = (0..3).map(|_| opening("chess", setting, limits)).collect();
        assert_eq!(openings.len(), 1, "{limits}");
    }
}

/// The defender plays at full strength, and cozy-chess is the referee.
#[test]
fn the_low_levels_mate_a_bare_king() {
    for (elo, piece) in [(400, 'Q'), (400, 'R'), (1200, 'Q'), (1200, 'R')] {
        let fen = format!("8/8/8/3k4/8/8/8/{piece}3K3 w - - 0 1");
        let (mut board, mut moves) = (fen.parse::<cozy_chess::Board>().unwrap(), Vec::new());
        let mut players = [Engine::start(&[]), Engine::start(&[])];
        players.iter_mut().for_each(|engine| engine.send("setoption name Hash value 1"));
        players[0].send(&format!("{LIMITED} {elo}"));
        let mut seen = vec![board.hash()];
        while board.status() == cozy_chess::GameStatus::Ongoing {
            let (engine, limits) = (&mut players[moves.len() % 2], ["depth 99", "nodes 3000"][moves.len() % 2]);
            engine.send(&format!("position fen {fen} moves {}\ngo {limits}", moves.join(" ")));
            moves.push(engine.expect("bestmove").split(' ').nth(1).unwrap().to_owned());
            board.play(moves.last().unwrap().parse().unwrap());
            seen.push(board.hash());
            assert!(seen.iter().filter(|&&key| key == board.hash()).count() < 3, "{elo}: {moves:?}");
        }
        assert_eq!(board.status(), cozy_chess::GameStatus::Won, "{elo}: {moves:?}");
    }
}
