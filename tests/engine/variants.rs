//! `UCI_Variant`, as Cute Chess speaks it.

use crate::driver::{Transcript, run};

fn in_variant(name: &str, script: &str) -> Transcript {
    run(&format!("setoption name UCI_Variant value {name}\n{script}"))
}

#[test]
fn a_line_is_completed_by_a_drop() {
    for (name, moves, best) in [
        ("tictactoe", "P@a1 P@a2 P@b1 p@B2", "P@c1"),
        ("cfour", "P@d1 P@e1 P@d2 P@e2 P@d3 P@e3", "P@d4"),
        ("gomoku", "P@o11 P@a1 P@o12 P@a3 P@o14 P@a5 P@o15 P@a7", "P@o13"),
    ] {
        let transcript = in_variant(name, &format!("position startpos moves {moves}\ngo depth 3"));
        assert_eq!((transcript.best_moves(), transcript.last_info().score()), (vec![best], "mate 1".into()));
    }
}

#[test]
fn positions_have_pockets() {
    let later = "3/1P1/p2[PPPPppp] w - - 0 2";
    let script = format!("query fen\nposition startpos moves P@b2 P@a1\nquery fen\nposition fen {later}\nquery fen");
    assert_eq!(in_variant("tictactoe", &script).after("response"), ["3/3/3[PPPPPpppp] w - - 0 1", later, later]);
    assert_eq!(in_variant("cfour", "position startpos moves P@d2").errors(), ["illegal move 'P@d2'"]);
}

#[test]
fn six_in_a_row_wins_only_in_freestyle() {
    let script = "position startpos moves P@a1 P@a9 P@b1 P@c9 P@c1 P@e9 P@e1 P@g9 P@f1 P@i9 P@d1\nquery result";
    assert_eq!(in_variant("gomoku", script).after("response"), ["none"]);
    assert_eq!(in_variant("gomokufreestyle", script).after("response"), ["p1win"]);
}

#[test]
fn the_default_variant_ends_a_variant_but_leaves_another_game_alone() {
    let reset = "setoption name UCI_Variant value chess\nquery fen";
    assert!(in_variant("cfour", reset).after("response")[0].starts_with("rnbqkbnr"));
    let transcript = in_variant("cfour", &format!("setoption name Game value connect4\n{reset}"));
    assert_eq!(transcript.after("response"), ["7/7/7/7/7/7 x"]);
}
