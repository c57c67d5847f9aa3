use cozy_chess::Board;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::notation::CHESS960;
use super::*;
use crate::model::{Notation, Path, Random, Score, Tactics};
use crate::search::perft;

fn position(fen: &str) -> Chess {
    Chess::parse(fen, CHESS960).unwrap()
}

fn sorted(mut moves: Vec<String>) -> Vec<String> {
    moves.sort();
    moves
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn random_games_agree_with_cozy_chess(white in 0..960u32, black in 0..960u32, seed: u64) {
        let mut oracle = Board::double_chess960_startpos(white, black);
        let (mut ours, mut random) = (position(&format!("{oracle:#}")), Random::new(seed));
        while oracle.halfmove_clock() < 100 {
            let mut expected = Vec::new();
            oracle.generate_moves(|moves| {
                expected.extend(moves.into_iter().map(|mv| mv.to_string()));
                false
            });
            let moves = ours.moves();
            prop_assert_eq!(ours.count_moves(), expected.len());
            prop_assert_eq!(sorted(moves.iter().map(|&mv| ours.move_text(mv, CHESS960)).collect()), sorted(expected));
            prop_assert_eq!(ours.checkers.0, oracle.checkers().0);
            let read = position(&format!("{oracle:#}"));
            prop_assert_eq!((read.key, read.text(CHESS960)), (ours.key, ours.text(CHESS960)));
            let Some(mv) = random.pick(&moves) else { break };
            oracle.play(ours.move_text(mv, CHESS960).parse().unwrap());
            ours.play(mv);
        }
    }
}

#[test]
fn well_known_perft_counts_match() {
    for (fen, depth, expected) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -", 1, 218),
    ] {
        assert_eq!(perft::count(&position(fen), depth), expected, "{fen}");
    }
}

#[test]
fn no_table_code_but_a_legal_moves_is_accepted() {
    for fen in [
        "r3k2r/1P4p1/8/3pP3/8/2b5/3N3p/R3K2R w KQkq d6",
        "4k3/8/8/K2pP2r/8/8/8/8 w - d6",
        "4k3/8/8/8/1b6/8/P7/RN2K2R w KQ -",
    ] {
        let position = position(fen);
        let mut legal = position.moves();
        legal.sort_by_key(|mv| mv.0);
        assert_eq!((0..=u16::MAX).filter_map(|code| position.decode(code)).collect::<Vec<_>>(), legal.to_vec());
    }
}

#[test]
fn exchanges_count_hidden_attackers_and_stop_when_ahead() {
    for (fen, mv, value) in [
        ("4k3/8/2p5/3p4/8/8/3R4/4K3 w - -", "d2d5", 100 - 500),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100 - 500),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 100),
        ("4k3/8/2p5/8/8/4N3/8/4K3 w - -", "e3d5", -320),
    ] {
        let position = position(fen);
        let mv = position.parse_move(mv, CHESS960).unwrap();
        assert!(position.see_ge(mv, value) && !position.see_ge(mv, value + 1), "{fen}");
    }
}

#[test]
fn only_hopeless_material_draws() {
    for (board, is_drawn) in [
        ("4k3/8/8/8/8/8/8/4K3", true),
        ("4k3/8/8/8/8/8/8/4KN2", true),
        ("2b1k3/8/8/8/8/8/8/1B2KB2", true),
        ("4kb2/8/8/8/8/8/8/4KB2", false),
        ("4k3/8/8/8/8/8/8/1N2KN2", false),
        ("4kn2/8/8/8/8/8/8/4KB2", false),
        ("4k3/8/8/8/8/8/P7/4K3", false),
    ] {
        assert_eq!(position(&format!("{board} w")).is_drawn(), is_drawn, "{board}");
    }
}

#[test]
fn the_bonus_against_a_bare_king_never_makes_an_estimate_decisive() {
    for (side, sign) in [("w", 1), ("b", -1)] {
        let (ending, most) = (position(&format!("4k3/8/8/8/8/8/8/3QK3 {side}")), Score(sign * Score::MAX_ESTIMATE.0));
        assert!(sign * ending.scale_eval(Score(sign * 500)).0 > 500);
        assert_eq!(ending.scale_eval(most), most);
    }
}

#[test]
fn an_en_passant_square_matters_to_repetition_only_if_the_capture_is_legal() {
    let is_drawn_after_two_rounds = |fen| {
        let (mut position, mut path) = (position(fen), Path::default());
        for word in "d7d5 h1h2 e8d8 h2h1 d8e8 h1h2 e8d8 h2h1 d8e8".split(' ') {
            let mv = position.parse_move(word, CHESS960).unwrap();
            path.advance(&mut position, mv);
        }
        path.is_drawn(&position)
    };
    assert!(is_drawn_after_two_rounds("4k3/3p4/8/K3P1r1/8/8/8/7R b - -"));
    assert!(!is_drawn_after_two_rounds("4k3/3p4/8/K3P3/8/8/8/7R b - -"));
}

#[test]
fn an_upcoming_repetition_is_seen_exactly_when_some_move_repeats() {
    let (mut random, mut repetitions) = (Random::new(1), 0);
    for fen in ["4k3/8/8/p7/P7/8/8/4K3 w - - 0 1", "rn2k3/p7/P7/8/8/p7/P7/RN2K3 w Qq - 0 1"].repeat(100) {
        let (mut position, mut path) = (position(fen), Path::default());
        for _ in 0..40 {
            let (earlier, moves) = (path.recent(&position, usize::MAX), position.moves());
            let repeats = moves.iter().any(|&mv| earlier.contains(&position.after(mv).key()));
            assert_eq!(position.has_upcoming_repetition(earlier), repeats, "{position:?}");
            repetitions += usize::from(repeats);
            let Some(mv) = random.pick(&moves) else { break };
            path.advance(&mut position, mv);
        }
    }
    assert!(repetitions > 200, "{repetitions}");
}

#[test]
fn a_side_can_win_only_if_some_helpmate_exists() {
    // The answers are python-chess's `has_insufficient_material`, for White.
    for (pieces, can_win) in [
        ("4k2q/8/8/8/8/8/8/4K3", false),
        ("4k3/8/8/8/8/8/P7/4K3", true),
        ("4k3/8/8/8/8/8/8/1N2K1N1", true),
        ("3qk3/8/8/8/8/8/8/1N2K3", false),
        ("r3k3/8/8/8/8/8/8/1N2K3", true),
        ("r3k3/8/8/8/8/8/8/2B1K3", false),
        ("4kb2/8/8/8/8/8/8/2B1K3", false),
        ("2b1k3/8/8/8/8/8/8/2B1K3", true),
        ("4k3/p7/8/8/8/8/8/2B1K3", true),
    ] {
        assert_eq!(position(&format!("{pieces} w")).has_mating_material(Player::First), can_win, "{pieces}");
    }
}
