//! The constants of the search for draughts.

use crate::model::parameters::{
    Aspiration, Correction, FailLowProbCut, History, Lmr, Parameters, Razoring, ReverseFutility, Singular,
};

/// Men cannot move back, so having the move is often a burden, and null-move pruning is off.
/// Combinations open with quiet sacrifices, so it takes a great deficit to skip quiet moves.
pub const FLYING_KINGS: Parameters = Parameters {
    probes_tt_at_leaves: false,
    probes_tablebase_at_leaves: true,
    tt_cut_node_depth: 5,
    aspiration: Aspiration { window: 4, depth: 4, growth: 9 },
    history: History { bonus: 469, offset: 110, limit: 2740, easy_depth: 2, see_divisor: 73 },
    lmr: Some(Lmr {
        base: 904,
        growth_percent: 72,
        cut_node: 1076,
        not_improving: 660,
        noisy_tt_move: 660,
        many_cutoffs: 590,
        raised_alpha: 1024,
        tt_pv: 710,
        pv: 195,
        noisy: 1060,
        check: 1003,
        history_divisor: 14,
        deeper_margin: 23,
        iir_depth: 4,
    }),
    correction: Some(Correction { divisor: 58, bonus_divisor: 6, lmr_base: 140, lmr_slope: 9 }),
    reverse_futility: Some(ReverseFutility {
        margin: 37,
        depth: 5,
        beta_divisor: 21,
        correction_percent: 48,
        offset: 7,
        improving: 16,
    }),
    razoring: Some(Razoring { base: 77, margin: 40, depth: 3 }),
    fail_low_probcut: Some(FailLowProbCut { margin: 12, depth: 4 }),
    singular: Some(Singular {
        depth: 4,
        tt_slack: 3,
        margin: 17,
        double_margin: 20,
        double_limit: 8,
        shallow_margin: 24,
    }),
    ..Parameters::PLAIN
};

/// Checkers has fewer combinations, and its network gives smaller scores, so its margins are about half as wide.
pub const CHECKERS: Parameters = Parameters {
    aspiration: Aspiration { window: 5, ..FLYING_KINGS.aspiration },
    lmr: Some(Lmr {
        base: 1143,
        growth_percent: 86,
        cut_node: 572,
        not_improving: 714,
        many_cutoffs: 692,
        tt_pv: 874,
        history_divisor: 11,
        deeper_margin: 10,
        ..FLYING_KINGS.lmr.unwrap()
    }),
    correction: Some(Correction { divisor: 57, lmr_base: 185, ..FLYING_KINGS.correction.unwrap() }),
    reverse_futility: Some(ReverseFutility {
        margin: 16,
        depth: 6,
        offset: 8,
        improving: 6,
        ..FLYING_KINGS.reverse_futility.unwrap()
    }),
    razoring: Some(Razoring { base: 48, margin: 25, depth: 1 }),
    fail_low_probcut: Some(FailLowProbCut { margin: 9, depth: 4 }),
    singular: Some(Singular {
        depth: 5,
        margin: 8,
        double_margin: 11,
        shallow_margin: 12,
        ..FLYING_KINGS.singular.unwrap()
    }),
    ..FLYING_KINGS
};
