//! The values that the searches are held to, found with none of their code.

use std::collections::HashMap;

use crate::engine::Playable;
use crate::model::{Evaluator, Path, Repetition, Score};

#[derive(Clone)]
pub struct State<G> {
    pub position: G,
    pub path: Path,
}

impl<G: Playable> State<G> {
    pub fn after(&self, mv: G::Move) -> Self {
        let mut child = self.clone();
        child.path.advance(&mut child.position, mv);
        child
    }

    pub fn moves(&self) -> Vec<G::Move> {
        self.path.moves(&self.position).to_vec()
    }

    pub fn final_score(&self, ply: usize) -> Option<Score> {
        self.path.outcome(&self.position).map(|outcome| Score::of(outcome, ply))
    }

    /// The minimax value with the horizon at `depth`, every static score computed from scratch.
    pub fn minimax(&self, ply: usize, depth: usize, evaluator: &mut G::Evaluator) -> Score {
        self.final_score(ply).unwrap_or_else(|| {
            if ply < depth {
                return self
                    .moves()
                    .into_iter()
                    .map(|mv| -self.after(mv).minimax(ply + 1, depth, evaluator))
                    .max()
                    .unwrap();
            }
            evaluator.reset();
            evaluator.evaluate(&self.position)
        })
    }

    /// The least and the most that the true value can be, after looking as far as ply `depth`.
    pub fn truth(&self, ply: usize, depth: usize, seen: &mut HashMap<(u64, usize), [Score; 2]>) -> [Score; 2] {
        if let Some(score) = self.final_score(ply) {
            return [score; 2];
        } else if ply == depth {
            return [Score::loss_at(ply + 1), Score::win_at(ply + 1)];
        } else if let Some(&known) = seen.get(&(self.position.key(), ply)) {
            return known;
        }
        let children = self.moves().into_iter().map(|mv| self.after(mv).truth(ply + 1, depth, seen));
        let range =
            children.fold([-Score::INFINITE; 2], |best, [least, most]| [best[0].max(-most), best[1].max(-least)]);
        if G::REPETITION == Repetition::Impossible {
            seen.insert((self.position.key(), ply), range);
        }
        range
    }
}
