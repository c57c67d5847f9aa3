//! The public library, as a crate outside uses it.

mod breaches;
mod built_in;
#[allow(dead_code, reason = "its main is for the example")]
#[path = "../../examples/domineering.rs"]
mod domineering;
mod ring;

use std::time::Duration;

use domineering::Domineering;
use ring::Ring;
use secateur::{Limit, Outcome, Player, Rules, Score, Searcher};

fn board(columns: usize, rows: usize, mover: char) -> Domineering {
    format!("{} {mover}", vec![columns.to_string(); rows].join("/")).parse().unwrap()
}

/// Whether the mover wins, by the definition alone.
fn wins(position: &Domineering) -> bool {
    position.moves().any(|mv| {
        let mut child = position.clone();
        child.play(mv);
        !wins(&child)
    })
}

fn minimax(position: &Domineering, depth: u32) -> i32 {
    let after = |mv| {
        let mut child = position.clone();
        child.play(mv);
        -minimax(&child, depth - 1)
    };
    if depth == 0 { position.evaluate() } else { position.moves().map(after).max().unwrap() }
}

#[test]
fn the_first_player_wins_four_by_four_and_loses_five_by_five() {
    let mut searcher = Searcher::new().unwrap();
    let proven = [4, 5].map(|side| searcher.search(&board(side, side, 'x'), Limit::Solve).unwrap().proven);
    assert_eq!(proven, [Some(Outcome::Win), Some(Outcome::Loss)]);
}

#[test]
fn every_algorithm_proves_small_boards_as_brute_force_does() {
    let mut searcher = Searcher::new().unwrap();
    searcher.set_option("Hash", "4").unwrap();
    for algorithm in ["auto", "minimax", "negamax", "alphabeta", "scout", "pvs", "sss", "mtdf", "pns", "mcts"] {
        searcher.set_option("Algorithm", algorithm).unwrap();
        for (columns, rows, mover) in [(1, 1, 'x'), (2, 3, 'x'), (3, 2, 'x'), (3, 3, 'o'), (4, 3, 'x'), (4, 3, 'o')] {
            let position = board(columns, rows, mover);
            let found = searcher.search(&position, Limit::Solve).unwrap();
            let expected = if wins(&position) { Outcome::Win } else { Outcome::Loss };
            assert_eq!(found.proven, Some(expected), "{algorithm} in {position}");
            let plies = found.line.len() as u32;
            assert_eq!(found.score, if wins(&position) { Score::Win(plies) } else { Score::Loss(plies) });
        }
    }
}

#[test]
fn limits_are_kept_and_errors_are_values() {
    let (mut searcher, start) = (Searcher::new().unwrap(), board(6, 6, 'x'));
    assert_eq!(searcher.search(&start, Limit::Nodes(5000)).unwrap().nodes, 5000);
    assert!(!searcher.search(&start, Limit::Time(Duration::from_millis(5))).unwrap().line.is_empty());
    searcher.set_option("Algorithm", "pvs").unwrap();
    let found = searcher.search(&start, Limit::Depth(3)).unwrap();
    assert_eq!((found.depth, found.score), (3, Score::Value(minimax(&start, 3))));
    let illegal = searcher.search_after(&start, &[found.line[0]; 2], Limit::Depth(1));
    assert!(illegal.err().unwrap().to_string().contains("illegal move"));
    assert!(searcher.set_option("SyzygyPath", "x").unwrap_err().to_string().contains("unknown option"));
}

#[test]
fn a_repetition_draws_and_a_margin_is_widened() {
    secateur::check_features(&Ring::start()).unwrap();
    let mut searcher = Searcher::with_features().unwrap();
    // Going round for ever would draw, so only the player who gains by it stops.
    let found = searcher.search(&Ring { steps: 1, mover: Player::Second, is_over: false }, Limit::Depth(6)).unwrap();
    assert_eq!((found.score, &found.line[..]), (Score::Value(7), &['s'][..]));
    searcher.set_option("Algorithm", "alphabeta").unwrap();
    // The gain lies past the start, which on the second round would stand for the third time.
    let mut score = |plies| searcher.search_after(&Ring::start(), &vec!['g'; plies], Limit::Depth(3)).unwrap().score;
    assert_eq!([score(3), score(7)], [Score::Value(7), Score::Value(0)]);
}
