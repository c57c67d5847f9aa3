//! The optimiser: AdamW (Loshchilov and Hutter, 2019).

const MEAN_MEMORY: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;

/// Running averages of each weight's slope, and of its square.
pub struct Adam {
    moments: Vec<(f32, f32)>,
    weight_decay: f32,
    steps: usize,
}

impl Adam {
    pub fn new(weights: usize, weight_decay: f32) -> Self {
        Self { moments: vec![(0.0, 0.0); weights], weight_decay, steps: 0 }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Moves `weights` against the mean of a batch's `gradient`, which it then clears.
    pub fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], batch_size: usize, rate: f32) {
        self.steps += 1;
        // Both averages start at zero, which biases them for the first steps.
        let warmth = |memory: f32| 1.0 - memory.powf(self.steps as f32);
        let stride = rate * warmth(VARIANCE_MEMORY).sqrt() / warmth(MEAN_MEMORY);
        let kept = 1.0 - rate * self.weight_decay;
        for ((weight, sum), (mean, variance)) in weights.iter_mut().zip(gradient).zip(&mut self.moments) {
            // The offset keeps the averages of unused inputs from decaying into slow subnormals.
            let slope = std::mem::take(sum) / batch_size as f32 + 1e-15;
            *mean = MEAN_MEMORY * *mean + (1.0 - MEAN_MEMORY) * slope;
            *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope;
            *weight = *weight * kept - stride * *mean / (variance.sqrt() + 1e-8);
        }
    }
}
