//! Go over UGI, and the Monte Carlo search that plays it.

use crate::driver::{Info, Transcript, run};

fn go(script: &str) -> Transcript {
    run(&format!("ugi\nsetoption name Game value go\n{script}"))
}

/// The last line of each search.
fn last_lines(seen: &Transcript) -> Vec<Info<'_>> {
    let searches = seen.0.split_inclusive(|line| line.starts_with("bestmove"));
    searches.filter_map(|lines| lines.iter().rfind(|line| line.contains(" score "))).map(|line| Info(line)).collect()
}

#[test]
fn a_ko_may_be_retaken_only_after_other_moves() {
    let start = "position fen 5/1xo2/xo1o1/1xo2/5 x 7.5 moves c3";
    let seen = go(&format!("{start} b3\n{start} e5 a1 b3\nquery fen"));
    assert_eq!(seen.errors(), ["illegal move 'b3' (a ko may not be retaken at once)"]);
    assert_eq!(seen.after("response"), ["4o/1xo2/xo1o1/1xo2/x4 x 7.5"]);
}

#[test]
fn two_passes_end_the_game_and_area_with_komi_decides_it() {
    let result = |komi| format!("position fen 3/1x1/3 o {komi} moves PASS pass\nquery result\n");
    assert_eq!(go(&["8.5", "9", "9.5"].map(result).concat()).after("response"), ["p1win", "draw", "p2win"]);
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    for (text, cause) in [
        ("3/3", "square board"),
        ("1", "square board"),
        ("20/20", "limit of 19"),
        ("xo/o1", "a2 has no liberty"),
        ("2/2 x nan", "komi"),
        ("2/2 x 7.5 3", "'3'"),
        ("9/9/9/9/9/9/9/9/9 moves i5", "'i5'"),
    ] {
        let seen = go(&format!("position fen {text}"));
        assert!(seen.errors()[0].contains(cause), "{text}: {seen:?}");
    }
}

#[test]
fn it_kills_a_group_at_the_vital_point() {
    let seen = go("position fen 3x3/xxxxxxx/7/7/xxxxx2/oooox2/3ox2 x 40.5\ngo nodes 2000");
    assert_eq!(seen.best_moves(), ["b1"]);
}

#[test]
fn it_tells_a_seki_from_the_dead_shapes() {
    // Black wins exactly if White's corner is dead.
    let is_won = |corner| {
        let seen = go(&format!("position fen 9/2o3o2/ooooooooo/xxxxxxxxx/{corner} x 18.5\ngo nodes 200"));
        !last_lines(&seen)[0].score().contains('-')
    };
    let seki = "xxxxxxx2/xxxxxxxx1/xxxxxxx2/ooooooxx1/1xxx1oxx1";
    let bent_four = "xxxxxx1x1/ooxxxx3/1oxxxx3/xoooxx3/xx1oxx3";
    let rabbity_six = "oooooxx2/oo1ooxxx1/o1x1oxx2/o2ooxxx1/oooooxxx1";
    assert_eq!([seki, bent_four, rabbity_six].map(is_won), [false, true, true]);
}

#[test]
fn a_pass_that_wins_is_a_mate_and_one_that_loses_is_shunned() {
    let search = |komi| format!("position fen 5/5/2x2/5/5 o {komi} moves pass\ngo nodes 300\n");
    let seen = go(&[search(7.5), search(25.5)].concat());
    assert_eq!((seen.best_moves()[0], last_lines(&seen)[0].score().as_str()), ("pass", "mate 1"));
    assert_ne!(seen.best_moves()[1], "pass");
}

#[test]
fn the_seed_decides_the_search_and_depth_counts_playouts() {
    let search = |seed| {
        let seen = go(&format!("setoption name Seed value {seed}\nposition fen 6/6/6/6/6/6\ngo depth 2"));
        assert_eq!(seen.last_info().number("nodes"), 4000);
        (seen.last_info().score(), seen.last_info().words("pv").join(" "))
    };
    assert_eq!(search(5), search(5));
    assert_ne!(search(5), search(6));
}

#[test]
fn the_tree_below_the_moves_played_is_kept_and_the_rest_is_freed() {
    let first = "setoption name Hash value 4\nposition fen 5/5/5/5/5 x 24.5\ngo nodes 4000";
    let expected = go(first).last_info().words("pv")[..2].join(" ");
    let second = format!("position fen 5/5/5/5/5 x 24.5 moves {expected}\ngo nodes 1");
    let seen = go(&format!("{first}\n{second}\nuginewgame\n{second}"));
    let [grown, kept, fresh] = last_lines(&seen)[..] else { panic!("{seen:?}") };
    assert!(grown.number("hashfull") > kept.number("hashfull"), "{seen:?}");
    assert!(kept.number("hashfull") > fresh.number("hashfull"), "{seen:?}");
}

#[test]
fn several_lines_keep_to_the_moves_asked_for_on_several_threads() {
    let seen =
        go("setoption name Threads value 3\nsetoption name MultiPV value 5\ngo nodes 900 searchmoves a1 e5 pass");
    let lines = seen.0.iter().rev().skip(1).take(3);
    let mut moves: Vec<_> = lines.map(|line| Info(line).words("pv")[0]).collect();
    moves.sort();
    assert_eq!((moves, seen.best_moves()), (vec!["a1", "e5", "pass"], vec!["e5"]));
}

#[test]
fn a_proof_that_outgrows_hash_ends_with_a_note_and_a_move() {
    let seen = go("setoption name Hash value 1\nsetoption name Algorithm value mcts\ngo solve");
    assert_eq!(seen.after("info string Hash is full").len(), 1);
    assert!(seen.after("info string proven").is_empty());
    assert_eq!(seen.best_moves().len(), 1);
}

#[test]
fn the_same_search_proves_other_games_with_lines_that_reach_the_end() {
    let seen = run("setoption name Algorithm value mcts\nsetoption name Game value tictactoe\ngo solve\n\
                    position startpos moves b2 b3 a1\ngo solve\nposition fen 4/4/4 x 3\ngo solve");
    assert_eq!(seen.after("info string proven"), ["draw", "loss", "win"]);
    let win = seen.last_info();
    assert_eq!(win.score(), format!("mate {}", win.words("pv").len().div_ceil(2)));
    let line = win.words("pv").join(" ");
    let end = run(&format!("setoption name Game value tictactoe\nposition fen 4/4/4 x 3 moves {line}\nquery result"));
    assert_eq!(end.after("response"), ["p1win"]);
}
