//! The random moves that a self-play game starts with.

use crate::model::{Features, Move, Notation, Path, Quiescence, Random};

/// A thinned opening stops here even if it has not reached its stage of the game.
const LONGEST_THINNING: usize = 240;

pub struct Opening<G> {
    pub position: G,
    pub path: Path,
    pub codes: Vec<u16>,
}

impl<G: Features + Quiescence + Notation> Opening<G> {
    /// Of either parity, and leaving the game unfinished. A thinned one goes on, capturing whenever
    /// it can, down to a bucket that is drawn from the emptier half.
    pub fn random(is_thinned: bool, random: &mut Random) -> Self {
        let bucket = is_thinned.then(|| random.below(G::BUCKETS.div_ceil(2)));
        loop {
            let mut opening = Self { position: G::start(0), path: Path::default(), codes: Vec::new() };
            let plies = G::OPENING_PLIES + random.below(4);
            while opening.codes.len() < plies && opening.play_any(false, random) {}
            while bucket.is_some_and(|bucket| opening.position.bucket() > bucket)
                && opening.codes.len() < LONGEST_THINNING
                && opening.play_any(true, random)
            {}
            if opening.path.outcome(&opening.position).is_none() {
                return opening;
            }
        }
    }

    /// Whether there was a move to play.
    fn play_any(&mut self, prefers_noisy: bool, random: &mut Random) -> bool {
        let mut moves = self.path.moves(&self.position);
        if prefers_noisy && moves.iter().any(|&mv| self.position.is_noisy(mv)) {
            moves.retain(|mv| self.position.is_noisy(*mv));
        }
        let Some(mv) = random.pick(&moves) else { return false };
        self.codes.push(mv.code());
        self.path.advance(&mut self.position, mv);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::Chess;
    use crate::model::Game;

    #[test]
    fn thinned_openings_are_legal_and_reach_each_stage_of_the_ending() {
        let (mut random, mut reached) = (Random::new(1), [0; Chess::BUCKETS]);
        for _ in 0..200 {
            let Opening { position, codes, .. } = Opening::<Chess>::random(true, &mut random);
            let replayed = codes.iter().fold(Chess::start(0), |at, &code| at.after(at.decode(code).unwrap()));
            assert!(replayed.key() == position.key() && position.outcome().is_none());
            reached[position.bucket()] += 1;
        }
        assert!(reached[..4].iter().all(|&games| games > 20), "{reached:?}");
        assert!(Opening::<Chess>::random(false, &mut random).codes.len() < 12);
    }
}
