//! `Position` and `Engine`, on the games that come with the crate.

use secateur::{Engine, Limit, Outcome, Player, Position, Score};

fn engine(game: &str) -> Engine {
    let mut engine = Engine::new(game).unwrap();
    engine.set_option("Hash", "1").unwrap();
    engine
}

#[test]
fn every_game_can_be_played_to_its_end() {
    let starts = ["chess", "othello", "draughts", "connect4", "tictactoe", "nim", "cresus", "tree", "maze", "lightup"];
    let starts = starts.map(|game| (game, Position::start(game)));
    for (game, position) in starts.into_iter().chain([("go", Position::parse("go", "3/3/3 x 0.5"))]) {
        let (mut position, mut engine) = (position.unwrap(), engine(game));
        while position.outcome().is_none() {
            let best = engine.search(&position, Limit::Nodes(200), |_| ()).unwrap().line.remove(0);
            assert!(position.moves().contains(&best), "{position:?}: {best}");
            position.play(&best).unwrap();
        }
        assert!(position.moves().is_empty(), "{position:?}");
    }
}

#[test]
fn a_position_knows_its_history_and_survives_an_illegal_move() {
    let mut position = Position::start("chess").unwrap();
    assert!(position.play("e4").unwrap_err().to_string().contains("write it as e2e4"));
    for mv in ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(2) {
        assert_eq!(position.outcome(), None);
        position.play(mv).unwrap();
    }
    assert_eq!((position.outcome(), position.mover()), (Some(Outcome::Draw), Player::First));
    assert_eq!(Position::parse("chess", &position.to_string()).unwrap().outcome(), None);
}

#[test]
fn progress_shows_every_line_and_a_proof_is_reported() {
    let (mut engine, mut counts) = (engine("nim"), Vec::new());
    engine.set_option("MultiPV", "3").unwrap();
    let position = Position::parse("nim", "7").unwrap();
    engine.search(&position, Limit::Depth(3), |lines| counts.push((lines[0].depth, lines.len()))).unwrap();
    assert_eq!(counts, [(1, 3), (2, 3), (3, 3)]);
    let found = engine.search(&position, Limit::Solve, |_| ()).unwrap();
    assert_eq!((found.line[0].as_str(), found.score, found.proven), ("2", Score::Win(4), Some(Outcome::Win)));
}

#[test]
fn another_thread_stops_one_search_and_no_later_one() {
    let (mut engine, position) = (engine("chess"), Position::start("chess").unwrap());
    let stop = engine.stop_handle();
    let from_elsewhere = |_: &[_]| std::thread::scope(|scope| drop(scope.spawn(|| stop.stop())));
    assert!(!engine.search(&position, Limit::Infinite, from_elsewhere).unwrap().line.is_empty());
    stop.stop();
    assert_eq!(engine.search(&position, Limit::Depth(7), |_| ()).unwrap().depth, 7);
}

#[test]
fn errors_name_their_cause() {
    assert!(Position::start("poker").unwrap_err().to_string().contains("choose from chess"));
    assert!(Position::parse("chess", "8/8/8/8/8/8/8/8 w").unwrap_err().to_string().contains("king"));
    let error = engine("chess").search(&Position::start("nim").unwrap(), Limit::Depth(1), |_| ()).unwrap_err();
    assert_eq!(error.to_string(), "the engine plays chess, and the position is one of nim");
}
