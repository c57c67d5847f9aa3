//! The constants of the search for Othello.

use crate::model::parameters::{Aspiration, History, Lmr, Lookahead, MultiProbCut, Parameters};

pub const PARAMETERS: Parameters = Parameters {
    has_quiescence: false,
    aspiration: Aspiration { window: 98, depth: 4, growth: 9 },
    history: History { bonus: 361, offset: 110, limit: 2740, easy_depth: 0, see_divisor: 73 },
    lookahead: Some(Lookahead { depth: 5, order: 62, reduction: 190, slack: 302 }),
    lmr: Some(Lmr {
        base: 807,
        growth_percent: 111,
        cut_node: 1431,
        not_improving: 334,
        noisy_tt_move: 660,
        many_cutoffs: 590,
        raised_alpha: 0,
        tt_pv: 758,
        pv: 195,
        noisy: 1060,
        check: 1070,
        history_divisor: 8,
        deeper_margin: 608,
        iir_depth: 4,
    }),
    multi_probcut: Some(MultiProbCut { sigma_percent: 85, static_percent: 239, gate_percent: 33 }),
    ..Parameters::PLAIN
};
