use std::collections::HashSet;

use super::*;
use crate::model::{Notation, Style};

#[test]
fn there_are_5478_positions_and_765_up_to_symmetry() {
    let (mut keys, mut classes, mut waiting) = (HashSet::new(), HashSet::new(), vec![TicTacToe::start(0)]);
    while let Some(position) = waiting.pop() {
        if keys.insert(position.key()) {
            classes.insert(position.symmetric_key());
            position.each_move(|mv| waiting.push(position.after(mv)));
        }
    }
    assert_eq!((keys.len(), classes.len()), (5478, 765));
}

#[test]
fn an_empty_board_has_every_line_open() {
    for (width, height, length) in [(3, 3, 3), (15, 15, 5), (7, 6, 4), (15, 2, 9), (1, 15, 15)] {
        let text = format!("{} x {length}", vec![width.to_string(); height as usize].join("/"));
        let (across, up) = ((width - length + 1i32).max(0), (height - length + 1i32).max(0));
        let board = TicTacToe::parse(&text, Style::default()).unwrap().board;
        assert_eq!(board.lines(length as u8), across * height + up * width + 2 * across * up);
    }
}
