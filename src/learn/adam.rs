//! The moment estimates of Adam (Kingma and Ba, 2015), which the optimisers of the NNUE and of the policy share.

/// Updates the moving averages of one weight's gradient and of its square.
#[inline(always)]
pub fn update_moments(mean: &mut f32, variance: &mut f32, gradient: f32, [beta1, beta2]: [f32; 2]) {
    *mean = beta1 * *mean + (1.0 - beta1) * gradient;
    *variance = beta2 * *variance + (1.0 - beta2) * gradient * gradient;
}
