//! Approximate functions that give the same bits on every machine. The system's own functions differ between machines
//! in their last digit, which would make searches differ too.

use std::f32::consts::{LN_2, LOG2_E};

/// The natural logarithm to within 0.06, read off the bits of a float.
pub fn logarithm(count: u32) -> f32 {
    let above_one = (count.max(1) as f32).to_bits() - 1f32.to_bits();
    above_one as f32 * (LN_2 / (1 << 23) as f32)
}

/// Computes e to a `power` between -80 and 80, to within 0.01 %.
#[inline]
pub fn exponential(power: f32) -> f32 {
    let biased = power.clamp(-80.0, 80.0) * LOG2_E + 127.5;
    let whole = biased as u32;
    let rest = (biased - whole as f32 - 0.5) * LN_2;
    f32::from_bits(whole << 23) * (1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest / 24.0))))
}

/// Turns a logit into a probability.
#[inline]
pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + exponential(-logit))
}

/// Turns logits into probabilities that add up to one.
pub fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = exponential(*logit - highest));
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= sum);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_as_close_to_the_system_s_as_they_claim() {
        for step in -800..=800 {
            let power = step as f32 / 10.0;
            assert!((exponential(power) / power.exp() - 1.0).abs() < 1e-4, "{power}");
        }
        assert!((1..5000).all(|count| (logarithm(count) - (count as f32).ln()).abs() < 0.06));
    }
}
