//! The standard deviations that ProbCut needs: how far a deeper search's score strays from a shallower one's.
//!
//! `tests/peers/spread.py` fits the constants to the embedded pattern network.

use crate::model::Depth;

/// Each ply adds the same variance. Its standard deviation is linear in the number of empty squares, with this
/// intercept and slope.
const PLY_AT_THE_END: f32 = 158.0;
const PLY_AN_EMPTY: f32 = -2.0;
/// The variance of the static evaluation itself, as a number of plies. It fades as the shallow search deepens.
const NOISE_PLIES: f32 = 9.0;
/// With more empty squares than this, the standard deviation falls no further.
const MOST_EMPTIES: u32 = 48;

/// The standard deviation of the score at depth `deep` round the score at depth `shallow`.
#[inline(always)]
pub fn between(empties: u32, shallow: Depth, deep: Depth) -> i32 {
    let plies = (deep.min(empties as Depth) - shallow).max(0) as f32 + NOISE_PLIES / (1 + shallow) as f32;
    ((PLY_AT_THE_END + PLY_AN_EMPTY * empties.min(MOST_EMPTIES) as f32) * plies.sqrt()) as i32
}

/// The standard deviation of the exact value round the score at depth `shallow`.
#[inline(always)]
pub fn to_the_end(empties: u32, shallow: Depth) -> i32 {
    between(empties, shallow, empties as Depth)
}
