//! `UCI_LimitStrength` and `UCI_Elo`.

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
        let wins = |seed| {
            usize::from(play(game, [1600, 800], seed) == "response p1win")
                + usize::from(play(game, [800, 1600], seed) == "response p2win")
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
