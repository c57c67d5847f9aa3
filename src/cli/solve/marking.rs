//! Whether the engine's answer is the one that the file gives.

use crate::engine::{Answer, Variation};
use crate::records::suite::Claim;

pub fn is_met(claim: &Claim, answer: &Answer) -> bool {
    let line = answer.info.variations.first();
    let mate = line.and_then(Variation::moves_to_end);
    let names_best = |moves: &[String]| moves.iter().any(|mv| Some(mv.as_str()) == answer.best_move());
    match claim {
        Claim::Best(moves) => names_best(moves),
        Claim::Avoid(moves) => answer.best_move().is_some() && !names_best(moves),
        Claim::Score(score) => line.is_some_and(|line| line.score.0 == *score),
        Claim::Mate(moves) => mate == Some(*moves),
        Claim::MateWithin(most) => mate.is_some_and(|mate| mate.signum() == most.signum() && mate.abs() <= most.abs()),
        Claim::Solution(moves) => {
            answer.info.variations.iter().any(|line| line.is_solution && sorted(&line.moves) == sorted(moves))
        }
    }
}

fn sorted(moves: &[String]) -> Vec<&String> {
    let mut moves: Vec<_> = moves.iter().collect();
    moves.sort_unstable();
    moves
}
