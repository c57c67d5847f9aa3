//! Weights that related inputs share while they learn.
//!
//! An input's weights are the sum of its own and its families'. So what a knight on one square
//! teaches also counts for its neighbours, which matters when games are few. The finished network
//! holds only the sums.

use super::adam::Adam;
use crate::model::Features;

pub struct Families {
    /// Pairs of an input and one of its families.
    ties: Vec<(usize, usize)>,
    neurons: usize,
    /// A row for each family.
    weights: Vec<f32>,
    gradient: Vec<f32>,
    adam: Adam,
}

fn add_row(sums: &mut [f32], terms: &[f32], neurons: usize, sign: f32) {
    sums[..neurons].iter_mut().zip(terms).for_each(|(sum, term)| *sum += sign * term);
}

impl Families {
    pub fn new<G: Features>(neurons: usize, weight_decay: f32) -> Self {
        let ties_of = |input| G::families(input).into_iter().map(move |family| (input, family));
        let ties: Vec<_> = (0..G::INPUTS).flat_map(ties_of).collect();
        let size = neurons * ties.iter().map(|&(_, family)| family + 1).max().unwrap_or(0);
        Self { ties, neurons, weights: vec![0.0; size], gradient: vec![0.0; size], adam: Adam::new(size, weight_decay) }
    }

    /// Adds `sign` times the families' weights to those of their inputs.
    pub fn add_to(&self, weights: &mut [f32], sign: f32) {
        for &(input, family) in &self.ties {
            add_row(&mut weights[input * self.neurons..], &self.weights[family * self.neurons..], self.neurons, sign);
        }
    }

    /// A family's gradient is the sum of its inputs'.
    pub fn step(&mut self, gradient: &[f32], batch_size: usize, rate: f32) {
        for &(input, family) in &self.ties {
            add_row(&mut self.gradient[family * self.neurons..], &gradient[input * self.neurons..], self.neurons, 1.0);
        }
        self.adam.step(&mut self.weights, &mut self.gradient, batch_size, rate);
    }
}
