use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{finds_exactly, play, seeded, solutions};

/// Adds every way from `(x, y)` to a goal that visits no cell twice.
fn every_way(rows: &mut [Vec<u8>], (x, y): (usize, usize), way: &str, ways: &mut BTreeSet<String>) {
    match rows.get(y).and_then(|row| row.get(x)) {
        None | Some(b'#') => {}
        Some(b'G') => drop(ways.insert(way.into())),
        Some(_) => {
            rows[y][x] = b'#';
            for (name, dx, dy) in [('n', 0, -1), ('e', 1, 0), ('s', 0, 1), ('w', -1, 0)] {
                every_way(rows, (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)), &format!("{way}{name}"), ways);
            }
            rows[y][x] = b'.';
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_lines_are_all_the_loopless_ways_and_the_first_is_shortest(
        walls in prop::collection::vec(prop::bool::weighted(0.25), 20),
        [start, goal, other_goal] in [0..20usize, 0..20, 0..40],
    ) {
        prop_assume!(start != goal);
        let mut cells: Vec<_> = walls.iter().map(|&is_wall| if is_wall { b'#' } else { b'.' }).collect();
        for (cell, mark) in [(other_goal, b'G'), (goal, b'G'), (start, b'S')] {
            cells.get_mut(cell).into_iter().for_each(|cell| *cell = mark);
        }
        let mut rows: Vec<_> = cells.chunks(5).map(<[u8]>::to_vec).collect();
        let script = format!("position fen {}\ngo solve", String::from_utf8(rows.join(&b'/')).unwrap());
        let mut ways = BTreeSet::new();
        every_way(&mut rows, (start % 5, start / 5), "", &mut ways);
        finds_exactly("maze", &script, &ways, |moves| moves.concat());
        prop_assert_eq!(solutions(&play("maze", &script)).first().map(Vec::len), ways.iter().map(String::len).min());
    }
}

#[test]
fn a_way_of_any_length_is_counted_in_full_and_shown_to_be_unique() {
    let length = 200_000;
    for algorithm in ["dfs", "bfs"] {
        let options = format!("setoption name Algorithm value {algorithm}\nsetoption name MultiPV value 2");
        let output = play("maze", &format!("{options}\nposition fen S{}G\ngo solve", ".".repeat(length - 1)));
        assert!(solutions(&output) == [vec!["e"; length]]);
        assert_eq!(output.after("info string"), ["the solution is unique", "proven win"]);
    }
}

#[test]
fn searchmoves_fixes_the_first_step() {
    let output = play("maze", "position fen S..../.###./...G.\ngo solve searchmoves e");
    assert_eq!(solutions(&output)[0][0], "e");
    assert_eq!(output.last_info().score(), "mate 7");
}

#[test]
fn perft_counts_walks_that_end_at_a_goal_no_further() {
    let output = play("maze", "position fen S./.G\ngo perft 2\ngo perft 3");
    assert_eq!(output.after("Nodes searched:"), ["4", "4"]);
}
