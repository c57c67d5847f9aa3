use super::kernels::Portable;
use super::*;
use crate::model::Notation;
use crate::search::perft;

/// Walks the eight rays square by square.
fn naive_flips(board: Board, square: usize) -> u64 {
    let along = |(east, south): (i32, i32)| {
        let mut run = 0;
        for distance in 1..8 {
            let (file, row) = (square as i32 % 8 + east * distance, square as i32 / 8 + south * distance);
            let disc = if (0..8).contains(&file) && (0..8).contains(&row) { bit((8 * row + file) as usize) } else { 0 };
            if board.other & disc == 0 {
                return if board.own & disc == 0 { 0 } else { run };
            }
            run |= disc;
        }
        0
    };
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)].into_iter().map(along).sum()
}

fn check_kernels(kernels: impl Kernels, board: Board) {
    let mut legal = 0;
    for square in Bits(board.empty()) {
        assert_eq!(kernels.flips(board.own, board.other, square), naive_flips(board, square), "{board:?}");
        legal |= u64::from(naive_flips(board, square) != 0) << square;
    }
    assert_eq!(kernels.mobility(board.own, board.other), legal, "{board:?}");
}

#[test]
fn vector_and_portable_kernels_agree_with_a_naive_walk() {
    let mut random = Random::new(1);
    for round in 0..3000 {
        let filled = random.word() | random.word() | if round % 2 == 0 { random.word() } else { 0 };
        let own = filled & random.word() & if round % 3 == 0 { random.word() } else { u64::MAX };
        check_kernels(Portable, Board { own, other: filled ^ own });
        with_kernels!(kernels => check_kernels(kernels, Board { own, other: filled ^ own }));
    }
}

#[test]
fn perft_counts_passes_as_moves() {
    assert_eq!(perft::count(&Othello::start(0), 9), 3_005_288);
}

#[test]
fn the_eight_images_differ_and_keep_the_legal_moves() {
    let board = Board { own: 0x0000_0818_0400_0001, other: 0x0000_1020_3810_0200 };
    let legal = |board: Board| Board { own: Othello::new(board, Player::First).legal, other: 0 };
    for image in 0..8 {
        assert_eq!(legal(board.image(image)), legal(board).image(image));
        assert!((0..image).all(|earlier| board.image(earlier) != board.image(image)));
    }
}

#[test]
fn a_stable_disc_is_never_turned() {
    let mut random = Random::new(2);
    let mut most = 0;
    for _ in 0..500 {
        let (mut position, mut stable) = (Othello::start(0), [0; 2]);
        while let Some(mv) = position.playout_move(&mut random) {
            position.play(mv);
            let (board, stable) = (position.board, &mut stable[position.mover.index()]);
            assert_eq!(*stable & !board.own, 0);
            *stable |= solver::stable(board.own, board.empty());
            most = most.max(stable.count_ones());
        }
    }
    assert!(most > 32);
}

#[test]
fn all_images_of_a_board_have_the_same_weights_and_rows_and_any_disc_changes_them() {
    let mut random = Random::new(1);
    let sorted = |Board { own, other }| {
        let mut weights = patterns::weights_of([own, other, 0]);
        let mut rows: Vec<_> = pattern_inputs::inputs_of([own, other, 0]).1.iter().map(|input| input.row).collect();
        weights.sort_unstable();
        rows.sort_unstable();
        (weights, rows)
    };
    for square in 0..640 {
        let (filled, own) = (random.word() | random.word(), random.word());
        let board = Board { own: filled & own, other: filled & !own };
        assert!((1..8).all(|image| sorted(board.image(image)) == sorted(board)), "{board:?}");
        let changed = Board { own: board.own ^ 1 << (square % 64), other: board.other & !(1 << (square % 64)) };
        let [before, after] = [board, changed].map(sorted);
        assert!(before.0 != after.0 && before.1 != after.1, "{board:?}");
    }
}
