//! `UCI_LimitStrength` and `UCI_Elo`.

use std::collections::HashSet;

use crate::driver::{Engine, run};

const LIMITED: &str = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value";

/// The result of a game between two levels, the first moving first.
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
        let wins = |seed| {
            usize::from(play(game, [higher, 800], seed) == "response p1win")
                + usize::from(play(game, [800, higher], seed) == "response p2win")
        };
        assert!(wins(1) + wins(2) >= 3, "{game}");
    }
}

#[test]
fn the_lowest_level_still_mates_and_leaves_solving_alone() {
    let transcript = run(&format!("{LIMITED} 800\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w\ngo movetime 60000"));
    assert_eq!(transcript.best_moves(), ["a1a8"]);
    let transcript = run(&format!("{LIMITED} 800\nsetoption name Game value nim\ngo solve"));
    assert_eq!(transcript.after("info string proven"), ["loss"]);
}

/// The different ways in which ten games at 1200 begin.
fn openings(game: &str, setting: &str, limits: &str) -> usize {
    let opening = |_| {
        let (mut engine, mut moves) = (Engine::start(&["--game", game]), String::new());
        engine.send(&format!("setoption name Hash value 1\n{LIMITED} 1200\n{setting}"));
        for _ in 0..8 {
            engine.send(&format!("position startpos moves {moves}\ngo {limits}"));
            moves = format!("{moves} {}", engine.expect("bestmove").split(' ').nth(1).unwrap());
        }
        moves
    };
    (0..10).map(opening).collect::<HashSet<_>>().len()
}

#[test]
fn games_against_the_clock_vary_unless_a_seed_is_set() {
    for (game, limits) in
        [("chess", "movetime 60000"), ("chess", "wtime 600000 btime 600000"), ("go", "movetime 60000")]
    {
        assert!(openings(game, "", limits) >= 8, "{game}, {limits}");
    }
    assert_eq!(openings("chess", "setoption name Seed value 2", "movetime 60000"), 1);
    assert_eq!(openings("chess", "", "depth 9"), 1);
}

/// The defender plays at full strength, and cozy-chess is the referee.
#[test]
fn the_low_levels_mate_a_bare_king() {
    for (elo, piece) in [(800, 'Q'), (800, 'R'), (1200, 'Q'), (1200, 'R')] {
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
