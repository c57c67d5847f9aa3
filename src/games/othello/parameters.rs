//! The constants of the search for Othello.

use crate::model::parameters::{Aspiration, History, Lmr, MultiProbCut, Parameters};

pub const PARAMETERS: Parameters = Parameters {
    has_quiescence: false,
    aspiration: Aspiration { window: 70, depth: 4, growth: 9 },
    history: History { bonus: 220, offset: 110, limit: 2740, easy_depth: 0, see_divisor: 73 },
    lmr: Some(Lmr {
        base: 824,
        growth_percent: 79,
        cut_node: 1510,
        not_improving: 660,
        noisy_tt_move: 660,
        many_cutoffs: 590,
        raised_alpha: 0,
        tt_pv: 710,
        pv: 195,
        noisy: 1060,
        check: 1070,
        history_divisor: 13,
        deeper_margin: 460,
        iir_depth: 4,
    }),
    multi_probcut: Some(MultiProbCut { sigma_percent: 105, static_percent: 120, gate_percent: 30 }),
    ..Parameters::PLAIN
};
