//! How far a deeper search strays from a shallower one: the standard deviations that ProbCut needs.
//!
//! `tests/peers/spread.py` fits the constants to the embedded tables.

use crate::model::Depth;

/// Each ply adds as much variance as any other. This is its root on a full board, and what each
/// empty square takes from that.
const PLY_AT_THE_END: f32 = 220.0;
const PLY_AN_EMPTY: f32 = -3.4;
/// The static score's own noise, in plies' worth. It fades as the shallow search deepens.
const NOISE_PLIES: f32 = 7.0;
/// Earlier than this the spread falls no further.
const MOST_EMPTIES: u32 = 48;

/// Of a search to `deep` round one to `shallow`.
#[inline(always)]
pub fn between(empties: u32, shallow: Depth, deep: Depth) -> i32 {
    let plies = (deep.min(empties as Depth) - shallow).max(0) as f32 + NOISE_PLIES / (1 + shallow) as f32;
    ((PLY_AT_THE_END + PLY_AN_EMPTY * empties.min(MOST_EMPTIES) as f32) * plies.sqrt()) as i32
}

/// Of the exact value round a search to `shallow`.
#[inline(always)]
pub fn to_the_end(empties: u32, shallow: Depth) -> i32 {
    between(empties, shallow, empties as Depth)
}
