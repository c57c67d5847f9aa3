//! Which moves come to a person's mind: those that a move model likes, give or take chance.

use crate::model::Random;

/// The root moves, each with its logit after a random error. The highest logit is zero.
pub struct Attention<M>(Vec<(M, f32)>);

impl<M: Copy + PartialEq> Attention<M> {
    /// The errors follow Gumbel's distribution, so the move that comes first is a draw from the softmax of the `logits`
    /// at this `temperature`.
    pub fn new(moves: &[M], mut logits: Vec<f32>, temperature: f32, random: &mut Random) -> Self {
        for logit in &mut logits {
            *logit -= temperature * (-random.fraction().max(f32::EPSILON).ln()).ln();
        }
        let highest = logits.iter().copied().fold(f32::MIN, f32::max);
        Self(moves.iter().copied().zip(logits.into_iter().map(|logit| logit - highest)).collect())
    }

    pub fn logit(&self, mv: M) -> f32 {
        self.0.iter().find(|(known, _)| *known == mv).map_or(0.0, |&(_, logit)| logit)
    }

    /// The moves that are within `breadth` of the first, or among the first `least`, or `obvious`, in their given order.
    pub fn considered(&self, breadth: f32, least: usize, obvious: Option<M>) -> Vec<M> {
        let rank = |logit: f32| self.0.iter().filter(|&&(_, other)| other > logit).count();
        let is_considered = |&&(mv, logit): &&(M, f32)| logit >= -breadth || rank(logit) < least || obvious == Some(mv);
        self.0.iter().filter(is_considered).map(|&(mv, _)| mv).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_comes_first_as_often_as_the_softmax_says() {
        let (odds, mut random) = ([1.0_f32, 2.0, 5.0], Random::new(1));
        for (temperature, expected) in [(1.0, [1250, 2500, 6250]), (0.5, [333, 1333, 8333])] {
            let mut counts = [0_u32; 3];
            for _ in 0..10_000 {
                let attention = Attention::new(&[0, 1, 2], odds.map(f32::ln).into(), temperature, &mut random);
                counts[attention.considered(0.0, 1, None)[0]] += 1;
            }
            assert!(counts.iter().zip(expected).all(|(count, expected)| count.abs_diff(expected) < 150), "{counts:?}");
        }
    }

    #[test]
    fn a_move_is_considered_for_its_logit_or_its_rank_or_because_it_is_obvious() {
        let attention = Attention::new(&['a', 'b', 'c', 'd'], vec![1.0, 4.0, -3.0, 5.0], 0.0, &mut Random::new(1));
        assert_eq!(attention.considered(2.0, 1, None), ['b', 'd']);
        assert_eq!(attention.considered(0.5, 3, None), ['a', 'b', 'd']);
        assert_eq!(attention.considered(0.5, 1, Some('c')), ['c', 'd']);
    }
}
