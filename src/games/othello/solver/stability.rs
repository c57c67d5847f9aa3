//! The stability cut-off. Discs that can never be flipped cap what the other side can get.

use crate::games::othello::{Board, FILE_A};

const SIDE_FILES: u64 = 0x8181_8181_8181_8181;
const END_ROWS: u64 = 0xff00_0000_0000_00ff;
/// How much each empty square usually adds to the bound, by leaving discs unstable. It spares hopeless attempts.
const EXPOSURE: i32 = 3;

/// A bound below `beta` on the mover's value, if the opponent's stable discs give one.
#[inline(always)]
pub fn upper_bound(board: Board, beta: i32) -> Option<i32> {
    let bound = |stable: u64| 64 - 2 * stable.count_ones() as i32;
    if bound(board.other) + EXPOSURE * board.empty().count_ones() as i32 >= beta {
        return None;
    }
    Some(bound(stable(board.other, board.empty()))).filter(|&upper| upper < beta)
}

/// The squares whose diagonal has no empty square. `step` is 7 or 9; `forward` and `backward` are
/// the squares that a step in each direction can land on.
#[inline(always)]
fn full_diagonals(empty: u64, step: u32, mut forward: u64, mut backward: u64) -> u64 {
    let (mut above, mut below) = (empty, empty);
    for step in [step, 2 * step, 4 * step] {
        above |= forward & above << step;
        below |= backward & below >> step;
        forward &= forward << step;
        backward &= backward >> step;
    }
    !(above | below)
}

/// A disc is stable if each of its four lines is full, or has an edge or a stable disc of its colour next to it.
#[inline(always)]
pub fn stable(discs: u64, empty: u64) -> u64 {
    let mut rows = empty | empty >> 4;
    rows |= rows >> 2;
    rows |= rows >> 1;
    let mut files = empty | empty.rotate_left(32);
    files |= files.rotate_left(16);
    files |= files.rotate_left(8);
    let safe = [
        (1, !((rows & FILE_A) * 0xff) | SIDE_FILES),
        (8, !files | END_ROWS),
        (7, full_diagonals(empty, 7, !(FILE_A << 7), !FILE_A) | SIDE_FILES | END_ROWS),
        (9, full_diagonals(empty, 9, !FILE_A, !(FILE_A << 7)) | SIDE_FILES | END_ROWS),
    ];
    let mut stable = 0;
    loop {
        let mut grown = discs;
        for (step, safe) in safe {
            grown &= safe | stable << step | stable >> step;
        }
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}
