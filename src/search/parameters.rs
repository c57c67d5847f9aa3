//! The constants of the searches and of the clock, each with the range in which it makes sense.
//!
//! Each is a function that compiles to its number. With the Cargo feature `tune` it reads a UCI
//! option instead. All games share them; a game's own margins are scaled by the `_percent` ones.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal..=$max:literal;)+) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                const { assert!($min <= $default && $default <= $max) };
                #[cfg(feature = "tune")]
                return ALL[Index::$name as usize].read();
                #[cfg(not(feature = "tune"))]
                $default
            }
        )+

        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types, reason = "each has the name of its function")]
        enum Index {
            $($name,)+
        }

        #[cfg(feature = "tune")]
        pub static ALL: [Parameter; [$($default),+].len()] = [$(
            Parameter {
                name: stringify!($name),
                default: $default,
                min: $min,
                max: $max,
                value: AtomicI32::new($default),
                was_read: AtomicBool::new(false),
            },
        )+];
    };
}

parameters! {
    aspiration_percent = 70 in 40..=250;
    aspiration_depth = 4 in 2..=7;
    /// In sixteenths: what a failed window grows by.
    aspiration_growth = 9 in 3..=20;

    /// Internal iterative reduction.
    iir_depth = 4 in 2..=8;
    /// A move reduced by this many plies gets one back if it gained static score.
    hindsight_extension_plies = 3 in 1..=5;
    /// A move reduced by this many plies loses another if it lost more than the margin.
    hindsight_reduction_plies = 2 in 1..=4;
    hindsight_reduction_margin = 86 in 0..=200;

    /// Reverse futility pruning.
    rfp_percent = 100 in 40..=250;
    rfp_depth = 4 in 2..=12;
    /// The margin per ply grows by beta over this.
    rfp_lopsided_divisor = 21 in 4..=64;
    /// The share of one ply's margin that an improving node is spared.
    rfp_improving_percent = 56 in 0..=150;
    /// Of the static score's correction: what is added to the margin.
    rfp_correction_percent = 48 in 0..=150;
    rfp_offset = 7 in 0..=40;

    razoring_percent = 100 in 40..=250;
    razoring_depth = 3 in 0..=8;
    /// Of one ply's margin: what is added at every depth.
    razoring_base_percent = 237 in 0..=600;

    probable_failure_percent = 100 in 40..=250;
    probable_failure_depth = 4 in 2..=10;

    probcut_percent = 100 in 40..=250;
    /// Of the margin, for the static score.
    probcut_static_percent = 120 in 80..=400;
    /// Of the margin: a shallow search is tried where the static score is this far from beta.
    probcut_gate_percent = 30 in 0..=100;

    null_move_percent = 100 in 40..=250;
    null_move_depth = 3 in 1..=6;
    /// Per ply: how far below beta the static score may be.
    null_move_slack = 6 in 0..=40;
    null_move_reduction = 4 in 2..=6;
    null_move_depth_divisor = 4 in 2..=8;
    /// The most plies that a static lead adds to the reduction.
    null_move_lead_plies = 2 in 0..=5;
    null_move_verification_depth = 14 in 8..=24;

    futility_percent = 100 in 40..=250;
    futility_depth = 9 in 3..=14;
    /// Of the futility margin.
    quiescence_futility_percent = 270 in 100..=500;
    /// Noisy moves that quiescence tries at most.
    quiescence_moves = 3 in 1..=6;
    /// Late-move pruning: of the quiet moves that are tried.
    lmp_percent = 150 in 50..=250;
    history_pruning_depth = 4 in 1..=8;
    history_pruning_margin = 3500 in 1000..=8000;
    /// History that counts as a ply of depth when a quiet move is judged.
    pruning_history_divisor = 6800 in 3000..=16000;
    /// Static exchange evaluation.
    see_noisy_percent = 100 in 40..=250;
    see_quiet_percent = 18 in 8..=80;
    see_history_divisor = 64 in 16..=160;
    /// The same, when captures are sorted into winning and losing ones.
    see_order_divisor = 73 in 16..=160;

    singular_percent = 100 in 40..=250;
    singular_depth_percent = 100 in 50..=200;
    /// How much shallower than the node its table entry may be.
    singular_entry_slack = 3 in 1..=5;
    /// Of the singular margin.
    double_extension_percent = 100 in 0..=300;
    double_extension_limit = 8 in 2..=14;
    /// Of the singular margin: how far below alpha a shallow node's static score must be.
    shallow_singular_percent = 125 in 0..=400;

    /// Late-move reductions are in 1024ths of a ply.
    lmr_base = 824 in 0..=1600;
    /// Of the part that grows with the depth and the move's number.
    lmr_growth_percent = 79 in 50..=170;
    lmr_cut_node = 1510 in 0..=2800;
    lmr_not_improving = 660 in 0..=1600;
    lmr_noisy_table_move = 660 in 0..=1800;
    lmr_many_cutoffs = 590 in 0..=1600;
    lmr_was_pv = 710 in 0..=1800;
    lmr_pv = 195 in 0..=1600;
    lmr_noisy = 1060 in 0..=2200;
    lmr_forcing = 1070 in 0..=2000;
    lmr_raised_alpha_percent = 100 in 0..=200;
    /// For a static score that needs no correction, and what each point of correction takes off.
    lmr_uncorrected = 140 in 0..=800;
    lmr_correction_slope = 9 in 0..=20;
    lmr_history_divisor = 13 in 4..=24;
    /// Of the aspiration width: a reduced move that wins by this much is searched deeper.
    deeper_search_percent = 460 in 100..=800;

    history_bonus_percent = 100 in 40..=250;
    history_bonus_offset = 110 in 0..=250;
    history_bonus_limit = 2740 in 800..=4000;
    /// History for each point of static score that a quiet move gained.
    gain_bonus_slope = 14 in 2..=24;
    gain_bonus_limit = 980 in 400..=2400;
    gain_bonus_offset = 120 in 0..=800;
    correction_divisor_percent = 100 in 40..=250;
    correction_bonus_divisor = 6 in 2..=14;

    mcts_exploration_percent = 100 in 25..=300;
    mcts_expansion_percent = 100 in 100..=500;
    mcts_rave_percent = 100 in 20..=400;
    mcts_first_play_percent = 100 in 0..=300;
    mcts_lead_percent = 100 in 0..=400;

    /// Of the moves over which a game expects to spread its clock.
    clock_moves_percent = 100 in 50..=200;
    clock_increment_percent = 63 in 30..=100;
    /// Of a move's share of the clock.
    clock_hard_limit_percent = 550 in 200..=700;
    /// The `pace_` ones are in hundredths. What is left of a change of best move after an iteration.
    pace_instability_decay = 75 in 30..=90;
    pace_stable_time = 85 in 50..=130;
    pace_instability_time = 42 in 0..=100;
    /// The fall in score that would double the time, in whole points.
    pace_score_fall = 106 in 30..=300;
    pace_effort_time = 190 in 170..=280;
    pace_effort_slope = 137 in 60..=165;
    /// How much longer an iteration is expected to take than the one before.
    pace_growth = 150 in 80..=250;
}

/// The test lets the compiler drop the arithmetic from a default build.
#[inline(always)]
pub fn scaled(value: i32, percent: i32) -> i32 {
    if percent == 100 { value } else { value * percent / 100 }
}

#[inline(always)]
pub fn hundredths(value: i32) -> f64 {
    f64::from(value) / 100.0
}

/// Its value holds for the whole process.
#[cfg(feature = "tune")]
pub struct Parameter {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    value: AtomicI32,
    was_read: AtomicBool,
}

#[cfg(feature = "tune")]
impl Parameter {
    #[inline(always)]
    fn read(&self) -> i32 {
        // Writing each time would make the threads fight over the cache line.
        if !self.was_read() {
            self.was_read.store(true, Relaxed);
        }
        self.value.load(Relaxed)
    }

    /// Whether any search so far has used it.
    pub fn was_read(&self) -> bool {
        self.was_read.load(Relaxed)
    }

    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}
