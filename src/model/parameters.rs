//! The constants of the searches and of the time manager. Each game has its own table of them.
//!
//! Margins are in the game's own unit of score, and depths are in plies. A technique that is `None` leaves no
//! instructions in that game's search. With the Cargo feature `tune`, each number is also a UCI option.

/// Defines a struct of whole numbers for each technique, and gives each number a name such as `rfp_margin`.
macro_rules! techniques {
    ($($(#[$doc:meta])+ $name:ident as $prefix:literal { $($(#[$field_doc:meta])* $field:ident,)+ })+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: i32,)+
        }

        #[cfg(feature = "tune")]
        impl $name {
            fn named(&mut self) -> Vec<(&'static str, &mut i32)> {
                vec![$((concat!($prefix, "_", stringify!($field)), &mut self.$field)),+]
            }
        }
    )+};
}

techniques! {
    /// Aspiration windows.
    Aspiration as "aspiration" {
        /// Half the width of the first window.
        window,
        /// The first depth that uses a window.
        depth,
        /// A failed window grows by this many sixteenths.
        growth,
    }

    /// The history heuristic.
    History as "history" {
        /// A cut-off earns `bonus` for each ply of depth, less `offset`, and at most `limit`.
        bonus, offset, limit,
        /// Up to this depth, a quiet move that cuts off at the first try earns nothing.
        easy_depth,
        /// A capture is sorted among the good ones if it loses no more than its history divided by this.
        see_divisor,
    }

    /// A game's policy, which [`super::Tactics::move_score`] gives.
    Policy as "policy" {
        /// When the moves are sorted, each point of the policy counts as this much history.
        order,
        /// When a quiet move is pruned or reduced, each point counts as this much history.
        pruning,
    }

    /// Judging each quiet move by the static evaluation after it.
    Lookahead as "lookahead" {
        /// The least depth at which that repays its cost.
        depth,
        /// When the moves are sorted, each point of the evaluation counts as this much history.
        order,
        /// A late move is reduced by `reduction` 1024ths of a ply for each hundred points that it loses, beyond `slack`.
        reduction, slack,
    }

    /// Late-move reductions, in 1024ths of a ply, and internal iterative reductions.
    Lmr as "lmr" {
        base,
        /// Scales the term that grows with the logarithms of the depth and of the move's number.
        growth_percent,
        /// Each of these is added when its condition holds.
        cut_node, not_improving, noisy_tt_move, many_cutoffs, raised_alpha,
        /// Each of these is subtracted when its condition holds.
        tt_pv, pv, noisy, check,
        /// A move's history, divided by this, is subtracted too.
        history_divisor,
        /// A reduced move that beats alpha by this much is searched again one ply deeper than usual.
        deeper_margin,
        /// From this depth on, a node without a hash move is reduced by one ply.
        iir_depth,
    }

    /// Correction history, which learns the static evaluation's errors.
    Correction as "correction" {
        /// The sum of the tables is divided by this.
        divisor,
        /// An update is the error times the depth, divided by this.
        bonus_divisor,
        /// Late moves are reduced by a further `lmr_base`, less `lmr_slope` for each point of correction.
        lmr_base, lmr_slope,
    }

    /// Reverse futility pruning: a node ends if its evaluation is far above beta.
    ReverseFutility as "rfp" {
        /// The margin for each ply, and the greatest depth.
        margin, depth,
        /// The margin for each ply grows by the size of beta divided by this.
        beta_divisor,
        /// This share of the evaluation's correction is added to the margin.
        correction_percent,
        /// `offset` is always subtracted from the margin, and `improving` at an improving node.
        offset, improving,
    }

    /// Razoring: a node whose evaluation is far below alpha tries only its noisy moves.
    Razoring as "razoring" {
        /// The margin is `base` plus `margin` for each ply, up to this `depth`.
        base, margin, depth,
    }

    /// ProbCut for fail-lows: a node ends if a search of half the depth lands far below alpha.
    FailLowProbCut as "fail_low" {
        /// The margin for each ply, and the least depth.
        margin, depth,
    }

    /// Multi-ProbCut (Buro, 1997).
    MultiProbCut as "mpc" {
        /// A shallow search is believed beyond this share of [`super::Tactics::probcut_sigma`].
        sigma_percent,
        /// The static evaluation is believed beyond this share of its own such margin.
        static_percent,
        /// The shallow search is tried only where the evaluation is this share of the margin away from beta.
        gate_percent,
    }

    /// Null-move pruning.
    NullMove as "null_move" {
        /// The least depth, and how far below beta the static evaluation may be for each ply.
        depth, slack,
        /// The search is reduced by `reduction`, and by the depth divided by `depth_divisor`.
        reduction, depth_divisor,
        /// Each `lead_margin` by which the evaluation beats beta reduces it by another ply, up to `lead_plies`.
        lead_margin, lead_plies,
        /// From this depth on, a search with real moves must confirm the cut-off.
        verification_depth,
    }

    /// Pruning single moves: futility, late-move, history and static-exchange pruning.
    MovePruning as "prune" {
        /// A quiet move is assumed to gain at most this margin for each ply, up to this depth.
        futility_margin, futility_depth,
        /// No move is futile once alpha reaches this.
        futility_limit,
        /// In the quiescence search: the futility margin, and the most noisy moves that are tried.
        quiescence_margin, quiescence_moves,
        /// An improving node tries `lmp_percent` of (`lmp_base` + depth²) moves, and any other node half as many.
        lmp_base, lmp_percent,
        /// Up to this depth, a move is skipped if its history is below minus this margin for each ply.
        history_depth, history_margin,
        /// This much history counts as one ply of depth when a quiet move is judged.
        history_divisor,
        /// A noisy or forcing move may lose `see_noisy` for each ply, plus its capture history divided by `see_history_divisor`.
        see_noisy, see_history_divisor,
        /// A quiet move may lose this many hundredths for each depth².
        see_quiet,
    }

    /// Judging the opponent's last quiet move in hindsight, by the evaluation that it gained.
    Hindsight as "hindsight" {
        /// A move that was reduced by this many plies gets one back if it gained.
        extension_plies,
        /// A move that was reduced by this many plies loses another if it lost more than the margin.
        reduction_plies, reduction_margin,
        /// The move's history gains `bonus_slope` for each point, up to `bonus_limit`, and then `bonus_offset`.
        bonus_slope, bonus_limit, bonus_offset,
    }

    /// Singular extensions.
    Singular as "singular" {
        /// The least depth, and how much shallower than the node its table entry may be.
        depth, tt_slack,
        /// The hash move must beat the others by this many sixteenths for each ply.
        margin,
        /// A move that beats them by `double_margin` more is extended twice, up to `double_limit` times in a line.
        double_margin, double_limit,
        /// Below the least depth, the hash move is extended where the evaluation is this far below alpha.
        shallow_margin,
    }

    /// Monte Carlo tree search.
    Uct as "mcts" {
        /// The weight of the exploration term, for results between 0 and 1.
        exploration_percent,
        /// The simulations that end at a leaf before it gets children.
        expansion_visits,
    }

    /// Selection by priors (PUCT), for a game that has a policy.
    Puct as "mcts" {
        /// Below the root, only so many moves become children, unless a proof is sought.
        width,
        /// First-play urgency: an untried move's win rate is taken to be this much below its parent's.
        fpu_percent,
        /// The weight of the result against the dynamic komi, beside the true result. PUCT lowers it in a close game.
        lead_percent,
        /// The lower confidence bound of a move with one visit is this much below its win rate.
        lcb_percent,
    }

    /// The time manager. All but `score_fall` are percentages.
    Time as "time" {
        /// The share of the increment that a move may spend.
        increment,
        /// The hard limit, as a share of the time that is set aside for a move.
        hard_limit,
        /// The soft limit is scaled by `stable`, plus `instability` for each recent change of the best move.
        stable, instability,
        /// What is left of such a change after one more iteration.
        instability_decay,
        /// The fall in the score that would double the soft limit.
        score_fall,
        /// It is also scaled by `effort`, less `effort_slope` times the best move's share of the nodes.
        effort, effort_slope,
        /// How long the next iteration is expected to take, against the last one.
        growth,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// Whether the game has noisy moves, or an evaluation that is slow enough to be worth storing.
    pub has_quiescence: bool,
    /// Whether the quiescence search uses the transposition table. A cache miss can cost more than the nodes that it saves.
    pub probes_tt_at_leaves: bool,
    /// Whether the tablebase is quick enough to be probed in the quiescence search.
    pub probes_tablebase_at_leaves: bool,
    /// Up to this depth, a stored lower bound cuts off only at a cut node.
    pub tt_cut_node_depth: i32,
    pub aspiration: Aspiration,
    pub history: History,
    pub policy: Option<Policy>,
    pub lookahead: Option<Lookahead>,
    pub lmr: Option<Lmr>,
    pub correction: Option<Correction>,
    pub reverse_futility: Option<ReverseFutility>,
    pub razoring: Option<Razoring>,
    pub fail_low_probcut: Option<FailLowProbCut>,
    pub multi_probcut: Option<MultiProbCut>,
    pub null_move: Option<NullMove>,
    pub move_pruning: Option<MovePruning>,
    pub hindsight: Option<Hindsight>,
    pub singular: Option<Singular>,
    pub uct: Uct,
    pub puct: Option<Puct>,
    pub time: Time,
}

impl Parameters {
    /// Principal variation search with no unsound pruning, and UCT with no priors.
    pub const PLAIN: Self = Self {
        has_quiescence: true,
        probes_tt_at_leaves: true,
        probes_tablebase_at_leaves: false,
        tt_cut_node_depth: 0,
        aspiration: Aspiration { window: 17, depth: 4, growth: 9 },
        history: History { bonus: 220, offset: 110, limit: 2740, easy_depth: 0, see_divisor: 73 },
        policy: None,
        lookahead: None,
        lmr: None,
        correction: None,
        reverse_futility: None,
        razoring: None,
        fail_low_probcut: None,
        multi_probcut: None,
        null_move: None,
        move_pruning: None,
        hindsight: None,
        singular: None,
        uct: Uct { exploration_percent: 70, expansion_visits: 1 },
        puct: None,
        time: Time {
            increment: 63,
            hard_limit: 550,
            stable: 85,
            instability: 42,
            instability_decay: 75,
            score_fall: 106,
            effort: 190,
            effort_slope: 137,
            growth: 150,
        },
    };

    /// Every number of the techniques that are on, with its name.
    #[cfg(feature = "tune")]
    pub fn named(&mut self) -> Vec<(&'static str, &mut i32)> {
        let groups = [
            Some(self.aspiration.named()),
            Some(self.history.named()),
            self.policy.as_mut().map(Policy::named),
            self.lookahead.as_mut().map(Lookahead::named),
            self.lmr.as_mut().map(Lmr::named),
            self.correction.as_mut().map(Correction::named),
            self.reverse_futility.as_mut().map(ReverseFutility::named),
            self.razoring.as_mut().map(Razoring::named),
            self.fail_low_probcut.as_mut().map(FailLowProbCut::named),
            self.multi_probcut.as_mut().map(MultiProbCut::named),
            self.null_move.as_mut().map(NullMove::named),
            self.move_pruning.as_mut().map(MovePruning::named),
            self.hindsight.as_mut().map(Hindsight::named),
            self.singular.as_mut().map(Singular::named),
            Some(self.uct.named()),
            self.puct.as_mut().map(Puct::named),
            Some(self.time.named()),
        ];
        groups.into_iter().flatten().flatten().collect()
    }

    /// The name, the value and the range of each number. A range never takes a divisor down to 0.
    #[cfg(feature = "tune")]
    pub fn ranges(mut self) -> Vec<(&'static str, [i32; 3])> {
        let range = |value: i32| [value, (value + 2) / 3, 2 * value + 1];
        self.named().into_iter().map(|(name, value)| (name, range(*value))).collect()
    }
}

impl Lmr {
    /// Reductions for a game that has not been tuned.
    pub const PLAIN: Self = Self {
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
        deeper_margin: 115,
        iir_depth: 4,
    };
}
